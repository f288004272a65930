"""The whole analysis: themes, their ratings and rates, and what is rising."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from sayso.analysis import mentions
from sayso.analysis.corpus import Corpus, Mine, Text, as_documents, gather, row_openers
from sayso.analysis.edits import ThemeEdit, read_edits
from sayso.analysis.phrases import Vocabulary
from sayso.analysis.ratings import Ratings, Values, by_length, rating_gap
from sayso.analysis.results import SECTION_TITLES, Rate, Section, Segment, Theme, Verdicts
from sayso.analysis.saved import SavedFindings, documents_from
from sayso.analysis.sections import Theming, linked
from sayso.analysis.segments import Columns, Divisions, divide, with_origins
from sayso.analysis.statistics import wilson_interval
from sayso.analysis.trends import find_rises
from sayso.analysis.vectors import Ints
from sayso.errors import SaysoError
from sayso.mining.miner import Miner
from sayso.records import Document, Finding, Shown, ShownList

_WITHOUT_SOURCE = (
    "These findings came without their source, so the parts that need every review are left "
    "out: what goes wrong, rates, ratings, trends and patterns. To have them, give the source "
    "file as a further input."
)

Edits = str | Path | Sequence[ThemeEdit]


@dataclass(frozen=True, kw_only=True)
class Analysis(Shown):
    """What a body of feedback says. Outside a survey, every `question` is None.

    `rows` has, by question, the rows that rates are out of. Without the findings' source it
    `is_partial`: it knows only the documents that have a finding, so it gives no rates.
    `lengths` has each row's band of length, and each band's mean rating.
    """

    sections: tuple[Section, ...]
    recommendations: Mapping[str | None, Verdicts] = field(repr=False)
    segments: tuple[Segment, ...]
    ratings: Ratings | None = field(repr=False)
    lengths: Mapping[str | None, tuple[Ints, Values]] = field(repr=False)
    rows: Mapping[str | None, Ints] = field(repr=False)
    corpus: Corpus = field(repr=False)
    is_partial: bool
    notes: tuple[str, ...]

    @property
    def themes(self) -> list[Theme]:
        return ShownList(theme for section in self.sections for theme in section.themes)

    @property
    def rising(self) -> list[Theme]:
        """The clearest rise first."""
        risen = (theme for theme in self.themes if theme.rise)
        return ShownList(sorted(risen, key=lambda theme: theme.rise.p if theme.rise else 1))

    def rates(self, theme: Theme, by: str | Segment) -> list[Rate]:
        """The theme's share of documents at each level of a segment, given by name or role."""
        named = (each for each in self.segments if by in (each, each.name, each.role))
        if (segment := next(named, None)) is None:
            known = ", ".join(each.name for each in self.segments) or "none"
            raise SaysoError(f"there is no segment '{by}'. The segments are: {known}.")
        counts, totals = (
            np.bincount(segment.codes[rows] + 1, minlength=len(segment.levels) + 1)[1:].tolist()
            for rows in (theme.rows, self.rows[theme.question])
        )
        return [
            Rate(level, count, total, *wilson_interval(count, total), at in segment.partial)
            for at, (level, count, total) in enumerate(
                zip(segment.levels, counts, totals, strict=True)
            )
        ]


def analyse(
    texts: Iterable[str | Document | None] | None = None,
    *,
    findings: Iterable[Finding] | None = None,
    miner: Miner | Mine | None = None,
    columns: Columns | None = None,
    edits: Edits = (),
    keep_copies: bool = False,
    notify: Callable[[str], object] | None = None,
) -> Analysis:
    """Mine the texts, unless their `findings` are given, and say what they come to.

    With findings alone, the parts that need every text are left out. `edits` is a themes file.
    `notify` is given the notes about columns, such as an unclear date order, before any mining.
    """
    columns = columns or Columns()
    edits = read_edits(edits) if isinstance(edits, str | Path) else edits
    if texts is None:
        rebuilt = {id(each.source.document): each for each in documents_from(findings or ())}
        documents = [each.source.document for each in rebuilt.values()]
        corpus = gather(
            documents, lambda kept: [rebuilt[id(each)] for each in kept], keep_copies=keep_copies
        )
        return _analysis(corpus, Divisions(notes=[_WITHOUT_SOURCE]), edits, is_partial=True)
    documents = list(as_documents(texts))
    divisions = divide(row_openers(documents), columns)
    if notify:
        for note in divisions.notes:
            notify(note)
    if findings is not None:
        miner = SavedFindings(list(findings), documents).outcomes
    miner = miner or Miner()
    mine = miner.outcomes if isinstance(miner, Miner) else miner
    corpus = gather(documents, mine, keep_copies=keep_copies)
    return _analysis(corpus, with_origins(divisions, corpus), edits, is_partial=False)


def find_themes(findings: Iterable[Finding], *, edits: Edits = ()) -> list[Theme]:
    """The themes of these findings, section by section, most documents first."""
    return analyse(findings=findings, edits=edits).themes


def _analysis(
    corpus: Corpus, divisions: Divisions, edits: Sequence[ThemeEdit], *, is_partial: bool
) -> Analysis:
    names = mentions.quoted_names(text for texts in corpus.texts.values() for text in texts)
    theming, ratings = Theming(edits, Vocabulary(names)), divisions.ratings
    rows = {question: corpus.rows_of(question) for question in corpus.texts}
    sections: list[Section] = []
    recommendations, lengths = {}, {}
    for question, texts in corpus.texts.items():
        quotes = mentions.finding_quotes(texts)
        subject = mentions.subject_words(texts, question)
        made = quotes.pop(mentions.RECOMMENDATIONS, [])
        recommendations[question] = mentions.verdicts(made, theming.vocabulary)
        if question is not None:
            quotes["answers"] = mentions.answer_quotes(texts)
        scopes = dict.fromkeys(SECTION_TITLES, rows[question])
        if not is_partial and (ratings or question is None):
            quotes["problems"] = mentions.complaint_quotes(texts, theming.vocabulary)
        if ratings:
            scopes["problems"] = rows[question][ratings.is_low[rows[question]]]
            lengths[question] = by_length(ratings.values, rows[question], _lengths(texts, corpus))
        found = [
            theming.section(
                name, question, quotes[name], scope, subject, len(rows[question]) - len(scope)
            )
            for name, scope in scopes.items()
            if quotes.get(name) and len(scope)
        ]
        sections += linked(found)
    rises = find_rises([theme for each in sections for theme in each.themes], rows, divisions)

    def measured(theme: Theme) -> Theme:
        gap = None
        if ratings:
            gap = rating_gap(ratings.values, *lengths[theme.question], theme.rated_rows)
        return replace(theme, rating=gap, rise=rises.get(theme.id))

    return Analysis(
        sections=tuple(replace(each, themes=(*map(measured, each.themes),)) for each in sections),
        recommendations=recommendations,
        segments=tuple(divisions.segments),
        ratings=ratings,
        lengths=lengths,
        rows=rows,
        corpus=corpus,
        is_partial=is_partial,
        notes=(*divisions.notes, *_edit_notes(theming)),
    )


def _lengths(texts: list[Text], corpus: Corpus) -> Ints:
    characters = [len(text.source.document.text) for text in texts]
    return np.bincount([text.row for text in texts], characters, len(corpus.rows)).astype(np.int64)


def _edit_notes(theming: Theming) -> list[str]:
    phrases = dict.fromkeys(phrase for edit in theming.edits for phrase in edit.phrases)
    notes = [
        f"No theme holds '{each}', from the themes file."
        for each in phrases
        if each not in theming.matched
    ]
    return notes + [f"The themes file hides {theming.hidden} theme(s)."] * bool(theming.hidden)
