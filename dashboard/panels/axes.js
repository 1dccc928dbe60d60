import { polyline, stroke, textWidth, write } from "../drawing/canvas.js";
import { figure, ticks } from "../drawing/numbers.js";

// A plot's box, its vertical scale, and what paints its grid and titles.
export function plotFrame(pen, panel, view, [low, high], { top = 8, bottom = 20, mirrored } = {}) {
  if (high === low) high = low + 1;
  const height = view.height - top - bottom - (panel.x_title ? 16 : 0);
  const levels = ticks(low, high, height / 32);
  const names = levels.map((level) => figure(mirrored ? Math.abs(level) : level));
  const x =
    Math.ceil(Math.max(...names.map((name) => textWidth(pen, name)), 0)) + (panel.y_title ? 25 : 8);
  const box = { x, y: top, width: view.width - x - 4, height };
  const toY = (value) => top + (height * (high - value)) / (high - low);

  function paint() {
    levels.forEach((level, index) => {
      const y = Math.round(toY(level)) + 0.5;
      stroke(
        pen,
        polyline([
          [x, y],
          [x + box.width, y],
        ]),
        pen.theme.ink,
        1,
        level === 0 ? 0.4 : 0.09,
      );
      write(pen, names[index], x - 6, y, { align: "right" });
    });
    write(pen, panel.y_title, 7, top + height / 2, { turn: -Math.PI / 2, width: view.height - 10 });
    write(pen, panel.x_title, x + box.width / 2, view.height - 7, { width: box.width });
  }
  return { box, toY, paint };
}

// Centred on `x`, but never cut off by the panel's edge.
export function writeInside(pen, view, text, x, y, options) {
  const half = textWidth(pen, text) / 2 + 1;
  write(pen, text, Math.min(Math.max(x, half), view.width - half), y, options);
}
