"""The panels that say why a match lies where it does."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cbir.datasets import readable
from cbir.errors import MethodError
from cbir.indexing.query import Query
from cbir.indexing.ranking import Ranking
from cbir.inspection import STATISTICS_SAMPLE, estimates, explain_now, indexed_rankers
from cbir.methods.base import Ranker
from cbir.methods.panels import Matches, Panel, Picture
from cbir.methods.registry import method_color

from ..panels.kinds import Filmstrip, Standings, terms_of
from ..thumbnails import thumbnail_uri

_FRAMES = 10


def why_panels(
    query: Query, name: str, match: int, ranker: Ranker, chosen: Sequence[Ranker]
) -> list[Panel]:
    """The pair with its ranks, the distance's terms, and then the method's own panels."""
    collection = query.collection
    explanation = explain_now(query, ranker, match)
    own = [] if explanation is None else list(explanation.panels)
    match_name = readable(collection.paths[match])
    pair: list[Panel]
    if own and isinstance(first := own[0], Matches) and explanation is not None:
        named = replace(
            first,
            query=replace(first.query, title=f"Query: {name}"),
            match=replace(first.match, title=f"Match: {match_name}"),
            span=8,
            section="",
        )
        explanation = replace(explanation, panels=[named, *own[1:]])
        pair, own = [named], own[1:]
    else:
        pair = [
            Picture(title="Query", caption=name, pixels=query.pixels),
            Picture(title="Match", caption=match_name, pixels=collection.pixels(match)),
        ]
    standings = _standings(query, match, ranker, chosen)
    if explanation is None:
        return [*pair, standings]
    terms = terms_of(explanation)
    if estimates(collection, ranker):
        count = min(STATISTICS_SAMPLE, len(collection))
        note = f"Until applied, the collection's statistics are estimated from {count} pictures."
        terms = replace(terms, caption=note)
    return [*pair, standings, terms, *own]


def filmstrip(
    query: Query, ranker: Ranker, label: str | None, match: int | None, inspected: Ranker
) -> Filmstrip:
    """The first results; a match from further down takes the last place."""
    collection, ranking = query.collection, query.ranking(ranker)
    ranks = {image: rank for rank, image in enumerate(ranking.top(_FRAMES).tolist(), 1)}
    if match is not None and match not in ranks:
        ranks.popitem()
        ranks[match] = int(ranking.ranks[match])
    frames = [
        {
            "source": thumbnail_uri(collection, image),
            "path": collection.paths[image],
            "name": readable(collection.paths[image]),
            "rank": rank,
            "verdict": None if label is None else collection.labels[image] == label,
            "note": f"rank {rank:,} by {ranker.label}",
            "current": image == match,
        }
        for image, rank in ranks.items()
    ]
    whose = "at the old settings" if ranker.name == inspected.name else f"by {ranker.label}"
    stale = "" if ranker == inspected else f"Ranked {whose} until you apply"
    return Filmstrip(title="", caption=stale, frames=frames, span=12)


def _standings(query: Query, match: int, ranker: Ranker, chosen: Sequence[Ranker]) -> Standings:
    rankings: dict[Ranker, Ranking] = {}
    for other in indexed_rankers(query.collection, [*chosen, ranker]):
        # One method's fault must not hide the others' ranks; its own page names the fault.
        with contextlib.suppress(MethodError):
            rankings[other] = query.ranking(other)
    rows: list[dict[str, Any]] = [
        {
            "spec": other.spec,
            "label": other.label,
            "color": method_color(other.name),
            "rank": int(ranking.ranks[match]),
            "percentile": ranking.percentile(match),
            "distance": float(ranking.distances[match]),
            "current": other == ranker,
        }
        for other, ranking in rankings.items()
    ]
    count = len(query.collection) - (query.member is not None)
    title, caption = "No rank at these settings yet", "Apply them to get one."
    if (own := rankings.get(ranker)) is not None:
        title = f"Rank {own.ranks[match]:,} of {count:,}"
        caption = f"Closer than {math.floor(own.percentile(match) * 10) / 10:g}% of the others."
    caption += " Click a row for its reasons."
    return Standings(title=title, caption=caption, standings=rows, of=count)
