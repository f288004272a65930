"""The H-groups of one key term, gathered over many runs of ADIOS."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache

import numpy as np

from sayso.patterns import notation
from sayso.patterns.learner import Learned, Part
from sayso.patterns.matching import Parts, Run, Text


class Groups:
    """Numbers H-groups on from the words. The number is an H-group's common identifier: the same
    group gets the same one in every run."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._first = len(words)
        self._numbers: dict[tuple[Part, ...], int] = {}
        self._parts: dict[int, tuple[Part, ...]] = {}
        self._largest: dict[int, int] = {}
        self._v_groups: dict[int, int] = {}

    @property
    def symbols(self) -> int:
        return self._first + len(self._numbers)

    def add(self, learned: Learned) -> list[int]:
        """The number of each pattern of a run that began with `symbols` as it is now."""
        known = self.symbols
        numbers: list[int] = []

        def number(symbol: int) -> int:
            return symbol if symbol < known else numbers[symbol - known]

        for pattern in learned.patterns:
            parts = tuple(
                number(part) if isinstance(part, int) else tuple(sorted({*map(number, part)}))
                for part in pattern.parts
            )
            numbers.append(self._numbers.get(parts) or self._add_new(parts))
        return numbers

    def largest_v_group(self, group: int) -> int:
        """At any depth, and 0 if there is none."""
        return self._largest.get(group, 0)

    def v_groups(self, group: int) -> int:
        """How many there are in it, at any depth."""
        return self._v_groups.get(group, 0)

    def notation(self, symbol: int) -> str:
        if symbol < self._first:
            return notation.word(self._words[symbol])
        return notation.sequence(
            self.notation(part)
            if isinstance(part, int)
            else notation.choice(sorted(map(self.notation, part)))
            for part in self._parts[symbol]
        )

    def flattener(self, text: Text, closed: Container[int] = ()) -> Callable[[int], Parts]:
        """A function that gives an H-group as a flat pattern for `text`, where the `closed`
        groups stand as symbols. An H-group within a V-group becomes the runs that match it."""

        def parts(symbol: int) -> list[list[Run]]:
            if symbol < self._first or symbol in closed:
                return [[(symbol,)]]
            flat = []
            for part in self._parts[symbol]:
                if isinstance(part, int):
                    flat += parts(part)
                else:
                    flat.append(sorted({run for member in part for run in runs(member)}))
            return flat

        @cache
        def runs(symbol: int) -> list[Run]:
            flat = parts(symbol)
            if all(len(each) == 1 for each in flat):
                return [sum((each[0] for each in flat), ())]
            found = text.find(flat)
            ways = found.choices[np.unique(found.wordings(), return_index=True)[1]].tolist()
            return [sum((flat[p][choice] for p, choice in enumerate(way)), ()) for way in ways]

        return parts

    def _add_new(self, parts: tuple[Part, ...]) -> int:
        group = self._numbers[parts] = self.symbols
        self._parts[group] = parts
        inner = list(_symbols_in(parts))
        sizes = [len(part) for part in parts if not isinstance(part, int)]
        self._largest[group] = max(*sizes, *map(self.largest_v_group, inner))
        self._v_groups[group] = len(sizes) + sum(map(self.v_groups, inner))
        return group


def _symbols_in(parts: tuple[Part, ...]) -> Iterator[int]:
    for part in parts:
        yield from (part,) if isinstance(part, int) else part
