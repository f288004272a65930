"""The entry point for `nlp.add_pipe("sayso")`.

spaCy imports this module whenever it makes any pipeline, so the rest of sayso loads on first use.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span

if TYPE_CHECKING:
    from sayso.records import Finding


@Language.factory(
    "sayso",
    assigns=["doc.spans"],
    default_config={
        "model": "default",
        "spans_key": "sayso",
        "lang": None,
        "kinds": [],
        "types": [],
        "min_score": None,
        "answers_are": None,
        "workers": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    spans_key: str,
    lang: str | None,
    kinds: list[str],
    types: list[str],
    min_score: float | None,
    answers_are: str | None,
    workers: int | None,
) -> Callable[[Doc], Doc]:
    from sayso.integrations.spacy_component import Component

    return Component(
        model,
        spans_key,
        lang=lang,
        kinds=list(kinds),
        types=list(types),
        min_score=min_score,
        answers_are=answers_are,
        workers=workers,
    )


def _findings_of_doc(doc: Doc) -> "list[Finding]":
    from sayso.integrations.spacy_spans import findings_of

    return findings_of(doc)


def _finding_of_span(span: Span) -> "Finding | None":
    from sayso.integrations.spacy_spans import finding_of

    return finding_of(span)


# Set here so that a saved Doc gives its findings in a pipeline that lacks the component.
Doc.set_extension("sayso", getter=_findings_of_doc, force=True)
Span.set_extension("sayso", getter=_finding_of_span, force=True)
