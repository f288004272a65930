"""Finding and replacing flat patterns in an array of symbols."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from sayso.patterns.tokens import BREAK, Ints

Run = tuple[int, ...]
Parts = Sequence[Sequence[Run]]
"""A flat pattern: from left to right, the alternatives of each part."""

_NONE = np.zeros(0, np.intp)
# In cells of the arrays of matches.
_LEAST_WORK = 50_000_000
_WORK_A_SYMBOL = 100


@dataclass(frozen=True, slots=True)
class Matches:
    """A row for each match. Part p runs from `bounds[:, p]` to before `bounds[:, p + 1]`, and is
    filled by the alternative numbered `choices[:, p]`."""

    bounds: Ints
    choices: Ints

    def __len__(self) -> int:
        return len(self.bounds)

    @property
    def starts(self) -> Ints:
        return self.bounds[:, 0]

    @property
    def ends(self) -> Ints:
        return self.bounds[:, -1]

    def only(self, rows: Ints | list[int]) -> Self:
        return type(self)(self.bounds[rows], self.choices[rows])

    def wordings(self) -> Ints:
        """A number for each match, the same for those that make the same choices."""
        numbers = np.zeros(len(self), np.intp)
        for chosen in self.choices.T:
            if chosen.any():
                numbers = np.unique(numbers * (chosen.max() + 1) + chosen, return_inverse=True)[1]
        return numbers

    def apart(self) -> Self:
        """In text order and without overlaps: the leftmost wins, and then the longest."""
        ordered = self.only(np.lexsort((-self.ends, self.starts)))
        if (ordered.starts[1:] >= ordered.ends[:-1]).all():
            return ordered
        kept, free = [], 0
        for row, (start, end) in enumerate(ordered.bounds[:, [0, -1]].tolist()):
            if start >= free:
                kept.append(row)
                free = end
        return ordered.only(kept)


class Text:
    """Symbols that start and end with a break, which no pattern matches."""

    def __init__(self, symbols: Ints) -> None:
        self.symbols = symbols
        self._places: dict[int, Ints] = {}

    def places(self, symbol: int) -> Ints:
        if symbol not in self._places:
            self._places[symbol] = np.flatnonzero(self.symbols == symbol)
        return self._places[symbol]

    def find(self, parts: Parts) -> Matches:
        """Every way in which the pattern matches, overlapping ones included."""
        found = self._starts(parts[0])
        for runs in parts:
            found = self._extended(found, enumerate(runs))
        return found

    def find_once(self, parts: Parts) -> Matches | None:
        """As `find(parts).apart()`, for any pattern that someone may write. None if, even with one
        way kept for each stretch, the work would be out of proportion to the text."""
        found = self._starts(parts[0])
        starts, work_left = len(found), _LEAST_WORK + _WORK_A_SYMBOL * len(self.symbols)
        for runs in parts:
            firsts = {run: number for number, run in reversed([*enumerate(runs)])}
            if (work_left := work_left - found.bounds.size * len({*map(len, firsts)})) < 0:
                return None
            found = self._extended(found, sorted(zip(firsts.values(), firsts, strict=True)))
            if not len(found):
                break
            if len(found) > starts:
                stretch = found.starts * len(self.symbols) + found.ends
                found = found.only(np.sort(np.unique(stretch, return_index=True)[1]))
        return found.apart()

    def _starts(self, runs: Sequence[Run]) -> Matches:
        starts = np.concatenate([_NONE, *map(self.places, {run[0] for run in runs})])
        return Matches(starts[:, None], np.zeros((len(starts), 0), np.intp))

    def _extended(self, found: Matches, runs: Iterable[tuple[int, Run]]) -> Matches:
        """The matches that go on with one of `runs`, each of which comes with its number."""
        ends = np.ascontiguousarray(found.ends)
        following, rows, taken = self.symbols[ends], [_NONE], []
        for number, run in runs:
            fitting = np.flatnonzero(following == run[0])
            for step in range(1, len(run)):
                if not len(fitting):
                    break
                fitting = fitting[self.symbols[ends[fitting] + step] == run[step]]
            rows.append(fitting)
            taken.append((number, len(run)))
        sizes = [len(each) for each in rows[1:]]
        numbers, lengths = np.repeat(np.array(taken, np.intp).reshape(-1, 2), sizes, axis=0).T
        found = found.only(np.concatenate(rows))
        return Matches(
            np.column_stack((found.bounds, found.ends + lengths)),
            np.column_stack((found.choices, numbers)),
        )

    def substituted(self, parts: Parts, symbol: int) -> tuple["Text", Ints]:
        """The text with `symbol` in place of each match, and where each of its symbols began."""
        found = self.find(parts).apart()
        symbols, is_kept = self.symbols.copy(), np.ones(len(self.symbols), bool)
        symbols[found.starts] = symbol
        is_kept[stretches(found.starts + 1, found.ends)] = False
        return Text(symbols[is_kept]), np.flatnonzero(is_kept)

    def clauses_at(self, positions: Ints) -> tuple[Ints, Ints]:
        """The start and end of the clause around each position."""
        breaks = self.places(BREAK)
        following = np.searchsorted(breaks, positions)
        return breaks[following - 1] + 1, breaks[following]

    def excerpts(self, starts: Ints, ends: Ints) -> tuple["Text", Ints]:
        """Those stretches with a break after each, and the position that each symbol came from."""
        origins = np.concatenate(([0], stretches(starts, ends + 1)))
        symbols = self.symbols[origins]
        symbols[np.cumsum(ends + 1 - starts)] = BREAK
        return Text(symbols), origins

    def sentences(self) -> list[Run]:
        symbols, breaks = tuple(self.symbols.tolist()), self.places(BREAK).tolist()
        return [symbols[start + 1 : end] for start, end in pairwise(breaks)]


def stretches(starts: Ints, ends: Ints) -> Ints:
    """The positions from each start to before its end, one stretch after another."""
    lengths = ends - starts
    return np.arange(lengths.sum()) + np.repeat(ends - np.cumsum(lengths), lengths)
