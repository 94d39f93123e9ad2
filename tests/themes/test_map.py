import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from msa_core.charts.theme_map import theme_map
from msa_core.exploration import layouts
from msa_core.jobs.tasks import task_function
from msa_core.themes import layout
from msa_core.themes.clustering import nearest_neighbours


def test_the_quick_layout_puts_posts_beside_those_on_their_subject(posts, four):
    places = layout.quick_layout(layout.map_points(four, posts))
    subjects = posts["subject"].to_numpy()
    assert (subjects[nearest_neighbours(places, 1)[:, 0]] == subjects).mean() > 0.95


@pytest.mark.parametrize("rows", [[], [0], [0, 1, 2], [0] * 40])
def test_a_map_of_few_or_identical_posts_is_drawn(posts, four, rows):
    shown = posts.iloc[rows].assign(theme="Bags", sentiment="neutral")
    places = layout.quick_layout(layout.map_points(four, shown))
    assert np.isfinite(places).all()
    assert sum(len(trace.x) for trace in theme_map(places, shown).data) == len(rows)


def test_the_job_stores_its_layout_under_the_points_key(posts, four, tmp_path, monkeypatch):
    monkeypatch.setattr(layouts, "umap_layout", lambda matrix, settings: matrix[:, :2])
    points = layout.map_points(four, posts)
    key = layout.layout_key(points)
    assert key == layout.layout_key(layout.map_points(four, posts)) != layout.layout_key(points[1:])
    assert layout.stored_layout(key) is None
    layout.hand_over(points, tmp_path)
    task_function(layout.LAYOUT_TASK)({"key": key}, tmp_path)
    assert (layout.stored_layout(key) == points[:, :2]).all()


def test_importing_themes_imports_neither_umap_nor_torch():
    code = "import sys, msa_core.themes.layout; sys.exit('umap' in sys.modules or 'torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("colour", "legend"),
    [
        ("theme", ["&lt;b&gt;Bags", "(No theme)"]),
        ("sentiment", ["Negative", "Not scored"]),
        ("lang", ["Japanese", "English"]),
    ],
)
def test_the_chart_colours_by_a_column_and_keeps_text_as_text(colour, legend):
    shown = pd.DataFrame(
        {
            "text": ["<i>荷物</i>", "荷物 %{x}", "what"],
            "theme": ["<b>Bags", "<b>Bags", None],
            "sentiment": ["negative", "negative", None],
            "lang": ["ja", "ja", "en"],
        },
        index=[7, 3, 9],
    )
    figure = theme_map(np.eye(3, 2), shown, colour)
    assert [trace.name for trace in figure.data] == legend
    assert [[point[0] for point in trace.customdata] for trace in figure.data] == [[7, 3], [9]]
    assert not any(part in str(figure.data[0].hovertext) for part in ("<i>", "%{x}"))
    assert [label.text for label in figure.layout.annotations] == ["&lt;b&gt;Bags"]
