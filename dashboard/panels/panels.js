import { make } from "../components/base.js";
import { newPen, themeOf } from "../drawing/canvas.js";
import { loadPicture, tooltip, watchWidth } from "../drawing/dom.js";
import { clamp, sum } from "../drawing/numbers.js";
import { bars } from "./bars.js";
import { curves } from "./curves.js";
import { heatMap } from "./heat_map.js";
import { matches, matchesHeight } from "./matches.js";
import { overlay, picture, pictureHeight, tiles, tilesHeight } from "./pictures.js";
import { bringToLife, newLink } from "./pointing.js";
import { points3D } from "./points.js";
import { filmstrip, standings } from "./ranks.js";
import { unpackRegions } from "./regions.js";
import { swatches, swatchesHeight } from "./swatches.js";
import { terms } from "./terms.js";

const GAP = 10;
const CARD_EDGES = 26;

// A `chart` paints on a canvas of its row's height; `markup` returns nodes and sizes itself.
const KINDS = {
  Picture: { chart: picture, height: pictureHeight },
  Overlay: { chart: overlay, height: pictureHeight },
  Tiles: { chart: tiles, height: tilesHeight },
  Matches: { chart: matches, height: matchesHeight },
  Swatches: { chart: swatches, height: swatchesHeight },
  Bars: { chart: bars, height: (panel) => (panel.opposite ? 220 : 170) },
  Curves: { chart: curves, height: () => 190 },
  HeatMap: { chart: heatMap, height: (panel) => clamp(40 + 22 * panel.values.length, 110, 210) },
  Points3D: { chart: points3D, height: () => 250 },
  Terms: { markup: terms },
  Standings: { markup: standings },
  Filmstrip: { markup: filmstrip },
};

const drawings = new WeakMap();

export default async function drawPanels({ data, parentElement, setTriggerValue }) {
  if (!drawings.has(parentElement)) {
    const root = parentElement.appendChild(make("div.drawing.panels"));
    const drawing = { root, memory: {}, pictures: new Map(), redraw() {} };
    drawing.stop = watchWidth(root, () => drawing.redraw());
    drawings.set(parentElement, drawing);
  }
  const drawing = drawings.get(parentElement);
  drawing.latest = data;
  const before = drawing.pictures;
  drawing.pictures = new Map(
    data.pictures.map((source) => [source, before.get(source) ?? loadPicture(source)]),
  );
  const regions = data.panels
    .flatMap((panel) => [panel, panel.query, panel.match])
    .flatMap((part) => part?.regions ?? []);
  const [pictures] = await Promise.all([
    Promise.all(data.pictures.map((source) => drawing.pictures.get(source))),
    ...regions.map(async (one) => (one.cells ??= await unpackRegions(one))),
  ]);
  if (drawing.latest === data) {
    drawing.redraw = () =>
      layOut(drawing, data, pictures, (event) => setTriggerValue("event", event));
    drawing.redraw();
  }
  return drawing.stop;
}

function layOut({ root, memory }, data, pictures, send) {
  const width = root.clientWidth;
  if (!width) return;
  const focusable = () => [...root.querySelectorAll("[tabindex], button")];
  const focused = focusable().indexOf(root.getRootNode().activeElement);
  const shared = {
    pictures,
    memory,
    send,
    accent: data.accent,
    theme: themeOf(root),
    codeFont: getComputedStyle(root).getPropertyValue("--st-code-font"),
    link: newLink((item) => send({ item })),
    tip: tooltip(root),
  };
  const nodes = rowsOf(data.panels, width).flatMap(({ heading, panels, spans }) => {
    const widths = spans.map((span) => Math.floor(((width + GAP) * span) / 12 - GAP - CARD_EDGES));
    const height = Math.round(
      Math.max(
        ...panels.map((panel, at) => KINDS[panel.kind].height?.(panel, widths[at], pictures) ?? 0),
      ),
    );
    const cards = panels.map((panel, at) =>
      card(panel, spans[at], { ...shared, x: 0, y: 0, width: widths[at], height }),
    );
    return [heading && make("h3.section", {}, heading), make("div.row", {}, ...cards)].filter(
      Boolean,
    );
  });
  root.style.setProperty("--method", data.accent);
  root.replaceChildren(...nodes, shared.tip.node);
  root.dataset.spec = data.spec;
  focusable()[focused]?.focus({ preventScroll: true });
}

function rowsOf(panels, width) {
  const rows = [];
  let section = "";
  for (const panel of panels) {
    const span = clamp(Math.max(panel.span, Math.ceil((12 * 150) / width)), 1, 12);
    const heading = panel.section !== section && panel.section;
    section = panel.section || section;
    if (!rows.length || heading || sum(rows.at(-1).spans) + span > 12)
      rows.push({ heading, panels: [], spans: [] });
    rows.at(-1).panels.push(panel);
    rows.at(-1).spans.push(span);
  }
  // A short row shares out the columns that are left.
  for (const { spans } of rows)
    for (let at = 0; sum(spans) < 12; at++) spans[spans.length - 1 - (at % spans.length)]++;
  return rows;
}

function card(panel, span, view) {
  if (panel.kind === "Filmstrip")
    return make("div", { style: "grid-column: span 12" }, body(panel, view));
  const action =
    panel.picks && panel.pickable ? "click to choose" : panel.kind === "Points3D" && "drag to turn";
  const hint = 7 * panel.title.length + 85 < view.width && action;
  const head = make(
    "div.head",
    {},
    make("h4.title", {}, panel.title),
    hint && make("span.hint.muted", {}, hint),
  );
  const node = make(
    "figure.card",
    {},
    head,
    body(panel, view),
    make("figcaption.muted", {}, panel.caption),
  );
  node.style.gridColumn = `span ${span}`;
  node.dataset.kind = panel.kind;
  return node;
}

function body(panel, view) {
  const { chart, markup } = KINDS[panel.kind];
  try {
    if (markup) return markup(panel, view);
    const pen = newPen(view.width, view.height, view.theme);
    bringToLife(chart(panel, pen, view), panel, pen, view);
    return pen.canvas;
  } catch (error) {
    console.error(error);
    return make(
      "p.undrawn.muted",
      {},
      "This panel cannot be drawn: check that its values, colours and labels are equal in number.",
    );
  }
}
