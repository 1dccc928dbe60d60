"""Where the labels come from, how well they fit, and attaching a table of them."""

import streamlit as st

from cbir.datasets import Dataset, readable
from cbir.datasets.tables import MAX_TABLE_BYTES, write_table
from cbir.errors import CbirError

from .. import current
from ..messages import guarded_callback
from ..text import counted, markdown
from .blocks import table
from .contents import Contents


def draw(contents: Contents, is_built_in: bool) -> None:
    """The Labels tab."""
    st.markdown(_source(contents))
    if not is_built_in:
        _attaching(contents)
    labelling = contents.labelling
    if labelling.unmatched:
        st.markdown(f"**Rows that match no picture: {len(labelling.unmatched):,}**")
        table(
            "unmatched_rows",
            ["Row", "File", "Why"],
            labelling.unmatched,
            lambda row: [f"{row.number:,}", row.file[:300], row.reason],
        )
    if contents.class_count and (images := dict(contents.groups).get(None)):
        lacking = "no row, or no class in it" if labelling.table else "no class"
        st.markdown(f"**Pictures with {lacking}: {len(images):,}**")
        st.caption("They are searched like the others, and never count as a right answer.")
        table("unlabelled", ["File"], images, lambda image: [readable(contents.paths[image])])


def _source(contents: Contents) -> str:
    classes, source = counted(contents.class_count, "class"), contents.labelling.table
    if not contents.class_count:
        return (
            "There are no labels, so results cannot be marked right or wrong. Put the pictures "
            "in a subfolder for each class, or attach a table of file and class."
        )
    if contents.labelling.is_wang:
        return (
            "The files are numbered as in the Wang set, so each hundred has that set's class. "
            "If they are other pictures, attach a table."
        )
    if source is None:
        return f"The layout of the folder gives {classes}."
    if source == contents.dataset.attached_labels:
        return f"The attached table gives {classes}."
    return f"The table {markdown(readable(source.name))} in the folder gives {classes}."


def _attaching(contents: Contents) -> None:
    dataset = contents.dataset
    offered = st.session_state.get("tables_offered", 0)
    upload = st.empty().file_uploader(
        "Attach a CSV with a column of file names and a column of classes",
        max_upload_size=MAX_TABLE_BYTES // 10**6,
        key=f"label_table_{dataset.key}_{offered}",
    )
    if upload is not None:
        try:
            dataset.attach_labels(upload.getvalue())
            current.index(dataset).refresh()
        except CbirError as error:
            st.session_state["table_refusal"] = f"{upload.name} was not attached. {error}"
        st.session_state["tables_offered"] = offered + 1
        st.rerun()
    if refusal := st.session_state.pop("table_refusal", None):
        st.error(markdown(refusal), icon=":material/error:")
    with st.container(horizontal=True):
        st.download_button(
            "Download a table to fill in",
            lambda: write_table(contents.paths, contents.labelling.labels),
            "labels.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )
        if dataset.attached_labels:
            detach = guarded_callback(lambda: _detach(dataset))
            st.button("Detach the table", icon=":material/link_off:", on_click=detach)


def _detach(dataset: Dataset) -> None:
    dataset.detach_labels()
    current.index(dataset).refresh()
