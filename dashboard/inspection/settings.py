"""The method being inspected. Its settings are a draft until they are applied."""

from collections.abc import Sequence

import streamlit as st

from cbir.indexing.collection import Collection
from cbir.methods.base import Ranker

from .. import current, state
from ..messages import guarded_callback
from ..method_choice import method_box
from ..parameters import parameter_widgets
from ..text import counted


def settings_panel(
    collection: Collection, ranker: Ranker, chosen: Sequence[Ranker], match: str | None
) -> None:
    """The method, its parameters and the button that applies them; ``match`` stays through all."""
    method_box(
        "Method",
        ranker,
        chosen,
        key="inspect",
        on_change=lambda other: state.update(inspect=other.spec, match=match, focus=None),
    )
    _apply_button(collection, ranker, chosen, match)
    with st.container(key="inspect-parameters", gap="xsmall"):
        parameter_widgets(
            ranker, "inspect", lambda draft: state.update(inspect=draft.spec, match=match)
        )


def ranking_settings(
    collection: Collection, ranker: Ranker, chosen: Sequence[Ranker]
) -> Ranker | None:
    """``ranker`` if it is indexed; else whatever is, preferring its last settings that were."""
    last = st.session_state.setdefault("last-indexed", {})
    kin = sorted(chosen, key=lambda other: other.name != ranker.name)
    # By class, not by name: an edited plugin is a new class, and its old ranks must not show.
    for candidate in (ranker, last.get(type(ranker)), *kin):
        if candidate and collection.is_indexed(candidate) and not collection.failure(candidate):
            last[type(candidate)] = candidate
            return candidate
    return None


def just_applied() -> list[Ranker]:
    """What the button has asked to be indexed, once."""
    return list(st.session_state.pop("just-applied", ()))


def _apply_button(
    collection: Collection, ranker: Ranker, chosen: Sequence[Ranker], match: str | None
) -> None:
    if ranker in chosen:
        st.session_state["drafted-from"] = ranker
    indexed = collection.is_indexed(ranker)
    applied = indexed and (ranker in chosen or ranker == current.best())
    use = "Use in Compare and Evaluate" if _goes_beside(ranker, chosen) else "Use on every page"
    label = use if indexed else f"Apply to {counted(len(collection), 'picture')}"
    st.button(
        "Applied" if applied else label,
        key="apply",
        type="secondary" if indexed else "primary",
        icon=":material/check:" if applied else None,
        width="stretch",
        disabled=applied or bool(collection.failure(ranker)),
        on_click=guarded_callback(lambda: _apply(ranker, chosen, match)),
    )


def _apply(ranker: Ranker, chosen: Sequence[Ranker], match: str | None) -> None:
    st.session_state["just-applied"] = [ranker]
    state.update(inspect=ranker.spec, match=match)
    # A method may be chosen twice: a draft replaces the settings that it started from.
    kin = (st.session_state.get("drafted-from") or chosen[0], *chosen)
    replaced = next((one for one in kin if one in chosen and one.name == ranker.name), None)
    if _goes_beside(ranker, chosen):
        state.update(best=ranker.spec)
    else:
        rankers = [*(ranker if other == replaced else other for other in chosen), ranker]
        state.update(methods=[other.spec for other in dict.fromkeys(rankers)])


def _goes_beside(ranker: Ranker, chosen: Sequence[Ranker]) -> bool:
    """Best has a place of its own, unless it is among the chosen methods."""
    return ranker.name == "best" and all(other.name != "best" for other in chosen)
