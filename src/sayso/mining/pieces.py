"""Sentences as a model's word pieces, with offsets into the untouched text."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Encoding, Tokenizer

from sayso.records import Extent
from sayso.text.markup import Readable, readable


@dataclass(frozen=True, slots=True)
class Pieces:
    """One sentence's pieces. The first and the last are the model's start and end markers."""

    ids: list[int]
    _encoding: Encoding
    _view: Readable

    def extent(self, first: int, last: int) -> Extent:
        """Where the pieces from `first` to `last`, inclusive, lie in the sentence."""
        start, _ = self._encoding.token_to_chars(first) or (0, 0)
        _, end = self._encoding.token_to_chars(last) or (0, 0)
        return self._view.source_offset(start), self._view.source_offset(end)

    def covering(self, extent: Extent) -> tuple[int, int] | None:
        """The first and last piece that `extent` touches, if any."""
        source = self._view.source_offset
        touched = [
            index
            for index, (start, end) in enumerate(self._encoding.offsets)
            if source(start) < extent[1] and source(end) > extent[0]
        ]
        return (touched[0], touched[-1]) if touched else None


def cut_into_pieces(tokenizer: Tokenizer, sentences: Sequence[str]) -> list[Pieces]:
    views = [readable(sentence) for sentence in sentences]
    encodings = tokenizer.encode_batch([view.text for view in views])
    return [Pieces(coded.ids, coded, view) for coded, view in zip(encodings, views, strict=True)]
