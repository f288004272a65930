"""An analysis as flat records, for spreadsheets and scripts."""

from collections.abc import Callable, Iterator
from typing import Any

from sayso.analysis.results import Theme
from sayso.analysis.sections import shown
from sayso.analysis.statistics import wilson_interval
from sayso.analysis.study import Analysis
from sayso.files.writers import Layout, Record

_THEME = {"question": str, "section": str, "theme": str}
_RATE = {"documents": int, "of": int, "share": float, "share_low": float, "share_high": float}
_THEMES = {
    **_THEME,
    "rank": int,
    **_RATE,
    "rating": float,
    "rating_at_similar_length": float,
    "rising": str,
    "is_general": bool,
    "example": str,
    "example_doc": str,
}
_QUOTES = {
    **_THEME,
    **{"doc": str, "file": str, "column": str, "text": str, "start": int, "end": int},
    **{"sentence": str, "lang": str},
}
_RATES = {**_THEME, "segment": str, "level": str, **_RATE, "is_partial": bool}


def _themes(analysis: Analysis) -> Iterator[Record]:
    for section in analysis.sections:
        for rank, theme in enumerate(section.themes, 1):
            total = None if analysis.is_partial else len(analysis.rows[theme.question])
            yield {
                **_identity(theme),
                "rank": rank,
                **_rate(theme.documents, total),
                "rating": theme.rating and round(theme.rating.mean, 2),
                "rating_at_similar_length": theme.rating and round(theme.rating.similar, 2),
                "rising": theme.rise and theme.rise.window,
                "is_general": theme.is_general,
                "example": shown(theme.quotes[0].sentence.text),
                "example_doc": str(theme.quotes[0].document.id),
            }


def _quotes(analysis: Analysis) -> Iterator[Record]:
    for theme in analysis.themes:
        for quote in theme.quotes:
            document = quote.document
            yield {
                **_identity(theme),
                **{"doc": str(document.id), "file": document.file, "column": document.column},
                **{"text": quote.text, "start": quote.start, "end": quote.end},
                **{"sentence": quote.sentence.text, "lang": quote.lang},
            }


def _rates(analysis: Analysis) -> Iterator[Record]:
    for theme in analysis.themes:
        for segment in analysis.segments:
            for rate in analysis.rates(theme, segment):
                # Every theme at each of ten thousand products would be millions of zeros.
                if rate.total and (rate.documents or segment.role == "period"):
                    yield {
                        **_identity(theme),
                        **{"segment": segment.name, "level": rate.level},
                        **_rate(rate.documents, rate.total),
                        "is_partial": rate.is_partial,
                    }


def _identity(theme: Theme) -> dict[str, Any]:
    return {"question": theme.question, "section": theme.section, "theme": theme.name}


def _rate(count: int, total: int | None) -> dict[str, Any]:
    shares = (count / total, *wilson_interval(count, total)) if total else (None,) * 3
    return dict(zip(_RATE, (count, total, *(s and round(s, 6) for s in shares)), strict=True))


TABLES: dict[str, tuple[Layout, Callable[[Analysis], Iterator[Record]]]] = {
    "themes": (_THEMES, _themes),
    "quotes": (_QUOTES, _quotes),
    "rates": (_RATES, _rates),
}
