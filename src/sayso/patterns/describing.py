"""A flat pattern as a record, with counts and concordance lines."""

import re

import numpy as np

from sayso.patterns import notation
from sayso.patterns.clauses import Clauses
from sayso.patterns.matching import Matches, Parts
from sayso.patterns.results import Alternative, Example, Pattern
from sayso.patterns.tokens import JOINER

_CONTEXT = 45
_CUT_WORD_BEFORE = re.compile(r"^\S*\s")
_CUT_WORD_AFTER = re.compile(r"\s\S*\Z")


def describe(
    clauses: Clauses, parts: Parts, score: float, examples: int, written: str | None = None
) -> Pattern:
    """`written` is the pattern's notation, if it is not to be that of the flat form."""
    matches = clauses.text.find(parts).apart()
    columns = []
    for runs, chosen in zip(parts, matches.choices.T, strict=True):
        spelled = (tuple(clauses.words[symbol] for symbol in run) for run in runs)
        uses = zip(spelled, np.bincount(chosen, minlength=len(runs)).tolist(), strict=True)
        columns.append(sorted(uses, key=lambda use: (-use[1], use[0])))
    flat = notation.sequence(
        notation.choice(notation.sequence(map(notation.word, words)) for words, _ in column)
        for column in columns
    )
    return Pattern(
        term=clauses.name,
        lang=clauses.collection.lang,
        pattern=written or flat,
        count=len(matches),
        score=score,
        parts=tuple(
            tuple(Alternative(" ".join(words).replace(JOINER, " "), n) for words, n in column)
            for column in columns
        ),
        examples=tuple(_example(clauses, *each) for each in _varied(matches, examples)),
    )


def _varied(matches: Matches, most: int) -> list[list[int]]:
    """The bounds of one match for each wording, commonest wording first, then of a second one."""
    wordings = matches.wordings()
    order, counts = np.argsort(wordings, kind="stable"), np.bincount(wordings)
    turns = np.arange(len(order)) - np.repeat(np.cumsum(counts) - counts, counts)
    rows = order[np.lexsort((-np.repeat(counts, counts), turns))[:most]]
    return matches.bounds[rows][:, [0, -1]].tolist()


def _example(clauses: Clauses, first: int, end: int) -> Example:
    origins = int(clauses.origins[first]), int(clauses.origins[end])
    document, (start, end) = clauses.collection.locate(*origins)
    text = document.text
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = _CUT_WORD_BEFORE.sub("", before)
    if end + _CONTEXT < len(text):
        after = _CUT_WORD_AFTER.sub("", after)
    return Example(
        document.id, document.file, document.column, start, end, before, text[start:end], after
    )
