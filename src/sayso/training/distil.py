"""A network's beliefs as soft labels, for another network to learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from sayso.mining.decoding import choose_extents, choose_types, windows
from sayso.mining.pieces import cut_into_pieces
from sayso.mining.tagger import Window
from sayso.records import KINDS, TYPES, Label
from sayso.training.examples import Examples
from sayso.training.hardware import best_device, fast_twin
from sayso.training.network import Network
from sayso.training.ragged import Ragged

_LEAST_CHANCE = 0.02
_LEAST_DESCRIBED = 0.3
_PIECES_PER_BATCH = {"cpu": 2_000, "cuda": 60_000}


def beliefs(network: Network, ids: Ragged) -> Examples:
    """Each window with every likely span. The best span from a likely start has its details."""
    twin, device = fast_twin(network).eval(), best_device()
    batches = [
        batch
        for length in np.unique(ids.lengths).tolist()
        for alike in [np.flatnonzero(ids.lengths == length)]
        for batch in np.array_split(
            alike, 1 + len(alike) * length // _PIECES_PER_BATCH[device.type]
        )
    ]
    parts = [_read(twin, ids.take(batch), device) for batch in batches]
    return Examples.joined(parts).take(np.argsort(np.concatenate(batches)))


@torch.inference_mode()
def _read(network: Network, windows: Ragged, device: torch.device) -> Examples:
    """The beliefs about windows of one length."""
    ids = torch.from_numpy(windows.values).to(device).long().view(len(windows), -1)
    present = torch.ones_like(ids, dtype=torch.bool)
    logits = network(ids, present)
    starts, ends = logits.start.sigmoid(), logits.end[..., :-1].softmax(-1)
    # No span begins or ends on the markers around the sentence.
    starts[..., 0] = starts[..., -1] = 0
    chances = starts[..., None] * ends
    likely = chances >= _LEAST_CHANCE
    spans = torch.column_stack([likely.nonzero(), (100 * chances[likely]).round().long()])
    sure = starts >= _LEAST_DESCRIBED
    described = torch.column_stack([sure.nonzero(), ends[sure].argmax(-1)])
    details = np.zeros((len(described), 9), dtype=np.int64)
    if len(described):
        rows = described[:, 0]
        outputs = network.details(logits.states[rows], present[rows], described[:, 1:])
        types, pointers = (_array(output) for output in outputs)
        details[:, :4] = _array(described)
        details[:, 4] = choose_types(types, details[:, 1])
        for first in (0, 2):
            extents = choose_extents(pointers[:, first], pointers[:, first + 1])
            details[:, 5 + first : 7 + first] = [extent or (0, 0) for extent in extents]
    spans_by_row, details_by_row = (
        Ragged(table[:, 1:].astype(np.int8), np.bincount(table[:, 0], minlength=len(ids)))
        for table in (_array(spans), details)
    )
    return Examples(windows, np.ones((len(ids), len(KINDS)), bool), spans_by_row, details_by_row)


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.cpu().numpy()


def soft_labels(
    network: Network, tokenizer: Tokenizer, sentences: Sequence[str]
) -> list[tuple[Label, ...]]:
    """`beliefs` for each sentence, in code points."""
    ids = Ragged.of([ids for _, ids in _windows(tokenizer, sentences)])
    return as_labels(beliefs(network, ids), tokenizer, sentences)


def as_labels(
    believed: Examples, tokenizer: Tokenizer, sentences: Sequence[str]
) -> list[tuple[Label, ...]]:
    """Beliefs about the windows of `sentences`, as each sentence's labels."""
    found: list[dict[tuple[str, int, int], Label]] = [{} for _ in sentences]
    for row, (window, _) in enumerate(_windows(tokenizer, sentences)):
        for label in _labels(window, believed.spans[row], believed.details[row]):
            # Overlapping windows see a span twice, and the surer sight stands.
            key = label.kind, label.start, label.end
            if label.chance >= found[window.sentence].get(key, label).chance:
                found[window.sentence][key] = label
    return [tuple(labels.values()) for labels in found]


def _windows(tokenizer: Tokenizer, sentences: Sequence[str]) -> Iterator[tuple[Window, list[int]]]:
    for index, text in enumerate(sentences):
        (pieces,) = cut_into_pieces(tokenizer, [text])
        for shift, ids in windows(pieces.ids):
            yield Window(index, text, pieces, shift), ids


def _labels(window: Window, spans: list[list[int]], details: list[list[int]]) -> Iterator[Label]:
    # Spans that differ only within a word become one.
    percents: dict[tuple[int, int, int], int] = {}
    for kind, first, last, percent in spans:
        if extent := window.extent((first, last)):
            percents[kind, *extent] = percents.get((kind, *extent), 0) + percent
    described = {}
    for kind, first, last, type_index, *at in details:
        if extent := window.extent((first, last)):
            cue, claim = (window.extent((at[i], at[i + 1])) if at[i] else None for i in (0, 2))
            described[kind, *extent] = Label(KINDS[kind], *extent, TYPES[type_index], cue, claim)
    for (kind, start, end), percent in percents.items():
        label = described.get((kind, start, end), Label(KINDS[kind], start, end))
        yield replace(label, chance=min(percent, 100) / 100)
