"""One category of the Library: its items, and the details, export and deletion of a chosen one."""

from functools import partial

import pandas as pd
import streamlit as st

from msa_core.errors import MsaError
from msa_core.library import card_of, describe, export_bytes, export_formats
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.common.model_card import show_notes, show_scores
from msa_core.workspace import SHELVES, Entry, Workspace

_PREVIEW_ROWS = 100
_FORMATS = {
    "safetensors": "MSA file",
    "csv": "CSV",
    "jsonl": "JSON lines",
    "xlsx": "Excel",
    "parquet": "Parquet",
    "vec": "Text (.vec)",
}


def shelf_section(shelf: str, when_empty: str) -> None:
    """Show a category's table, then one of its items."""
    entries = {entry.name: entry for entry in Workspace().entries(shelf)}
    if not entries:
        st.info(when_empty)
        return
    rows = [
        {
            "Name": facts["name"],
            "What": facts["summary"],
            "Languages": " ".join(facts["languages"]),
            "Size": facts["bytes"] / 1e6,
            "Made": "shipped" if facts["shipped"] else facts["modified"][:16].replace("T", " "),
        }
        for facts in map(describe, entries.values())
    ]
    size = st.column_config.NumberColumn(format="%.2f MB")
    st.dataframe(pd.DataFrame(rows), hide_index=True, column_config={"Size": size})
    with st.container(border=True):
        chosen, form, export, delete = st.columns([3, 2, 1, 1], vertical_alignment="bottom")
        entry = entries[
            chosen.selectbox(SHELVES[shelf].noun.capitalize(), list(entries), key=f"library-{shelf}")
        ]
        extension = form.selectbox(
            "Export as", export_formats(shelf), key=f"format-{shelf}", format_func=_FORMATS.__getitem__
        )
        export.download_button(
            "Export",
            partial(export_bytes, shelf, entry.name, extension),
            f"{entry.name}.{extension}",
            key=f"export-{shelf}",
            on_click="ignore",
            disabled=entry.problem is not None,
            width="stretch",
        )
        hint = "Shipped things cannot be deleted." if entry.shipped else None
        # Keyed by the thing, so that a confirmation never stays open over the next one.
        with delete.popover(
            "Delete", help=hint, disabled=entry.shipped, width="stretch", key=f"ask-{shelf}-{entry.name}"
        ):
            st.write(f"Delete **{literal(entry.name)}** for good?")
            if st.button(
                "Yes, delete it", f"delete-{shelf}-{entry.name}", type="primary", disabled=entry.shipped
            ):
                with errors_shown():
                    Workspace().delete(shelf, entry.name)
                    st.rerun()
        with errors_shown():
            _details(entry)


def _details(entry: Entry) -> None:
    if entry.problem:
        raise MsaError(entry.problem)
    card = card_of(entry)
    if entry.shelf == "models":
        show_scores(card)
        show_notes(card)
    for field in ("credit", "terms"):
        if isinstance(card.get(field), str):
            st.caption(f"**{field.capitalize()}.** {literal(card[field])}")
    if entry.shelf == "datasets" and st.toggle("Show the first posts", key="library-preview"):
        st.dataframe(Workspace().load_table(entry.shelf, entry.name)[0].head(_PREVIEW_ROWS), hide_index=True)
    with st.expander("How it was made"):
        st.json({"hash": entry.digest, **entry.meta}, expanded=2)
