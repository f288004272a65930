"""Many patterns over word classes, compiled to one automaton that reads a sentence once.

Each item of each pattern is a position, and a set of positions is the bits of an integer
(Glushkov's construction). Repeats are bounded, so a match is too, and the time is linear.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NamedTuple

from sayso.methods.suggestions.lexicon import Lexicon, Phrase

_REMEMBERED = 1 << 15


@dataclass(frozen=True)
class Item:
    """A word or a lexicon entry that is among `names`; if `negated`, one word that is not."""

    size: ClassVar[int] = 1
    may_be_empty: ClassVar[bool] = False

    names: frozenset[str]
    negated: bool = False


@dataclass(frozen=True)
class _Compound:
    parts: tuple["Pattern", ...]
    size: int
    may_be_empty: bool


class Chain(_Compound):
    @classmethod
    def of(cls, parts: Sequence["Pattern"]) -> "Pattern":
        empty = all(part.may_be_empty for part in parts)
        return parts[0] if len(parts) == 1 else cls(tuple(parts), _size(parts), empty)


class Choice(_Compound):
    @classmethod
    def of(cls, options: Sequence["Pattern"]) -> "Pattern":
        # Plain items share one position.
        plain = [each for each in options if isinstance(each, Item) and not each.negated]
        parts = [each for each in options if not isinstance(each, Item) or each.negated]
        if plain:
            parts.append(Item(frozenset().union(*(each.names for each in plain))))
        empty = any(part.may_be_empty for part in parts)
        return parts[0] if len(parts) == 1 else cls(tuple(parts), _size(parts), empty)


class Maybe(_Compound):
    @classmethod
    def of(cls, part: "Pattern") -> "Pattern":
        return cls((part,), part.size, True)


Pattern = Item | _Compound


class Match(NamedTuple):
    """Pattern number `pattern` matches the words from `start` up to `end`."""

    pattern: int
    start: int
    end: int


class Automaton:
    def __init__(self, patterns: Sequence[Pattern], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._after: list[int] = []
        self._before: list[int] = []
        self._pattern_at: list[int] = []
        self._by_name: dict[str, int] = defaultdict(int)
        self._negated = self._first = self._last = 0
        for number, pattern in enumerate(patterns):
            first, last = self._add(pattern)
            self._first |= first
            self._last |= last
            self._pattern_at += [number] * pattern.size
        # Entries of several words, by their last two.
        self._phrases: dict[Phrase, list[tuple[Phrase, int]]] = defaultdict(list)
        for phrase, names in lexicon.entries.items():
            if len(phrase) > 1 and (positions := self._named(names) & ~self._negated):
                self._phrases[phrase[-2:]].append((phrase, positions))
        self._accepting = lru_cache(_REMEMBERED)(self._positions_accepting)
        self._following = lru_cache(_REMEMBERED)(self._positions_following)

    def matches(self, words: Phrase) -> list[Match]:
        """A match for each place at which a pattern can end, in the order of those places."""
        accepting, following, phrases = self._accepting, self._following, self._phrases
        # `reached[i]` holds the positions that can have read the word before `words[i]`.
        reached, ready, found = [0], self._first, []
        previous = ""
        for end, word in enumerate(words, 1):
            positions = ready & accepting(word)
            if (previous, word) in phrases:
                for start, accepted in self._phrases_ending(words, end):
                    positions |= following(reached[start]) & accepted
            reached.append(positions)
            ready, previous = following(positions), word
            if ending := positions & self._last:
                found += [
                    Match(self._pattern_at[last], self._start(words, reached, last, end), end)
                    for last in _bits(ending)
                ]
        return found

    def _add(self, pattern: Pattern) -> tuple[int, int]:
        """Give the pattern its positions, and return those that can start it and end it."""
        if isinstance(pattern, Item):
            position = 1 << len(self._after)
            self._after.append(0)
            self._before.append(0)
            for name in pattern.names:
                self._by_name[name] |= position
            self._negated |= position * pattern.negated
            return position, position
        first = last = 0
        at_start = True
        for part in pattern.parts:
            part_first, part_last = self._add(part)
            if not isinstance(pattern, Chain):
                first, last = first | part_first, last | part_last
                continue
            for index in _bits(last):
                self._after[index] |= part_first
            for index in _bits(part_first):
                self._before[index] |= last
            first |= part_first * at_start
            last = part_last | last * part.may_be_empty
            at_start &= part.may_be_empty
        return first, last

    def _named(self, names: Iterable[str]) -> int:
        positions = 0
        for name in names:
            positions |= self._by_name.get(name, 0)
        return positions

    def _positions_accepting(self, word: str) -> int:
        return self._named([word, *self._lexicon.classes(word)]) ^ self._negated

    def _positions_following(self, positions: int) -> int:
        following = self._first
        for index in _bits(positions):
            following |= self._after[index]
        return following

    def _phrases_ending(self, words: Phrase, end: int) -> Iterator[tuple[int, int]]:
        for phrase, positions in self._phrases.get(words[end - 2 : end], ()):
            if len(phrase) <= end and words[end - len(phrase) : end] == phrase:
                yield end - len(phrase), positions

    def _start(self, words: Phrase, reached: list[int], index: int, end: int) -> int:
        """Where a match starts that is at position `index` after `end` words."""
        while True:
            steps = [*self._phrases_ending(words, end), (end - 1, self._accepting(words[end - 1]))]
            starts = [start for start, positions in steps if positions >> index & 1]
            for start in starts:
                if earlier := reached[start] & self._before[index]:
                    index, end = earlier.bit_length() - 1, start
                    break
            else:
                return min(starts)


def _size(parts: Iterable[Pattern]) -> int:
    return sum(part.size for part in parts)


def _bits(positions: int) -> Iterator[int]:
    while positions:
        index = positions.bit_length() - 1
        yield index
        positions ^= 1 << index
