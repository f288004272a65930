"""The finder behind the bundled models and those that `sayso train` fine-tunes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.mining.decoding import windows
from sayso.mining.model import Model
from sayso.mining.pieces import Pieces, cut_into_pieces
from sayso.mining.runtime import Described, PieceExtent, Reading, Runtime
from sayso.records import KINDS, TYPES, Extent, Finding, Label, Span, SplitDocument, overlap
from sayso.text.words import whole_words

_PIECES_PER_BATCH = 2048
_SENTENCES_AT_ONCE = 5000
LEAST_SUPPORT = 0.02


class Window(NamedTuple):
    """Part or all of sentence number `sentence`. Its piece 1 is the sentence's `shift + 1`."""

    sentence: int
    text: str
    pieces: Pieces
    shift: int

    def extent(self, piece_extent: PieceExtent | None) -> Extent | None:
        if piece_extent is None:
            return None
        first, last = piece_extent
        return whole_words(self.text, *self.pieces.extent(first + self.shift, last + self.shift))


class Tagger:
    def __init__(self, model: Model, *, min_score: float | None = None) -> None:
        """`min_score` replaces the threshold that the model was saved with."""
        self._tokenizer = model.tokenizer
        self._runtime = Runtime(model)
        self._scorings = [model.scoring.of(kind) for kind in KINDS]
        self._least_supports = [
            max(each.support(each.threshold if min_score is None else min_score), LEAST_SUPPORT)
            for each in self._scorings
        ]

    def find(self, batch: Sequence[SplitDocument]) -> list[list[Finding]]:
        tagged = iter(self.tag([sentence.text for each in batch for sentence in each.sentences]))
        return [
            [
                _finding(each, sentence, label)
                for sentence in each.sentences
                for label in next(tagged)
            ]
            for each in batch
        ]

    def tag(self, sentences: Sequence[str]) -> list[list[Label]]:
        """Each sentence's labels in text order, with their score as `chance`."""
        tagged: list[list[Label]] = [[] for _ in sentences]
        for window, reading in self.read(sentences):
            labels = (self.label(window, described) for described in reading.chosen)
            tagged[window.sentence] += filter(None, labels)
        return [_distinct(labels) if len(labels) > 1 else labels for labels in tagged]

    def read(self, sentences: Sequence[str]) -> Iterator[tuple[Window, Reading]]:
        """The windows in which the network saw anything, in no particular order."""
        for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
            yield from self._read_from(sentences, first)

    def _read_from(self, sentences: Sequence[str], first: int) -> Iterator[tuple[Window, Reading]]:
        # Only windows of one length share a batch: padding would let neighbours affect rounding.
        by_length = defaultdict(list)
        cut = cut_into_pieces(self._tokenizer, sentences[first : first + _SENTENCES_AT_ONCE])
        for index, pieces in enumerate(cut, first):
            for shift, ids in windows(pieces.ids):
                by_length[len(ids)].append((ids, Window(index, sentences[index], pieces, shift)))
        for length, alike in by_length.items():
            size = _PIECES_PER_BATCH // length
            for offset in range(0, len(alike), size):
                batch = alike[offset : offset + size]
                readings = self._runtime.read([ids for ids, _ in batch], self._least_supports)
                yield from ((batch[row][1], reading) for row, reading in readings.items())

    def label(self, window: Window, described: Described) -> Label | None:
        """The label of a chosen span, or None if it holds no word."""
        extent = window.extent(described.span[:2])
        if extent is None:
            return None
        kind = KINDS[described.kind]
        return Label(
            kind,
            *extent,
            type=TYPES[described.type],
            cue=window.extent(described.cue),
            claim=None if kind == "suggestion" else window.extent(described.claim),
            chance=round(self._scorings[described.kind].score(described.span.chance), 3),
        )


def load(folder: Path, min_score: float | None) -> Tagger:
    return Tagger(Model.load(folder), min_score=min_score)


def _distinct(labels: list[Label]) -> list[Label]:
    """Overlapping windows, and widening to whole words, can give one span twice."""
    kept: list[Label] = []
    for label in sorted(labels, key=lambda each: (-each.chance, each.start, each.end, each.kind)):
        extent = label.start, label.end
        if not any(
            other.kind == label.kind and overlap(extent, (other.start, other.end)) >= 0.5
            for other in kept
        ):
            kept.append(label)
    return sorted(kept, key=lambda each: (each.start, each.end, each.kind))


def _finding(source: SplitDocument, sentence: Span, label: Label) -> Finding:
    def span(extent: Extent | None) -> Span | None:
        if extent is None:
            return None
        return Span.of(source.document.text, sentence.start + extent[0], sentence.start + extent[1])

    return Finding.within(
        source,
        sentence.start + label.start,
        sentence.start + label.end,
        kind=label.kind,
        type=label.type,
        cue=span(label.cue),
        claim=span(label.claim),
        sentence=sentence,
        score=label.chance,
    )
