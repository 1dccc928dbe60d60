import {
  channels,
  fill,
  inkOn,
  outline,
  rectangle,
  stroke,
  textWidth,
  within,
  write,
} from "../drawing/canvas.js";
import { percent, sum, upTo } from "../drawing/numbers.js";

const DETAIL_LINE = 15;

const detailLines = (panel) => panel.details.map((text) => text.split("\n"));
const detailHeight = (panel) =>
  DETAIL_LINE * Math.max(-1, ...detailLines(panel).map((lines) => lines.length)) + DETAIL_LINE;
const detailsBeside = (width) => width > 520;

export function swatchesHeight(panel, width) {
  return detailsBeside(width) ? Math.max(150, detailHeight(panel) + 10) : 120 + detailHeight(panel);
}

export function swatches(panel, pen, view) {
  const { colors, sizes, labels } = panel;
  const items = upTo(sizes.length)
    .filter((item) => sizes[item] > 0)
    .sort((a, b) => sizes[b] - sizes[a]);
  const total = sum(sizes);
  const details = detailLines(panel);
  pen.save();
  pen.font = `12px ${view.codeFont}`;
  const detailWidth = Math.max(0, ...details.flat().map((line) => textWidth(pen, line)));
  pen.restore();
  const room = { x: 1, y: 1, width: view.width - 2, height: view.height - 2 };
  const note = { x: 0, y: 0, width: view.width };
  if (details.length && detailsBeside(view.width)) {
    note.width = Math.min(Math.max(detailWidth, 150), view.width / 2);
    note.x = view.width - note.width;
    room.width = note.x - 16;
  } else if (details.length) {
    room.height -= detailHeight(panel) + 8;
    note.y = room.height + 8;
  }
  const boxes = treemap(items, sizes, room);
  const shapeOf = ({ x, y, width, height }) =>
    rectangle(x + 1, y + 1, Math.max(width - 2, 1), Math.max(height - 2, 1), 4);
  const nameOf = (item) => labels[item] ?? percent(sizes[item] / total);

  function paintSwatch(box, item) {
    fill(pen, shapeOf(box), colors[item]);
    stroke(pen, shapeOf(box), pen.theme.ink, 1, 0.18);
    const text = [nameOf(item), percent(sizes[item] / total)].find(
      (one) => textWidth(pen, one) < box.width - 8,
    );
    if (!text || box.height < 20) return;
    write(pen, text, box.x + box.width / 2, box.y + box.height / 2, {
      color: inkOn(channels(colors[item])),
      alpha: 0.9,
    });
  }

  function paintDetails(item) {
    const swatch = rectangle(note.x + 0.5, note.y + 2.5, 11, 11, 3);
    fill(pen, swatch, colors[item]);
    stroke(pen, swatch, pen.theme.ink, 1, 0.3);
    write(pen, nameOf(item), note.x + 17, note.y + 8, {
      align: "left",
      bold: true,
      alpha: 1,
      width: note.width - 17,
    });
    pen.save();
    pen.font = `${12 * Math.min(1, note.width / detailWidth)}px ${view.codeFont}`;
    Object.assign(pen, { fillStyle: pen.theme.ink, globalAlpha: 0.85, textBaseline: "middle" });
    details[item]?.forEach((line, row) =>
      pen.fillText(line, note.x, note.y + 10 + DETAIL_LINE * (row + 1)),
    );
    pen.restore();
  }

  return {
    items,
    itemAt: (x, y) => items.find((item) => within(boxes.get(item), x, y)) ?? null,
    anchor: (item) => [
      boxes.get(item).x + boxes.get(item).width / 2,
      boxes.get(item).y + boxes.get(item).height / 2,
    ],
    describe: (item) => [...new Set([nameOf(item), percent(sizes[item] / total)])].join("\n"),
    paint(lit) {
      boxes.forEach(paintSwatch);
      if (boxes.has(lit)) outline(pen, shapeOf(boxes.get(lit)), 2.5);
      if (details.length && items.length) paintDetails(boxes.has(lit) ? lit : items[0]);
    },
  };
}

// Boxes with areas in proportion to the sizes, which fall, laid in strips that keep them near square.
function treemap(items, sizes, room) {
  const boxes = new Map();
  const scale = (room.width * room.height) / sum(items.map((item) => sizes[item]));
  const areas = items.map((item) => sizes[item] * scale);
  let { x, y, width, height } = room;
  for (let start = 0, end; start < items.length; start = end) {
    const side = Math.min(width, height);
    const worstShape = (stop) => {
      const depth = sum(areas.slice(start, stop)) / side;
      return Math.max(areas[start] / depth ** 2, depth ** 2 / areas[stop - 1]);
    };
    for (end = start + 1; end < items.length && worstShape(end + 1) <= worstShape(end);) end++;
    const depth = sum(areas.slice(start, end)) / side;
    const upright = width >= height;
    for (let at = start, along = 0; at < end; along += areas[at++] / depth) {
      const length = areas[at] / depth;
      boxes.set(
        items[at],
        upright
          ? { x, y: y + along, width: depth, height: length }
          : { x: x + along, y, width: length, height: depth },
      );
    }
    if (upright) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
  }
  return boxes;
}
