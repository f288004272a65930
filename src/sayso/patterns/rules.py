"""The parts of a learned grammar."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from sayso.errors import SaysoError
from sayso.patterns.settings import LONGEST_SENTENCE

Symbol = str | int
"""A word, or the number of an earlier rule."""


@dataclass(frozen=True, slots=True)
class Rule:
    """A pattern, whose `parts` follow one another, or a class, whose parts are alternatives.

    A pattern has the `count` of its replacements, and for each class among its parts the `uses`
    of that class's members, in their order.
    """

    is_class: bool
    parts: tuple[Symbol, ...]
    learner: int = 0
    count: int = 0
    uses: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class Tree:
    """A parse. `name` is S for the sentence, or a pattern's or a class's, such as P7 or E6."""

    name: str
    children: tuple["Tree | str", ...]


def rule_name(rules: tuple[Rule, ...], number: int) -> str:
    return f"{'E' if rules[number].is_class else 'P'}{number}"


def words_in(sentence: str | Sequence[str], name: str = "the sentence") -> list[str]:
    """A string is split on spaces. An accent is the same whether it is composed or not."""
    words = sentence.split() if isinstance(sentence, str) else sentence
    if len(words) > LONGEST_SENTENCE:
        raise SaysoError(
            f"{name} has {len(words):,} words, and the limit is {LONGEST_SENTENCE:,}. "
            "Put each sentence on a line of its own."
        )
    return [unicodedata.normalize("NFC", word) for word in words]
