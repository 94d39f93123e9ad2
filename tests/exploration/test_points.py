import numpy as np
import pytest

from msa_core.alignment.store import load_space
from msa_core.charts.word_map import word_map
from msa_core.embeddings.projection import LayoutSettings
from msa_core.exploration.layouts import drawn, layout_key, stored_layout
from msa_core.exploration.points import post_points, with_words, word_points
from msa_core.storage import read_header
from msa_core.workspace import Workspace
from tests.toy import toy_space


@pytest.mark.parametrize("name", ["encoder", "parallel", "starter"])
def test_each_shipped_space_has_its_layouts_and_mapping_shortens_the_lines(name):
    points, digest = word_points(load_space(name)), read_header(Workspace().find("spaces", name)).digest
    first, second = np.array(points.links).T
    for dimensions in (2, 3):
        layout = stored_layout(layout_key(digest, points, LayoutSettings(dimensions)))
        assert layout["after"].shape == (len(points), dimensions)
        before, after = (
            np.median(np.linalg.norm(places[first] - places[second], axis=1)) / places.std(axis=0).sum()
            for places in (layout["before"], layout["after"])
        )
        assert after < before / 2


def test_posts_that_translate_each_other_meet_and_unknown_ones_are_left_out():
    texts = ["the hotel is good", "このホテルは便利でした", "the music is bad", "Очень долгая доставка", ""]
    points = post_points(toy_space(), texts)
    assert points.langs == ["en", "ja", "en"]
    cosines = points.sides["after"] @ points.sides["after"][0]
    assert cosines[1] > 0.9 > cosines[2]


def test_a_sought_word_joins_the_points_once():
    space = toy_space()
    points, rows = with_words(space, word_points(space, 3), [("en", "horrible"), ("ja", "映画")])
    assert (len(points), rows, points.texts[3]) == (4, [0, 3], "映画")


def test_the_map_is_webgl_and_shows_markup_as_text():
    points = post_points(toy_space(), ["<b>good</b> hotel", "bad music"], ["en", "en"])
    for dimensions, kind in ((2, "scattergl"), (3, "scatter3d")):
        figure = word_map(points, drawn(points, None, dimensions), marked=[0])
        assert {trace.type for trace in figure.data} == {kind}
        assert figure.data[0].hovertext[0] == "&lt;b&gt;good&lt;/b&gt; hotel"
        assert "<b>" not in str(figure.layout)
