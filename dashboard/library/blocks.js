import { make } from "../components/base.js";

const KINDS = {
  list: ({ items, chosen }, send) =>
    make(
      "nav.list",
      { "aria-label": "Datasets" },
      make("h2", {}, "Your datasets"),
      ...items.map(({ key, name, note }) =>
        make(
          "button",
          { "aria-current": key === chosen, "data-id": key, title: name, onclick: () => send(key) },
          make("span.clipped", {}, name),
          make("small", {}, note),
        ),
      ),
    ),

  heading: ({ name, about }) =>
    make("header", {}, make("h1.clipped", { title: name }, name), make("p.clipped", { title: about }, about)),

  facts: ({ facts }) =>
    make("dl.facts", {}, ...facts.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value)))),

  methods: ({ methods }, send) =>
    make(
      "div.methods",
      {},
      make("small", {}, "Indexed for"),
      ...methods.map(({ name, title, color, indexed }) =>
        make(
          "button",
          {
            style: `--color:${color}`,
            disabled: indexed,
            "data-id": name,
            "aria-label": indexed ? `${title} is indexed` : `Index for ${title}`,
            title: indexed ? "Indexed" : "Not indexed yet. Click to index it now.",
            onclick: () => send(name),
          },
          make("i", {}, indexed ? "✓" : "+"),
          title,
        ),
      ),
    ),

  sheet: ({ rows, columns, captions }, send) =>
    make(
      "div.sheet",
      { style: `--columns:${columns}` },
      ...rows.map((row) =>
        make(
          "section",
          {},
          row.title && rowHeading(row, send),
          make("div.tiles", {}, ...row.pictures.map((picture) => sheetTile(picture, captions, send))),
        ),
      ),
    ),

  table: ({ headings, rows }) => {
    const line = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
    return make("table", {}, line("th", headings), ...rows.map((cells) => line("td", cells)));
  },
};

function rowHeading({ title, note, share, group }, send) {
  const opens = group !== undefined;
  return make(
    opens ? "button.group" : "div.group",
    opens ? { title, "data-id": `group ${group}`, onclick: () => send({ group }) } : {},
    make("b", {}, title),
    make("small", {}, note),
    opens && make("i", { style: `width:${100 * share}%` }),
  );
}

function sheetTile({ uri, name, id }, captions, send) {
  return make(
    "button.picture",
    { title: name, "aria-label": `Search with ${name}`, onclick: () => send({ picture: id }) },
    uri ? make("img", { src: uri, alt: "" }) : make("span.blank"),
    captions && make("small", {}, name),
  );
}

export default function ({ parentElement: root, data, setTriggerValue }) {
  root.send = (value) => setTriggerValue("event", value);
  const content = JSON.stringify(data);
  if (root.content === content) return;
  root.content = content;
  const focused = root.activeElement?.dataset.id;
  root.drawn?.remove();
  root.append((root.drawn = KINDS[data.kind](data, (value) => root.send(value))));
  if (focused) root.querySelector(`[data-id="${CSS.escape(focused)}"]`)?.focus();
}
