import {
  circle,
  fill,
  fitted,
  outline,
  rectangle,
  stroke,
  textWidth,
  within,
  write,
} from "../drawing/canvas.js";
import { clamp, extent, figure, least, percent, sum, upTo } from "../drawing/numbers.js";
import { pictureHeight } from "./pictures.js";
import { regionsOver } from "./regions.js";

const GUTTER = 28;
const NAME_HEIGHT = 18;
const STRIP_HEIGHT = 78;
const CHIP = 11;
const THREADS = 6;

export function matchesHeight(panel, width, pictures) {
  const heights = [panel.query, panel.match].map((side) =>
    pictureHeight(side, (width - GUTTER) / 2, pictures),
  );
  return NAME_HEIGHT + Math.max(...heights) + STRIP_HEIGHT;
}

// Items are rows of `pairs`. Threads join the costliest pairs; the strip below shows them all.
export function matches(panel, pen, view) {
  const { pairs, costs } = panel;
  const overlays = [panel.query, panel.match];
  const half = (view.width - GUTTER) / 2;
  const boxes = overlays.map((side, index) => {
    const room = {
      x: index * (half + GUTTER),
      y: NAME_HEIGHT,
      width: half,
      height: view.height - NAME_HEIGHT - STRIP_HEIGHT,
    };
    return fitted(view.pictures[side.pixels], room);
  });
  const sides = overlays.map((side, index) =>
    regionsOver(side, view.pictures[side.pixels], boxes[index], pen),
  );
  const colorOf = (pair, side) => overlays[side].colors?.[pairs[pair][side]] ?? view.accent;
  const items = upTo(pairs.length).sort((a, b) => Math.abs(costs[b]) - Math.abs(costs[a]));
  const largest = extent(costs.map(Math.abs))[1] || 1;
  const indent = clamp(textWidth(pen, panel.cost_title) + 8, 44, 100);
  const strip = {
    x: indent,
    y: view.height - STRIP_HEIGHT + 10,
    width: view.width - indent,
    height: STRIP_HEIGHT - 10,
  };
  const colored = [0, 1].filter((side) => overlays[side].colors);
  const slot = Math.min(strip.width / items.length, 56);
  const chipsTop = view.height - (colored.length ? 2 * CHIP + 4 : 0);

  function paintThread(pair, strong) {
    const [from, to] = sides.map((side, index) => side.anchor(pairs[pair][index]));
    const path = new Path2D();
    path.moveTo(...from);
    path.quadraticCurveTo((from[0] + to[0]) / 2, Math.max(Math.min(from[1], to[1]) - 36, 4), ...to);
    const width = strong ? 3 : 1 + (1.5 * Math.abs(costs[pair])) / largest;
    stroke(pen, path, "#fff", width + 2, 0.85);
    stroke(pen, path, view.accent, width);
    [from, to].forEach((end, side) => {
      outline(pen, circle(...end, 7), 3);
      fill(pen, circle(...end, 7), colorOf(pair, side));
    });
  }

  function paintStrip(lit) {
    const rowName = (text, y) =>
      write(pen, text, strip.x - 6, y, { align: "right", size: 11, width: strip.x - 6 });
    rowName(panel.cost_title, chipsTop - 12);
    for (const side of colored)
      rowName(["query", "match"][side], chipsTop + CHIP / 2 + side * (CHIP + 2));
    items.forEach((pair, place) => {
      const [x, width] = [strip.x + place * slot, slot > 4 ? slot - 2 : slot];
      if (pair === lit)
        fill(
          pen,
          rectangle(x - 2, strip.y - 3, width + 4, strip.height + 3, 3),
          pen.theme.ink,
          0.18,
        );
      const length = clamp(
        (Math.abs(costs[pair]) / largest) * (chipsTop - 3 - strip.y),
        1,
        Infinity,
      );
      const threaded = lit === null ? place < THREADS : pair === lit;
      fill(
        pen,
        rectangle(x, chipsTop - 3 - length, width, length, 2),
        view.accent,
        threaded ? 1 : 0.45,
      );
      for (const side of colored) {
        const shape = rectangle(x, chipsTop + side * (CHIP + 2), width, CHIP, 2);
        stroke(pen, shape, pen.theme.ink, 1, 0.3);
        fill(pen, shape, colorOf(pair, side));
      }
    });
  }

  return {
    items,
    itemAt(x, y) {
      if (within(strip, x, y)) return items[Math.floor((x - strip.x) / slot)] ?? null;
      const regions = sides.map((side) => side.itemAt(x, y));
      return least(items, (pair) =>
        pairs[pair].some((region, side) => region === regions[side]) ? 0 : Infinity,
      );
    },
    anchor: (pair) => [strip.x + (items.indexOf(pair) + 0.5) * slot, chipsTop],
    describe(pair) {
      const [ours, theirs] = overlays.map(
        (side, index) => side.labels[pairs[pair][index]] ?? `region ${pairs[pair][index] + 1}`,
      );
      const share = sum(costs) ? ` (${percent(costs[pair] / sum(costs))})` : "";
      return `query: ${ours}\nmatch: ${theirs}\n${panel.cost_title} ${figure(costs[pair])}${share}`;
    },
    paint(lit) {
      if (!pairs[lit]) lit = null;
      sides.forEach((side, index) => {
        side.paint(lit === null ? null : pairs[lit][index], { tint: 0, lines: 0.35 });
        write(pen, overlays[index].title, boxes[index].x, 7, { align: "left", width: half });
      });
      for (const pair of lit === null ? items.slice(0, THREADS).reverse() : [lit])
        paintThread(pair, lit !== null);
      paintStrip(lit);
    },
  };
}
