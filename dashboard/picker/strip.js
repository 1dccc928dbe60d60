import { make } from "../components/base.js";
import { redraw, steerByKeyboard, tile } from "../results/tiles.js";

export default function ({ parentElement: root, data, setTriggerValue }) {
  root.send = (path) => setTriggerValue("event", path);
  redraw(root, JSON.stringify(data), () => {
    const figures = data.pictures.map((picture, place) => {
      const attributes = {
        title: data.hints[place] || picture.name,
        "aria-current": picture.path === data.chosen,
        onclick: () => root.send(picture.path),
      };
      const caption = data.captions[place];
      return make(
        "figure",
        {},
        tile(picture, data.hints[place], attributes),
        caption && make("figcaption.muted.clipped", { title: caption }, caption),
      );
    });
    const strip = make("div.strip", { style: `--columns:${data.columns}` }, ...figures);
    return make("div", {}, data.title && make("div.muted.heading", {}, data.title), steerByKeyboard(strip));
  });
}
