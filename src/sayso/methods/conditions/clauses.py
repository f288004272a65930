"""What the condition methods share: from places in plain sentences to findings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from sayso.records import LANGUAGES, Extent, Finding, Span, SplitDocument
from sayso.text.markup import Readable, readable


class Clause(NamedTuple):
    """A condition, by its offsets in one sentence."""

    extent: Extent
    cue: Extent | None = None
    score: float = 1.0
    evidence: str | None = None


Locate = Callable[[Sequence[str], str], list[list[Clause]]]
"""Given sentences without markup and their one language, each one's clauses in text order."""


@dataclass(frozen=True)
class ConditionFinder:
    """Makes each clause that `locate` gives a condition. The papers know no types or claims."""

    kind: ClassVar[str] = "condition"

    locate: Locate
    languages: tuple[str, ...] = LANGUAGES

    def find(self, batch: Sequence[SplitDocument]) -> list[list[Finding]]:
        findings: list[list[Finding]] = [[] for _ in batch]
        for lang in {source.lang for source in batch if source.sentences}:
            sentences = [
                (index, sentence, readable(sentence.text))
                for index, source in enumerate(batch)
                if source.lang == lang
                for sentence in source.sentences
            ]
            located = self.locate([shown.text for *_, shown in sentences], lang)
            for (index, sentence, shown), clauses in zip(sentences, located, strict=True):
                findings[index] += (
                    _finding(batch[index], sentence, shown, clause) for clause in clauses
                )
        return findings


def in_source(sentence: Span, shown: Readable, extent: Extent) -> Extent:
    """From offsets in a sentence without its markup to offsets in the document."""
    start, end = (sentence.start + shown.source_offset(offset) for offset in extent)
    return start, end


def _finding(source: SplitDocument, sentence: Span, shown: Readable, clause: Clause) -> Finding:
    cue = in_source(sentence, shown, clause.cue) if clause.cue else None
    return Finding.within(
        source,
        *in_source(sentence, shown, clause.extent),
        kind=ConditionFinder.kind,
        type=None,
        cue=Span.of(source.document.text, *cue) if cue else None,
        sentence=sentence,
        score=clause.score,
        evidence=clause.evidence,
    )
