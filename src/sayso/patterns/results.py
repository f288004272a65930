"""What pattern mining returns. Offsets are code points into the document's text."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True, slots=True)
class Alternative:
    """One way of filling a part of a pattern, and how many of the pattern's matches use it."""

    text: str
    count: int


@dataclass(frozen=True, slots=True)
class Example:
    """A concordance line: `source[start:end] == text`, with what stands before and after it."""

    doc: str | int | None
    file: str | None
    column: str | None
    start: int
    end: int
    before: str
    text: str
    after: str


@dataclass(frozen=True, slots=True)
class Pattern:
    """A way of writing about a term.

    `pattern` is in bracket notation, as in `(to (combat|fight) climate_change)`. `parts` is the
    same from left to right: one alternative for fixed words, or several, commonest first.
    """

    term: str
    lang: str
    pattern: str
    count: int
    score: float
    parts: tuple[tuple[Alternative, ...], ...]
    examples: tuple[Example, ...]


@dataclass(frozen=True, slots=True)
class TermPatterns:
    """A key term's patterns, best first. `clauses_used` is below `clauses` in a capped run."""

    term: str
    lang: str
    clauses: int
    clauses_used: int
    patterns: tuple[Pattern, ...]


@dataclass(frozen=True, slots=True)
class Survey:
    """The patterns of a collection. `notes` says why a term, or everything, came out empty."""

    terms: tuple[TermPatterns, ...]
    documents: int
    documents_used: int
    words_used: int
    notes: tuple[str, ...]

    @property
    def is_capped(self) -> bool:
        return self.documents_used < self.documents or any(
            each.clauses_used < each.clauses for each in self.terms
        )

    def best(self, most: int | None) -> Self:
        """With at most so many patterns a term."""
        terms = (replace(each, patterns=each.patterns[:most]) for each in self.terms)
        return replace(self, terms=tuple(terms))
