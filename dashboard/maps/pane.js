import { make } from "../components/base.js";
import { circle, fill, newPen, outline, polyline, stroke, within } from "../drawing/canvas.js";
import { button } from "../drawing/dom.js";
import { least, upTo } from "../drawing/numbers.js";
import { newCamera } from "./camera.js";
import { paintMap } from "./painting.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 1.6, "=": 1.6, "-": 1 / 1.6, 0: 0 };
const DRAG_FROM = 5;

// One map with its pointer and keyboard. `shared` is what links it to the other.
export function newPane(scene, map, pose, size, shared) {
  const camera = newCamera(
    map.points.slice(0, scene.atlas.sizes.length),
    size.width,
    size.height,
    pose,
  );
  // Pointing repaints only the upper canvas.
  const [lower, upper] = [0, 1].map(() => newPen(size.width, size.height, shared.theme));
  const { canvas } = upper;
  let painted;
  let drag = null;
  let waiting = false;

  function paintPointer() {
    upper.clearRect(0, 0, size.width, size.height);
    if (drag?.lasso && drag.moved) {
      fill(upper, polyline(drag.trail), map.color, 0.14);
      stroke(upper, polyline([...drag.trail, drag.trail[0]]), map.color, 1.5);
    }
    if (shared.pointed === null) return;
    stroke(upper, circle(...painted.spots[shared.pointed], 30), shared.theme.ink, 1.5, 0.7);
    outline(upper, painted.shapeOf(shared.pointed), 2.5);
  }

  function paint() {
    painted = paintMap(lower, scene, map, camera, shared.selected, size);
    paintPointer();
    canvas.dataset.zoom = pose.zoom.toFixed(2);
    canvas.spotOf = (path) => painted.spots[scene.paths.indexOf(path)];
  }

  function paintSoon() {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      paint();
    });
  }

  function zoom(factor, about) {
    camera.zoomBy(factor, about);
    paintSoon();
  }

  function step([right, down]) {
    const from = painted.spots[shared.pointed ?? scene.query];
    const next = least(upTo(scene.paths.length), (place) => {
      const [x, y] = painted.spots[place].map((value, axis) => value - from[axis]);
      const ahead = x * right + y * down;
      return ahead > 0 ? ahead + 2 * Math.abs(x * down - y * right) : Infinity;
    });
    if (next === null) return;
    if (!within({ x: 0, y: 0, ...size }, ...painted.spots[next])) {
      camera.moveBy([
        size.width / 2 - painted.spots[next][0],
        size.height / 2 - painted.spots[next][1],
      ]);
      paint();
    }
    const corner = canvas.getBoundingClientRect();
    shared.point(next, corner.x + painted.spots[next][0], corner.y + painted.spots[next][1]);
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    drag = {
      trail: [[event.offsetX, event.offsetY]],
      lasso: pose.zoom === 1 || event.shiftKey,
      moved: false,
    };
  });
  canvas.addEventListener("pointermove", (event) => {
    const here = [event.offsetX, event.offsetY];
    if (!drag) {
      const place = painted.placeAt(...here);
      canvas.style.cursor =
        place !== null ? "pointer" : pose.zoom > 1 && !event.shiftKey ? "grab" : "crosshair";
      return shared.point(place, event.clientX, event.clientY);
    }
    const [first, last] = [drag.trail[0], drag.trail.at(-1)];
    drag.moved ||= Math.hypot(here[0] - first[0], here[1] - first[1]) > DRAG_FROM;
    if (!drag.moved) return;
    drag.trail.push(here);
    shared.point(null);
    if (drag.lasso) return paintPointer();
    camera.moveBy([here[0] - last[0], here[1] - last[1]]);
    paintSoon();
  });
  canvas.addEventListener("pointerup", () => {
    if (!drag) return;
    const { trail, lasso, moved } = drag;
    drag = null;
    if (!moved) {
      const place = painted.placeAt(...trail[0]);
      return place === null ? shared.select([]) : shared.ask(place);
    }
    if (lasso)
      shared.select(
        upTo(scene.paths.length).filter((place) => encloses(trail, painted.spots[place])),
      );
  });
  canvas.addEventListener("pointercancel", () => {
    drag = null;
    paintPointer();
  });
  for (const leaving of ["pointerleave", "blur"])
    canvas.addEventListener(leaving, () => shared.point(null));
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (pose.zoom === 1 && event.deltaY > 0) return;
      event.preventDefault();
      shared.point(null);
      zoom(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 350)), [event.offsetX, event.offsetY]);
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (event) => {
    const { pointed, selected } = shared;
    if (event.ctrlKey || event.metaKey) return;
    if (event.key in DIRECTIONS) step(DIRECTIONS[event.key]);
    else if (event.key in ZOOM_KEYS)
      zoom(ZOOM_KEYS[event.key], painted.spots[pointed ?? scene.query]);
    else if (event.key === "Enter" && pointed !== null) shared.ask(pointed);
    else if (event.key === " " && pointed !== null)
      shared.select(selected.delete(pointed) ? selected : selected.add(pointed));
    else if (event.key === "Escape") shared.select([]);
    else return;
    event.preventDefault();
  });

  Object.assign(canvas, { className: "pointer", tabIndex: 0, role: "application" });
  canvas.ariaLabel = `Map by ${map.label}. Arrows move, Enter searches, Space selects, plus and minus zoom.`;
  const tools = [
    ["+", "Zoom in on the query", 1.8],
    ["−", "Zoom out", 1 / 1.8],
    ["⤢", "Show the whole map", 0],
  ].map(([sign, title, factor]) => {
    const tool = button("tool", () => zoom(factor, factor > 1 ? queryIfInView() : undefined), sign);
    return Object.assign(tool, { title, ariaLabel: title });
  });
  const queryIfInView = () =>
    within({ x: 0, y: 0, ...size }, ...painted.spots[scene.query])
      ? painted.spots[scene.query]
      : undefined;
  return {
    node: make("div.pane", {}, lower.canvas, canvas, make("div.tools", {}, ...tools)),
    paint,
    paintPointer,
  };
}

// Even–odd rule. A straight drag is read as the diagonal of a box.
function encloses(trail, [x, y]) {
  const [[x0, y0], [x1, y1]] = [trail[0], trail.at(-1)];
  const length = Math.hypot(x1 - x0, y1 - y0);
  const straight = trail.every(
    ([u, v]) => Math.abs((u - x0) * (y1 - y0) - (v - y0) * (x1 - x0)) < 0.15 * length ** 2,
  );
  const corners = straight
    ? [
        [x0, y0],
        [x1, y0],
        [x1, y1],
        [x0, y1],
      ]
    : trail;
  let inside = false;
  corners.forEach(([u, v], index) => {
    const [lastU, lastV] = corners.at(index - 1);
    if (v > y !== lastV > y && x < u + ((lastU - u) * (y - v)) / (lastV - v)) inside = !inside;
  });
  return inside;
}
