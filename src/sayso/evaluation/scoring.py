"""Running a finder over labelled sentences, and counting what it got right."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from statistics import fmean
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sayso.evaluation.measures import Counts, Tally, count
from sayso.mining.finder import Finder, kinds_of
from sayso.mining.miner import Miner, languages_of
from sayso.records import KINDS, LANGUAGES, Document, Extent, Finding, Label, LabelledSentence, Span

Cell = tuple[str, str]
"""A kind and a language."""

SPAN_MEASURES = ("span_precision", "span_recall", "span_f1", "exact_f1", "word_f1", "tag_macro_f1")
DETAIL_MEASURES = ("type", "cue", "claim")
SENTENCE_MEASURES = ("sentence_precision", "sentence_recall", "sentence_f1")
MEASURES = (*SPAN_MEASURES, *DETAIL_MEASURES, *SENTENCE_MEASURES)


@dataclass(frozen=True)
class Scores:
    """Counts by cell. `sentences` is the number of sentences behind each."""

    counts: Mapping[Cell, Counts]
    sentences: Mapping[Cell, int]

    @classmethod
    def of(cls, totals: Mapping[str, NDArray[Any]], cells: Iterable[Cell]) -> Self:
        """From each language's sum of the rows of `count_table`."""
        rows = {(kind, lang): totals[lang][KINDS.index(kind)].tolist() for kind, lang in cells}
        return cls(
            {cell: Counts.of(row[1:]) for cell, row in rows.items()},
            {cell: row[0] for cell, row in rows.items()},
        )

    @property
    def mean_span_f1(self) -> float:
        return fmean(each.span.f1 for each in self.counts.values() if each.span.gold)

    def rows(self, prevalence: float | None = None) -> list[dict[str, Any]]:
        """A record a cell, then their mean. A measure that the labels cannot give is None.

        The mean leaves out cells with nothing to find, where even a faultless finder scores 0.
        `prevalence` reweights the sentence measures to that share of positive sentences.
        """
        rows: list[dict[str, Any]] = [
            {"kind": kind, "lang": lang, "sentences": self.sentences[kind, lang]}
            | _measures(counts, self.sentences[kind, lang], prevalence)
            for (kind, lang), counts in self.counts.items()
        ]
        if len(rows) < 2:
            return rows
        held = list(compress(rows, (counts.sentence.gold for counts in self.counts.values())))
        known = {name: [row[name] for row in held if row[name] is not None] for name in MEASURES}
        means = {name: fmean(values) if values else None for name, values in known.items()}
        return [*rows, {"kind": "mean", "lang": None, "sentences": None} | means]


def evaluate(finder: Finder, sentences: Sequence[LabelledSentence]) -> Scores:
    """Languages that the finder does not read, and kinds that it does not seek, are left out."""
    chosen = scorable(sentences, languages_of(finder), kinds_of(finder))
    return score(chosen, predict(finder, chosen))


def scorable(
    sentences: Iterable[LabelledSentence],
    languages: Collection[str] = LANGUAGES,
    kinds: Collection[str] = KINDS,
) -> list[LabelledSentence]:
    """The sentences in these languages that can be scored for these kinds, and for no others."""
    narrowed = (of_kinds(sentence, kinds) for sentence in sentences if sentence.lang in languages)
    return [sentence for sentence in narrowed if sentence.complete or sentence.verdicts]


def of_kinds(sentence: LabelledSentence, kinds: Collection[str]) -> LabelledSentence:
    """The sentence as if it had been labelled for these kinds alone."""
    return replace(
        sentence,
        labels=tuple(label for label in sentence.labels if label.kind in kinds),
        complete=sentence.complete.intersection(kinds),
        verdicts={kind: holds for kind, holds in sentence.verdicts.items() if kind in kinds},
    )


def predict(finder: Finder, sentences: Sequence[LabelledSentence]) -> list[list[Label]]:
    """What mining each text gives, sentence splitting included, in the language that it states."""
    documents = (Document(sentence.text, lang=sentence.lang) for sentence in sentences)
    return [[*map(as_label, findings)] for findings in Miner(finder).stream(documents)]


def score(sentences: Sequence[LabelledSentence], found: Sequence[Sequence[Label]]) -> Scores:
    """A sentence counts only for the kinds that it is fully labelled for."""
    return summed(count_table(sentences, found), [sentence.lang for sentence in sentences])


def count_table(
    sentences: Sequence[LabelledSentence], found: Sequence[Sequence[Label]]
) -> NDArray[np.int32]:
    """Shaped (sentences, kinds, numbers): 1 where a sentence is scored, then `Counts.numbers`."""
    table = np.zeros((len(sentences), len(KINDS), 1 + len(Counts().numbers())), np.int32)
    for row, sentence, labels in zip(table, sentences, found, strict=True):
        for kind in sentence.complete | sentence.verdicts.keys():
            row[KINDS.index(kind)] = [1, *count(sentence, labels, kind).numbers()]
    return table


def summed(table: NDArray[np.int32], langs: Sequence[str]) -> Scores:
    """The scores of rows of `count_table`, given each row's language."""
    column = np.array(langs)
    totals = {lang: table[column == lang].sum(0) for lang in sorted(set(langs))}
    cells = [(kind, lang) for i, kind in enumerate(KINDS) for lang in totals if totals[lang][i, 0]]
    return Scores.of(totals, cells)


def reweighted(verdicts: Tally, sentences: int, prevalence: float) -> Tally:
    """The tally to expect if that share of the sentences were positive."""
    negatives = sentences - verdicts.gold
    if not (verdicts.gold and negatives):
        return verdicts
    weight = verdicts.gold * (1 - prevalence) / (prevalence * negatives)
    return replace(verdicts, found=verdicts.right + weight * (verdicts.found - verdicts.right))


def _measures(counts: Counts, sentences: int, prevalence: float | None) -> dict[str, Any]:
    verdicts = reweighted(counts.sentence, sentences, prevalence) if prevalence else counts.sentence
    span = counts.span
    spans = (
        span.precision,
        span.recall,
        span.f1,
        counts.exact.f1,
        counts.word.f1,
        counts.tag_macro_f1,
    )
    values = [
        *(value if span.gold else None for value in spans),
        *(
            share.recall if share.gold else None
            for share in (counts.type, counts.cue, counts.claim)
        ),
        *(verdicts.precision, verdicts.recall, verdicts.f1),
    ]
    return dict(zip(MEASURES, values, strict=True))


def as_label(finding: Finding, origin: int = 0) -> Label:
    """The finding with its offsets counted from `origin`."""

    def extent(span: Span | None) -> Extent | None:
        return (span.start - origin, span.end - origin) if span else None

    start, end = finding.start - origin, finding.end - origin
    cue, claim = extent(finding.cue), extent(finding.claim)
    return Label(finding.kind, start, end, finding.type, cue, claim, finding.score)
