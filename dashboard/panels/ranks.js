import { make } from "../components/base.js";
import { button, chip } from "../drawing/dom.js";
import { figure, ticks } from "../drawing/numbers.js";

// Where one match stands under each method, on a logarithmic scale: the top ranks matter most.
export function standings(panel, view) {
  const position = (rank) => (100 * Math.log(rank)) / Math.log(Math.max(panel.of, 2));
  const rows = panel.standings.map(
    ({ spec, label, color, rank, percentile, distance, current }) => {
      const dot = make("span.dot");
      dot.style.cssText = `left:${position(Math.max(rank, 1))}%;background:${color}`;
      const cells = [
        chip(color),
        make("span.clipped", {}, label),
        make("span.rail", {}, dot),
        make("b.number", {}, figure(rank)),
      ];
      const row = button("standing", () => view.send({ choice: spec }), ...cells);
      row.title = `${label}: rank ${figure(rank)} of ${figure(panel.of)}, closer than ${figure(percentile, 3)}% of the others, distance ${figure(distance)}`;
      row.setAttribute("aria-pressed", current);
      row.dataset.spec = spec;
      return row;
    },
  );
  const scale = make("span.rail-scale.muted");
  const powers = Math.log10(Math.max(panel.of, 1));
  for (const power of ticks(0, powers, 2, 1)) {
    const mark = make("span", {}, figure(10 ** power));
    mark.style.left = `${position(10 ** power)}%`;
    scale.append(mark);
  }
  return make(
    "div.standings",
    {},
    ...rows,
    make("div.standing", {}, make("span"), make("span"), scale),
  );
}

// Results in rank order; each is a button.
export function filmstrip(panel, view) {
  const frames = panel.frames.map(({ source, path, name, rank, verdict, note, current }) => {
    const image = Object.assign(new Image(), { src: source, alt: "" });
    const mark =
      verdict === null
        ? ""
        : make(verdict ? "span.right" : "span.wrong", {}, verdict ? " ✓" : " ✕");
    const frame = button(
      "frame",
      () => view.send({ choice: path }),
      image,
      make("span.rank", {}, figure(rank), mark),
    );
    frame.title = `${name}\n${note}`;
    frame.setAttribute("aria-label", `${name}, ${note}`);
    frame.setAttribute("aria-pressed", current);
    frame.dataset.path = path;
    return frame;
  });
  return make(
    "div.filmstrip",
    {},
    ...frames,
    panel.caption && make("span.stale.clipped", {}, panel.caption),
  );
}
