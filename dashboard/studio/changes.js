import { make } from "../components/base.js";
import { liveTool } from "./live.js";

export default (component) => liveTool(component, changesTool);

function changesTool(first, send) {
  const controls = first.sliders.map((slider) => {
    const { low: min, high: max, step, title } = slider;
    const input = make("input", slider.is_switch ? { type: "checkbox" } : { type: "range", min, max, step });
    input.ariaLabel = title;
    const output = make("output");
    const node = make("label.line.change", { title: slider.help }, make("span", {}, title), input, output);
    const control = { ...slider, node };
    control.set = (amount) => {
      control.amount = amount;
      Object.assign(input, slider.is_switch ? { checked: amount === 1 } : { value: amount });
      output.value = slider.is_switch ? "" : `${amount}${slider.unit}`.replace("-", "−");
      node.classList.toggle("idle", amount === slider.neutral);
    };
    input.oninput = () => (control.set(slider.is_switch ? Number(input.checked) : input.valueAsNumber), tell());
    node.ondblclick = () => (control.set(slider.neutral), tell());
    return control;
  });
  const tell = () => send(controls.map(({ name, amount }) => [name, amount]));
  const onclick = () => (controls.forEach((control) => control.set(control.neutral)), tell());
  const reset = make("div.line", {}, make("button.quiet", { onclick }, "Undo all changes"));

  return {
    node: make("div.tool.under.tight", {}, ...controls.map(({ node }) => node), reset),
    show: ({ sliders }) => sliders.forEach(({ amount }, place) => controls[place].set(amount)),
  };
}
