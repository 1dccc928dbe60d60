import { make } from "../components/base.js";
import { liveTool } from "./live.js";

const NEXT_COLORS = ["cf2f2a", "f4d13d", "2453a6", "5d8f48", "f5f3ee"];
const NEXT_WEIGHT = 20;

export default (component) => liveTool(component, paletteTool);

function paletteTool({ most }, send) {
  let swatches = [];
  const lines = make("div.lines");
  const add = make("button.quiet", { onclick: () => (swatches.push(next()), redraw(), tell()) }, "Add a colour");

  const next = () => [NEXT_COLORS.find((color) => !swatches.some(([used]) => used === color)), NEXT_WEIGHT];
  const showShares = () => {
    const total = swatches.reduce((sum, [, weight]) => sum + weight, 0);
    lines.querySelectorAll("output").forEach((output, place) => {
      output.value = `${Math.round((100 * swatches[place][1]) / total)}%`;
    });
  };
  const tell = () => (showShares(), send(swatches.map((swatch) => swatch.join(":")).join(",")));
  const line = (swatch, place) => {
    const name = `colour ${place + 1}`;
    const color = make("input", { type: "color", value: `#${swatch[0]}`, "aria-label": name });
    const weight = make("input", { type: "range", min: 1, max: 100, value: swatch[1], "aria-label": `Share of ${name}` });
    color.oninput = () => ((swatch[0] = color.value.slice(1)), tell());
    weight.oninput = () => ((swatch[1] = weight.valueAsNumber), tell());
    const onclick = () => (swatches.splice(place, 1), redraw(), tell());
    const remove = make("button.quiet", { onclick, "aria-label": `Remove ${name}`, disabled: swatches.length < 2 }, "×");
    return make("div.line", {}, color, weight, make("output"), remove);
  };
  const redraw = () => {
    lines.replaceChildren(...swatches.map(line));
    add.disabled = swatches.length >= most;
    showShares();
  };

  return {
    node: make("div.tool.under", {}, lines, make("div.line", {}, add)),
    show(data) {
      if (JSON.stringify(data.swatches) === JSON.stringify(swatches)) return;
      swatches = structuredClone(data.swatches);
      redraw();
    },
  };
}
