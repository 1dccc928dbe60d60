import { clamp } from "../drawing/numbers.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// What the linked panels of one drawing share: the item pointed at, and the item picked.
export function newLink(onPick) {
  const listeners = [];
  const tell = () => listeners.forEach((listener) => listener(link.pointed));
  const link = {
    pointed: null,
    picked: null,
    listen: (listener) => listeners.push(listener),
    point(item) {
      if (item === link.pointed) return;
      link.pointed = item;
      tell();
    },
    pick(item) {
      link.picked = item;
      tell();
      onPick(item);
    },
  };
  return link;
}

// Paints a chart, and lets the pointer and the keyboard go through its items.
export function bringToLife(chart, panel, pen, view) {
  const { canvas } = pen;
  const link = panel.linked ? view.link : newLink(() => {});
  const picked = () => link.picked ?? panel.focus ?? null;
  let painted;

  function paint(always) {
    const lit = link.pointed ?? picked();
    if (lit === painted && always !== true) return;
    pen.clearRect(0, 0, view.width, view.height);
    chart.paint((painted = lit));
    canvas.dataset.lit = lit ?? "";
  }

  function point(item, x, y) {
    link.point(item);
    const text = item === null ? "" : chart.describe(item);
    if (text) view.tip.show(text, x, y);
    else view.tip.hide();
  }

  function pick(item) {
    if (panel.picks) link.pick(item === picked() ? null : item);
  }

  paint();
  link.listen(paint);
  canvas.setAttribute("role", chart.items.length ? "application" : "img");
  canvas.setAttribute("aria-label", panel.title);
  if (!chart.items.length) return;
  canvas.tabIndex = 0;

  let dragged = 0;
  canvas.addEventListener("pointerdown", (event) => {
    dragged = 0;
    if (chart.turn) canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (chart.turn && event.buttons) {
      dragged += Math.hypot(event.movementX, event.movementY);
      chart.turn(event.movementX, event.movementY);
      view.tip.hide();
      return paint(true);
    }
    const item = chart.itemAt(event.offsetX, event.offsetY);
    canvas.style.cursor = item !== null && panel.picks ? "pointer" : chart.turn ? "grab" : "";
    point(item, event.clientX, event.clientY);
  });
  canvas.addEventListener("click", (event) => {
    if (dragged < 4) pick(chart.itemAt(event.offsetX, event.offsetY));
  });
  for (const leaving of ["pointerleave", "blur"])
    canvas.addEventListener(leaving, () => point(null));

  canvas.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (step && chart.turn) {
      chart.turn(15 * step[0], 15 * step[1]);
      paint(true);
    } else if (step) {
      const at = chart.items.indexOf(link.pointed ?? picked());
      const next = at < 0 ? 0 : at + step[0] + step[1] * (chart.columns ?? 1);
      const item = chart.items[clamp(next, 0, chart.items.length - 1)];
      const [corner, [x, y]] = [canvas.getBoundingClientRect(), chart.anchor(item)];
      point(item, corner.x + x, corner.y + y);
    } else if (event.key === "Enter" || event.key === " ") {
      if (link.pointed !== null) pick(link.pointed);
    } else if (event.key === "Escape") {
      point(null);
      if (picked() !== null) pick(null);
    } else return;
    event.preventDefault();
  });
}
