"""Finders that judge whole English sentences."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple
from unicodedata import normalize

from sayso.errors import SaysoError
from sayso.records import Finding, SplitDocument
from sayso.text.markup import readable

_APOSTROPHE = re.compile("[’´`]")


class Verdict(NamedTuple):
    score: float
    evidence: str


Judge = Callable[[Sequence[str]], list[Verdict | None]]
"""Gives a verdict for each sentence that holds a finding, and None for the rest."""


@dataclass(frozen=True)
class SentenceFinder:
    """Makes each sentence that `judge` accepts a finding of `kind`, with no type."""

    languages: ClassVar[tuple[str, ...]] = ("en",)

    method: str
    kind: str
    judge: Judge

    def find(self, batch: Sequence[SplitDocument]) -> list[list[Finding]]:
        for source in batch:
            if source.lang not in self.languages:
                raise SaysoError(
                    f"{self.method} reads only English, and was given text in '{source.lang}'. "
                    "Use it through Miner, which skips and counts such text."
                )
        verdicts = iter(self.judge([plain(each.text) for one in batch for each in one.sentences]))
        return [
            [
                Finding.within(
                    source,
                    sentence.start,
                    sentence.end,
                    kind=self.kind,
                    type=None,
                    sentence=sentence,
                    score=round(verdict.score, 3),
                    evidence=verdict.evidence,
                )
                for sentence in source.sentences
                if (verdict := next(verdicts))
            ]
            for source in batch
        ]


def plain(text: str) -> str:
    """The text as a method reads it: no markup, and one form of space, apostrophe and accent."""
    return " ".join(_APOSTROPHE.sub("'", normalize("NFC", readable(text).text)).split())
