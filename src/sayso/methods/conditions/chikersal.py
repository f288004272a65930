"""`chikersal`: a condition runs from a connective to the first "then" or comma."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from sayso.methods.conditions.clauses import Clause, ConditionFinder
from sayso.methods.conditions.connectives import listed
from sayso.text.words import whole_words


def load(folder: Path | None, min_score: float | None) -> ConditionFinder:
    return ConditionFinder(locate)


def locate(sentences: Sequence[str], lang: str) -> list[list[Clause]]:
    return [list(_clauses(sentence, lang)) for sentence in sentences]


def _clauses(text: str, lang: str) -> Iterator[Clause]:
    position = 0
    while (cue := listed(lang, "chikersal").search(text, position)) and (
        ending := _endings(lang).search(text, cue.end())
    ):
        position = ending.end()
        extent = whole_words(text, cue.start(), ending.start())
        if extent and extent[1] > cue.end():
            yield Clause(extent, cue.span(), evidence=f"{cue[0]} ... {ending[0]}".lower())


@cache
def _endings(lang: str) -> re.Pattern[str]:
    # The comma of "1,500" or "2,5" is part of a number.
    return re.compile(rf"(?<!\d),|,(?!\d)|{listed(lang, 'then').pattern}", re.IGNORECASE)
