"""Reading a rule file: its rules, the guards that void their matches, and their patterns."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from sayso.methods.suggestions.automaton import Chain, Choice, Item, Maybe, Pattern
from sayso.methods.suggestions.lexicon import CLASS_NAME, Lexicon
from sayso.methods.suggestions.rulefiles import Line

_MOST_REPEATS = 30
_MOST_ITEMS = 2000
_DEEPEST = 20
_SYMBOL = re.compile(r'"[^"]+"|\{[^{}]*\}|[\w\'-]+|\S')
_REPEAT = re.compile(r"\{([0-9]{1,3}), *([0-9]{1,3})\}")
_SCORE = re.compile(r"0?\.[0-9]+|1(\.0*)?")


class Rule(NamedTuple):
    name: str
    score: float
    pattern: Pattern


class Guard(NamedTuple):
    """Voids the matches of `rules` that overlap its own or, if it `undoes`, come before it."""

    rules: tuple[str, ...]
    undoes: bool
    pattern: Pattern

    def covers(self, rule: str) -> bool:
        return any(fnmatchcase(rule, each) for each in self.rules)


@dataclass
class RuleSet:
    rules: dict[str, Rule] = field(default_factory=dict)
    guards: dict[str, Guard] = field(default_factory=dict)


def read_rules(lines: Iterable[Line], lexicon: Lexicon) -> RuleSet:
    """A rule or a guard replaces an earlier one of the same name."""
    found = RuleSet()
    parts: dict[str, Pattern] = {}
    for line in lines:
        heading, _, written = line.text.partition(":")
        reader = _PatternReader(line, written, lexicon, parts)
        match heading.replace(",", " ").split():
            case ["define", name] if CLASS_NAME.fullmatch(name):
                parts[name] = reader.whole(may_be_empty=True)
            case ["rule", name, score] if _SCORE.fullmatch(score):
                found.rules[name] = Rule(name, float(score), reader.whole())
            case ["except" | "undo" as sort, name, "for", *rules] if rules:
                found.guards[name] = Guard(tuple(rules), sort == "undo", reader.whole())
                for each in rules:
                    if not any(fnmatchcase(rule, each) for rule in found.rules):
                        raise line.bad(f"no earlier rule is called {each}. Check the name.")
            case ["drop", name]:
                if not (found.rules.pop(name, None) or found.guards.pop(name, None)):
                    raise line.bad(f"no earlier rule or guard is called {name}. Check the name.")
            case _:
                raise line.bad(
                    "write `rule NAME SCORE: PATTERN` with a score from 0 to 1, `define PART: "
                    "PATTERN`, `except NAME for RULES: PATTERN`, the same with `undo`, or "
                    "`drop NAME`."
                )
    return found


class _PatternReader:
    def __init__(
        self, line: Line, written: str, lexicon: Lexicon, parts: Mapping[str, Pattern]
    ) -> None:
        self._line, self._lexicon, self._parts = line, lexicon, parts
        self._unread: list[str] = _SYMBOL.findall(written)[::-1]

    def whole(self, *, may_be_empty: bool = False) -> Pattern:
        pattern = self._choice(0)
        if self._unread:
            raise self._line.bad("a ) has no ( before it.")
        if pattern.size > _MOST_ITEMS:
            raise self._line.bad(f"written out, it has over {_MOST_ITEMS:,} items. Divide it.")
        if pattern.may_be_empty and not may_be_empty:
            raise self._line.bad("all of it is optional. Make one item required.")
        return pattern

    def _take(self, symbol: str) -> bool:
        return self._unread[-1:] == [symbol] and bool(self._unread.pop())

    def _choice(self, depth: int) -> Pattern:
        if depth > _DEEPEST:
            raise self._line.bad(f"its brackets are over {_DEEPEST} deep. Use `define`.")
        options = [self._chain(depth)]
        while self._take("|"):
            options.append(self._chain(depth))
        return Choice.of(options)

    def _chain(self, depth: int) -> Pattern:
        steps = []
        while self._unread and self._unread[-1] not in ("|", ")"):
            steps.append(self._repeated(self._item(depth)))
        if not steps:
            raise self._line.bad("a pattern, or one of its alternatives, is empty.")
        return Chain.of(steps)

    def _repeated(self, pattern: Pattern) -> Pattern:
        if self._take("?"):
            return Maybe.of(pattern)
        if not (self._unread and self._unread[-1].startswith("{")):
            return pattern
        counts = _REPEAT.fullmatch(self._unread.pop())
        least, most = map(int, counts.groups()) if counts else (0, 0)
        if not max(least, 1) <= most <= _MOST_REPEATS:
            raise self._line.bad(f"write a repeat as {{0,3}}, up to {_MOST_REPEATS}.")
        # Nested, each optional copy leads only to the next, which keeps the automaton small.
        optional: list[Pattern] = []
        for _ in range(most - least):
            optional = [Maybe.of(Chain.of([pattern, *optional]))]
        return Chain.of([pattern] * least + optional)

    def _item(self, depth: int) -> Pattern:
        negated = self._take("!")
        if self._take("("):
            pattern = self._choice(depth + 1)
            if not self._take(")"):
                raise self._line.bad("a ( is never closed.")
        else:
            pattern = self._named(self._unread.pop() if self._unread else "!")
        if not negated:
            return pattern
        if not isinstance(pattern, Item) or pattern.negated:
            raise self._line.bad("! goes before a word, a class or a choice of those.")
        return Item(pattern.names, negated=True)

    def _named(self, symbol: str) -> Pattern:
        if symbol in self._parts:
            return self._parts[symbol]
        if symbol in self._lexicon.names:
            return Item(frozenset([symbol]))
        is_quoted = len(symbol) > 1 and symbol.startswith('"')
        if not is_quoted and symbol != symbol.lower():
            raise self._line.bad(
                f"there is no class {symbol}. Add it to lexicon.txt, start that file with "
                "`include built-in`, or write a word in lower case."
            )
        words = self._lexicon.phrase(symbol.strip('"'))
        if not (words and (is_quoted or any(map(str.isalnum, symbol)))):
            raise self._line.bad(f"{symbol} is out of place. Punctuation goes in double quotes.")
        return Chain.of([Item(frozenset([word])) for word in words])
