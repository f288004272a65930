"""Ratings as people write them, and what a theme's rating should be compared with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sayso.analysis.lexicon import in_any_language
from sayso.analysis.results import RatingGap
from sayso.analysis.statistics import Z
from sayso.analysis.vectors import Flags, Ints

Values = NDArray[np.float64]

_NUMBER = r"(\d{1,3}(?:[.,]\d+)?)"
_RATING = re.compile(
    rf"[^\d-]{{0,30}}?{_NUMBER}(?:\D{{0,12}}?(?:/|\b(?:of|sur|su|de|sobre)\b)\s*{_NUMBER})?\D{{0,40}}"
)
_EXPONENT = re.compile(r"\d(?:\.\d+)?e[+-]?0?[01]")
_SCALES = (5, 10, 100)
_LOW_SHARE = 0.4
_NPS_DETRACTOR = 6
_FEWEST_ALIKE = 50
_MOST_LENGTHS = 40


@dataclass(frozen=True)
class Ratings:
    """A value for each row, NaN where it has none. Values up to `low` are low."""

    column: str
    values: Values
    top: float
    low: float

    @property
    def is_low(self) -> Flags:
        return self.values <= self.low


def read_ratings(column: str, cells: Sequence[str]) -> Ratings | None:
    """None unless the cells are mostly ratings. Ratings out of different tops are put on one."""
    parsed = {cell: _parse(cell) for cell in set(cells) if cell}
    pairs = np.array([parsed.get(cell) or (np.nan, np.nan) for cell in cells]).reshape(-1, 2)
    values, tops = pairs.T
    is_read = ~np.isnan(values)
    if 2 * is_read.sum() <= sum(map(bool, cells)):
        return None
    if (stated := tops[tops > 0]).size:
        top = float(np.quantile(stated, 0.5, method="lower"))
        values = np.where(tops > 0, values * top / np.where(tops > 0, tops, 1), values)
    else:
        # A stray 99 or 999 for "no answer" must not change the scale.
        largest = np.quantile(values[is_read], 0.98, method="higher")
        is_tens = largest <= 50 and not (values[is_read] % 10).any() and largest > 10
        top = 50 if is_tens else next((scale for scale in _SCALES if largest <= scale), 0)
        top = 7 if top == 10 and values[is_read].max() == 7 and is_read.sum() > 50 else top
    if not top:
        return None
    # On a scale of stars, 0 is how exports write "not rated".
    values = np.where((values > top) | ((values == 0) & (top == 5)), np.nan, values)
    low = _NPS_DETRACTOR if top == 10 and "nps" in column.lower() else _LOW_SHARE * top
    return Ratings(column, values, top, low) if not np.isnan(values).all() else None


def by_length(values: Values, rows: Ints, lengths: Ints) -> tuple[Ints, Values]:
    """Each row's band of length, or -1 if it is unrated or not in `rows`; and each band's mean."""
    bands = np.full(len(values), -1)
    rated = rows[~np.isnan(values[rows])]
    if not len(rated):
        return bands, np.zeros(0)
    count = np.clip(len(rated) // _FEWEST_ALIKE, 1, _MOST_LENGTHS)
    edges = np.quantile(lengths[rated], np.arange(1, count) / count)
    bands[rated] = np.unique(np.searchsorted(edges, lengths[rated]), return_inverse=True)[1]
    return bands, np.bincount(bands[rated], values[rated]) / np.bincount(bands[rated])


def rating_gap(values: Values, bands: Ints, means: Values, rows: Ints) -> RatingGap | None:
    rated = rows[bands[rows] >= 0]
    if not len(rated):
        return None
    own, similar = values[rated], means[bands[rated]]
    # One more review, a whole star off, keeps a few like ratings from looking certain.
    spread = np.sqrt((len(own) * np.var(own - similar) + 1) / len(own))
    return RatingGap(float(own.mean()), float(similar.mean()), float(Z * spread / len(own) ** 0.5))


def _parse(cell: str) -> tuple[float, float] | None:
    """The rating and the top of its scale, which is 0 if the cell does not say."""
    text = cell.lower().replace("\ufe0f", "")
    if _EXPONENT.fullmatch(text):
        return float(text), 0
    if match := _RATING.fullmatch(text):
        value, top = (float((number or "0").replace(",", ".")) for number in match.groups())
        return value, top
    if text and not text.strip("★⭐*☆ "):
        return sum(map(text.count, "★⭐*")), 0
    first, *rest = text.split() or [""]
    numbers = (n for n in range(1, 6) if first in in_any_language("numbers", str(n)))
    return next(((number, 0) for number in numbers if len(rest) <= 1), None)
