"""Parsing with a learned grammar. Replacing patterns greedily would miss parses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sayso.patterns.rules import Rule, Symbol, Tree, rule_name

_Children = tuple[Tree | str, ...]
_Cell = dict[Symbol, dict[int, Tree | str]]
"""What starts at one position: for each symbol, a derivation by its end."""

_PATH_ENDS = None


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
        chart: list[_Cell] = [{} for _ in range(len(words) + 1)]
        for start in reversed(range(len(words))):
            self._fill(chart, start, words[start])
        waiting: list[tuple[dict[Symbol | None, Any], int, _Children]] = [(self._trie, 0, ())]
        seen = set()
        while waiting:
            node, position, children = waiting.pop()
            if position == len(words) and _PATH_ENDS in node:
                return Tree("S", children)
            for symbol, by_end in chart[position].items():
                for end, tree in by_end.items() if symbol in node else ():
                    if (state := (id(node[symbol]), end)) not in seen:
                        seen.add(state)
                        waiting.append((node[symbol], end, (*children, tree)))
        return None

    def _fill(self, chart: list[_Cell], start: int, word: str) -> None:
        """Everything further right is complete already."""
        cell = chart[start]
        cell[word] = {start + 1: word}
        agenda: list[tuple[Symbol, int]] = [(word, start + 1)]
        for symbol, end in agenda:
            for number in self._starting_with.get(symbol, ()):
                rule = self._rules[number]
                rest = () if rule.is_class else rule.parts[1:]
                for last, children in _continuations(chart, rest, end, cell[symbol][end]):
                    if last not in cell.setdefault(number, {}):
                        cell[number][last] = Tree(rule_name(self._rules, number), children)
                        agenda.append((number, last))


def _continuations(
    chart: list[_Cell], parts: tuple[Symbol, ...], start: int, first: Tree | str
) -> Iterator[tuple[int, _Children]]:
    reached: dict[int, _Children] = {start: (first,)}
    for part in parts:
        reached = {
            end: (*children, tree)
            for position, children in reached.items()
            for end, tree in chart[position].get(part, {}).items()
        }
    return iter(reached.items())
