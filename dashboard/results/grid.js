import { make } from "../components/base.js";
import { savePoster } from "./poster.js";
import { neighbour, redraw, steerByKeyboard, tile, tileButton } from "./tiles.js";
import { openViewer, sharpenViewer, standing } from "./viewer.js";

const LINES_IN_VIEW = 8;
const MOST_COLUMNS_FITTED = 20;
const SEARCHING = ["Click a picture to search with it", "Enter searches"];
const MARKING = ["Click a picture to mark it relevant, and again to clear the mark", "Enter marks"];
const KEYS = "Space enlarges · W says why";

export default function ({ parentElement: root, data, setTriggerValue }) {
  const { large, poster, pictures, ...rest } = data;
  const signature = JSON.stringify([rest, pictures.map(({ uri, ...about }) => [about, uri.length])]);
  root.send = (event) => setTriggerValue("event", event);
  redraw(root, signature, () => grid(root, data, (event) => root.send(event)));
  sharpenViewer(root, large);
  if (poster && poster.request !== root.posterRequest) {
    root.posterRequest = poster.request;
    savePoster(data, getComputedStyle(root.host).fontFamily);
  }
}

function grid(root, data, send) {
  const count = Math.max(1, ...data.rows.map((row) => row.results.length));
  // With few rows, each has room for several lines.
  const lines = Math.max(1, Math.min(Math.floor(LINES_IN_VIEW / data.rows.length), Math.round(count / 10)));
  const columns = Math.ceil(count / lines);
  const cells = [];
  const heads = data.rows.map((row, position) => rowHead(data, row, position, send));
  const [clickHint, enterHint] = data.marks ? MARKING : SEARCHING;
  const caption = make("span.muted.clipped", {}, clickHint);
  const rows = data.rows.map((row, position) => {
    const tiles = row.results.map((number, place) => {
      const cell = tile(data.pictures[number], `${row.label}, rank ${place + 1}`);
      if (lines > 1) cell.append(make("span.corner", {}, place + 1));
      const mark = data.marks?.[number];
      if (mark) {
        cell.dataset.mark = mark;
        cell.setAttribute("aria-description", `marked ${mark}`);
        cell.append(make("b.sign", {}, mark === "relevant" ? "+" : "−"));
      }
      cells.push(Object.assign(cell, { row, number }));
      return cell;
    });
    const offer = row.button && make("button.action", { onclick: () => send({ button: position }) }, row.button);
    return make(
      "div.row",
      { style: `--color:${row.color}`, role: "group", "aria-label": row.label },
      heads[position],
      row.ranks ? make("div.results", {}, ...tiles) : make("div.message", {}, make("span", {}, row.message), offer),
    );
  });
  const numbers = Array.from({ length: lines > 1 ? 0 : count }, (_, place) => make("span", {}, place + 1));
  const ruler = make("div.row.ruler", { "aria-hidden": "true" }, make("div.head"), make("div.results", {}, ...numbers));
  const table = make(columns > MOST_COLUMNS_FITTED ? "div.table.scrolls" : "div.table", {}, ruler, ...rows);
  table.classList.toggle("wraps", lines > 1);
  const style = `--columns:${Math.max(columns, 5)};--lines:${Math.min(lines * data.rows.length, LINES_IN_VIEW + 1)}`;
  const node = make("div.grid", { style }, steerByKeyboard(table), caption);

  const pathOf = (cell) => data.pictures[cell.number].path;
  const explain = (cell) => cell.row.spec && send({ why: pathOf(cell), spec: cell.row.spec });
  const enlarge = (cell) => openViewer(root, data, cell, send, (key) => enlarge(neighbour(table, cell, key) ?? cell));
  let lit = null;
  const light = (cell, hint) => {
    if (cell === lit) return;
    lit?.querySelector(".tools").remove();
    lit = cell;
    for (const other of cells) other.classList.toggle("lit", other.number === cell?.number);
    table.classList.toggle("pointing", Boolean(cell));
    data.rows.forEach((row, position) => {
      const [rank, share] = cell && row.ranks ? standing(row, cell.number) : ["", ""];
      heads[position].querySelector(".standing").replaceChildren(make("b", {}, rank), ` ${share}`);
    });
    const picture = data.pictures[cell?.number];
    const distance = cell && `distance ${cell.row.distances[cell.number]}`;
    caption.textContent = cell ? [picture.name, picture.label, distance, hint].filter(Boolean).join(" · ") : clickHint;
    cell?.append(
      make(
        "div.tools",
        {},
        cell.row.spec && tileButton("button", "Why?", "Why this match", () => explain(cell)),
        tileButton("button.enlarge", "", "Larger view", () => enlarge(cell)),
      ),
    );
  };
  // On a move, not on entering: new results appear under a resting pointer undimmed.
  table.onpointermove = ({ target }) => target.closest(".tile") && light(target.closest(".tile"));
  table.onpointerover = ({ target }) => target.closest(".head, .message, .ruler") && light(null);
  table.onpointerleave = () => light(null);
  table.addEventListener("focusin", ({ target }) => target.matches(".tile:focus-visible") && light(target, `${enterHint} · ${KEYS}`));
  table.addEventListener("focusout", ({ relatedTarget }) => table.contains(relatedTarget) || light(null));
  table.onclick = ({ target }) => target.closest(".tile") && send({ pick: pathOf(target.closest(".tile")) });
  table.onkeydown = (event) => {
    const action = { " ": enlarge, w: explain }[event.key];
    if (!action || !event.target.matches(".tile") || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action(event.target);
  };
  return node;
}

function rowHead(data, row, position, send) {
  const right = row.results.filter((number) => data.pictures[number].right).length;
  const share = right / Math.max(row.results.length, 1);
  const precision =
    data.labelled &&
    row.ranks &&
    make(
      "span.precision",
      { title: `Precision at ${row.results.length}: ${share.toFixed(2)}` },
      make("span.meter", {}, make("i", { style: `width:${100 * share}%` })),
      `${right} of ${row.results.length}`,
    );
  const parts = [
    make("span.title", {}, row.title),
    ...row.notes.map((note) => make("span.note.clipped", { title: note }, note)),
    row.shares.length > 0 && make("span.shares", {}, ...row.shares.map(shareOfBar)),
    make("span.figures", {}, precision, make("span.standing")),
  ];
  if (!data.rowsAreButtons) return make("div.head", {}, ...parts);
  const attributes = {
    title: "About this method, and its parameters",
    "aria-pressed": String(position === data.chosenRow),
    onclick: () => send({ row: position }),
  };
  return make("button.head", attributes, ...parts);
}

function shareOfBar([label, color, share]) {
  return make("i", { title: `${label}: ${Math.round(100 * share)}%`, style: `flex:${share};background:${color}` });
}
