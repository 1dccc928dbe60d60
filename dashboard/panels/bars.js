import { fill, polyline, rectangle, stroke, textWidth, wrapped, write } from "../drawing/canvas.js";
import { clamp, extent, figure, least, ticks, upTo } from "../drawing/numbers.js";
import { plotFrame, writeInside } from "./axes.js";

const KEY_HEIGHT = 7;

export function bars(panel, pen, view) {
  const { values, opposite, colors, labels, names } = panel;
  const count = values.length;
  const [low, high] = shownRange(values, opposite);
  // Hung below the axis, a negative value would pass for a positive one of the other set.
  const mirrored = opposite && low >= 0 && count > 24;
  const paired = opposite && !mirrored;
  const marks = Object.entries(panel.marks);
  const keyed = colors && count > 16;
  const naming = barNames(pen, labels, count, (view.width - 50) / count);
  const frame = plotFrame(
    pen,
    panel,
    view,
    [mirrored ? -(high || 1) : low, mirrored ? high || 1 : high],
    {
      top: marks.length ? 30 : opposite ? 22 : 8,
      bottom: naming.height + (keyed ? KEY_HEIGHT + 3 : 0),
      mirrored,
    },
  );
  const { box, toY } = frame;
  const slot = box.width / count;
  const toX = (bar) => box.x + (bar + 0.5) * slot;
  const thickness = Math.min(slot > 3 ? slot * 0.82 : Math.max(slot, 1), 64);
  const colorOf = (bar) => colors?.[bar] ?? view.accent;
  const floor = box.y + box.height;

  function paintBar(x, width, value, color, alpha) {
    if (!value) return;
    value = mirrored ? value : clamp(value, low, high);
    const length = Math.max(Math.abs(toY(value) - toY(0)), 1);
    const shape = rectangle(
      x,
      value > 0 ? toY(0) - length : toY(0),
      width,
      length,
      width > 8 ? 2 : 0,
    );
    // The edge keeps a white bar visible on a light page, and a black one on a dark page.
    if (colors) stroke(pen, shape, pen.theme.ink, 1, (width > 2.5 ? 0.4 : 0.2) * alpha);
    fill(pen, shape, color, alpha);
  }

  function paintBars() {
    for (let bar = 0; bar < count; bar++) {
      const x = toX(bar) - thickness / 2;
      paintBar(x, paired ? thickness / 2 : thickness, values[bar], colorOf(bar), 1);
      if (mirrored) paintBar(x, thickness, -opposite[bar], colorOf(bar), colors ? 1 : 0.55);
      if (paired) paintBar(toX(bar), thickness / 2, opposite[bar], colorOf(bar), 0.42);
      if (keyed)
        fill(pen, rectangle(toX(bar) - slot / 2, floor + 3, slot + 0.5, KEY_HEIGHT), colorOf(bar));
    }
  }

  function paintCuts() {
    for (const edge of [high, low]) {
      const cut = upTo(count).filter((bar) =>
        [values, opposite ?? []].some((set) => set[bar] / edge > 1 && edge),
      );
      if (!cut.length) continue;
      const text = `${edge > 0 ? "↑" : "↓"} cut off: ${cut.map((bar) => figure(values[bar], 3)).join(", ")}`;
      const x = Math.min(toX(cut.at(-1)) + 6, box.x + box.width - textWidth(pen, text));
      write(pen, text, x, toY(edge) + (edge > 0 ? 6 : -6), { align: "left", alpha: 0.9 });
    }
  }

  function paintSetNames() {
    const text = mirrored
      ? `▲ ${names[0]}   ▼ ${names[1]}`
      : `${names[0]}: solid, left · ${names[1]}: pale, right`;
    write(pen, text, view.width - 4, 7, { align: "right", alpha: 0.85, width: view.width - 4 });
  }

  function paintMarks() {
    const rowEnds = [-Infinity, -Infinity];
    for (const [name, at] of marks.toSorted((a, b) => a[1] - b[1])) {
      const x = clamp(toX(at), box.x, box.x + box.width);
      const half = textWidth(pen, name) / 2 + 3;
      const row = x - half > rowEnds[1] || rowEnds[1] < rowEnds[0] ? 1 : 0;
      rowEnds[row] = Math.max(x, half) + half;
      pen.setLineDash([4, 3]);
      stroke(
        pen,
        polyline([
          [x, 14 + 13 * row],
          [x, floor],
        ]),
        pen.theme.ink,
        1.2,
        0.75,
      );
      pen.setLineDash([]);
      writeInside(pen, view, name, x, 7 + 13 * row, { alpha: 0.9 });
    }
  }

  return {
    items: upTo(count),
    itemAt(x) {
      if (x < box.x || x >= box.x + box.width) return null;
      // A bar thinner than the pointer is hard to hit, so the tallest within reach is taken.
      const [under, reach] = [Math.floor((x - box.x) / slot), Math.floor(2.5 / slot)];
      const near = upTo(2 * reach + 1).map((step) => clamp(under - reach + step, 0, count - 1));
      return least([under, ...near], (bar) => -Math.abs(values[bar]));
    },
    anchor: (bar) => [toX(bar), toY(values[bar])],
    describe: (bar) =>
      `${labels[bar] ?? bar}\n` +
      (opposite
        ? `${names[0]} ${figure(values[bar])} · ${names[1]} ${figure(opposite[bar])}`
        : figure(values[bar])),
    paint(lit) {
      if (lit !== null && lit < count) {
        const width = Math.max(slot, 7);
        const band = rectangle(
          toX(lit) - width / 2,
          box.y - 4,
          width,
          box.height + 4 + (keyed ? 12 : 0),
          3,
        );
        fill(pen, band, pen.theme.ink, 0.12);
        if (panel.pickable) stroke(pen, band, pen.theme.ink, 1, 0.55);
      }
      frame.paint();
      paintBars();
      naming.paint(view, toX, slot, floor + (keyed ? KEY_HEIGHT + 3 : 0) + 11);
      paintMarks();
      paintCuts();
      if (opposite) paintSetNames();
    },
  };
}

// Among many signed coefficients, the first few can be so large that the rest would vanish.
function shownRange(values, opposite) {
  const [low, high] = extent([0, ...values, ...(opposite ?? [])]);
  if (low >= 0 || values.length < 32) return [low, high];
  const sizes = values.map((value, bar) =>
    Math.max(Math.abs(value), Math.abs(opposite?.[bar] ?? 0)),
  );
  const limit = 1.25 * sizes.sort((a, b) => b - a)[3];
  return limit && sizes[0] > 3 * limit
    ? [Math.max(low, -limit), Math.min(high, limit)]
    : [low, high];
}

// Each bar's name upright if that fits, else slanted; among many bars, only some are named.
function barNames(pen, fullLabels, count, room) {
  const numbered = fullLabels.map((label) => /^(\S+) (\d+)$/.exec(label));
  const labels = numbered.every((found) => found && found[1] === numbered[0][1])
    ? numbered.map((found) => found[2])
    : fullLabels;
  if (labels.length === count && count <= 40) {
    const lines = labels.map((label) => wrapped(pen, label, room - 4));
    const depth = Math.max(...lines.map((own) => own.length));
    if (depth <= 3 && lines.flat().every((line) => textWidth(pen, line) <= room - 2)) {
      const paint = (view, toX, slot, y) =>
        lines.forEach((own, bar) =>
          own.forEach((line, row) => write(pen, line, toX(bar), y + 13 * row)),
        );
      return { height: 7 + 13 * depth, paint };
    }
    const width = Math.max(...labels.map((label) => textWidth(pen, label)));
    if (room >= 15 && width <= 110) {
      const style = { align: "right", turn: -0.7, size: 11 };
      const paint = (view, toX, slot, y) =>
        labels.forEach((label, bar) => write(pen, label, toX(bar) + 3, y - 3, style));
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
