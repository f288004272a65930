"""Windows of sentences, with their labels in piece positions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sayso.mining.decoding import WINDOW, windows
from sayso.mining.pieces import Pieces, cut_into_pieces
from sayso.records import KINDS, TYPES, Extent, LabelledSentence
from sayso.training.ragged import Integers, Ragged

_TOKENIZE_AT_ONCE = 10_000

Rows = list[tuple[int, ...]]


@dataclass(frozen=True, eq=False)
class Examples:
    ids: Ragged
    complete: NDArray[np.bool_]  # [examples, kinds]
    spans: Ragged  # kind, first, last, chance in percent
    details: Ragged  # kind, first, last, type, then the four pointers

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, indices: Integers) -> Self:
        ids, spans, details = (each.take(indices) for each in (self.ids, self.spans, self.details))
        return type(self)(ids, self.complete[indices], spans, details)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            Ragged.joined([part.ids for part in parts]),
            np.concatenate([part.complete for part in parts]),
            Ragged.joined([part.spans for part in parts]),
            Ragged.joined([part.details for part in parts]),
        )

    def arrays(self) -> list[NDArray[np.generic]]:
        lists = self.ids, self.spans, self.details
        return [self.complete, *(array for each in lists for array in (each.values, each.lengths))]

    @classmethod
    def from_arrays(cls, complete: NDArray[np.bool_], *arrays: Integers) -> Self:
        ids, spans, details = map(Ragged, arrays[::2], arrays[1::2])
        return cls(ids, complete, spans, details)


def make_examples(tokenizer: Tokenizer, sentences: Sequence[LabelledSentence]) -> Examples:
    firsts = range(0, len(sentences), _TOKENIZE_AT_ONCE)
    return Examples.joined(
        [_examples(tokenizer, sentences[first : first + _TOKENIZE_AT_ONCE]) for first in firsts]
    )


def _examples(tokenizer: Tokenizer, sentences: Sequence[LabelledSentence]) -> Examples:
    cut = cut_into_pieces(tokenizer, [sentence.text for sentence in sentences])
    rows = [
        (ids, [kind in each.complete for kind in KINDS], *_located(each, pieces, shift, len(ids)))
        for each, pieces in zip(sentences, cut, strict=True)
        for shift, ids in windows(pieces.ids)
    ]
    ids, complete, spans, details = zip(*rows, strict=True)
    return Examples(Ragged.of(ids), np.array(complete), Ragged.of(spans, 4), Ragged.of(details, 8))


def _located(
    sentence: LabelledSentence, pieces: Pieces, shift: int, length: int
) -> tuple[Rows, Rows]:
    """The spans that start in a window, and their details."""

    def locate(extent: Extent | None) -> tuple[int, int]:
        covered = extent and pieces.covering(extent)
        if not covered or not 0 < covered[0] - shift < length - 1:
            return 0, 0
        return covered[0] - shift, min(covered[1] - shift, WINDOW - 2)

    spans: Rows = []
    details: Rows = []
    for label in sentence.labels:
        first, last = locate((label.start, label.end))
        if first:
            span = KINDS.index(label.kind), first, last
            spans.append((*span, round(100 * label.chance)))
            if label.type:
                pointers = *locate(label.cue), *locate(label.claim)
                details.append((*span, TYPES.index(label.type), *pointers))
    return spans, details
