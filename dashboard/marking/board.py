"""The results to mark, what moved, and the weights with their grounds: one component."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from cbir.feedback.learners import Learner, Refinement
from cbir.feedback.marks import Marks, papers_marks
from cbir.feedback.rounds import History
from cbir.indexing.collection import Collection
from cbir.methods import registry

from ..components import Component
from ..messages import notify
from ..results.grid import TILE_FILES, explain_match, pictures
from .session import Session, weightiest

_BOARD = Component("board", *TILE_FILES, Path(__file__).parent)
_SUGGESTED = 10


def show_board(session: Session, learner: Learner, top: int, hide_marked: bool) -> None:
    """Draw a learner's results after the last round, beside those before it."""
    history, collection = session.history, session.collection
    now, before = (session.refinement(learner, h) for h in (history, history.before()))
    marks = history.last.marks
    hidden = marks if hide_marked else Marks()
    ranking, earlier = (session.residual(refinement, hidden) for refinement in (now, before))
    top = min(top, len(ranking) - len(hidden))
    lists = {
        "now": ranking.top(top).tolist(),
        "before": earlier.top(top).tolist() if history.rounds else [],
        "suggested": session.suggestions(learner, _SUGGESTED),
        "grounds": _grounds(now),
    }
    images = list(dict.fromkeys(image for listed in lists.values() for image in listed))
    tiles = pictures(collection, images, session.label)
    for image, tile in zip(images, tiles, strict=True):
        tile |= {"rank": int(ranking.ranks[image]), "was": int(earlier.ranks[image])}
    data = {
        "pictures": {tile["path"]: tile for tile in tiles},
        **{name: [collection.paths[image] for image in listed] for name, listed in lists.items()},
        "weights": _weights(now, before, lists["grounds"]),
        "used": _by_path(collection, marks),
        "draft": _by_path(collection, history.draft),
        "round": len(history.rounds),
        "explainedBy": weightiest(now).label,
        "byHand": bool(history.last.weights),
        "labelled": session.label is not None,
        "summary": learner.summary,
        "evidenceTitle": learner.evidence_title,
    }
    _BOARD(data, key="board", on_event=lambda event: _act(session, now, event))


def _act(session: Session, shown: Refinement, event: dict[str, Any]) -> None:
    numbers = session.collection.numbers
    said = {numbers[path]: sign for path, sign in event["marks"].items() if path in numbers}
    draft = Marks.of((i for i in said if said[i] > 0), (i for i in said if said[i] < 0))
    history = replace(session.history, draft=draft)
    match event["action"]:
        case "refine":
            history = history.refined(draft)
        case "simulate" if session.label is not None:
            if more := papers_marks(session.collection, shown.ranking, session.label, draft):
                history = history.refined(draft | more)
            else:
                notify("The top 50 holds no unmarked picture of the query's class.")
        case "weigh":
            history = history.weighted(event["weights"])
        case "undo":
            history = history.undone()
        case "reset":
            history = History()
    session.store(history)
    if event["action"] == "why":
        explain_match(weightiest(shown).spec, event["path"])


def _grounds(refinement: Refinement) -> list[int]:
    """The marked images that stand behind the weights, the best ranked first."""
    images = {image for evidence in refinement.evidence.values() for image in evidence}
    return sorted(images, key=lambda image: int(refinement.ranking.ranks[image]))


def _weights(now: Refinement, before: Refinement, grounds: list[int]) -> list[dict[str, Any]]:
    return [
        {
            "label": ranker.label,
            "spec": ranker.spec,
            "color": registry.method_color(ranker.name),
            "now": float(weight),
            "was": float(before.weights.get(ranker, 0)),
            "evidence": [float(now.evidence.get(ranker, {}).get(image, 0)) for image in grounds],
        }
        for ranker, weight in now.weights.items()
    ]


def _by_path(collection: Collection, marks: Marks) -> dict[str, int]:
    return {collection.paths[i]: 1 if i in marks.relevant else -1 for i in sorted(marks.marked)}
