"""One finder's answers on labelled sentences, and the figures that follow from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sayso.evaluation.intervals import RESAMPLES, bootstrap
from sayso.evaluation.scoring import MEASURES, Scores, count_table, predict, scorable, summed
from sayso.mining.finder import Finder, kinds_of
from sayso.mining.miner import languages_of
from sayso.records import Label, LabelledSentence

Block = tuple[str, str, int | None]
"""A kind, a language and a fold."""

LAYOUT = {"model": str, "kind": str, "lang": str, "sentences": int} | {
    name + bound: float for name in MEASURES for bound in ("", "_low", "_high")
}


@dataclass(frozen=True)
class Trial:
    """`sentences` holds only those that the finder is scored on, and `found` its answers."""

    model: str
    sentences: Sequence[LabelledSentence]
    found: Sequence[Sequence[Label]]

    @classmethod
    def run(cls, model: str, finder: Finder, sentences: Iterable[LabelledSentence]) -> Self:
        chosen = scorable(sentences, languages_of(finder), kinds_of(finder))
        return cls(model, chosen, predict(finder, chosen))

    @classmethod
    def joined(cls, model: str, parts: Sequence[Self]) -> Self:
        sentences = [sentence for part in parts for sentence in part.sentences]
        return cls(model, sentences, [labels for part in parts for labels in part.found])

    def where(self, keeps: Callable[[LabelledSentence], bool]) -> Self:
        chosen = list(map(keeps, self.sentences))
        sentences, found = compress(self.sentences, chosen), compress(self.found, chosen)
        return replace(self, sentences=list(sentences), found=list(found))

    @cached_property
    def _table(self) -> NDArray[np.int32]:
        return count_table(self.sentences, self.found)

    @property
    def scores(self) -> Scores:
        return summed(self._table, [sentence.lang for sentence in self.sentences])

    def rows(
        self, prevalence: float | None = None, *, resamples: int = RESAMPLES, seed: int = 0
    ) -> list[dict[str, Any]]:
        """Records in `LAYOUT`: `Scores.rows`, with the bounds of each measure's 95% interval."""
        bounds = bootstrap(self.sentences, self._table, prevalence, resamples, seed)
        return [
            dict.fromkeys(LAYOUT) | {"model": self.model} | row | more
            for row, more in zip(self.scores.rows(prevalence), bounds, strict=True)
        ]

    def by_block(self, measure: str, prevalence: float | None = None) -> dict[Block, float]:
        """The measure in each block that has something to find."""
        values = {}
        for fold in dict.fromkeys(sentence.fold for sentence in self.sentences):
            places = [index for index, each in enumerate(self.sentences) if each.fold == fold]
            scores = summed(self._table[places], [self.sentences[index].lang for index in places])
            for (cell, counts), row in zip(
                scores.counts.items(), scores.rows(prevalence), strict=False
            ):
                if counts.sentence.gold and row[measure] is not None:
                    values[*cell, fold] = row[measure]
        return values
