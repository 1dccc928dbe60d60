"""Downloads of whatever the open section shows. A file is made only when it is asked for."""

import functools
from dataclasses import dataclass

import streamlit as st

from cbir.evaluation.comparison import Evaluation
from cbir.evaluation.exports import archive, files
from cbir.evaluation.tables import Result
from cbir.evaluation.trec import qrels_lines
from cbir.methods.base import Ranker

# A download is held in memory; the command line streams to disk.
_MOST_TREC_LINES = 25_000_000
_FORMATS = {
    "csv": ("Tables as CSV", "For a spreadsheet"),
    "json": ("Tables as JSON", "All in one file"),
    "trec": ("TREC runs and qrels", "For trec_eval or ir-measures"),
    "npz": ("Features as .npz", "For numpy"),
}


@dataclass(frozen=True)
class Offer:
    """A result that can be exported, with the paired test as it is shown."""

    result: Result
    baseline: Ranker | None = None
    metric: str = "map"

    def zipped(self, kind: str) -> bytes:
        """The files of one format, with the settings."""
        return archive(files(self.result, [kind], baseline=self.baseline, metric=self.metric))


def export_menu(offer: Offer | None) -> None:
    """A button for each format. With nothing on offer it is disabled, and keeps its place."""
    menu = st.popover("Export", icon=":material/download:", disabled=offer is None)
    if offer is None:
        return
    result = offer.result
    with menu, st.container(width=380, gap="xsmall"):
        for kind, (label, hint) in _FORMATS.items():
            too_large = False
            if kind == "trec":
                if not isinstance(result, Evaluation):
                    continue
                lines = len(result.scores) * len(result.judgements.queries) * len(result.collection)
                too_large = lines + qrels_lines(result) > _MOST_TREC_LINES
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.download_button(
                    label,
                    functools.partial(offer.zipped, kind),
                    f"cbir-{kind}.zip",
                    "application/zip",
                    on_click="ignore",
                    disabled=too_large,
                    width=180,
                )
                st.caption("Too large here: use `cbir evaluate --export`" if too_large else hint)
        st.caption("Each has the settings and versions that repeat the run.")
