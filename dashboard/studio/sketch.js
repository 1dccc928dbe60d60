import { make } from "../components/base.js";
import { ARROWS, clamp, liveTool, onDrag, pointOn } from "./live.js";

const PAINTS = {
  White: "#f5f3ee",
  Grey: "#8b8d92",
  Black: "#17181c",
  Brown: "#7a5335",
  Sand: "#d9bf8f",
  Red: "#cf2f2a",
  Orange: "#ef8a2b",
  Yellow: "#f4d13d",
  Grass: "#5d8f48",
  Forest: "#24492b",
  Sky: "#8fbfe8",
  Blue: "#2453a6",
  Pink: "#e573b0",
};
const UNDO_STEPS = 30;

export default (component) => liveTool(component, sketchTool);

function sketchTool(_, send) {
  const label = "Canvas. Arrows move the brush; Space or Shift and arrows paint.";
  const canvas = make("canvas", { tabindex: 0, role: "application", "aria-label": label });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  const tip = make("i.tip");
  const picture = make("div.picture", {}, canvas, tip);
  const own = make("input", { type: "color", value: PAINTS.Red, title: "Any colour", "aria-label": "Any colour" });
  const size = make("input", { type: "range", min: 3, max: 45, value: 20, "aria-label": "Brush size" });
  const earlier = [];
  let at = [0.5, 0.5];

  const paints = Object.entries(PAINTS).map(([name, color]) => {
    const onclick = () => ((own.value = color), refresh());
    return make("button.paint", { title: name, "aria-label": name, value: color, style: `background:${color}`, onclick });
  });
  const refresh = () => {
    for (const paint of paints) paint.ariaPressed = paint.value === own.value;
    tip.style.cssText = `left:${100 * at[0]}%;top:${100 * at[1]}%;width:${size.value}%`;
    undo.disabled = !earlier.length;
  };
  const remember = () => {
    earlier.push(pen.getImageData(0, 0, canvas.width, canvas.height));
    earlier.splice(0, earlier.length - UNDO_STEPS);
  };
  const finish = () => (refresh(), send(canvas.toDataURL("image/png")));
  const paintTo = (point) => {
    Object.assign(pen, { strokeStyle: own.value, lineCap: "round", lineWidth: (size.value / 100) * canvas.width });
    pen.beginPath();
    // A line of no length draws nothing, so a dab is a very short one.
    pen.moveTo(at[0] * canvas.width + 0.01, at[1] * canvas.height);
    pen.lineTo(point[0] * canvas.width, point[1] * canvas.height);
    pen.stroke();
    at = point;
    refresh();
  };
  const fillAll = () => {
    remember();
    pen.fillStyle = own.value;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    finish();
  };
  const undo = make("button.quiet", { onclick: () => (pen.putImageData(earlier.pop(), 0, 0), finish()) }, "Undo");

  onDrag(canvas, (start) => {
    remember();
    paintTo((at = start));
    return { move: paintTo, end: finish };
  });
  picture.onpointermove = (event) => ((at = pointOn(canvas, event)), refresh());
  canvas.onkeydown = (event) => {
    const direction = event.key === " " ? [0, 0] : ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    const point = at.map((share, axis) => clamp(share + 0.06 * direction[axis], 0, 1));
    if (event.key !== " " && !event.shiftKey) return (at = point), refresh();
    remember();
    paintTo(point);
    finish();
  };
  own.oninput = size.oninput = refresh;

  const fill = make("button.quiet", { onclick: fillAll, title: "Fill the canvas with this colour" }, "Fill");
  const brush = make("label.line", {}, make("span.muted", {}, "Brush"), size);
  return {
    node: make(
      "div.tool",
      {},
      make("div.easel", {}, picture),
      make("div.paints", {}, ...paints, own),
      make("div.line", {}, brush, fill, undo),
    ),
    async show({ uri }) {
      const image = make("img", { src: uri });
      await image.decode();
      if (canvas.width !== image.width || canvas.height !== image.height) earlier.length = 0;
      Object.assign(canvas, { width: image.width, height: image.height });
      picture.style.setProperty("--shape", image.width / image.height);
      pen.drawImage(image, 0, 0);
      canvas.dataset.ready = "";
      refresh();
    },
  };
}
