"""Reading a rule file: its rules, the guards that void their matches, and their patterns."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import translate
from typing import NamedTuple

from sayso.methods.suggestions.automaton import Chain, Choice, Item, Maybe, Pattern
from sayso.methods.suggestions.lexicon import CLASS_NAME, Lexicon
from sayso.methods.suggestions.rulefiles import Line

_MOST_REPEATS = 30
_MOST_ITEMS = 2000
_DEEPEST = 20
_DEEPEST_WRITTEN_OUT = 500
_MOST_WORDS_IN_ALL = 50_000
_MOST_RULES = 5000
_MOST_GUARDED = 1000
_LONGEST_HEADING = 10_000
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

    def covered(self, rules: Collection[str]) -> set[str]:
        return {rule for each in self.rules for rule in _called(each, rules)}


@dataclass
class RuleSet:
    rules: dict[str, Rule] = field(default_factory=dict)
    guards: dict[str, Guard] = field(default_factory=dict)


def read_rules(lines: Iterable[Line], lexicon: Lexicon) -> RuleSet:
    """A rule or a guard replaces an earlier one of the same name."""
    found, reader, guarded = RuleSet(), _PatternReader(lexicon), 0
    for line in lines:
        heading = line.text.partition(":")[0]
        if len(heading) > _LONGEST_HEADING:
            raise line.bad(f"no colon is in its first {_LONGEST_HEADING:,} characters. Shorten it.")
        match heading.replace(",", " ").split():
            case ["define", name] if CLASS_NAME.fullmatch(name):
                reader.define(name, line)
            case ["rule", name, score] if _SCORE.fullmatch(score):
                found.rules[name] = Rule(name, float(score), reader.whole(line))
            case ["except" | "undo" as sort, name, "for", *rules] if rules:
                found.guards[name] = Guard(tuple(rules), sort == "undo", reader.whole(line))
                _check_guarded(line, rules, found.rules, guarded := guarded + len(rules))
            case ["drop", name]:
                if not (found.rules.pop(name, None) or found.guards.pop(name, None)):
                    raise line.bad(f"no earlier rule or guard is called {name}. Check the name.")
            case _:
                raise line.bad(
                    "write `rule NAME SCORE: PATTERN` with a score from 0 to 1, `define PART: "
                    "PATTERN`, `except NAME for RULES: PATTERN`, the same with `undo`, or "
                    "`drop NAME`."
                )
        if len(found.rules) > _MOST_RULES:
            raise line.bad(f"there are over {_MOST_RULES:,} rules. Merge some, with classes or |.")
    return found


def _check_guarded(line: Line, names: list[str], rules: Collection[str], in_all: int) -> None:
    if in_all > _MOST_GUARDED:
        raise line.bad(f"the guards have over {_MOST_GUARDED:,} names after `for`. Use * in them.")
    for name in names:
        if not any(_called(name, rules)):
            raise line.bad(f"no earlier rule is called {name}. Check the name.")


def _called(name: str, rules: Iterable[str]) -> Iterator[str]:
    return filter(re.compile(translate(name)).match, rules)


class _PatternReader:
    """Counts words and classes as if parts and repeats were written out, since they multiply."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._parts: dict[str, tuple[Pattern, int]] = {}
        self._words = 0

    def define(self, name: str, line: Line) -> None:
        earlier = self._words
        self._parts[name] = self.whole(line, may_be_empty=True), self._words - earlier

    def whole(self, line: Line, *, may_be_empty: bool = False) -> Pattern:
        self._line = line
        self._unread: list[str] = _SYMBOL.findall(line.text.partition(":")[2])[::-1]
        pattern = self._choice(0)
        if self._unread:
            raise line.bad("a ) has no ( before it.")
        self._check_size(pattern.size)
        if pattern.depth > _DEEPEST_WRITTEN_OUT:
            raise line.bad(f"written out, it is over {_DEEPEST_WRITTEN_OUT} deep. Divide it.")
        if pattern.may_be_empty and not may_be_empty:
            raise line.bad("all of it is optional. Make one item required.")
        return pattern

    def _check_size(self, items: int) -> None:
        if items > _MOST_ITEMS:
            raise self._line.bad(f"written out, it has over {_MOST_ITEMS:,} items. Divide it.")

    def _count(self, words: int) -> None:
        self._words += words
        if self._words > _MOST_WORDS_IN_ALL:
            raise self._line.bad(
                f"written out, the patterns so far have over {_MOST_WORDS_IN_ALL:,} words and "
                "classes. Make long choices classes in lexicon.txt, or use fewer repeats."
            )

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
            steps.append(self._repeated(depth))
        if not steps:
            raise self._line.bad("a pattern, or one of its alternatives, is empty.")
        return Chain.of(steps)

    def _repeated(self, depth: int) -> Pattern:
        earlier = self._words
        pattern = self._item(depth)
        if self._take("?"):
            return Maybe.of(pattern)
        if not (self._unread and self._unread[-1].startswith("{")):
            return pattern
        counts = _REPEAT.fullmatch(self._unread.pop())
        least, most = map(int, counts.groups()) if counts else (0, 0)
        if not max(least, 1) <= most <= _MOST_REPEATS:
            raise self._line.bad(f"write a repeat as {{0,3}}, up to {_MOST_REPEATS}.")
        self._check_size(most * pattern.size)
        self._count((most - 1) * (self._words - earlier))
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
            pattern, count = self._parts[symbol]
            self._count(count)
            return pattern
        if symbol in self._lexicon.names:
            self._count(1)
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
        self._count(len(words))
        return Chain.of([Item(frozenset([word])) for word in words])
