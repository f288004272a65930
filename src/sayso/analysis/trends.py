"""Which themes are rising: in the latest periods, or since a release."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sayso.analysis.results import Rise, Segment, Theme
from sayso.analysis.segments import Divisions
from sayso.analysis.statistics import excess_chance
from sayso.analysis.vectors import Flags, Ints

FALSE_ALARM = 0.01
"""At most this share of reports on unchanging data list anything."""

_RECENT_SHARES = (0.0, 0.1, 0.25, 0.5)
_LEAST_GROWTH = 1.25
_FEWEST_DOCUMENTS = 6


class _Window(NamedTuple):
    """For each row: whether it is recent, and whether it can be placed at all."""

    label: str
    is_recent: Flags
    is_known: Flags


def find_rises(
    themes: Sequence[Theme], rows: Mapping[str | None, Ints], divisions: Divisions
) -> dict[int, Rise]:
    """By theme id, the clearest rise of each theme that has one. `rows` is by question.

    Recent documents are compared with earlier ones of the same product and named segments, and
    the level is divided by the number of themes and windows tried (Bonferroni).
    """
    tested = [t for t in themes if t.documents >= _FEWEST_DOCUMENTS and not t.is_general]
    if not tested or not divisions.segments:
        return {}
    windows = list(_windows(divisions.segments))
    strata = _strata(_confounders(divisions), len(divisions.segments[0].codes))
    size, tests = int(strata.max()) + 1, len(tested) * len(windows)
    rises: dict[int, Rise] = {}
    for window in windows:
        totals = {question: _tally(each, window, strata, size) for question, each in rows.items()}
        for theme in tested:
            rise = _rise(
                window.label, _tally(theme.rows, window, strata, size), totals[theme.question]
            )
            is_clear = (
                rise.p * tests <= FALSE_ALARM and rise.recent >= _LEAST_GROWTH * rise.expected
            )
            if is_clear and (theme.id not in rises or rise.p * tests < rises[theme.id].p):
                rises[theme.id] = rise._replace(p=rise.p * tests)
    return rises


def _tally(rows: Ints, window: _Window, strata: Ints, size: int) -> Ints:
    """Earlier and recent counts, as two rows with a column for each stratum."""
    known = rows[window.is_known[rows]]
    cells = strata[known] + size * window.is_recent[known]
    return np.bincount(cells, minlength=2 * size).reshape(2, size)


def _rise(label: str, counts: Ints, totals: Ints) -> Rise:
    # A product that is only recent, or only earlier, says nothing about change.
    telling = (totals > 0).all(0)
    (earlier, recent), (earlier_total, recent_total) = counts[:, telling], totals[:, telling]
    return Rise(
        label,
        int(recent.sum()),
        int(recent_total.sum()),
        int(earlier.sum()),
        int(earlier_total.sum()),
        float((earlier / earlier_total * recent_total).sum()),
        excess_chance(recent, earlier + recent, recent_total, earlier_total + recent_total),
    )


def _windows(segments: list[Segment]) -> Iterator[_Window]:
    products = [segment for segment in segments if segment.role == "product"]
    for segment in segments:
        if segment.role not in ("period", "version"):
            continue
        # Each product numbers its own versions.
        lines = _strata(products if segment.role == "version" else [], len(segment.codes))
        is_known, seen = segment.codes >= 0, set()
        for share in _RECENT_SHARES:
            cuts = _cuts(segment.codes[is_known], lines[is_known], share, int(lines.max()) + 1)
            if cuts.tobytes() not in seen:
                seen.add(cuts.tobytes())
                yield _Window(_label(segment, cuts), segment.codes >= cuts[lines], is_known)


def _cuts(codes: Ints, lines: Ints, share: float, size: int) -> Ints:
    """For each line, the latest level from which on there is at least this share of its rows."""
    ordered = codes[np.lexsort((codes, lines))]
    counts = np.bincount(lines, minlength=size)
    places = np.cumsum(counts) - np.maximum(np.ceil(share * counts).astype(int), 1)
    return np.where(counts > 0, ordered[np.maximum(places, 0)], -1)


def _label(segment: Segment, cuts: Ints) -> str:
    if len(firsts := set(cuts[cuts >= 0].tolist())) > 1:
        return "in each product's latest versions"
    level = segment.levels[firsts.pop()]
    if segment.role == "version":
        return f"since version {level}"
    return "lately" if level == "Later" else f"since {level.replace('Week', 'the week')}"


def _confounders(divisions: Divisions) -> list[Segment]:
    chosen = [each for each in divisions.segments if each.role in ("product", "named")]
    for files in (each for each in divisions.segments if each.role == "file"):
        # Files that cover the same time are likely products. Files that follow on are not.
        if (days := divisions.days) is not None:
            dated = [days[(files.codes == at) & (days >= 0)] for at in range(len(files.levels))]
            spans = sorted((each.min(), each.max()) for each in dated if len(each))
            if any(later[0] < first[1] for first, later in pairwise(spans)):
                chosen.append(files)
    return chosen


def _strata(segments: list[Segment], size: int) -> Ints:
    strata = np.zeros(size, np.int64)
    for segment in segments:
        joint = strata * (len(segment.levels) + 1) + segment.codes + 1
        strata = np.unique(joint, return_inverse=True)[1]
    return strata
