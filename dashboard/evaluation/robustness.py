"""Does the original still come first when the query is a changed copy?"""

import itertools
import math

import streamlit as st

from cbir.alterations import ALTERATIONS, alter, describe_alterations
from cbir.evaluation.defaults import ALTERED_PICTURES
from cbir.evaluation.robustness import Robustness, measure_robustness
from cbir.images import THUMBNAIL_SIDE
from cbir.markup import Markup, tag

from .. import current
from ..text import markdown
from ..thumbnails import pixels_uri
from . import controls
from .bench import Bench, show_failures
from .drawing import heading, method_name, shaded, show_table
from .exports import Offer

_MEASURES = {"first": "Comes first", "top_10": "In the top 10", "median_rank": "Median rank"}
_SIZES = (ALTERED_PICTURES, 10, 200, 1000)


def draw(bench: Bench) -> Offer | None:
    """Draw the section."""
    toolbar = controls.row()
    with toolbar:
        measure = controls.segments("The original", "original", _MEASURES)
        sizes = {str(size): f"{size:,}" for size in sorted(_SIZES)}
        chosen = bench.view.choice("pictures", list(map(str, _SIZES)))
        pictures = int(controls.box("Pictures", "pictures", sizes, chosen, 100))
    result = bench.remembered(
        ("robustness", pictures, *((r, r.unavailable()) for r in bench.rankers)),
        lambda progress: measure_robustness(
            bench.collection, bench.rankers, pictures=pictures, seed=bench.seed, progress=progress
        ),
    )
    with toolbar:
        st.caption(markdown(result.protocol), width="stretch", text_alignment="right")
    show_failures(result.failures)
    if not result.ranks:
        return None
    rows = []
    for ranker in result.ranks:
        figures = result.figures(ranker)
        cells = (_cell(result, change, found, measure) for change, found in figures.items())
        rows.append(tag("tr", tag("th", method_name(ranker), scope="row"), *cells))
    source = current.origin(bench.collection)
    head = bench.remembered(("examples", source), lambda _: _head(result, source))
    heading(
        "Where the original comes",
        "a stronger colour is more robust; the examples are of the present query",
    )
    show_table("heats.changes", "Robustness", head, rows)
    return Offer(result)


def _cell(result: Robustness, change: str, figures: dict[str, float], measure: str) -> Markup:
    rank = figures["median_rank"]
    hint = (
        f"{describe_alterations(change)}: first for {figures['first']:.0%}, in the top 10 for "
        f"{figures['top_10']:.0%}, median rank {rank:g}"
    )
    if measure == "median_rank":
        return shaded(f"{rank:,.0f}", 1 - math.log(rank, len(result.collection) + 1), hint)
    return shaded(f"{figures[measure]:.0%}", figures[measure], hint)


def _head(result: Robustness, source: current.Origin) -> list[Markup]:
    pixels = current.original_pixels(result.collection, source)

    def example(change: str, caption: str) -> Markup:
        changed, name = alter(pixels, change), describe_alterations(change) or caption
        # A shrunken picture is drawn smaller; a cropped one fills its frame, as a query would.
        size = changed.shape[1] / pixels.shape[1] if change.startswith("scale") else 1
        uri = pixels_uri(changed, THUMBNAIL_SIDE)
        picture = tag("img", src=uri, alt=name, style=f"--size:{size:.2f}")
        return tag("th.example", tag("div", picture), caption, title=name)

    kinds, examples = [tag("td")], [example("", "Original")]
    for kind, changes in itertools.groupby(result.changes, lambda text: text.partition(":")[0]):
        alteration, before = ALTERATIONS[kind], len(examples)
        for change in changes:
            amount = describe_alterations(change).removeprefix(alteration.title).strip()
            examples.append(example(change, amount.replace("-", "−") or "\N{NO-BREAK SPACE}"))
        title = tag("div", alteration.title)
        kinds.append(tag("th.group", title, colspan=len(examples) - before, title=alteration.help))
    return [tag("tr", *kinds), tag("tr", *examples)]
