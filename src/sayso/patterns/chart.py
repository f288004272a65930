"""Parsing with a learned grammar. Replacing patterns greedily would miss parses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sayso.errors import SaysoError
from sayso.patterns.rules import Rule, Symbol, Tree, rule_name

_Children = tuple[Tree | str, ...]
_Cell = dict[Symbol, dict[int, Tree | str]]
"""What starts at one position: for each symbol, a derivation by its end."""

_PATH_ENDS = None
# With a grammar that is ambiguous enough, the work grows as the cube of a sentence's length.
_MOST_STEPS = 3_000_000


class _Chart(list[_Cell]):
    """A cell for each position, and a count of the work done."""

    _steps = 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise SaysoError(
                f"the grammar reads a sentence of {len(self) - 1:,} words in too many ways, and "
                f"parsing stopped after {_MOST_STEPS:,} steps. Divide the sentence."
            )

    def continuations(
        self, parts: Iterable[Symbol], start: int, first: Tree | str
    ) -> dict[int, _Children]:
        """By where they end, one way for `parts` to follow a `first` that ends at `start`."""
        reached: dict[int, _Children] = {start: (first,)}
        for part in parts:
            following = {}
            for position, children in reached.items():
                by_end = self[position].get(part, {})
                self.spend(1 + len(by_end))
                for end, tree in by_end.items():
                    following[end] = (*children, tree)
            if not (reached := following):
                break
        return reached


class Parser:
    def __init__(self, rules: tuple[Rule, ...], paths: Iterable[tuple[Symbol, ...]]) -> None:
        self._rules = rules
        self._starting_with: dict[Symbol, list[int]] = defaultdict(list)
        for number, rule in enumerate(rules):
            for symbol in rule.parts if rule.is_class else rule.parts[:1]:
                self._starting_with[symbol].append(number)
        self._trie: dict[Symbol | None, Any] = {}
        for path in paths:
            node = self._trie
            for step in (*path, _PATH_ENDS):
                node = node.setdefault(step, {})

    def parse(self, words: Sequence[str]) -> Tree | None:
        chart = _Chart({} for _ in range(len(words) + 1))
        for start in reversed(range(len(words))):
            self._fill(chart, start, words[start])
        waiting: list[tuple[dict[Symbol | None, Any], int, _Children]] = [(self._trie, 0, ())]
        seen = set()
        while waiting:
            node, position, children = waiting.pop()
            if position == len(words) and _PATH_ENDS in node:
                return Tree("S", children)
            for symbol, by_end in chart[position].items():
                if symbol not in node:
                    continue
                chart.spend(len(by_end))
                for end, tree in by_end.items():
                    if (state := (id(node[symbol]), end)) not in seen:
                        seen.add(state)
                        waiting.append((node[symbol], end, (*children, tree)))
        return None

    def _fill(self, chart: _Chart, start: int, word: str) -> None:
        """Everything further right is complete already."""
        cell = chart[start]
        cell[word] = {start + 1: word}
        agenda: list[tuple[Symbol, int]] = [(word, start + 1)]
        for symbol, end in agenda:
            chart.spend(len(numbers := self._starting_with.get(symbol, ())))
            for number in numbers:
                rule = self._rules[number]
                rest = () if rule.is_class else rule.parts[1:]
                for last, children in chart.continuations(rest, end, cell[symbol][end]).items():
                    if last not in cell.setdefault(number, {}):
                        cell[number][last] = Tree(rule_name(self._rules, number), children)
                        agenda.append((number, last))
