import { circle, fill, polyline, stroke, textWidth } from "../drawing/canvas.js";
import { clamp, extent, figure, least, sum, upTo } from "../drawing/numbers.js";
import { writeInside } from "./axes.js";

// The third axis stands upright; the other two span the floor.
export function points3D(panel, pen, view) {
  const { points, colors, axes } = panel;
  const groups = panel.groups ?? upTo(points.length);
  const ranges = upTo(3).map((axis) => extent(points.map((point) => point[axis])));
  const unit = points.map((point) =>
    ranges.map(([low, high], axis) =>
      high > low ? (2 * (point[axis] - low)) / (high - low) - 1 : 0,
    ),
  );
  const members = Map.groupBy(upTo(points.length), (point) => groups[point]);
  const centers = new Map(
    [...members].map(([group, own]) => [
      group,
      upTo(3).map((axis) => sum(own.map((at) => unit[at][axis])) / own.length),
    ]),
  );
  const camera = (view.memory.camera ??= { turn: 0.62, tilt: 0.36 });
  const radius = clamp(45 / Math.sqrt(points.length), 1.5, 4.5);

  function project([across, along, up]) {
    const [cos, sin] = [Math.cos(camera.turn), Math.sin(camera.turn)];
    const depth = across * sin + along * cos;
    const [lean, rise] = [Math.sin(camera.tilt), Math.cos(camera.tilt)];
    const scale = Math.min((view.width - 56) / 2.85, (view.height - 26) / (2 * rise + 2.85 * lean));
    const x = view.width / 2 + scale * (across * cos - along * sin);
    return [x, view.height / 2 - 6 - scale * (up * rise + depth * lean), depth * rise - up * lean];
  }

  function paintRoom() {
    const line = (from, to, alpha) =>
      stroke(pen, polyline([project(from), project(to)]), pen.theme.ink, 1, alpha);
    const corners = [
      [-1, -1, -1],
      [1, -1, -1],
      [1, 1, -1],
      [-1, 1, -1],
    ];
    fill(pen, polyline(corners.map(project)), pen.theme.ink, 0.05);
    const [farAcross, farAlong] = [
      Math.sign(Math.sin(camera.turn)) || 1,
      Math.sign(Math.cos(camera.turn)) || 1,
    ];
    for (const at of [-1, -0.5, 0, 0.5, 1]) {
      const alpha = Math.abs(at) === 1 ? 0.25 : 0.09;
      line([at, -1, -1], [at, 1, -1], alpha);
      line([-1, at, -1], [1, at, -1], alpha);
      line([farAcross, -1, at], [farAcross, 1, at], alpha);
      line([-1, farAlong, at], [1, farAlong, at], alpha);
    }
    const sides = [
      [farAcross, farAlong],
      [farAcross, -farAlong],
      [-farAcross, farAlong],
    ];
    for (const side of sides) line([...side, -1], [...side, 1], 0.25);
    const [x, y] = project([...least(sides, (side) => project([...side, 0])[0]), 0]);
    const name = (axis, ...place) =>
      writeInside(pen, view, axes[axis], ...place, { bold: true, alpha: 0.9 });
    name(2, x - 8 - textWidth(pen, axes[2]) / 2, y);
    name(0, ...project([0, -1.3 * farAlong, -1.1]).slice(0, 2));
    name(1, ...project([-1.3 * farAcross, 0, -1.1]).slice(0, 2));
  }

  function paintPoint(point, [x, y], size, alpha) {
    stroke(pen, circle(x, y, size), pen.theme.ink, 1.4, 0.5 * alpha);
    fill(pen, circle(x, y, size), colors[point], alpha);
  }

  let nearest = 0;
  return {
    items: [...members.keys()].sort((a, b) => a - b),
    itemAt(x, y) {
      const places = unit.map(project);
      nearest = least(
        upTo(points.length),
        (at) => Math.hypot(places[at][0] - x, places[at][1] - y),
        10,
      );
      return nearest === null ? null : groups[nearest];
    },
    anchor: (group) => project(centers.get(group)),
    describe(group) {
      const point = points[groups[nearest] === group ? nearest : members.get(group)[0]];
      return axes.map((axis, at) => `${axis} ${figure(point[at], 3)}`).join(" · ");
    },
    turn(right, down) {
      camera.turn += right / 90;
      camera.tilt = clamp(camera.tilt + down / 120, 0, 1.4);
    },
    paint(lit) {
      paintRoom();
      const places = unit.map(project);
      const singled = members.has(lit);
      const alphaOf = (point) => (!singled || groups[point] === lit ? 1 : 0.3);
      const farFirst = upTo(points.length).sort(
        (a, b) => alphaOf(a) - alphaOf(b) || places[b][2] - places[a][2],
      );
      for (const point of panel.groups ? farFirst : []) {
        const spoke = polyline([places[point], project(centers.get(groups[point]))]);
        stroke(pen, spoke, pen.theme.ink, 1, 0.4 * alphaOf(point));
      }
      for (const point of farFirst) {
        paintPoint(
          point,
          places[point],
          singled && groups[point] === lit ? radius + 1.5 : radius,
          alphaOf(point),
        );
      }
    },
  };
}
