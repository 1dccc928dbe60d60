import { make } from "../components/base.js";
import { redraw, steerByKeyboard, tile, tileButton } from "../results/tiles.js";
import { weightsTable } from "./weights.js";

const MARK_NAMES = { 1: "relevant", "-1": "irrelevant" };

export default function ({ parentElement: root, data, setTriggerValue }) {
  const { draft, pictures, ...rest } = data;
  const signature = JSON.stringify([rest, Object.values(pictures).map(({ uri, ...about }) => about)]);
  // A mark shows at once. Until the server has it too, an answer to an earlier click is out of date.
  const sameRound = root.querySelector(".drawn")?.signature === signature;
  if (!sameRound || differences(root.marks, draft) === 0) root.unconfirmed = false;
  if (!root.unconfirmed) root.marks = { ...draft };
  root.send = (action, details) => {
    root.unconfirmed = action === "mark";
    setTriggerValue("event", { action, marks: { ...root.marks }, ...details });
  };
  redraw(root, signature, () => board(root, data));
  showMarks(root, data);
}

function differences(marks, others) {
  return Object.keys({ ...marks, ...others }).filter((path) => marks[path] !== others[path]).length;
}

function showMarks(root, data) {
  for (const cell of root.querySelectorAll(".tile")) {
    const mark = MARK_NAMES[root.marks[cell.dataset.path]];
    cell.dataset.mark = mark ?? "";
    cell.setAttribute("aria-description", mark ? `marked ${mark}` : "not marked");
  }
  const fresh = differences(root.marks, data.used);
  const button = (name) => root.querySelector(`button.${name}`);
  button("refine").textContent = fresh ? `Refine with ${fresh} new ${fresh > 1 ? "marks" : "mark"}` : "Refine";
  button("refine").disabled = !fresh && !(data.byHand && Object.keys(data.used).length);
  button("undo").disabled = button("reset").disabled = !fresh && !data.round;
}

function board(root, data) {
  const toggle = (path, sign) => {
    if (root.marks[path] === sign) delete root.marks[path];
    else root.marks[path] = sign;
    showMarks(root, data);
    root.send("mark");
  };
  const markable = (path, corner) => {
    const picture = data.pictures[path];
    const explain = () => root.send("why", { path });
    const cell = tile(picture, `Rank ${picture.rank}`, {
      title: `${picture.name}: rank ${picture.rank}${data.round ? `, was ${picture.was}` : ""}`,
      onclick: () => toggle(path, 1),
      onkeydown: (event) => {
        const sign = { " ": 1, "+": 1, "-": -1 }[event.key];
        if (!(sign || event.key === "w") || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        sign ? toggle(path, sign) : explain();
      },
    });
    const plus = tileButton("button.plus", "+", "Relevant", () => toggle(path, 1));
    const minus = tileButton("button.minus", "−", "Irrelevant", () => toggle(path, -1));
    const why = tileButton("button.why", "Why?", `Why this match, by ${data.explainedBy}`, explain);
    cell.append(make("span.corner", {}, picture.rank, corner), make("div.marks", {}, plus, minus), why);
    return cell;
  };
  const action = (name, text, title) => make(`button.action.${name}`, { title, onclick: () => root.send(name) }, text);
  const score = (paths) =>
    data.labelled && `${paths.filter((path) => data.pictures[path].right).length} of ${paths.length} right`;

  const refine = action("refine");
  refine.classList.add("primary");
  const actions = make(
    "div.actions",
    {},
    data.labelled && action("simulate", "Mark as the paper’s user", "Up to 10 of the query’s class in the top 50"),
    action("undo", "Undo"),
    action("reset", "Start over"),
    refine,
  );
  const now = data.now.map((path) => markable(path, data.round ? movement(data.pictures[path]) : null));
  const hint = data.round ? null : "Click what is relevant, − what is not, then refine";
  const node = make(
    "div.board",
    {},
    make(
      "section",
      {},
      heading(data.round ? `After round ${data.round}` : "Before any feedback", [score(data.now), hint], actions),
      steerByKeyboard(make("div.list.now", {}, ...now)),
    ),
    data.round > 0 && make("section", {}, heading("Before", [score(data.before), "faded pictures have left the list"]), beforeList(data)),
    make(
      "section",
      {},
      heading(data.byHand ? "Weights, set by hand" : "Weights", [data.byHand ? null : data.summary]),
      weightsTable(data, (weights) => root.send("weigh", { weights }), (path) => toggle(path, root.marks[path] ?? data.used[path] ?? 1)),
    ),
    data.suggested.length > 0 &&
      make(
        "section",
        {},
        heading("Mark these next", ["the pictures whose marks would teach most"]),
        steerByKeyboard(make("div.list.suggested", {}, ...data.suggested.map((path) => markable(path)))),
      ),
  );
  node.onpointerover = node.onpointerleave = ({ target }) => {
    const path = target.closest(".tile")?.dataset.path;
    for (const cell of node.querySelectorAll(".tile")) cell.classList.toggle("lit", cell.dataset.path === path);
  };
  return node;
}

function heading(title, notes, ...rest) {
  const note = notes.filter(Boolean).join(" · ");
  return make("header", {}, make("b", {}, title), make("span.muted.clipped", { title: note }, note), ...rest);
}

function movement({ rank, was }) {
  if (rank === was) return null;
  return make(rank < was ? "span.up" : "span.down", {}, ` ${rank < was ? "▲" : "▼"}${Math.abs(was - rank)}`);
}

function beforeList(data) {
  const tiles = data.before.map((path) => {
    const picture = data.pictures[path];
    const title = `${picture.name}: was ${picture.was}, now ${picture.rank}`;
    const cell = tile(picture, `Was rank ${picture.was}`, { role: "img", tabindex: null, title });
    cell.classList.toggle("left", !data.now.includes(path));
    return cell;
  });
  return make("div.list.before", {}, ...tiles);
}
