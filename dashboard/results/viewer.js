import { make } from "../components/base.js";

/** Where a row puts a picture: its rank, and the share of the collection down to it. */
export function standing(row, picture) {
  const rank = row.ranks[picture];
  if (!rank) return ["the query", ""];
  const share = (100 * rank) / row.ranked;
  const rounded = share < 0.1 ? 0.1 : share < 10 ? +share.toFixed(1) : Math.round(share);
  return [`#${rank.toLocaleString("en")}`, `top ${rounded}%`];
}

/** The larger view. It opens at once on the thumbnail, and sharpens when the picture arrives. */
export function openViewer(root, data, cell, send, step) {
  const { row, number } = cell;
  const picture = data.pictures[number];
  const dialog = root.querySelector("dialog") ?? root.appendChild(make("dialog.viewer"));
  const query = make("img.query", { alt: "The query" });
  if (dialog.open && dialog.querySelector("img.query[src]")) query.src = dialog.querySelector("img.query").src;
  const leave = (event) => () => {
    dialog.close();
    send(event);
  };
  const lines = data.rows.filter((other) => other.ranks).map((other) => {
    const [rank, share] = standing(other, number);
    const why = other.spec && leave({ why: picture.path, spec: other.spec });
    return make(
      other === row ? "tr.own" : "tr",
      { style: `--color:${other.color}` },
      make("th", {}, make("i.dot"), other.label),
      make("td", {}, make("b", {}, rank)),
      make("td.muted", {}, share),
      make("td.muted", {}, other.distances[number]),
      make("td", {}, why && make("button.why", { onclick: why }, "Why?")),
    );
  });
  const verdict = picture.right === null ? "" : picture.right ? "the query’s class" : "another class";
  const markText = data.marks?.[number] === "relevant" ? "Clear the mark" : "Mark as relevant";
  const pickText = data.marks ? markText : "Use as the query";
  const heads = ["", "rank", "", "distance", ""].map((text) => make("td.muted", {}, text));
  dialog.path = picture.path;
  dialog.setAttribute("aria-label", picture.name);
  dialog.replaceChildren(
    make("img.match", { src: picture.uri, alt: picture.name }),
    make(
      "div.about",
      {},
      make("b.clipped", { title: picture.name }, picture.name),
      make("span.muted", {}, [picture.label, verdict].filter(Boolean).join(" · ")),
      make("div.standings", {}, make("table", {}, make("tr", {}, ...heads), ...lines)),
      make("figure", {}, make("figcaption.muted", {}, "Query"), query),
      make(
        "div.buttons",
        {},
        make("button.action.primary", { onclick: leave({ pick: picture.path }) }, pickText),
        make("button.action", { "aria-label": "Previous", onclick: () => step("ArrowLeft") }, "←"),
        make("button.action", { "aria-label": "Next", onclick: () => step("ArrowRight") }, "→"),
        make("button.action.close", { onclick: () => dialog.close() }, "Close"),
      ),
    ),
  );
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  dialog.onkeydown = (event) => {
    event.stopPropagation(); // Streamlit's own shortcuts would swallow Escape
    if (event.key.startsWith("Arrow")) step(event.key);
  };
  if (!dialog.open) dialog.showModal();
  dialog.querySelector(".close").focus();
  send({ enlarge: picture.path });
}

export function sharpenViewer(root, large) {
  const dialog = root.querySelector("dialog");
  if (!large || dialog?.path !== large.path) return;
  dialog.querySelector("img.match").src = large.uri;
  dialog.querySelector("img.query").src = large.query;
}
