import { loadPicture } from "../drawing/dom.js";

const CLASS_COLORS = [
  "#3b82d6",
  "#f28e2b",
  "#43a047",
  "#e0433a",
  "#9467e0",
  "#17becf",
  "#e377c2",
  "#b5b820",
  "#a9714b",
  "#5f7a8a",
];
const NO_CLASS = "#8a8f98";

let lastAtlas = {};

// What every map shows: the pictures, by their place in `data.paths`.
export async function loadScene(data) {
  const { url, cell, columns, sizes } = data.atlas;
  if (lastAtlas.url !== url)
    lastAtlas = { url, image: loadPicture(url).then((image) => createImageBitmap(image)) };
  const missing = () => document.createElement("canvas");
  const [atlas, ...added] = await Promise.all([
    lastAtlas.image.catch(() => {
      lastAtlas = {};
      return missing();
    }),
    ...data.added.map((source) => loadPicture(source).catch(missing)),
  ]);

  function sourceOf(place) {
    if (place < sizes.length)
      return [atlas, (place % columns) * cell, Math.floor(place / columns) * cell, ...sizes[place]];
    const image = added[place - sizes.length];
    return [image, 0, 0, image.width, image.height];
  }

  const classColor = (number) =>
    number < 0
      ? NO_CLASS
      : (CLASS_COLORS[number] ?? `hsl(${(number * 137.5) % 360} 62% ${42 + (number % 3) * 10}%)`);

  return {
    ...data,
    classColor,
    colorOf: (place) => classColor(data.classOf[place]),
    nameOf: (place) => data.names[place],
    // The box of a thumbnail centred on a point, with `side` as its longer side.
    boxOf(place, [x, y], side) {
      const [, , , across, down] = sourceOf(place);
      const [width, height] = [across, down].map((length) =>
        Math.max((length * side) / Math.max(across, down), side / 4),
      );
      return { x: x - width / 2, y: y - height / 2, width, height };
    },
    drawThumbnail: (pen, place, box) =>
      pen.drawImage(...sourceOf(place), box.x, box.y, box.width, box.height),
  };
}
