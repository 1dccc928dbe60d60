import { make } from "../components/base.js";
import { newPen, themeOf } from "../drawing/canvas.js";
import { button, chip, tooltip, watchWidth } from "../drawing/dom.js";
import { clamp, percent, plural, upTo } from "../drawing/numbers.js";
import { newPane } from "./pane.js";
import { loadScene } from "./scene.js";

const MAP_GAP = 12;
const AROUND_THE_MAPS = 150;
const CLASSES_LISTED = 24;
const STRIP_THUMBNAIL = 50;

const boards = new WeakMap();

export default async function drawMaps({ data, parentElement, setTriggerValue }) {
  if (!boards.has(parentElement)) {
    const root = parentElement.appendChild(make("div.drawing.maps"));
    const board = { root, redraw() {} };
    board.stop = watchWidth(root, () => board.redraw());
    boards.set(parentElement, board);
  }
  const board = boards.get(parentElement);
  board.latest = data;
  const scene = await loadScene(data);
  if (board.latest === data) {
    if (board.identity !== data.identity)
      Object.assign(board, { identity: data.identity, poses: {}, selectedPaths: new Set() });
    board.redraw = () => arrange(board, scene, (path) => setTriggerValue("event", path));
    board.redraw();
  }
  return board.stop;
}

function arrange(board, scene, send) {
  const { root } = board;
  if (!root.clientWidth) return;
  const focusable = () => [...root.querySelectorAll("[tabindex], button")];
  const focused = focusable().indexOf(root.getRootNode().activeElement);
  const places = upTo(scene.paths.length);
  const size = {
    width: Math.floor((root.clientWidth + MAP_GAP) / scene.maps.length - MAP_GAP - 2),
    height: Math.round(
      clamp(
        innerHeight - Math.max(root.getBoundingClientRect().top, 0) - AROUND_THE_MAPS,
        320,
        900,
      ),
    ),
  };
  const tip = tooltip(root);
  const footer = make("div.footer");
  const shared = {
    theme: themeOf(root),
    pointed: null,
    selected: new Set(places.filter((place) => board.selectedPaths.has(scene.paths[place]))),
    ask: (place) => scene.paths[place] && send(scene.paths[place]),
    point(place, x, y) {
      if (place !== shared.pointed) {
        shared.pointed = place;
        shared.preview = place === null ? null : preview(scene, place, shared.theme);
        panes.forEach((pane) => pane.paintPointer());
      }
      if (place === null) tip.hide();
      else tip.show(shared.preview, x, y);
    },
    select(chosen) {
      shared.selected = new Set(chosen);
      board.selectedPaths = new Set([...shared.selected].map((place) => scene.paths[place]));
      panes.forEach((pane) => pane.paint());
      showSelection();
    },
  };
  const panes = scene.maps.map((map, side) => {
    const pose = (board.poses[`${side} ${map.label}`] ??= { zoom: 1, shift: [0, 0] });
    return newPane(scene, map, pose, size, shared);
  });
  const legend = legendButtons(scene, shared);
  const status = make("span.status.muted", { role: "status" });
  const showSelection = () => {
    status.textContent = selectionText(scene, shared.selected);
    status.dataset.selected = shared.selected.size;
  };
  footer.append(make("div.legend", {}, ...legend, make("span.note.muted", {}, scene.note)), status);
  const cards = scene.maps.map((map, side) =>
    make(
      "figure.card.map",
      { style: `--method:${map.color}` },
      heading(map),
      panes[side].node,
      resultStrip(scene, map, size.width, shared),
    ),
  );
  root.replaceChildren(make("div.pair", {}, ...cards), footer, tip.node);
  panes.forEach((pane) => pane.paint());
  showSelection();
  focusable()[focused]?.focus({ preventScroll: true });
}

function heading(map) {
  const kept = make("span.muted.clipped", {}, `keeps ${percent(map.kept)} of nearest neighbours`);
  kept.title =
    "Of each picture's ten nearest by this method, the share that are among its ten nearest on the map too.";
  return make("figcaption", {}, chip(map.color), make("h4.title.clipped", {}, map.label), kept);
}

function thumbnail(scene, place, side, theme) {
  const box = scene.boxOf(place, [0, 0], side);
  const pen = newPen(box.width, box.height, theme);
  scene.drawThumbnail(pen, place, { ...box, x: 0, y: 0 });
  return pen.canvas;
}

function preview(scene, place, theme) {
  const label = scene.classes[scene.classOf[place]];
  const ranks = scene.maps.filter((map) => map.results.includes(place));
  return [
    thumbnail(scene, place, 128, theme),
    make("div.name", {}, scene.nameOf(place)),
    ...(label === undefined ? [] : [make("div", {}, chip(scene.colorOf(place)), ` ${label}`)]),
    ...ranks.map((map) =>
      make("div.muted", {}, `rank ${map.results.indexOf(place) + 1} by ${map.label}`),
    ),
  ];
}

function resultStrip(scene, map, width, shared) {
  const shown = [scene.query, ...map.results].slice(
    0,
    Math.floor((width - 12) / (STRIP_THUMBNAIL + 4)),
  );
  const results = shown.map((place, rank) => {
    const badge = make("span.badge", {}, rank ? String(rank) : "★");
    const result = button(
      "result",
      () => shared.ask(place),
      thumbnail(scene, place, STRIP_THUMBNAIL, shared.theme),
      badge,
    );
    result.style.setProperty("--class", scene.colorOf(place));
    result.ariaLabel = `${rank ? `Rank ${rank}` : "Query"}: ${scene.nameOf(place)}`;
    result.onpointerenter = result.onfocus = () => {
      const { right, top } = result.getBoundingClientRect();
      shared.point(place, right - 16, top);
    };
    result.onpointerleave = result.onblur = () => shared.point(null);
    return result;
  });
  return make("div.results", {}, ...results);
}

function classCounts(scene, places) {
  const groups = Map.groupBy(places, (place) => scene.classOf[place]);
  groups.delete(-1);
  return [...groups].sort((a, b) => b[1].length - a[1].length || a[0] - b[0]);
}

function legendButtons(scene, shared) {
  const classes = classCounts(scene, upTo(scene.paths.length));
  const buttons = classes
    .slice(0, CLASSES_LISTED)
    .sort((a, b) => a[0] - b[0])
    .map(([number, members]) => {
      const chosen = () =>
        members.length === shared.selected.size &&
        members.every((place) => shared.selected.has(place));
      const name = make("span.clipped", {}, scene.classes[number]);
      return button(
        "class",
        () => shared.select(chosen() ? [] : members),
        chip(scene.classColor(number)),
        name,
      );
    });
  const unlisted = classes.length - buttons.length;
  return unlisted ? [...buttons, make("span.muted", {}, `and ${unlisted} more`)] : buttons;
}

function selectionText(scene, selected) {
  if (!selected.size)
    return "Click a picture to search with it. Drag round some, or click a class, to find them on both maps. Scroll to zoom; then drag to move, and Shift-drag to select.";
  const counts = classCounts(scene, selected).map(
    ([number, members]) => `${scene.classes[number]} ${members.length}`,
  );
  const classes = counts.length
    ? `: ${counts.slice(0, 6).join(", ")}${counts.length > 6 ? ", …" : ""}`
    : "";
  return `${plural(selected.size, "picture")} selected${classes}. Click an empty spot to clear.`;
}
