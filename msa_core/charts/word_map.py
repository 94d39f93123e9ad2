"""Words or posts as points, before and after mapping, drawn with WebGL."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from msa_core.charts.style import SENTIMENT_COLOURS, chart_text, language_colour, styled
from msa_core.exploration.points import Points
from msa_core.languages import language_name
from msa_core.storage import Array

_TITLES = {"before": "Unmapped", "after": "Mapped"}
_SCALE = [SENTIMENT_COLOURS["negative"], "#dfe3e8", SENTIMENT_COLOURS["positive"]]
_HIDDEN_AXIS = {"showticklabels": False, "showgrid": False, "zeroline": False, "title": ""}
_NAMED_LINKS = 12
_MAX_LABELS = 24
_LABEL_CHARACTERS = 16
_HOVER_CHARACTERS = 200


def word_map(
    points: Points,
    layout: Mapping[str, Array],
    links: int = 0,
    marked: Sequence[int] = (),
    sentiment: Array | None = None,
    titles: Mapping[str, str] = _TITLES,
    stacked: bool = False,
) -> go.Figure:
    """Draw a panel for each side. ``marked`` rows are ringed and named; ``customdata`` is a point's row."""
    solid = next(iter(layout.values())).shape[1] == 3
    down, across = (len(layout), 1) if stacked else (1, len(layout))
    figure = make_subplots(
        down,
        across,
        specs=[[{"type": "scene" if solid else "xy"}] * across] * down,
        subplot_titles=[titles.get(side, side) for side in layout],
        horizontal_spacing=0.015,
        vertical_spacing=0.04,
    )
    figure.update_annotations(font_size=14, yshift=6)
    langs, lines = np.array(points.langs), points.links[:links]
    hover = np.array([_hover(text) for text in points.texts], object)
    unscored = np.zeros(len(points), bool) if sentiment is None else np.isnan(sentiment)
    size = (5 if len(points) <= 6000 else 3) * (0.5 if solid else 1)
    for panel, places in enumerate(layout.values(), 1):
        traces = []
        for lang in dict.fromkeys(points.langs):
            rows, name = np.flatnonzero((langs == lang) & ~unscored), chart_text(language_name(lang))
            colour = {"color": language_colour(lang)} if sentiment is None else _shaded(sentiment[rows])
            traces.append(
                _trace(places[rows], name=name, marker={"size": size, "opacity": 0.75, **colour}).update(
                    hovertext=hover[rows],
                    customdata=rows.tolist(),
                    hovertemplate=f"%{{hovertext}}<extra>{name}</extra>",
                    legendgroup=lang,
                    showlegend=panel == 1 and sentiment is None,
                )
            )
        if unscored.any():
            cross = {"size": size + 1, "symbol": "x", "color": "#1d2733"}
            traces.append(
                _trace(places[unscored], name="Not scored", marker=cross).update(
                    hovertext=hover[unscored],
                    customdata=np.flatnonzero(unscored).tolist(),
                    hovertemplate="%{hovertext}<extra>Not scored</extra>",
                    legendgroup="unscored",
                    showlegend=panel == 1,
                )
            )
        if lines:
            traces.append(_lines(places, lines))  # After the points, which would cover them.
        if marked:
            ring = {"size": 2.4 * size + 2, "symbol": "circle-open", "color": "#111", "line": {"width": 2}}
            traces.append(_trace(places[list(marked)], marker=ring, hoverinfo="skip", showlegend=False))
        row_number, column_number = (panel, 1) if stacked else (1, panel)
        figure.add_traces(traces, rows=row_number, cols=column_number)
        labels = _labels(points, places, marked, [row for line in lines[:_NAMED_LINKS] for row in line])
        if solid:
            figure.update_scenes(annotations=labels, row=row_number, col=column_number)
        else:
            axes = {"xref": f"x{panel}", "yref": f"y{panel}"}
            figure.layout.annotations += tuple({**label, **axes} for label in labels)

    frame = {**_HIDDEN_AXIS, "showline": True, "mirror": True, "linecolor": "#dfe3e8"}
    walls = {**_HIDDEN_AXIS, "showgrid": True, "showspikes": False}
    figure.update_xaxes(frame).update_yaxes(frame).update_scenes(xaxis=walls, yaxis=walls, zaxis=walls)
    bar = {
        "tickvals": [-1, 0, 1],
        "ticktext": ["Negative", "Neutral", "Positive"],
        "thickness": 12,
        "len": 0.6,
    }
    return styled(figure, 380 * down if stacked else 560 if across < 3 else 480).update_layout(
        dragmode="turntable" if solid else "lasso",
        coloraxis={"colorscale": _SCALE, "cmin": -1, "cmax": 1, "colorbar": bar},
        legend={"y": -0.01, "yanchor": "top", "itemsizing": "constant"},
        margin_t=64,
    )


def _trace(places: Array, mode: str = "markers", **settings: Any) -> Any:
    kind = go.Scatter3d if places.shape[1] == 3 else go.Scattergl
    return kind(**dict(zip("xyz", places.T, strict=False)), mode=mode, **settings)


def _lines(places: Array, links: Sequence[tuple[int, int]]) -> Any:
    ends = places[np.array(links)]
    path = np.concatenate([ends, np.full_like(ends[:, :1], np.nan)], axis=1).reshape(-1, places.shape[1])
    return _trace(
        path, "lines", line={"color": "rgba(29,39,51,0.65)", "width": 1}, hoverinfo="skip", showlegend=False
    )


def _shaded(sentiment: Array) -> dict[str, Any]:
    return {"color": sentiment.round(2), "coloraxis": "coloraxis"}


def _hover(text: str) -> str:
    if len(text) <= _LABEL_CHARACTERS:
        return chart_text(text)
    return "<br>".join(map(chart_text, textwrap.wrap(text[:_HOVER_CHARACTERS], 50 if text.isascii() else 28)))


def _labels(
    points: Points, places: Array, marked: Sequence[int], others: Sequence[int]
) -> list[dict[str, Any]]:
    """Label the marked points, fanned out on pointers, then any others that would not cover a label."""
    spots = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    marked, labels = marked[:_MAX_LABELS], []
    named: list[int] = []
    for turn, row in enumerate([*marked, *others]):
        style: dict[str, Any] = {"showarrow": False, "yshift": 10}
        if turn < len(marked):
            angle = 2 * np.pi * (turn + 0.3) / len(marked)
            style = {
                "ax": 55 * np.cos(angle),
                "ay": -42 * np.sin(angle),
                "arrowwidth": 1,
                "arrowcolor": "#111",
            }
        elif any(
            (np.abs(spots[row] - spots[other])[:2] < (0.16, 0.11 if other in marked else 0.04)).all()
            for other in named
        ):
            continue
        named.append(row)
        text = points.texts[row]
        labels.append(
            {
                **dict(zip("xyz", places[row].tolist(), strict=False)),
                "text": chart_text(text[:_LABEL_CHARACTERS] + "…" * (len(text) > _LABEL_CHARACTERS)),
                "font": {"size": 13 if turn < len(marked) else 11, "color": "#1d2733"},
                "bgcolor": "rgba(255,255,255,0.85)",
                "bordercolor": language_colour(points.langs[row]),
                **style,
            }
        )
    return labels
