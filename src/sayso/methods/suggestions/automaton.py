"""Many patterns over word classes, compiled to one automaton that reads a sentence once.

Each item of each pattern is a position, and a set of positions is the bits of an integer
(Glushkov's construction). Repeats are bounded, so a match is too, and the time is linear.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import ClassVar, NamedTuple, Self

from sayso.errors import SaysoError
from sayso.methods.suggestions.lexicon import Lexicon, Phrase

_REMEMBERED = 1 << 15
_MOST_STEPS = 500_000

_Starts = dict[tuple[int, int], int]
"""Where matches start, by a position and the number of words read."""


@dataclass(frozen=True)
class Item:
    """A word or a lexicon entry that is among `names`; if `negated`, one word that is not."""

    size: ClassVar[int] = 1
    depth: ClassVar[int] = 0
    may_be_empty: ClassVar[bool] = False

    names: frozenset[str]
    negated: bool = False


@dataclass(frozen=True)
class _Compound:
    parts: tuple["Pattern", ...]
    size: int
    depth: int
    may_be_empty: bool

    @classmethod
    def _around(cls, parts: Sequence["Pattern"], may_be_empty: bool) -> Self:
        size, depth = sum(part.size for part in parts), max(part.depth for part in parts)
        return cls(tuple(parts), size, depth + 1, may_be_empty)


class Chain(_Compound):
    @classmethod
    def of(cls, parts: Sequence["Pattern"]) -> "Pattern":
        empty = all(part.may_be_empty for part in parts)
        return parts[0] if len(parts) == 1 else cls._around(parts, empty)


class Choice(_Compound):
    @classmethod
    def of(cls, options: Sequence["Pattern"]) -> "Pattern":
        # Plain items share one position.
        plain = [each for each in options if isinstance(each, Item) and not each.negated]
        parts = [each for each in options if not isinstance(each, Item) or each.negated]
        if plain:
            parts.append(Item(frozenset().union(*(each.names for each in plain))))
        empty = any(part.may_be_empty for part in parts)
        return parts[0] if len(parts) == 1 else cls._around(parts, empty)


class Maybe(_Compound):
    @classmethod
    def of(cls, part: "Pattern") -> "Pattern":
        return part if part.may_be_empty else cls._around([part], True)


Pattern = Item | _Compound


class Match(NamedTuple):
    """Pattern number `pattern` matches the words from `start` up to `end`."""

    pattern: int
    start: int
    end: int


class Automaton:
    def __init__(self, patterns: Sequence[Pattern], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._pattern_at = [n for n, pattern in enumerate(patterns) for _ in range(pattern.size)]
        self._after, self._before = [0] * len(self._pattern_at), [0] * len(self._pattern_at)
        self._by_name: dict[str, int] = defaultdict(int)
        self._negated = self._first = self._last = 0
        for index, item in enumerate(item for pattern in patterns for item in _items(pattern)):
            for name in item.names:
                self._by_name[name] |= 1 << index
            self._negated |= item.negated << index
        index = 0
        for pattern in patterns:
            self._last |= _link(pattern, index, 1, 0, self._before)
            index += pattern.size
            self._first |= _link(pattern, index - 1, -1, 0, self._after)
        # Entries of several words, by their last two. Those of the same classes share positions.
        self._phrases: dict[Phrase, list[tuple[Phrase, int]]] = defaultdict(list)
        accepting = cache(lambda names: self._named(names) & ~self._negated)
        for phrase, names in lexicon.entries.items():
            if len(phrase) > 1 and (positions := accepting(frozenset(names))):
                self._phrases[phrase[-2:]].append((phrase, positions))
        self._accepting = lru_cache(_REMEMBERED)(self._positions_accepting)
        self._following = lru_cache(_REMEMBERED)(self._positions_following)

    def matches(self, words: Phrase) -> list[Match]:
        """A match for each place at which a pattern can end, in the order of those places."""
        accepting, following, phrases = self._accepting, self._following, self._phrases
        # `reached[i]` holds the positions that can have read the word before `words[i]`.
        reached, ready, found = [0], self._first, []
        previous = ""
        starts: _Starts = {}
        for end, word in enumerate(words, 1):
            positions = ready & accepting(word)
            if (previous, word) in phrases:
                for start, accepted in self._phrases_ending(words, end):
                    positions |= following(reached[start]) & accepted
            reached.append(positions)
            ready, previous = following(positions), word
            if ending := positions & self._last:
                for last in _bits(ending):
                    start = self._start(words, reached, starts, last, end)
                    found.append(Match(self._pattern_at[last], start, end))
        return found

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

    def _start(
        self, words: Phrase, reached: list[int], known: _Starts, index: int, end: int
    ) -> int:
        """Where a match starts that is at position `index` after `end` words."""
        trail = []
        while (index, end) not in known:
            trail.append((index, end))
            steps = [*self._phrases_ending(words, end), (end - 1, self._accepting(words[end - 1]))]
            starts = [start for start, positions in steps if positions >> index & 1]
            for start in starts:
                if earlier := reached[start] & self._before[index]:
                    index, end = earlier.bit_length() - 1, start
                    break
            else:
                known[index, end] = min(starts)
        known |= dict.fromkeys(trail, known[index, end])
        if len(known) > _MOST_STEPS:
            raise SaysoError(
                f"the rules match one sentence in over {_MOST_STEPS:,} steps. Shorten the repeats "
                "and the runs of optional items that take any word."
            )
        return known[index, end]


def _items(pattern: Pattern) -> Iterator[Item]:
    waiting = [pattern]
    while waiting:
        if isinstance(part := waiting.pop(), Item):
            yield part
        else:
            waiting += part.parts[::-1]


def _link(pattern: Pattern, index: int, step: int, entries: int, links: list[int]) -> int:
    """Read the pattern from position `index`, forwards or backwards as `step` is 1 or -1.

    Sets in `links` the positions that can be read just before each of its own, where `entries` can
    be read just before the whole. Returns the positions that can be read last.
    """
    if isinstance(pattern, Item):
        links[index] = entries
        return 1 << index
    exits = 0
    for part in pattern.parts[::step]:
        part_exits = _link(part, index, step, entries, links)
        index += step * part.size
        if isinstance(pattern, Chain):
            entries, exits = (entries, exits) if part.may_be_empty else (0, 0)
            entries |= part_exits
        exits |= part_exits
    return exits


def _bits(positions: int) -> Iterator[int]:
    while positions:
        index = positions.bit_length() - 1
        yield index
        positions ^= 1 << index
