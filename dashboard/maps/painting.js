import {
  circle,
  fill,
  outline,
  polyline,
  rectangle,
  stroke,
  within,
  write,
} from "../drawing/canvas.js";
import { clamp, least, upTo } from "../drawing/numbers.js";

const BADGE = 8;

const frameOf = (box, grow = 0) =>
  rectangle(box.x - grow, box.y - grow, box.width + 2 * grow, box.height + 2 * grow, 2);
const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

// Paints one map, and returns where everything now is.
export function paintMap(pen, scene, map, camera, selected, { width, height }) {
  const spots = map.points.map(camera.project);
  const room = { x: -20, y: -20, width: width + 40, height: height + 40 };
  const visible = upTo(spots.length).filter((place) => within(room, ...spots[place]));
  const spacing = Math.sqrt((width * height) / spots.length) * camera.pose.zoom ** 0.5;
  const radius = clamp(spacing / 5.5, 2.5, 7);
  const faded = (place) => selected.size > 0 && !selected.has(place);
  const ranks = new Map(map.results.map((place, index) => [place, index + 1]));
  const side = clamp(1.6 * spacing, 28, 88);
  const gapTo = (x, y) => (place) => Math.hypot(spots[place][0] - x, spots[place][1] - y);
  pen.clearRect(0, 0, width, height);

  for (const place of visible) {
    const size = radius * (scene.thumbnails ? 0.7 : 1) + (selected.has(place) ? 0.8 : 0);
    fill(pen, circle(...spots[place], size), scene.colorOf(place), faded(place) ? 0.14 : 0.9);
  }

  // Thumbnails never cover each other: the rest stay dots until the user zooms in.
  const boxes = new Map();
  if (scene.thumbnails) {
    const taken = [];
    const priority = (place) =>
      place === scene.query ? 0 : (ranks.get(place) ?? Number.MAX_SAFE_INTEGER);
    for (const place of visible.toSorted((a, b) => priority(a) - priority(b))) {
      const box = scene.boxOf(place, spots[place], side);
      if (faded(place) || taken.some((other) => overlap(box, other))) continue;
      taken.push(box);
      boxes.set(place, box);
      fill(pen, frameOf(box, 1.2), scene.colorOf(place));
      scene.drawThumbnail(pen, place, box);
    }
  }

  const here = spots[scene.query];
  for (const place of map.results)
    stroke(pen, polyline([here, spots[place]]), pen.theme.ink, 1.2, 0.6);
  // A result shows its rank where there is room for the number.
  const numbered = [];
  const isClear = (place) =>
    [scene.query, ...numbered].every((other) => gapTo(...spots[other])(place) > 2 * BADGE + 1);
  for (const place of map.results) if (isClear(place)) numbered.push(place);
  for (const place of [...map.results.filter((one) => !numbered.includes(one)), ...numbered]) {
    const size = numbered.includes(place) ? BADGE : 4;
    fill(pen, circle(...spots[place], size + 1.5), pen.theme.ink);
    fill(pen, circle(...spots[place], size), scene.colorOf(place));
    if (size === BADGE)
      write(pen, String(ranks.get(place)), ...spots[place], {
        color: "#fff",
        alpha: 1,
        bold: true,
        size: 11,
      });
  }
  outline(pen, star(...here, 11), 1.5);
  fill(pen, star(...here, 11), "#ffc933");

  return {
    spots,
    shapeOf: (place) =>
      boxes.has(place)
        ? frameOf(boxes.get(place), 2)
        : circle(...spots[place], ranks.has(place) ? 11 : radius + 4),
    placeAt(x, y) {
      const gap = gapTo(x, y);
      const covering = [...boxes].find(([, box]) => within(box, x, y))?.[0];
      return (
        least([scene.query, ...map.results], gap, BADGE) ?? covering ?? least(visible, gap, 12)
      );
    },
  };
}

function star(x, y, radius) {
  const path = polyline(
    upTo(10).map((corner) => {
      const [angle, reach] = [(corner * Math.PI) / 5, corner % 2 ? radius * 0.48 : radius];
      return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
    }),
  );
  path.closePath();
  return path;
}
