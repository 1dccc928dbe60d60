import { make } from "../components/base.js";
import { button, chip } from "../drawing/dom.js";
import { clamp, extent, figure, percent, plural, sum } from "../drawing/numbers.js";

const FIRST_ROWS = 10;

// The distance as a sum: a ribbon of every term, then the terms by name, largest first.
export function terms(panel, view) {
  const { terms: all, total } = panel;
  const colorOf = (term) => term.color ?? view.accent;
  // Shares of a sum mean nothing once a term that matters is negative.
  const signed = all.some((term) => term.value < -0.001 * Math.abs(total));
  const linked = [];

  function link(node, term) {
    if (term.item === null) return node;
    node.addEventListener("pointerenter", () => view.link.point(term.item));
    node.addEventListener("pointerleave", () => view.link.point(null));
    linked.push([node, term.item]);
    return node;
  }

  function row(term, [low, high]) {
    const bar = make("span.bar");
    const scale = 100 / (high - low || 1);
    bar.hidden = term.merged;
    bar.style.cssText = `width:${Math.abs(term.value) * scale}%;margin-left:${(Math.min(term.value, 0) - low) * scale}%`;
    bar.style.background = colorOf(term);
    const name = make("span.clipped", {}, term.label);
    name.title = term.label;
    const share = make(
      "span.number.muted",
      {},
      signed || !total ? "" : percent(term.value / total),
    );
    const value = make("span.number", {}, figure(term.value));
    const node = make(
      "li.term",
      {},
      chip(colorOf(term)),
      name,
      make("span", {}, bar),
      value,
      share,
    );
    node.dataset.value = term.value;
    return link(node, term);
  }

  const ribbon = make("div.ribbon");
  ribbon.hidden = signed || !total;
  for (const term of ribbon.hidden ? [] : all) {
    const piece = make("span");
    piece.style.cssText = `flex:${Math.max(term.value / total, 0)} 0 0;background:${colorOf(term)}`;
    piece.title = `${term.label}: ${figure(term.value)}`;
    ribbon.append(link(piece, term));
  }

  const list = make("ol.terms");
  const more = button("more", () => {
    view.memory.allTerms = !view.memory.allTerms;
    fillList();
  });
  more.hidden = all.length <= FIRST_ROWS;

  function fillList() {
    let shown = all;
    if (!more.hidden && !view.memory.allTerms) {
      const named = clamp(all.filter((term) => term.value).length, 1, FIRST_ROWS - 1);
      const rest = all.slice(named);
      const label = `the other ${plural(panel.count - named, "term")}`;
      shown = [
        ...all.slice(0, named),
        {
          label,
          value: sum(rest.map((term) => term.value)),
          color: "transparent",
          item: null,
          merged: true,
        },
      ];
    }
    const range = extent([0, ...shown.map((term) => (term.merged ? 0 : term.value))]);
    list.replaceChildren(...shown.map((term) => row(term, range)));
    const columns = view.width > 700 && shown.length > 3 ? 2 : 1;
    list.style.gridTemplate = `repeat(${Math.ceil(shown.length / columns)}, auto) / repeat(${columns}, minmax(0, 1fr))`;
    more.textContent = view.memory.allTerms ? "Show the largest" : "Show all";
  }
  fillList();
  view.link.listen((lit) =>
    linked.forEach(([node, item]) => node.classList.toggle("lit", item === lit)),
  );

  const fact = (name, value) =>
    make("span.fact", {}, make("span.muted", {}, `${name} `), make("b", {}, figure(value)));
  const facts = make("div.facts", {}, fact(`Sum of ${plural(panel.count, "term")}`, total));
  facts.append(fact(panel.squared ? "Its root is the distance" : "= distance", panel.distance));
  facts.append(...Object.entries(panel.facts).map(([name, value]) => fact(name, value)), more);
  facts.dataset.distance = panel.distance;
  return make("div.sum", {}, ribbon, list, facts);
}
