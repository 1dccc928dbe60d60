"""The view's marks: kept on disk under the URL's ``marks``, and saved to or loaded from a file."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import streamlit as st

from cbir.errors import CbirError
from cbir.feedback.learners import Learner, Refinement
from cbir.feedback.marks import Marks
from cbir.feedback.rounds import History
from cbir.feedback.saved import MAX_BYTES, Saved, decode_marks, encode_marks
from cbir.indexing.collection import Collection
from cbir.indexing.memo import Memo
from cbir.indexing.query import Query
from cbir.indexing.ranking import Ranking
from cbir.methods.base import Ranker

from .. import current, kept, state
from ..messages import guarded_callback, notify, notify_once
from ..text import counted

Result = TypeVar("Result")

_RESULTS_OF_A_QUERY = 12

_results: WeakKeyDictionary[Query, Memo[Any]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Session:
    """One query and its feedback."""

    collection: Collection
    source: current.Origin
    query: Query
    history: History

    @property
    def label(self) -> str | None:
        """The query's class."""
        return current.query_label(self.collection, self.source)

    def refinement(self, learner: Learner, history: History) -> Refinement:
        """The search after a history's rounds; a mark that is only drafted costs no search."""
        key = ("refinement", learner.name, learner.methods, history.rounds)
        return self._remembered(key, lambda: history.refinement(learner, self.query))

    def residual(self, refinement: Refinement, hidden: Marks) -> Ranking:
        """A refinement's list with the ``hidden`` images at the very end."""
        ranking = refinement.ranking

        def without_them() -> Ranking:
            distances = ranking.distances.astype(np.float64)
            distances[list(hidden.marked)] = np.inf
            return replace(ranking, distances=distances)

        return self._remembered(("residual", ranking, hidden), without_them) if hidden else ranking

    def suggestions(self, learner: Learner, count: int) -> list[int]:
        """What to mark next, if the learner can say."""
        suggest, marks = getattr(learner, "suggest", None), self.history.last.marks
        key = ("suggestions", learner.name, learner.methods, marks, count)
        return self._remembered(key, lambda: suggest(self.query, marks, count) if suggest else [])

    def toggle_relevant(self, path: str) -> None:
        """Mark a picture relevant, or clear that mark."""
        if (image := self.collection.numbers.get(path)) is not None:
            draft = self.history.draft
            toggled = Marks(draft.relevant ^ {image}, draft.irrelevant - {image})
            self.store(replace(self.history, draft=toggled))

    def store(self, history: History, image: int | None = None) -> None:
        """Make ``history`` the view's, for this query or for ``image``."""
        source = self.source if image in (None, self.source.image) else current.Origin(image)
        changes = {"region": source.region, "change": source.change}
        if source.image is not None:
            changes["query"] = self.collection.paths[source.image]
        content = encode_marks(self.collection, history, source.image)
        state.update(marks=None if history == History() else kept.keep(content, "json"), **changes)

    def _remembered(self, key: Hashable, make: Callable[[], Result]) -> Result:
        known = _results.setdefault(self.query, Memo(_RESULTS_OF_A_QUERY))
        found = known.get(key)
        result: Result = known.put(key, make()) if found is None else found
        return result


def weightiest(refinement: Refinement) -> Ranker:
    """The method that counts most in a refinement, and so explains its matches."""
    return max(refinement.weights, key=refinement.weights.__getitem__)


def open_session(collection: Collection) -> Session:
    """The view's query with its marks."""
    saved = _kept_marks(collection)
    if saved and saved.query is not None and state.view().get("query") not in collection.numbers:
        source = current.Origin(saved.query)  # the query's file has been renamed
    else:
        source = current.origin(collection)
    if saved and saved.query != source.image:
        notify_once("The marks of this link were made for another query, so they are not used.")
        saved = None
    history = saved.history if saved else History()
    return Session(collection, source, current.query(collection, source), history)


def file_menu(session: Session) -> None:
    """A button that opens the saving and loading of marks."""
    menu = st.popover("Save or load", key="marks-menu", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=380):
        st.download_button(
            "Save the marks to a file",
            encode_marks(session.collection, session.history, session.source.image),
            "marks.json",
            "application/json",
            on_click="ignore",
            disabled=session.history == History(),
        )
        st.file_uploader(
            "Load saved marks",
            key="marks-file",
            max_upload_size=MAX_BYTES >> 20,
            on_change=guarded_callback(lambda: _load(session)),
        )


def _load(session: Session) -> None:
    if (upload := st.session_state["marks-file"]) is None:
        return
    saved = decode_marks(session.collection, upload.getvalue())
    if saved.missing and not saved.history.draft:
        name = session.collection.dataset.name
        raise CbirError(f"None of the marked pictures is in {name}. Choose their dataset first.")
    session.store(saved.history, saved.query)
    st.session_state["marks-menu"] = False
    whose = "" if saved.query is not None else " for the present query"
    notify(f"Loaded {counted(len(saved.history.draft), 'mark')}{whose}. {_left_out(saved)}")


def _kept_marks(collection: Collection) -> Saved | None:
    if (key := state.view().get("marks")) is None:
        return None
    if (content := kept.recall(key, "json")) is None:
        notify_once("The marks of this link are not on this machine. Load them from their file.")
        return None
    saved = decode_marks(collection, content)
    if saved.missing:
        notify_once(_left_out(saved))
    return saved


def _left_out(saved: Saved) -> str:
    if not saved.missing:
        return ""
    return f"Left out, as changed or gone: {counted(len(saved.missing), 'picture')}."
