import { circle, fill, polyline, stroke, textWidth, write } from "../drawing/canvas.js";
import { extent, figure, least, ticks, upTo } from "../drawing/numbers.js";
import { plotFrame, writeInside } from "./axes.js";

const LINE_COLORS = ["#3b82d6", "#e4572e", "#59a14f", "#d99a00", "#8a63d2", "#12a5a5", "#d6569b"];

export function curves(panel, pen, view) {
  const { x: xs, values, colors, labels } = panel;
  const items = upTo(values.length);
  const colorOf = (line) =>
    colors?.[line] ?? (items.length > 1 ? LINE_COLORS[line % 7] : view.accent);
  const legend = legendOf(pen, labels, view.width);
  const frame = plotFrame(pen, panel, view, extent([0, ...values.flat()]), {
    top: 10 + legend.height,
  });
  const { box, toY } = frame;
  const [first, last] = extent(xs);
  const toX = (x) =>
    box.x + 8 + (box.width - 16) * (last > first ? (x - first) / (last - first) : 0.5);
  const points = values.map((row) =>
    row.flatMap((value, at) => (value === null ? [] : [[toX(xs[at]), toY(value)]])),
  );
  const few = xs.length <= 12;
  let column = xs.length - 1;

  function paintLine(line, width, alpha) {
    const path = polyline(points[line]);
    stroke(pen, path, pen.theme.ink, width + 1.2, 0.3 * alpha);
    stroke(pen, path, colorOf(line), width, alpha);
    if (!few) return;
    for (const [x, y] of points[line]) {
      stroke(pen, circle(x, y, width + 0.8), pen.theme.ink, 1.2, 0.4 * alpha);
      fill(pen, circle(x, y, width + 0.8), colorOf(line), alpha);
    }
  }

  function heightAt(line, x) {
    const next = points[line].findIndex((point) => point[0] >= x);
    if (next <= 0) return points[line].at(next)?.[1];
    const [[x0, y0], [x1, y1]] = points[line].slice(next - 1);
    return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
  }

  return {
    items,
    itemAt(x, y) {
      column = least(upTo(xs.length), (at) => Math.abs(toX(xs[at]) - x));
      return least(items, (line) => Math.abs(heightAt(line, x) - y), 24);
    },
    anchor: (line) => [toX(xs[column]), toY(values[line][column])],
    describe: (line) =>
      `${labels[line] ?? ""}\n${figure(values[line][column])} at ${figure(xs[column])}`.trim(),
    paint(lit) {
      frame.paint();
      for (const x of few ? xs : ticks(first, last, box.width / 70)) {
        writeInside(pen, view, figure(x), toX(x), box.y + box.height + 12);
      }
      const singled = lit !== null && lit < items.length;
      for (const line of items) paintLine(line, xs.length > box.width ? 0.8 : 2, singled ? 0.4 : 1);
      if (singled) paintLine(lit, 3.5, 1);
      legend.places.forEach(([x, y], line) => {
        stroke(
          pen,
          polyline([
            [x, y],
            [x + 14, y],
          ]),
          colorOf(line),
          3,
        );
        write(pen, labels[line], x + 18, y, { align: "left", alpha: 0.85 });
      });
    },
  };
}

// Up to two rows of names; more lines than that are told apart by pointing at them.
function legendOf(pen, labels, width) {
  let [x, row] = [0, 0];
  const places = labels.map((label) => {
    const needed = textWidth(pen, label) + 30;
    if (x > 0 && x + needed - 12 > width) [x, row] = [0, row + 1];
    x += needed;
    return [x - needed, 7 + 15 * row];
  });
  return labels.length < 2 || labels.length > 8 || row > 1
    ? { places: [], height: 0 }
    : { places, height: 15 * (row + 1) };
}
