"""Align: TM or OT, and how many pairs?"""

import streamlit as st

from msa_core.alignment.maps import METHODS
from msa_core.alignment.pivots import PAPER_SIZES
from msa_core.alignment.retrieval import RETRIEVALS
from msa_core.errors import MsaError
from msa_core.languages import language_name
from msa_core.ui.align import measures, own_vectors
from msa_core.ui.align.inputs import chosen_aligner, stored_vectors
from msa_core.ui.align.new_language import new_language_form
from msa_core.ui.common.messages import errors_shown, literal


def compare_maps() -> None:
    langs = stored_vectors()
    if len(langs) < 2:
        raise MsaError("Aligning needs the vectors of two languages.", "Add some under Your own vectors.")
    columns = st.columns([3, 2, 3, 3])
    target = columns[1].selectbox("Into", list(langs), key="align-target")
    others = [name for name, lang in langs.items() if lang != langs[target]]
    shipped = [name for name in others if name.startswith("starter-")]
    sources = columns[0].multiselect("Vectors to map", others, shipped, key=f"align-sources-{target}")
    about = "\n".join(f"- **{method.title}**: {method.summary}" for method in METHODS.values())
    methods = columns[2].multiselect("Maps", list(METHODS), ["tm", "ot"], measures.method_title, help=about)
    pairs = columns[3].select_slider("Training pairs (K)", (100, 250, 500, *PAPER_SIZES), 3000)
    if len({langs[name] for name in sources}) < len(sources):
        raise MsaError("Two of the chosen sets are in one language.", "Keep one set a language.")

    with st.expander("Dictionaries and retrieval", expanded=any(name not in shipped for name in sources)):
        *places, last = st.columns([2] * len(sources) + [1])
        chosen = {}
        for place, name in zip(places, sources, strict=True):
            with place:
                chosen[langs[name]] = chosen_aligner(target, name)
        why = "CSLS marks down hubs: words that are near everything."
        retrieval = last.radio("Retrieval", list(RETRIEVALS), format_func=RETRIEVALS.__getitem__, help=why)
    aligners = {lang: aligner for lang, aligner in chosen.items() if aligner is not None}
    for lang in chosen.keys() - aligners.keys():
        st.info(f"{language_name(lang)} is waiting for word pairs, under Dictionaries and retrieval.")
    if not (sources and methods):
        st.info("Choose vectors to map, and at least one map.")
    if not (aligners and methods):
        return

    with st.spinner("Fitting the maps"):
        results = {
            lang: [each.measure(m, pairs, retrieval) for m in methods] for lang, each in aligners.items()
        }
    for note in dict.fromkeys(n for each in aligners.values() for m in methods for n in each.notes(m, pairs)):
        st.warning(literal(note))
    measures.show_summary([result for own in results.values() for result in own])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("The cosine shift", anchor=False, width="content")
        lang = st.segmented_control(
            "Language shown",
            list(aligners),
            default=next(iter(aligners)),
            required=True,
            format_func=language_name,
            label_visibility="collapsed",
        )
    measures.show_shift(results[lang])
    measures.show_extremes(results[lang], langs[target])
    st.subheader(f"How many pairs does {language_name(lang)} need?", anchor=False)
    measures.show_coverage(aligners[lang])
    measures.show_curves(aligners[lang], methods, pairs, retrieval)
    st.subheader("Keep this space", anchor=False)
    measures.show_saving(list(aligners.values()), methods, pairs, retrieval)


st.title("Align")
st.caption(
    "Map each language's word vectors into one space, and test the map on word pairs that it never saw."
)
compare, own, new_language = st.tabs(["Compare maps", "Your own vectors", "Add a language"])

# First, so that vectors imported in this run are on offer in the other tabs.
with own, errors_shown():
    left, right = st.columns(2)
    with left:
        own_vectors.import_form()
    with right:
        own_vectors.export_row()
        st.caption("To learn vectors from raw posts, go to the Train page.")
with new_language, errors_shown():
    st.write(
        "Teach a model another language from its word vectors and a list of word pairs. No labels are needed."
    )
    new_language_form()
with compare, errors_shown():
    compare_maps()
