import { make } from "../components/base.js";
import { ARROWS, clamp, liveTool, onDrag } from "./live.js";

const SMALLEST = 3;
const KEY_STEP = 5;
const MIDDLE = [25, 25, 75, 75];

export default (component) => liveTool(component, regionTool);

function regionTool(_, send) {
  let region = null;
  const image = make("img", { alt: "", draggable: "false" });
  const box = make("i.box");
  const label = "Region. Arrows move it; Shift and arrows resize it.";
  const picture = make("div.picture", { tabindex: 0, role: "application", "aria-label": label }, image, box);
  const name = make("b.clipped");
  const whole = make("button.quiet", { onclick: () => (place(null), send("")) }, "Whole picture");

  const place = (edges) => {
    region = edges;
    box.hidden = whole.hidden = !edges;
    if (edges) box.style.inset = `${edges[1]}% ${100 - edges[2]}% ${100 - edges[3]}% ${edges[0]}%`;
  };
  const moved = ([left, top, right, bottom], across, down) => {
    const [x, y] = [clamp(across, -left, 100 - right), clamp(down, -top, 100 - bottom)];
    return [left + x, top + y, right + x, bottom + y];
  };
  const offer = (edges) => {
    if (edges[2] - edges[0] < SMALLEST || edges[3] - edges[1] < SMALLEST) return;
    place(edges);
    send(edges.join(","));
  };
  const percent = (point) => point.map((share) => clamp(Math.round(100 * share), 0, 100));

  onDrag(picture, (start) => {
    const [x, y] = percent(start);
    const held = region && x > region[0] && x < region[2] && y > region[1] && y < region[3] && region;
    return {
      move(point) {
        const [toX, toY] = percent(point);
        const drawn = [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];
        offer(held ? moved(held, toX - x, toY - y) : drawn);
      },
      end() {},
    };
  });
  picture.onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [x, y] = ARROWS[event.key].map((direction) => direction * KEY_STEP);
    if (!region) return offer(MIDDLE);
    const [left, top, right, bottom] = region;
    offer(event.shiftKey ? [left, top, Math.min(right + x, 100), Math.min(bottom + y, 100)] : moved(region, x, y));
  };

  const hint = make("div.line", {}, make("span.muted", {}, "Drag over a part"), whole);
  return {
    node: make("div.tool", {}, make("div.easel", {}, picture), make("div.caption", {}, name, hint)),
    show(data) {
      image.src = data.uri;
      picture.style.setProperty("--shape", data.shape);
      name.textContent = data.name;
      place(data.region);
    },
  };
}
