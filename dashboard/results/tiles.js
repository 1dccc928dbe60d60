import { make } from "../components/base.js";

// A picture this close to its tile's shape fills it; any other is shown whole.
const MOST_CROPPED = 1.16;

/** A focusable picture, marked right or wrong by shape as well as by colour. */
export function tile(picture, description, attributes = {}) {
  const image = make("img", { src: picture.uri || null, alt: "", draggable: "false", onload: fit });
  const known = picture.right !== null;
  const verdict = picture.right ? "right" : "wrong";
  return make(
    known ? `div.tile.${verdict}` : "div.tile",
    {
      role: "button",
      tabindex: -1,
      "data-path": picture.path,
      "aria-label": [description, picture.name, known && verdict].filter(Boolean).join(", "),
      ...attributes,
    },
    image,
    known && make("i.verdict"),
  );
}

function fit({ target: image }) {
  const stretch = image.naturalWidth / image.naturalHeight / (4 / 3);
  if (stretch > MOST_CROPPED || stretch < 1 / MOST_CROPPED) image.className = "whole";
}

/** One tab stop for all of a container's tiles: arrows move between them, Enter clicks. */
export function steerByKeyboard(container) {
  container.querySelector(".tile")?.setAttribute("tabindex", 0);
  container.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".tile")) return;
    container.querySelector('.tile[tabindex="0"]').tabIndex = -1;
    target.tabIndex = 0;
  });
  container.addEventListener("keydown", (event) => {
    if (!event.target.matches(".tile")) return;
    if (event.key === "Enter") event.target.click();
    else if (event.key.startsWith("Arrow")) neighbour(container, event.target, event.key)?.focus();
    else return;
    event.preventDefault();
  });
  return container;
}

export function neighbour(container, from, key) {
  const tiles = [...container.querySelectorAll(".tile")];
  const position = tiles.indexOf(from);
  const ahead = /Right|Down/.test(key) ? tiles.slice(position + 1) : tiles.slice(0, position).reverse();
  if (/Left|Right/.test(key)) return ahead[0];
  const left = from.getBoundingClientRect().left;
  return ahead.find((other) => Math.abs(other.getBoundingClientRect().left - left) < 4);
}

/** Replace what `root` shows unless it shows `signature` already, keeping the keyboard's place. */
export function redraw(root, signature, build) {
  const old = root.querySelector(".drawn");
  if (old?.signature === signature) return old;
  const stops = (node) => [...node.querySelectorAll(".tile, button, input")];
  const active = root.activeElement;
  const place = old && active?.matches(":focus-visible") ? stops(old).indexOf(active) : -1;
  const drawn = Object.assign(build(), { signature });
  drawn.classList.add("drawn");
  old ? old.replaceWith(drawn) : root.append(drawn);
  stops(drawn)[place]?.focus({ preventScroll: true });
  return drawn;
}

/** A button on a tile, whose click is not the tile's. */
export function tileButton(selector, text, title, action) {
  const onclick = (event) => {
    event.stopPropagation();
    action();
  };
  return make(selector, { title, "aria-label": title, tabindex: -1, onclick }, text);
}
