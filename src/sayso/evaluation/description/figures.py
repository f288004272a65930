"""The paper's Figures 5 to 8, with a panel for each kind and language."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from sayso.evaluation.description.analysis import Analysis
from sayso.evaluation.description.tails import DISTRIBUTIONS
from sayso.files.atomic import replacing

Panel = Callable[[Axes, Analysis], None]

_PANEL_INCHES = 4.3, 3.6
_DOTS_AN_INCH = 110
# Shares of a panel, and then of its axes. They are fixed, as are the places of the labels, since
# measuring the text to fit it takes longer than all the analysis.
_AXES = 0.16, 0.14, 0.79, 0.76
_BESIDE_COLOUR_BAR = 0.8
_COLOUR_BAR = 1.04, 0, 0.05, 1


def draw(analyses: Sequence[Analysis], panel: Panel, path: Path) -> None:
    kinds = list(dict.fromkeys(each.kind for each in analyses))[::-1]
    langs = sorted({each.lang for each in analyses})
    size = _PANEL_INCHES[0] * len(langs), _PANEL_INCHES[1] * len(kinds)
    figure = Figure(figsize=size, dpi=_DOTS_AN_INCH)
    left, bottom, width, height = _AXES
    for analysis in analyses:
        x, y = langs.index(analysis.lang) + left, kinds.index(analysis.kind) + bottom
        axes = figure.add_axes(
            (x / len(langs), y / len(kinds), width / len(langs), height / len(kinds))
        )
        axes.set_title(f"{analysis.kind}, {analysis.lang}", y=1)
        axes.xaxis.set_label_coords(0.5, -0.1)
        axes.yaxis.set_label_coords(-0.15, 0.5)
        panel(axes, analysis)
    with replacing(path) as draft:
        figure.savefig(draft)


def _plain_ticks(axis: Axis) -> None:
    """For a logarithmic axis: 1, 3, 10 and so on, which spares typesetting powers of ten."""
    axis.set_major_locator(LogLocator(subs=(1, 3), numticks=12))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_locator(NullLocator())


def _lengths(axes: Axes, analysis: Analysis) -> None:
    lengths = {name: values for name, values in analysis.lengths.items() if values}
    outliers = {"marker": ".", "markersize": 3, "alpha": 0.4}
    axes.boxplot(list(lengths.values()), tick_labels=list(lengths), flierprops=outliers, widths=0.5)
    axes.set(ylabel="words", yscale="log")
    _plain_ticks(axes.yaxis)


def _ccdf(axes: Axes, analysis: Analysis) -> None:
    if not (rows := analysis.tables["ccdf"]):
        _leave_blank(axes, "too few connectives")
        return
    counts = [row["count"] for row in rows]
    axes.loglog(counts, [row["observed"] for row in rows], "k.", label="connectives")
    for name, style in zip(DISTRIBUTIONS, ("-", "--", ":"), strict=True):
        axes.loglog(counts, [row[name] for row in rows], style, label=name.replace("_", " "))
    axes.set(xlabel="occurrences", ylabel="share with as many or more")
    axes.set_ylim(rows[-1]["observed"] / 5, 1.3)
    _plain_ticks(axes.xaxis)
    _plain_ticks(axes.yaxis)
    axes.legend(fontsize="small", loc="lower left")


def _projection(name: str, axes: Axes, analysis: Analysis) -> None:
    if not (rows := analysis.tables["similarity"]):
        _leave_blank(axes, "too few spans")
        return
    points = sorted(
        (row[f"{name}_density"] or 0, row[f"{name}_x"], row[f"{name}_y"]) for row in rows
    )
    density, x, y = zip(*points, strict=True)
    dots = axes.scatter(x, y, c=density, s=7, cmap="viridis")
    left, bottom, width, height = axes.get_position().bounds
    axes.set_position((left, bottom, width * _BESIDE_COLOUR_BAR, height))
    axes.locator_params(nbins=4)
    bar = axes.figure.colorbar(dots, cax=axes.inset_axes(_COLOUR_BAR), ticks=MaxNLocator(4))
    bar.ax.set_title("density", y=1, fontsize="small", loc="left")


def _leave_blank(axes: Axes, why: str) -> None:
    axes.text(0.5, 0.5, why, ha="center", va="center")
    axes.set(xticks=[], yticks=[])


FIGURES: dict[str, Panel] = {
    "lengths.png": _lengths,
    "ccdf.png": _ccdf,
    "isomap.png": partial(_projection, "isomap"),
    "tsvd.png": partial(_projection, "tsvd"),
}
