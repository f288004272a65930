"""What the page holds. Nothing from the input reaches it but what is put here.

The page recounts whenever a filter changes, so it gets every row's place in each segment, as one
letter a row, and every theme's rows. Only quotes are capped.
"""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sayso.analysis.results import Quote, Section, Segment, Theme
from sayso.analysis.sections import shown
from sayso.analysis.study import Analysis
from sayso.analysis.vectors import Ints
from sayso.report.excerpts import excerpt

FORMAT_VERSION = 1
MOST_THEMES = 150
MOST_QUOTES = 60
QUOTE_BYTES = 4_500_000
MOST_LEVELS = 60

# Letters that JSON and HTML leave alone. The first stands for none.
_LETTERS = "".join(chr(code) for code in range(35, 127) if chr(code) not in "\\<>&'")
_LETTER_BYTES = np.frombuffer(_LETTERS.encode(), np.uint8)
_TYPICAL_QUOTES = 3
_LOOSE_QUOTES = 300
_LONGEST_LABEL = 200
_RATING_STEPS = 80


def content(analysis: Analysis) -> dict[str, Any]:
    quotes = _QuoteBudget()
    sections = [_section(each, quotes) for each in analysis.sections]
    questions = [_question(question, analysis, quotes) for question in analysis.rows]
    quotes.fill()
    return {
        "formatVersion": FORMAT_VERSION,
        "letters": _LETTERS,
        "isPartial": analysis.is_partial,
        "size": len(analysis.corpus.rows),
        "segments": [*map(_segment, analysis.segments)],
        "ratings": _ratings(analysis),
        "questions": questions,
        "sections": sections,
        "sources": quotes.sources(),
    }


class _QuoteBudget:
    """Shares the room for quotes: a round at a time, leading themes having more turns."""

    def __init__(self) -> None:
        self._wants: list[tuple[float, int, Quote, list[Any]]] = []
        self._files: dict[str | None, int] = {}

    def want(self, quotes: Sequence[Quote], most: int, rank: float) -> list[Any]:
        """A list that `fill` will fill: the most typical quotes, then a random sample."""
        embedded: list[Any] = []
        first_of_row = {quote.row: quote for quote in reversed(quotes)}
        rows = list(dict.fromkeys(quote.row for quote in quotes))
        typical, others = rows[:_TYPICAL_QUOTES], rows[_TYPICAL_QUOTES:]
        sample = random.Random(0).sample(others, min(most - len(typical), len(others)))
        for turn, row in enumerate(typical + sample):
            self._wants.append((turn * (10 + rank), len(self._wants), first_of_row[row], embedded))
        return embedded

    def fill(self) -> None:
        room = QUOTE_BYTES
        for _, _, quote, embedded in sorted(self._wants, key=lambda want: want[:2]):
            document = quote.document
            file = self._files.setdefault(document.file, len(self._files))
            entry = [quote.row, _label(str(document.id)), file, excerpt(quote)]
            if (room := room - len(to_json(entry).encode())) < 0:
                break
            embedded.append(entry)

    def sources(self) -> list[str]:
        return [Path(file or "").name for file in self._files]


def to_json(value: Any) -> str:
    """JSON that can stand inside a script element, whatever its strings hold."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c").encode(errors="backslashreplace").decode()


def _question(question: str | None, analysis: Analysis, quotes: _QuoteBudget) -> dict[str, Any]:
    answered = np.full(len(analysis.corpus.rows), -1)
    answered[analysis.rows[question]] = 0
    bands, means = analysis.lengths.get(question, (answered, np.zeros(0)))
    return {
        "text": question,
        # 0 for an answer that has no rating, and above that its band of length.
        "rows": _lettered(answered + (bands + 1 if len(means) else 0)),
        "verdicts": [
            {"rows": _steps(np.unique([q.row for q in side])), "quotes": quotes.want(side, 30, 5)}
            for side in analysis.recommendations[question]
        ],
    }


def _section(section: Section, quotes: _QuoteBudget) -> dict[str, Any]:
    listed = [
        t for at, t in enumerate(section.themes) if at < MOST_THEMES or t.is_general or t.rise
    ]
    unlisted = [theme.rows for theme in section.themes if theme not in listed]
    return {
        "name": section.name,
        "title": section.title,
        "question": section.question,
        "themes": [_theme(theme, rank, quotes) for rank, theme in enumerate(listed)],
        "unlisted": len(unlisted),
        "unlistedRows": _steps(np.unique(np.concatenate([section.scope[:0], *unlisted]))),
        "rest": {
            "rows": _steps(np.unique([quote.row for quote in section.rest])),
            "quotes": quotes.want(section.rest, _LOOSE_QUOTES, -5),
        },
    }


def _theme(theme: Theme, rank: int, quotes: _QuoteBudget) -> dict[str, Any]:
    return {
        "id": theme.id,
        "name": _label(theme.name),
        "phrase": _label(shown(theme.quotes[0].text)),
        "isGeneral": theme.is_general,
        "rows": _steps(theme.rows),
        "alsoRated": _steps(np.setdiff1d(theme.rated_rows, theme.rows, assume_unique=True)),
        "links": {
            label: [[_label(link.name), link.documents, link.theme] for link in links]
            for label, links in theme.links.items()
        },
        "rise": theme.rise and theme.rise._asdict(),
        "quotes": quotes.want(theme.quotes, MOST_QUOTES, rank),
    }


def _segment(segment: Segment) -> dict[str, Any]:
    levels, codes = list(segment.levels), segment.codes
    if len(levels) > MOST_LEVELS and segment.role != "period":
        sizes = np.bincount(codes[codes >= 0], minlength=len(levels))
        kept = np.sort(np.argsort(-sizes, kind="stable")[: MOST_LEVELS - 1])
        renumbered = np.full(len(levels) + 1, len(kept))
        renumbered[kept], renumbered[-1] = np.arange(len(kept)), -1
        levels = [*(levels[at] for at in kept), f"{len(levels) - len(kept):,} smaller ones"]
        codes = renumbered[codes]
    # Only a span of more than eighty years has too many periods, and then the first are pooled.
    pooled = max(len(levels) - len(_LETTERS) + 1, 0)
    return {
        "name": _label(segment.name),
        "role": segment.role,
        "levels": ["Earlier"] * bool(pooled) + [*map(_label, levels[pooled + bool(pooled) :])],
        "partial": [max(at - pooled, 0) for at in sorted(segment.partial)],
        "codes": _lettered(np.where(codes < 0, -1, np.maximum(codes - pooled, 0))),
    }


def _ratings(analysis: Analysis) -> dict[str, Any] | None:
    if (ratings := analysis.ratings) is None:
        return None
    is_rated = ~np.isnan(ratings.values)
    values = ratings.values[is_rated]
    if len(np.unique(values)) > _RATING_STEPS:
        # Rounding up keeps every rating on its own side of the line for low ones.
        values = np.ceil(values * _RATING_STEPS / ratings.top) * ratings.top / _RATING_STEPS
    levels, inverse = np.unique(values, return_inverse=True)
    codes = np.full(len(is_rated), -1)
    codes[is_rated] = inverse
    return {
        "top": ratings.top,
        "low": ratings.low,
        "values": levels.tolist(),
        "codes": _lettered(codes),
    }


def _lettered(codes: Ints) -> str:
    return _LETTER_BYTES[codes + 1].tobytes().decode()


def _steps(rows: Ints) -> list[int]:
    """Each row as its distance from the one before, which is a shorter number."""
    return np.diff(rows.astype(np.int64), prepend=0).tolist()


def _label(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else f"{text[:_LONGEST_LABEL]}…"
