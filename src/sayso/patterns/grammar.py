"""A grammar that ADIOS learned: its patterns, its language, and its files."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

from sayso.errors import SaysoError
from sayso.patterns import notation, stored
from sayso.patterns.chart import Parser
from sayso.patterns.results import Alternative
from sayso.patterns.rules import Rule, Symbol, Tree, rule_name, words_in

# Written out in full, nested patterns can grow exponentially.
_LONGEST_NESTED = 1000
_MOST_CHARACTERS_WRITTEN = 250_000_000
_MOST_SYMBOLS_GENERATED = 1_000_000


@dataclass(frozen=True, slots=True)
class GrammarPattern:
    """`count` is the number of places rewired; among several `learners`, the greatest.

    `slots` has, for each class among the pattern's own parts, how often each member stood there.
    """

    name: str
    pattern: str
    count: int
    learners: int
    slots: tuple[tuple[Alternative, ...], ...]


class Grammar:
    """The rules of one or more learners, and their final paths, each with its frequency."""

    def __init__(self, rules: Sequence[Rule], paths: Mapping[tuple[Symbol, ...], int]) -> None:
        self.rules = tuple(rules)
        self.paths = dict(paths)

    def patterns(self) -> list[GrammarPattern]:
        """Most frequent first. A nested pattern too long to write out is named, as `<P12>`."""
        alike: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, rule in enumerate(self.rules):
            if not rule.is_class:
                alike[self._notations[number]][rule.learner].append(number)
        found = [self._described(list(by_learner.values())) for by_learner in alike.values()]
        return sorted(found, key=lambda pattern: -pattern.count)

    def parse(self, sentence: str | Sequence[str]) -> Tree | None:
        """One derivation of a sentence, given as words or split on spaces; None if it has none."""
        return self._parser.parse(words_in(sentence))

    def accepts(self, sentence: str | Sequence[str]) -> bool:
        return self.parse(sentence) is not None

    def generate(self, number: int, *, seed: int = 0) -> Iterator[str]:
        """Sentences, each from a random final path, with class members chosen uniformly."""
        chooser = random.Random(seed)
        paths, weights = list(self.paths), list(accumulate(self.paths.values()))
        for _ in range(number):
            yield " ".join(self._expanded(chooser.choices(paths, cum_weights=weights)[0], chooser))

    def to_cfg(self) -> str:
        """The grammar as `nltk.CFG.fromstring` reads it, with the start symbol S."""

        def written(symbols: Sequence[Symbol], separator: str) -> str:
            return separator.join(
                _quoted(each) if isinstance(each, str) else rule_name(self.rules, each)
                for each in symbols
            )

        lines = [f"S -> {written(path, ' ')}\n" for path in self.paths]
        for number, rule in enumerate(self.rules):
            parts = written(rule.parts, " | " if rule.is_class else " ")
            lines.append(f"{rule_name(self.rules, number)} -> {parts}\n")
        return "".join(lines)

    def save(self, path: str | Path) -> None:
        paths = [[count, symbols] for symbols, count in self.paths.items()]
        stored.save(path, "grammar", {"rules": [*map(asdict, self.rules)], "paths": paths})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        def read(content: Any) -> tuple[list[Rule], dict[tuple[Symbol, ...], int]]:
            rules: list[Rule] = []
            for fields in stored.listed(content["rules"]):
                rules.append(_checked_rule(fields, rules))
            paths = {
                _checked(symbols, len(rules)): stored.count(weight)
                for weight, symbols in stored.listed(content["paths"])
            }
            if min(paths.values(), default=0) < 1:
                raise ValueError("its paths are missing or have no weight")
            return rules, paths

        return cls(*stored.load(path, "grammar", read))

    def _expanded(self, path: tuple[Symbol, ...], chooser: random.Random) -> list[str]:
        waiting, words, symbols = list(path[::-1]), [], len(path)
        while waiting:
            if isinstance(symbol := waiting.pop(), str):
                words.append(symbol)
                continue
            rule = self.rules[symbol]
            parts = (chooser.choice(rule.parts),) if rule.is_class else rule.parts[::-1]
            if (symbols := symbols + len(parts)) > _MOST_SYMBOLS_GENERATED:
                raise SaysoError(
                    f"a sentence of this grammar grew past {_MOST_SYMBOLS_GENERATED:,} symbols. "
                    "Look for rules that multiply one another, or learn it again."
                )
            waiting += parts
        return words

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self.rules, self.paths)

    @cached_property
    def _notations(self) -> list[str]:
        notations: list[str] = []
        written = 0
        for rule in self.rules:
            parts = [self._nested(part, notations) for part in rule.parts]
            if (written := written + sum(map(len, parts))) > _MOST_CHARACTERS_WRITTEN:
                raise SaysoError(
                    f"written out, the patterns have over {_MOST_CHARACTERS_WRITTEN:,} characters. "
                    "Learn with a wider --window, which gives smaller classes."
                )
            is_class = rule.is_class
            notations.append(
                notation.choice(sorted(parts)) if is_class else notation.sequence(parts)
            )
        return notations

    def _nested(self, symbol: Symbol, notations: list[str]) -> str:
        if isinstance(symbol, str):
            return notation.word(symbol)
        if self.rules[symbol].is_class or len(notations[symbol]) <= _LONGEST_NESTED:
            return notations[symbol]
        return f"<{rule_name(self.rules, symbol)}>"

    def _described(self, by_learner: list[list[int]]) -> GrammarPattern:
        """Mode B can learn one pattern twice, so even one learner may have several rules for it."""
        numbers = max(by_learner, key=lambda each: sum(self.rules[n].count for n in each))
        slots: dict[int, Counter[str]] = defaultdict(Counter)
        for rule in (self.rules[number] for number in numbers):
            for slot, members in enumerate(_classes_in(rule.parts, self.rules)):
                for member, uses in zip(members, rule.uses[slot], strict=True):
                    slots[slot][self._nested(member, self._notations)] += uses
        return GrammarPattern(
            rule_name(self.rules, numbers[0]),
            self._notations[numbers[0]],
            sum(self.rules[number].count for number in numbers),
            len(by_learner),
            tuple(
                tuple(Alternative(*use) for use in uses.most_common()) for uses in slots.values()
            ),
        )


def bracketed(tree: Tree | str) -> str:
    """A parse with a pair of brackets around the sentence and around each pattern."""
    # A parse can be as deep as its sentence is long, which is too deep for recursion.
    nodes = [tree]
    for node in nodes:
        nodes += () if isinstance(node, str) else node.children
    written: dict[int, str] = {}
    for node in reversed(nodes):
        written[id(node)] = (
            notation.word(node)
            if isinstance(node, str)
            else notation.sequence(written[id(child)] for child in node.children)
        )
    return written[id(tree)]


def _classes_in(parts: tuple[Symbol, ...], rules: Sequence[Rule]) -> list[tuple[Symbol, ...]]:
    return [rules[part].parts for part in parts if isinstance(part, int) and rules[part].is_class]


def _quoted(word: str) -> str:
    if "'" in word and '"' in word:
        raise SaysoError(
            f"NLTK's format cannot hold the word {word}, which has both kinds of quotation mark. "
            "Split such marks from the words, and learn again."
        )
    return f'"{word}"' if "'" in word else f"'{word}'"


def _checked_rule(fields: Any, earlier: list[Rule]) -> Rule:
    parts = _checked(fields["parts"], len(earlier))
    uses = tuple(tuple(map(stored.count, each)) for each in stored.listed(fields["uses"]))
    if not isinstance(fields["is_class"], bool):
        raise ValueError(f"is_class of rule {len(earlier)} is neither true nor false")
    if not fields["is_class"] and [*map(len, uses)] != [*map(len, _classes_in(parts, earlier))]:
        raise ValueError(f"the uses of rule {len(earlier)} do not fit its classes")
    learner, count = stored.count(fields["learner"]), stored.count(fields["count"])
    return Rule(fields["is_class"], parts, learner, count, uses)


def _checked(symbols: Any, rules: int) -> tuple[Symbol, ...]:
    """A rule may name only earlier ones, which keeps the language finite."""
    if not stored.listed(symbols) or not all(
        isinstance(s, str) or (type(s) is int and 0 <= s < rules) for s in symbols
    ):
        raise ValueError("a rule or a path is empty, or names a rule that does not precede it")
    return tuple(symbols)
