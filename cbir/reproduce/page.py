"""The report as one HTML page that runs no script and fetches nothing."""

import base64
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import resources

from cbir.images import encode_jpeg
from cbir.markup import Markup, tag
from cbir.reproduce import svg
from cbir.reproduce.document import (
    Block,
    Chapter,
    Charts,
    Claim,
    Column,
    Line,
    Pictures,
    Report,
    Table,
    Verdict,
)

_WIDTH = 1000
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_SIGNS = {Verdict.HOLDS: "✓", Verdict.FAILS: "✕", Verdict.NOT_COMPARABLE: "–"}
_PREFACE = (
    "Every verdict is computed from the figures by the rule beside it, and speaks of this dataset "
    "and this implementation only. Paired tests are two-sided randomisation tests over the "
    "queries, with Holm's correction among a claim's rivals."
)


def to_html(report: Report) -> str:
    """The whole page."""
    style = resources.files(__package__).joinpath("report.css").read_text("utf-8")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", f"The papers' claims on {report.dataset}"),
        tag("style", Markup(style)),
    )
    header = tag(
        "header",
        tag("p.kicker", "CBIR Lab · reproduction report"),
        tag("h1", "Do the papers' claims hold on ", tag("em", report.dataset), "?"),
        tag("p.lead", f"{report.data}."),
        tag("div.tallies", *map(_tally, report.chapters)),
        tag("p.note", _PREFACE),
    )
    settings = (
        tag("div", tag("dt", name), tag("dd", text)) for name, text in report.settings.items()
    )
    footer = tag("footer", tag("h3", "To repeat this run"), tag("dl", *settings))
    body = tag("body", header, tag("main", *map(_chapter, report.chapters)), footer)
    return f"<!doctype html>\n{tag('html', head, body, lang='en-GB')}\n"


def _tally(chapter: Chapter) -> Markup:
    counts = Counter(claim.verdict for claim in chapter.claims)
    signs = (
        tag(f"span.sign.{claim.verdict.name}", _SIGNS[claim.verdict], title=claim.statement)
        for claim in sorted(chapter.claims, key=lambda claim: list(Verdict).index(claim.verdict))
    )
    words = " · ".join(f"{verdict.capitalize()}: {counts[verdict]}" for verdict in Verdict)
    return tag("div", tag("b", chapter.authors), tag("div.signs", *signs), tag("p.note", words))


def _chapter(chapter: Chapter) -> Markup:
    headings = tag("tr", *(tag("th", text) for text in ("The paper says", "We find", "Verdict")))
    claims = tag("table.claims", tag("thead", headings), tag("tbody", *map(_claim, chapter.claims)))
    differences = tag("ul", *(tag("li", text) for text in chapter.differences))
    sections = (
        tag("section", tag("h3", section.title), *map(_block, section.blocks))
        for section in chapter.sections
    )
    return tag(
        "article",
        tag("h2", chapter.authors),
        tag("p.lead", chapter.title),
        claims,
        tag("aside", tag("b", "How this differs from the paper"), differences),
        *sections,
    )


def _claim(claim: Claim) -> Markup:
    verdict = claim.verdict
    sign = tag(f"span.sign.{verdict.name}", _SIGNS[verdict], aria_hidden="true")
    return tag(
        "tr",
        tag("td", claim.statement, tag("small", claim.where[0].upper() + claim.where[1:])),
        tag("td", claim.ours, tag("small", claim.rule)),
        tag(f"td.verdict.{verdict.name}", sign, verdict.capitalize()),
        id=claim.key,
    )


def _block(block: Block) -> Markup:
    if isinstance(block, Table):
        return tag("figure.scrolls", tag("figcaption", block.title), _table(block))
    if isinstance(block, Charts):
        width, lines = _WIDTH // len(block.charts), block.charts[0].lines
        charts = (
            tag("div", tag("b", chart.title), svg.draw(chart, width)) for chart in block.charts
        )
        return tag("figure", tag("div.row", *charts), svg.legend(lines) if len(lines) > 1 else "")
    if isinstance(block, Pictures):
        return tag("div.row.pictures", *_pictures(block))
    return tag("p", block)


def _pictures(block: Pictures) -> Iterator[Markup]:
    for caption, pixels in block.pictures.items():
        source = "data:image/jpeg;base64," + base64.b64encode(encode_jpeg(pixels, 320)).decode()
        yield tag("figure", tag("img", src=source, alt=caption), tag("figcaption", caption))


def _table(table: Table) -> Markup:
    groups = [list(group) for _, group in itertools.groupby(table.columns, lambda c: c.group)]
    head = []
    if table.columns[0].group:
        spans = (tag("th.group", tag("div", g[0].group), colspan=len(g)) for g in groups)
        head.append(tag("tr", tag("td"), *spans))
    titles = (tag("th", column.title, scope="col") for column in table.columns)
    head.append(tag("tr", tag("th", table.corner), *titles))
    rows = (_row(table, line) for line in table.lines)
    kind = "table.figures" + ".shaded" * table.shaded + ".narrow" * (len(table.columns) < 4)
    return tag(kind, tag("thead", *head), tag("tbody", *rows))


def _row(table: Table, line: Line) -> Markup:
    cells = []
    for position, (column, value) in enumerate(zip(table.columns, line.values, strict=True)):
        rivals = line.values if table.shaded else (other.values[position] for other in table.lines)
        kind = "td" + ".quoted" * column.quoted + ".best" * _is_best(column, value, rivals)
        shade = f"--share:{value:.2f}" if table.shaded else None
        cells.append(tag(kind, "" if value is None else format(value, column.style), style=shade))
    dot = tag("i", style=f"background:{line.color}") if line.color else ""
    return tag(
        "tr.strong" if line.strong else "tr", tag("th", dot, line.label, scope="row"), *cells
    )


def _is_best(column: Column, value: float | None, rivals: Iterable[float | None]) -> bool:
    if value is None or not column.best:
        return False
    known = [rival for rival in rivals if rival is not None]
    best = max(known) if column.best == "high" else min(known)
    return min(known) < max(known) and format(value, column.style) == format(best, column.style)
