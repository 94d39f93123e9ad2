"""A paper's claims and tables, as shipped or as the user reran them."""

import streamlit as st

from msa_core.charts.paper_scores import paper_scores
from msa_core.evaluation.results import read_results, shipped_path
from msa_core.papers import VERDICTS
from msa_core.papers.display import leading_rows, metric_title, paper_tables
from msa_core.papers.runs import own_path
from msa_core.ui.common.messages import literal
from msa_core.ui.compare.metrics import show_chart
from msa_core.ui.compare.state import CompareState

_ABOUT = {
    "lu2018": "Does one CNN over mapped word vectors beat translation and a model for each language? These "
    "are other posts than the paper's, so compare the order of the systems, and not their accuracy.",
    "balikas2017": "Does learning three-class sentiment beside the five-point scale improve the five-point "
    "answers? MAEᴹ counts the steps by which a rating is off: lower is better.",
}
_BADGES = {True: ("blue", "check"), False: ("orange", "close"), None: ("gray", "help")}


def paper_section(paper: str, state: CompareState) -> None:
    """Show a paper's claims, then each of its tables."""
    st.write(_ABOUT[paper])
    own = own_path(paper).is_file() and st.toggle("Show my last rerun instead", **state.bind("rerun"))
    if results := read_results(own_path(paper) if own else shipped_path(paper)):
        if results["quick"]:
            st.warning("This was a quick run, on fewer folds, seeds and rows. Its scores are rough.")
        st.subheader("The paper's claims", anchor=False)
        for claim in results["claims"]:
            colour, icon = _BADGES[claim["held"]]
            verdict, words = st.columns([1, 5])
            verdict.markdown(f":{colour}-badge[:material/{icon}: {VERDICTS[claim['held']]}]")
            words.markdown(f"**{literal(claim['claim'])}**  \n:gray[{literal(claim['evidence'])}]")
        for number, table in enumerate(paper_tables(paper, results["rows"])):
            st.subheader(literal(table.title), anchor=False)
            if table.note:
                st.caption(literal(table.note))
            if number == 0:
                rows = leading_rows(results["rows"])
                show_chart(paper_scores(rows, metric_title(rows[0]["metric"])), f"{paper}-scores")
            st.dataframe(table.cells, hide_index=True, height="content")
        st.caption(literal(results["method"]))
    st.caption(
        "To rerun it, get the public data on the Train page, then run this with the folder shown there:"
    )
    st.code(f"msa reproduce {paper} --data FOLDER --quick", language=None)
