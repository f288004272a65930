"""From a network's chances to spans, in piece positions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sayso.records import KIND_BY_TYPE, KINDS

WINDOW = 128
"""The most pieces that a network reads at once, its two markers included."""

_STRIDE = 84
_TYPES_OF_KIND = np.array([[owner == kind for owner in KIND_BY_TYPE.values()] for kind in KINDS])


class Candidate(NamedTuple):
    """A span from piece `first` to piece `last`, inclusive."""

    first: int
    last: int
    chance: float


def windows(ids: list[int]) -> Iterator[tuple[int, list[int]]]:
    """Overlapping windows over all of a sentence, each with the shift of its positions."""
    if len(ids) <= WINDOW:
        yield 0, ids
        return
    for shift in (*range(0, len(ids) - WINDOW, _STRIDE), len(ids) - WINDOW):
        yield shift, [ids[0], *ids[shift + 1 : shift + WINDOW - 1], ids[-1]]


def choose_spans(candidates: Sequence[Candidate], least: float) -> list[Candidate]:
    """The distinct spans among the candidates of one kind, best supported first.

    A span's support is the summed chance of the candidates that overlap it by half, so doubt
    about where a finding ends does not count as doubt that it is there.
    """
    chosen = []
    while sum(candidate.chance for candidate in candidates) >= least:
        near = [_overlapping_by_half(candidate, candidates) for candidate in candidates]
        support = [sum([candidate.chance for candidate in close]) for close in near]
        # Adding its own chance favours the likeliest edges among spans of nearly equal support.
        best = max(range(len(support)), key=lambda i: support[i] + 0.2 * candidates[i].chance)
        if support[best] < least:
            break
        winner = candidates[best]
        chosen.append(winner._replace(chance=min(support[best], 1.0)))
        candidates = [
            each for each in candidates if each.first != winner.first and each not in near[best]
        ]
    return chosen


def _overlapping_by_half(one: Candidate, others: Sequence[Candidate]) -> list[Candidate]:
    # `records.overlap` >= 0.5, rearranged into sums: the calls cost a tenth of all mining time.
    first, last, _ = one
    return [
        other
        for other in others
        if 2 * ((last if last < other[1] else other[1]) - (first if first > other[0] else other[0]))
        + 1
        >= (last if last > other[1] else other[1]) - (first if first < other[0] else other[0])
    ]


def choose_types(logits: NDArray[np.float32], kinds: NDArray[np.int64]) -> list[int]:
    """For each span, the likeliest type that its kind has."""
    best: list[int] = np.where(_TYPES_OF_KIND[kinds], logits, -np.inf).argmax(1).tolist()
    return best


def choose_extents(
    firsts: NDArray[np.float32], lasts: NDArray[np.float32]
) -> list[tuple[int, int] | None]:
    """For each row of two pointers' logits, the likeliest extent, or None if none is likelier."""
    inner_firsts, inner_lasts = firsts[:, 1:-1], lasts[:, 1:-1]
    last = (np.maximum.accumulate(inner_firsts, axis=1) + inner_lasts).argmax(1)
    reachable = np.arange(inner_firsts.shape[1]) <= last[:, None]
    first = np.where(reachable, inner_firsts, -np.inf).argmax(1)
    there = np.logaddexp.reduce(inner_firsts, axis=1) + np.logaddexp.reduce(inner_lasts, axis=1)
    absent = firsts[:, 0] + lasts[:, 0] > there
    return [
        None if none else (begin + 1, end + 1)
        for none, begin, end in zip(absent.tolist(), first.tolist(), last.tolist(), strict=True)
    ]
