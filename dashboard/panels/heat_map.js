import {
  channels,
  fill,
  inkOn,
  outline,
  rectangle,
  textWidth,
  within,
  write,
} from "../drawing/canvas.js";
import { clamp, extent, figure, upTo } from "../drawing/numbers.js";

const RISING = [
  "#150e37",
  "#3b0f70",
  "#721f81",
  "#a8327d",
  "#de4968",
  "#fa7f5e",
  "#fec287",
  "#fcfdbf",
].map(channels);
const DIVERGING = ["#1a4f9c", "#4393c3", "#a7d0e4", "#f4f1ec", "#f7b799", "#d6604d", "#9e1b2c"].map(
  channels,
);
const SCALE_HEIGHT = 22;

export function heatMap(panel, pen, view) {
  const { values, row_labels: rowNames, column_labels: columnNames } = panel;
  const [rows, columns] = [values.length, values[0].length];
  const cells = values.flat();
  let [low, high] = extent(cells);
  const stops = low < 0 ? DIVERGING : RISING;
  if (low < 0) [low, high] = [-Math.max(-low, high), Math.max(-low, high)];
  const shadeOf = (value) => shade(stops, (value - low) / (high - low || 1));

  const left = Math.min(
    Math.max(0, ...rowNames.map((name) => textWidth(pen, name) + 8)),
    0.4 * view.width,
  );
  const top = columnNames.length ? 16 : 0;
  let [cellWidth, cellHeight] = [
    (view.width - left) / columns,
    (view.height - top - SCALE_HEIGHT) / rows,
  ];
  if (rows === columns && !panel.annotated)
    cellWidth = cellHeight = Math.min(cellWidth, cellHeight);
  const [width, height] = [cellWidth * columns, cellHeight * rows];
  const box = { x: left + (view.width - left - width) / 2, y: top, width, height };
  const corner = (cell) => [
    box.x + (cell % columns) * cellWidth,
    top + Math.floor(cell / columns) * cellHeight,
  ];
  const gap = Math.min(cellWidth, cellHeight) > 9 ? 1 : -0.5;

  function paintCell(value, cell) {
    const [x, y] = corner(cell);
    const shape = rectangle(x, y, cellWidth - gap, cellHeight - gap, gap > 0 ? 1.5 : 0);
    if (value === null) return fill(pen, shape, pen.theme.ink, 0.05);
    const color = shadeOf(value);
    fill(pen, shape, `rgb(${color})`);
    if (!panel.annotated || cellHeight < 12) return;
    const size = clamp(Math.floor(cellWidth / 2.4), 9, 12);
    const texts = [3, 2, 1].map((digits) =>
      figure(Math.abs(value) >= 10 ? Math.round(value) : Number(value.toFixed(digits)), 3),
    );
    const text = [...texts, figure(Math.round(value))].find(
      (one) => (textWidth(pen, one) * size) / 12 < cellWidth - 2,
    );
    write(pen, text ?? "", x + cellWidth / 2, y + cellHeight / 2, {
      color: inkOn(color),
      alpha: 0.95,
      size,
    });
  }

  function paintScale() {
    const y = top + height + 13;
    const [middle, half] = [box.x + width / 2, clamp(width / 2 - 45, 15, 60)];
    const ramp = pen.createLinearGradient(middle - half, 0, middle + half, 0);
    stops.forEach((stop, index) => ramp.addColorStop(index / (stops.length - 1), `rgb(${stop})`));
    fill(pen, rectangle(middle - half, y - 3, 2 * half, 7, 3), ramp);
    write(pen, figure(low, 3), middle - half - 5, y, { align: "right" });
    write(pen, figure(high, 3), middle + half + 5, y, { align: "left" });
  }

  return {
    items: upTo(cells.length),
    columns,
    itemAt: (x, y) =>
      within(box, x, y)
        ? Math.floor((y - top) / cellHeight) * columns + Math.floor((x - box.x) / cellWidth)
        : null,
    anchor: corner,
    describe(cell) {
      const [row, column] = [Math.floor(cell / columns), cell % columns];
      return `${rowNames[row] ?? `row ${row + 1}`}, ${columnNames[column] ?? `column ${column + 1}`}\n${figure(cells[cell])}`;
    },
    paint(lit) {
      cells.forEach(paintCell);
      rowNames.forEach((name, row) => {
        if (row % Math.ceil(13 / cellHeight)) return;
        write(pen, name, box.x - 6, top + (row + 0.5) * cellHeight, {
          align: "right",
          width: left - 6,
        });
      });
      const every = Math.ceil(
        Math.min(Math.max(0, ...columnNames.map((name) => textWidth(pen, name) + 6)), 110) /
          cellWidth,
      );
      columnNames.forEach((name, column) => {
        if (column % every) return;
        const x = box.x + (column + (every > 1 ? 0 : 0.5)) * cellWidth;
        write(pen, name, x, 7, {
          align: every > 1 ? "left" : "center",
          width: Math.min(cellWidth * every, view.width - x + (every > 1 ? 0 : cellWidth)),
        });
      });
      paintScale();
      if (lit !== null && lit < cells.length)
        outline(pen, rectangle(...corner(lit), cellWidth, cellHeight, 2));
    },
  };
}

function shade(stops, position) {
  const at = position * (stops.length - 1);
  const below = Math.min(Math.floor(at), stops.length - 2);
  return stops[below].map((from, channel) =>
    Math.round(from + (stops[below + 1][channel] - from) * (at - below)),
  );
}
