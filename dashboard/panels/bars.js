import { fill, polyline, rectangle, stroke, textWidth, wrapped, write } from "../drawing/canvas.js";
import { clamp, extent, figure, ticks, upTo } from "../drawing/numbers.js";
import { plotFrame, writeInside } from "./axes.js";

const KEY_HEIGHT = 7;

export function bars(panel, pen, view) {
  const { values, opposite, colors, labels, names } = panel;
  const count = values.length;
  const [low, high] = extent([0, ...values, ...(opposite ?? [])]);
  // Hung below the axis, a negative value would pass for a positive one of the other set.
  const mirrored = opposite && low >= 0;
  const paired = opposite && !mirrored;
  const marks = Object.entries(panel.marks);
  const keyed = colors && count > 16;
  const naming = barNames(pen, labels, count, (view.width - 50) / count);
  const frame = plotFrame(pen, panel, view, [mirrored ? -(high || 1) : low, mirrored ? high || 1 : high], {
    top: marks.length ? 30 : paired ? 22 : 8,
    bottom: naming.height + (keyed ? KEY_HEIGHT + 3 : 0),
    mirrored,
  });
  const { box, toY } = frame;
  const slot = box.width / count;
  const toX = (bar) => box.x + (bar + 0.5) * slot;
  const thickness = Math.min(slot > 3 ? slot * 0.82 : Math.max(slot, 1), 64);
  const colorOf = (bar) => colors?.[bar] ?? view.accent;
  const floor = box.y + box.height;

  function paintBar(x, width, value, color, alpha) {
    if (!value) return;
    const length = Math.max(Math.abs(toY(value) - toY(0)), 1);
    const shape = rectangle(x, value > 0 ? toY(0) - length : toY(0), width, length, width > 8 ? 2 : 0);
    // The edge keeps a white bar visible on a light page, and a black one on a dark page.
    if (colors) stroke(pen, shape, pen.theme.ink, 1, width > 2.5 ? 0.4 : 0.2);
    fill(pen, shape, color, alpha);
  }

  function paintBars() {
    for (let bar = 0; bar < count; bar++) {
      const x = toX(bar) - thickness / 2;
      paintBar(x, paired ? thickness / 2 : thickness, values[bar], colorOf(bar), 1);
      if (mirrored) paintBar(x, thickness, -opposite[bar], colorOf(bar), colors ? 1 : 0.55);
      if (paired) paintBar(toX(bar), thickness / 2, opposite[bar], pen.theme.ink, 0.45);
      if (keyed) fill(pen, rectangle(toX(bar) - slot / 2, floor + 3, slot + 0.5, KEY_HEIGHT), colorOf(bar));
    }
  }

  function paintSetNames() {
    const right = box.x + box.width;
    const style = { align: "right", bold: true, alpha: 0.85 };
    if (mirrored) {
      write(pen, `▲ ${names[0]}`, right, box.y + 7, style);
      write(pen, `▼ ${names[1]}`, right, floor - 7, style);
    } else {
      write(pen, `${names[0]} on the left, ${names[1]} in grey on the right`, right, 8, { align: "right" });
    }
  }

  function paintMarks() {
    const rowEnds = [-Infinity, -Infinity];
    for (const [name, at] of marks.toSorted((a, b) => a[1] - b[1])) {
      const x = clamp(toX(at), box.x, box.x + box.width);
      const half = textWidth(pen, name) / 2 + 3;
      const row = x - half > rowEnds[1] || rowEnds[1] < rowEnds[0] ? 1 : 0;
      rowEnds[row] = Math.max(x, half) + half;
      pen.setLineDash([4, 3]);
      stroke(pen, polyline([[x, 14 + 13 * row], [x, floor]]), pen.theme.ink, 1.2, 0.75);
      pen.setLineDash([]);
      writeInside(pen, view, name, x, 7 + 13 * row, { alpha: 0.9 });
    }
  }

  return {
    items: upTo(count),
    itemAt: (x) => (x >= box.x && x < box.x + box.width ? Math.floor((x - box.x) / slot) : null),
    anchor: (bar) => [toX(bar), toY(values[bar])],
    describe: (bar) =>
      `${labels[bar] ?? bar}\n` +
      (opposite ? `${names[0]} ${figure(values[bar])} · ${names[1]} ${figure(opposite[bar])}` : figure(values[bar])),
    paint(lit) {
      if (lit !== null && lit < count) {
        const width = Math.max(slot, 7);
        const band = rectangle(toX(lit) - width / 2, box.y - 4, width, box.height + 4 + (keyed ? 12 : 0), 3);
        fill(pen, band, pen.theme.ink, 0.12);
        if (panel.pickable) stroke(pen, band, pen.theme.ink, 1, 0.55);
      }
      frame.paint();
      paintBars();
      naming.paint(view, toX, slot, floor + (keyed ? KEY_HEIGHT + 3 : 0) + 11);
      paintMarks();
      if (opposite) paintSetNames();
    },
  };
}

// Each bar's name upright if that fits, else slanted; among many bars, only some are named.
function barNames(pen, labels, count, room) {
  if (labels.length === count && count <= 40) {
    const lines = labels.map((label) => wrapped(pen, label, room - 4));
    const depth = Math.max(...lines.map((own) => own.length));
    if (depth <= 3 && lines.flat().every((line) => textWidth(pen, line) <= room - 2)) {
      const paint = (view, toX, slot, y) =>
        lines.forEach((own, bar) => own.forEach((line, row) => write(pen, line, toX(bar), y + 13 * row)));
      return { height: 7 + 13 * depth, paint };
    }
    const width = Math.min(Math.max(...labels.map((label) => textWidth(pen, label))), 84);
    if (room >= 15) {
      const style = { align: "right", turn: -0.7, width, size: 11 };
      const paint = (view, toX, slot, y) => labels.forEach((label, bar) => write(pen, label, toX(bar) + 3, y - 3, style));
      return { height: 14 + 0.62 * width, paint };
    }
  }
  const brief = labels.length === count && labels.every((label) => label.length <= 9);
  const paint = (view, toX, slot, y) => {
    for (const bar of ticks(0, count - 1, (count * slot) / 75, 1)) {
      writeInside(pen, view, brief ? labels[bar] : figure(bar), toX(bar), y);
    }
  };
  return { height: 20, paint };
}
