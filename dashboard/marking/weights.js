import { make } from "../components/base.js";
import { steerByKeyboard, tile } from "../results/tiles.js";

const percent = (share) => `${Math.round(100 * share)}%`;

/** A bar for each weight, which can be dragged, and what each marked picture gave to it. */
export function weightsTable(data, setWeights, toggleMark) {
  const values = data.weights.flatMap((weight) => weight.evidence);
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-9);
  const digits = values.every(Number.isInteger) || largest >= 10 ? 0 : largest >= 2 ? 1 : 2;
  const figure = (value) => (+value.toFixed(digits)).toFixed(digits).replace("-", "−").replace(/\b0\./, ".");

  const bars = data.weights.map((weight) => {
    const shown = make("b", {}, percent(weight.now));
    const slider = make("input", {
      type: "range",
      min: 0,
      max: 100,
      value: Math.round(100 * weight.now),
      style: `--now:${percent(weight.now)}`,
      "aria-label": `Weight of ${weight.label}`,
      oninput: () => slider.style.setProperty("--now", (shown.textContent = `${slider.value}%`)),
      onchange: () => setWeights(shared(data.weights, weight, slider.value / 100)),
    });
    return make(
      "div.weight",
      { style: `--color:${weight.color};--was:${percent(weight.was)}` },
      make("span.clipped", { title: weight.label }, weight.label),
      make("span.track", {}, slider, data.round > 0 && make("i.was")),
      make("span.share", {}, data.round > 0 && make("span.muted", {}, `${percent(weight.was)} → `), shown),
    );
  });
  const column = (head, cells, selector = "div.column") => make(selector, {}, make("div.top", {}, head), ...cells);
  const evidence = data.grounds.map((path, place) => {
    const picture = data.pictures[path];
    const cells = data.weights.map(({ color, evidence: { [place]: value } }) => {
      const tint = `${value < 0 ? "var(--muted)" : color} ${Math.round((55 * Math.abs(value)) / largest)}%`;
      return make("span", { style: `background:color-mix(in srgb, ${tint}, transparent)` }, figure(value));
    });
    const attributes = { title: `${picture.name}: click to clear its mark, or to put it back`, onclick: () => toggleMark(path) };
    return column(tile({ ...picture, right: null }, "Marked", attributes), cells);
  });
  const sums = data.weights.map((weight) => make("b", {}, figure(weight.evidence.reduce((a, b) => a + b, 0))));
  const grounds = evidence.length
    ? [column(make("span.muted", {}, `${data.evidenceTitle}, summed`), sums, "div.column.sums"), steerByKeyboard(make("div.evidence", {}, ...evidence))]
    : [make("p.muted", {}, `After a round, each marked picture’s ${data.evidenceTitle} under each method stands here.`)];
  return make("div.weights", {}, column(make("span.muted", {}, "Drag a bar to set it by hand"), bars, "div.bars"), ...grounds);
}

/** `share` for one weight; the others divide the rest as they stood. */
function shared(weights, changed, share) {
  const others = weights.filter((weight) => weight !== changed);
  const total = others.reduce((sum, weight) => sum + weight.now, 0);
  const rest = others.map((weight) => [weight.spec, (1 - share) * (total ? weight.now / total : 1 / others.length)]);
  return Object.fromEntries([[changed.spec, others.length ? share : 1], ...rest]);
}
