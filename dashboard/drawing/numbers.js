export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const upTo = (count) => Array.from({ length: count }, (_, index) => index);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const plural = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// The least and the greatest of the values that are not missing.
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value === null) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low <= high ? [low, high] : [0, 0];
}

// The item with the lowest score, or null if none scores below `limit`.
export function least(items, score, limit = Infinity) {
  let best = null;
  for (const item of items) {
    const value = score(item);
    if (value < limit) [best, limit] = [item, value];
  }
  return best;
}

export function figure(value, digits = 4) {
  if (value === null) return "–";
  const size = Math.abs(value);
  let text = String(Number(value.toPrecision(digits)));
  if (size >= 1e9 || (size > 0 && size < 1e-5)) text = value.toExponential(1);
  else if (size >= 1000) text = Math.round(value).toLocaleString("en");
  return text.replace("-", "−");
}

export function percent(share) {
  const value = 100 * share;
  return `${figure(Number(value.toFixed(Math.abs(value) < 10 ? 1 : 0)))}%`;
}

// About `count` round numbers from `low` to `high`.
export function ticks(low, high, count, smallestStep = 0) {
  const rough = (high - low || 1) / Math.max(count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.75) * power;
  const step = Math.max(round, smallestStep);
  const first = Math.ceil(low / step - 1e-9);
  return upTo(Math.floor(high / step + 1e-9) - first + 1).map((index) => (first + index) * step);
}
