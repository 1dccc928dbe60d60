import { make } from "../components/base.js";

export const button = (className, onclick, ...children) =>
  make(`button.${className}`, { type: "button", onclick }, ...children);

export const chip = (color) => make("span.chip", { style: `background:${color}` });

export async function loadPicture(source) {
  const image = new Image();
  image.src = source;
  await image.decode();
  return image;
}

// Calls `redraw` whenever the node's width changes, and returns what stops that.
export function watchWidth(node, redraw) {
  let width = node.clientWidth;
  const observer = new ResizeObserver(() => {
    if (node.clientWidth === width) return;
    width = node.clientWidth;
    requestAnimationFrame(redraw);
  });
  observer.observe(node);
  return () => observer.disconnect();
}

// A note beside a point of `frame`, kept inside it. Screen readers announce it.
export function tooltip(frame) {
  const node = make("div.tooltip");
  node.setAttribute("role", "status");
  node.hidden = true;
  return {
    node,
    hide: () => (node.hidden = true),
    show(content, x, y) {
      node.replaceChildren(...[content].flat());
      node.hidden = false;
      const bounds = frame.getBoundingClientRect();
      const { offsetWidth: width, offsetHeight: height } = node;
      const left = x + 16 + width > bounds.right ? x - 16 - width : x + 16;
      const top = y + 16 + height > Math.min(bounds.bottom, innerHeight) ? y - 12 - height : y + 16;
      node.style.left = `${Math.max(left - bounds.left, 0)}px`;
      node.style.top = `${top - bounds.top}px`;
    },
  };
}
