"""Labelled sentences as padded tensors."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import groupby
from typing import Self

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from sayso.mining.decoding import WINDOW, windows
from sayso.mining.pieces import Pieces, cut_into_pieces
from sayso.records import KINDS, TYPES, Extent, LabelledSentence

_TOKENIZE_AT_ONCE = 10_000


@dataclass(frozen=True, slots=True)
class Example:
    """One window of a sentence, with its labels in piece positions."""

    ids: list[int]
    complete: tuple[bool, ...]
    spans: list[tuple[int, int, int, float]]  # kind, first, last, chance
    details: list[tuple[int, ...]]  # kind, first, last, type, then the four pointers


@dataclass(frozen=True)
class Batch:
    ids: Tensor  # [rows, length]
    present: Tensor  # [rows, length]
    complete: Tensor  # [rows, kinds]
    spans: Tensor  # [spans, 4]: row, kind, first, last
    chances: Tensor  # [spans]
    details: Tensor  # [details, 9]: row, then as in Example

    def to(self, device: torch.device) -> Self:
        return type(self)(*(getattr(self, field.name).to(device) for field in fields(self)))


def make_examples(tokenizer: Tokenizer, sentences: Sequence[LabelledSentence]) -> list[Example]:
    examples = []
    for offset in range(0, len(sentences), _TOKENIZE_AT_ONCE):
        some = sentences[offset : offset + _TOKENIZE_AT_ONCE]
        cut = cut_into_pieces(tokenizer, [sentence.text for sentence in some])
        for sentence, pieces in zip(some, cut, strict=True):
            examples += [_example(sentence, pieces, *window) for window in windows(pieces.ids)]
    return examples


def _example(sentence: LabelledSentence, pieces: Pieces, shift: int, ids: list[int]) -> Example:
    def locate(extent: Extent | None) -> tuple[int, int]:
        covered = extent and pieces.covering(extent)
        if not covered or not 0 < covered[0] - shift < len(ids) - 1:
            return 0, 0
        return covered[0] - shift, min(covered[1] - shift, WINDOW - 2)

    spans = []
    details: list[tuple[int, ...]] = []
    for label in sentence.labels:
        first, last = locate((label.start, label.end))
        if first:
            span = KINDS.index(label.kind), first, last
            spans.append((*span, label.chance))
            if label.type:
                pointers = *locate(label.cue), *locate(label.claim)
                details.append((*span, TYPES.index(label.type), *pointers))
    return Example(ids, tuple(kind in sentence.complete for kind in KINDS), spans, details)


def plan_batches(
    examples: Sequence[Example], pieces_per_batch: int, shuffler: random.Random
) -> list[list[Example]]:
    """One epoch's batches in random order, each of sentences of nearly one length."""
    shuffled = shuffler.sample(examples, len(examples))
    shuffled.sort(key=lambda example: len(example.ids))
    batches: list[list[Example]] = [[]]
    for length, alike in groupby(shuffled, key=lambda example: len(example.ids)):
        for example in alike:
            if batches[-1] and (len(batches[-1]) + 1) * length > pieces_per_batch:
                batches.append([])
            batches[-1].append(example)
    shuffler.shuffle(batches)
    return batches


def collate(examples: Sequence[Example]) -> Batch:
    lengths = np.array([len(example.ids) for example in examples])
    present = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(present.shape, dtype=np.int64)
    ids[present] = [piece for example in examples for piece in example.ids]
    spans = [(row, *span) for row, example in enumerate(examples) for span in example.spans]
    details = [(row, *each) for row, example in enumerate(examples) for each in example.details]
    return Batch(
        ids=torch.from_numpy(ids),
        present=torch.from_numpy(present),
        complete=torch.tensor([example.complete for example in examples]),
        spans=torch.tensor([span[:4] for span in spans], dtype=torch.long).view(-1, 4),
        chances=torch.tensor([span[4] for span in spans], dtype=torch.float),
        details=torch.tensor(details, dtype=torch.long).view(-1, 9),
    )
