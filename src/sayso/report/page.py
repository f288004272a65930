"""The report as one HTML file that asks nothing of the network."""

import base64
import hashlib
import html
from collections.abc import Callable, Mapping
from datetime import date
from importlib import resources
from string import Template
from typing import Any

import sayso
from sayso.analysis.corpus import WORDS_IN_A_COPY
from sayso.analysis.study import Analysis
from sayso.report.content import MOST_QUOTES, content, to_json
from sayso.report.excerpts import as_written

_SCRIPTS = ("dom.js", "counting.js", "charts.js", "themes.js", "views.js", "download.js", "app.js")
_THEMES_WITHOUT_SCRIPTS = 10
_ROLES = {"period": "Dates", "rating": "Ratings", "version": "Versions", "product": "Products"}


def page(
    analysis: Analysis,
    title: str,
    settings: Mapping[str, str],
    *,
    patterns: bool = True,
    notify: Callable[[str], None] | None = None,
) -> str:
    data = content(analysis) | {
        "title": title,
        "settings": [*settings.items(), *_settings(analysis)],
        "counts": _counts(analysis),
        "notes": analysis.notes,
        "mostQuotes": MOST_QUOTES,
        "patterns": _patterns(analysis, notify) if patterns and not analysis.is_partial else None,
    }
    style, script = _asset("page.css"), "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        title=_escaped(title),
        style=style,
        script=script,
        style_hash=_digest(style),
        script_hash=_digest(script),
        data=to_json(data),
        outline=_outline(analysis),
    )


def _settings(analysis: Analysis) -> list[tuple[str, str]]:
    sources = [text.source.document for texts in analysis.corpus.texts.values() for text in texts]
    columns = dict.fromkeys(each.column for each in sources if each.column)
    used = [
        (_ROLES.get(each.role, "Segment"), each.name)
        for each in analysis.segments
        if each.role not in ("language", "file")
    ]
    return [
        *([("Text", "; ".join(columns))] if columns else []),
        *((role, f"The column “{name}”") for role, name in used),
        ("Made", f"{date.today()}, by sayso {sayso.__version__}"),
    ]


def _counts(analysis: Analysis) -> dict[str, Any]:
    counts = analysis.corpus.counts
    return {
        "rows": counts.rows,
        "mined": counts.mined.most_common(),
        "foreign": counts.foreign.most_common(),
        "found": counts.found.most_common(),
        "blank": counts.blank,
        "copies": counts.copies,
        "wordsInACopy": WORDS_IN_A_COPY,
    }


def _patterns(analysis: Analysis, notify: Callable[[str], None] | None) -> dict[str, Any]:
    from sayso.patterns.survey import sample_patterns

    sources = (text.source for texts in analysis.corpus.texts.values() for text in texts)
    survey = sample_patterns(sources, notify=notify)
    return {
        "documents": survey.documents,
        "used": survey.documents_used,
        "notes": survey.notes,
        "terms": [
            {
                "term": term.term,
                "clauses": term.clauses_used,
                "patterns": [
                    {
                        "count": pattern.count,
                        "parts": [[each.text for each in part] for part in pattern.parts],
                        "examples": [
                            [*map(as_written, (each.before, each.text, each.after))]
                            for each in pattern.examples
                        ],
                    }
                    for pattern in term.patterns
                ],
            }
            for term in survey.terms
        ],
    }


def _outline(analysis: Analysis) -> str:
    """The leading themes, for previews that run no scripts."""
    parts = []
    for section in (each for each in analysis.sections if each.themes):
        heading = f"{section.title}: {section.question}" if section.question else section.title
        themes = section.themes[:_THEMES_WITHOUT_SCRIPTS]
        items = "".join(f"<li>{_escaped(each.name)} ({each.documents:,})</li>" for each in themes)
        parts.append(f"<h2>{_escaped(heading)}</h2><ol>{items}</ol>")
    return "\n".join(parts)


def _escaped(text: str) -> str:
    return html.escape(text).encode(errors="replace").decode()


def _asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text("utf-8")


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
