"""The paper's Figures 5 to 8, with a panel for each kind and language."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sayso.evaluation.description.analysis import Analysis
from sayso.evaluation.description.tails import DISTRIBUTIONS
from sayso.files.atomic import replacing

Panel = Callable[[Axes, Analysis], None]

_INCHES = 3.6
_DOTS_AN_INCH = 110


def draw(analyses: Sequence[Analysis], panel: Panel, path: Path) -> None:
    kinds = list(dict.fromkeys(each.kind for each in analyses))
    langs = sorted({each.lang for each in analyses})
    size = 1.15 * _INCHES * len(langs), _INCHES * len(kinds)
    figure = Figure(figsize=size, dpi=_DOTS_AN_INCH, layout="constrained")
    grid = figure.add_gridspec(len(kinds), len(langs))
    for analysis in analyses:
        axes = figure.add_subplot(grid[kinds.index(analysis.kind), langs.index(analysis.lang)])
        axes.set_title(f"{analysis.kind}, {analysis.lang}")
        panel(axes, analysis)
    with replacing(path) as draft:
        figure.savefig(draft)


def _lengths(axes: Axes, analysis: Analysis) -> None:
    lengths = {name: values for name, values in analysis.lengths.items() if values}
    outliers = {"marker": ".", "markersize": 3, "alpha": 0.4}
    axes.boxplot(list(lengths.values()), tick_labels=list(lengths), flierprops=outliers, widths=0.5)
    axes.set(ylabel="words", yscale="log")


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
    axes.figure.colorbar(dots, ax=axes, label="density")


def _leave_blank(axes: Axes, why: str) -> None:
    axes.text(0.5, 0.5, why, ha="center", va="center")
    axes.set(xticks=[], yticks=[])


FIGURES: dict[str, Panel] = {
    "lengths.png": _lengths,
    "ccdf.png": _ccdf,
    "isomap.png": partial(_projection, "isomap"),
    "tsvd.png": partial(_projection, "tsvd"),
}
