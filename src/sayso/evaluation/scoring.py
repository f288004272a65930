"""Running a finder over labelled sentences, and counting what it got right."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from sayso.evaluation.measures import Counts, Tally, count
from sayso.mining.finder import Finder
from sayso.mining.miner import Miner, languages_of
from sayso.records import KINDS, Document, Extent, Finding, Label, LabelledSentence, Span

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

    @property
    def mean_span_f1(self) -> float:
        return fmean(each.span.f1 for each in self.counts.values() if each.span.gold)

    def rows(self, prevalence: float | None = None) -> list[dict[str, Any]]:
        """A record a cell, then their mean. A measure that the labels cannot give is None.

        `prevalence` reweights the sentence measures to that share of positive sentences.
        """
        rows: list[dict[str, Any]] = [
            {"kind": kind, "lang": lang, "sentences": self.sentences[kind, lang]}
            | _measures(counts, self.sentences[kind, lang], prevalence)
            for (kind, lang), counts in self.counts.items()
        ]
        if len(rows) < 2:
            return rows
        known = {name: [row[name] for row in rows if row[name] is not None] for name in MEASURES}
        means = {name: fmean(values) if values else None for name, values in known.items()}
        return [*rows, {"kind": "mean", "lang": None, "sentences": None} | means]


def evaluate(finder: Finder, sentences: Sequence[LabelledSentence]) -> Scores:
    """Sentences in a language that the finder does not read are left out."""
    readable = [sentence for sentence in sentences if sentence.lang in languages_of(finder)]
    return score(readable, predict(finder, readable))


def predict(finder: Finder, sentences: Sequence[LabelledSentence]) -> list[list[Label]]:
    """What mining each text gives, sentence splitting included, in the language that it states."""
    documents = (Document(sentence.text, lang=sentence.lang) for sentence in sentences)
    return [[*map(_label, findings)] for findings in Miner(finder).stream(documents)]


def score(sentences: Sequence[LabelledSentence], found: Sequence[Sequence[Label]]) -> Scores:
    """A sentence counts only for the kinds that it is fully labelled for."""
    counts: dict[Cell, Counts] = defaultdict(Counts)
    sizes: dict[Cell, int] = defaultdict(int)
    for sentence, labels in zip(sentences, found, strict=True):
        for kind in sentence.complete | sentence.verdicts.keys():
            counts[kind, sentence.lang] += count(sentence, labels, kind)
            sizes[kind, sentence.lang] += 1
    cells = sorted(counts, key=lambda cell: (KINDS.index(cell[0]), cell[1]))
    return Scores({cell: counts[cell] for cell in cells}, dict(sizes))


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


def _label(finding: Finding) -> Label:
    def extent(span: Span | None) -> Extent | None:
        return (span.start, span.end) if span else None

    cue, claim = extent(finding.cue), extent(finding.claim)
    return Label(finding.kind, finding.start, finding.end, finding.type, cue, claim, finding.score)
