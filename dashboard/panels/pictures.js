import {
  drawPicture,
  fitted,
  outline,
  rectangle,
  within,
  wrapped,
  write,
} from "../drawing/canvas.js";
import { clamp, least, upTo } from "../drawing/numbers.js";
import { regionsOver } from "./regions.js";

const TALLEST = 290;
const TALLEST_TILE = 150;

export function pictureHeight(panel, width, pictures) {
  const { width: across, height: down } = pictures[panel.pixels];
  return clamp((width * down) / across, 60, TALLEST);
}

export function picture(panel, pen, view) {
  const image = view.pictures[panel.pixels];
  return { items: [], paint: () => drawPicture(pen, image, fitted(image, view)) };
}

export function overlay(panel, pen, view) {
  const image = view.pictures[panel.pixels];
  const regions = regionsOver(panel, image, fitted(image, view), pen);
  const inert = !panel.pickable && !panel.labels.length;
  return {
    ...regions,
    items: inert ? [] : regions.items,
    describe: (region) => panel.labels[region] ?? "",
  };
}

// The number of columns that shows the tiles largest, and the room that each then has.
function tiling(panel, width, height, pictures) {
  const count = panel.pictures.length;
  const shapes = panel.pictures.map((at) => pictures[at].height / pictures[at].width);
  const shape = shapes.sort((a, b) => a - b)[Math.floor(count / 2)];
  const gap = panel.chained ? 24 : 8;
  const options = upTo(count).map((index) => {
    const [columns, rows] = [index + 1, Math.ceil(count / (index + 1))];
    const across = Math.min((width - gap * index) / columns, Math.max(height / shape, 120));
    const lines = panel.labels.some((label) => label.length * 6 > across) && across > 45 ? 2 : 1;
    const foot = (panel.labels.length ? 4 + 14 * lines : 0) + (rows > 1 ? 6 : 0);
    const down = Math.min(across * shape, height / rows - foot);
    return { columns, rows, gap, across, down, foot, lines };
  });
  return least(options, (option) => -option.down + option.rows / 100);
}

export function tilesHeight(panel, width, pictures) {
  const { down, foot } = tiling(panel, width, TALLEST_TILE + 18, pictures);
  return down < 64 && panel.pictures.length > 8 ? 240 : Math.max(down + foot, 60);
}

export function tiles(panel, pen, view) {
  const images = panel.pictures.map((at) => view.pictures[at]);
  const { columns, rows, gap, across, down, foot, lines } = tiling(
    panel,
    view.width - 4,
    view.height - 2,
    view.pictures,
  );
  const top = (view.height - rows * (down + foot)) / 2 + 1;
  const left = (view.width + gap - columns * (across + gap)) / 2;
  const boxes = images.map((image, tile) => {
    const [x, y] = [
      left + (tile % columns) * (across + gap),
      top + Math.floor(tile / columns) * (down + foot),
    ];
    return fitted(image, { x, y, width: across, height: Math.max(down, 2) });
  });
  const center = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

  function paintTile(box, tile) {
    drawPicture(pen, images[tile], box);
    const [x, y] = center(box);
    const label = panel.labels[tile] ?? "";
    const [first, ...rest] = lines > 1 ? wrapped(pen, label, across + 4) : [label];
    [first, rest.join(" ")].forEach((line, row) =>
      write(pen, line, x, y + down / 2 + 11 + 14 * row, { width: across + 6, alpha: 0.85 }),
    );
    if (panel.chained && tile % columns) write(pen, "→", x - (across + gap) / 2, y, { size: 16 });
  }

  return {
    items: upTo(images.length),
    columns,
    itemAt: (x, y) =>
      least(upTo(boxes.length), (tile) => (within(boxes[tile], x, y) ? 0 : Infinity)),
    anchor: (tile) => center(boxes[tile]),
    describe: (tile) => panel.labels[tile] ?? "",
    paint(lit) {
      boxes.forEach(paintTile);
      const box = panel.pickable && boxes[lit];
      if (box) outline(pen, rectangle(box.x, box.y, box.width, box.height), 2.5, view.accent);
    },
  };
}
