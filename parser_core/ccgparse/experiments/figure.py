"""The paper's Figure 3."""

from collections.abc import Mapping
from io import StringIO
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from ccgparse.evaluation.dependencies import LENGTH_BANDS

_MARKERS = "so^v"


def length_figure(rows: Mapping[str, Mapping[str, Any]]) -> str:
    """Each parser's F1 by dependency length, as SVG. The same figures give the same text."""
    bands = list(LENGTH_BANDS.values())
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for parser, marker in zip(rows[bands[0]], _MARKERS, strict=False):
        axes.plot(bands, [rows[band][parser]["ours"] for band in bands], marker=marker, label=parser)
    axes.set(xlabel="distance between head and argument, in words", ylabel="labelled F1")
    axes.grid(alpha=0.3)
    axes.legend()
    text = StringIO()
    with rc_context({"svg.hashsalt": "ccgparse", "svg.fonttype": "none"}):
        figure.savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()
