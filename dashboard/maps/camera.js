import { clamp, extent } from "../drawing/numbers.js";

const MARGIN = 30;
const CLOSEST = 40;

// From a layout's points to the screen. `pose` outlives redraws; its shift is in map sizes.
export function newCamera(points, width, height, pose) {
  const [xs, ys] = [0, 1].map((axis) => extent(points.map((point) => point[axis])));
  const size = [width, height];
  const fits = [xs, ys].map(([low, high], axis) => (size[axis] - 2 * MARGIN) / (high - low || 1));
  // A little stretch fills the frame; distances on such a map are only a guide anyway.
  const scales = fits.map((fit) => Math.min(fit, 1.3 * Math.min(...fits)));
  const middles = [xs, ys].map(([low, high]) => (low + high) / 2);

  function keepInView() {
    const reach = (pose.zoom - 1) / 2;
    pose.shift = pose.shift.map((shift) => clamp(shift, -reach, reach));
  }

  return {
    pose,
    project: (point) =>
      point.map(
        (value, axis) =>
          (value - middles[axis]) * scales[axis] * pose.zoom +
          size[axis] * (0.5 + pose.shift[axis]),
      ),
    zoomBy(factor, about = [width / 2, height / 2]) {
      const zoom = clamp(pose.zoom * factor, 1, CLOSEST);
      pose.shift = pose.shift.map((shift, axis) => {
        const fixed = about[axis] / size[axis] - 0.5;
        return fixed + ((shift - fixed) * zoom) / pose.zoom;
      });
      pose.zoom = zoom;
      keepInView();
    },
    moveBy(step) {
      pose.shift = pose.shift.map((shift, axis) => shift + step[axis] / size[axis]);
      keepInView();
    },
  };
}
