"""Examples as batches of padded tensors."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sayso.training.examples import Examples
from sayso.training.ragged import Integers, Ragged


@dataclass(frozen=True)
class Batch:
    ids: Tensor  # [rows, length]
    present: Tensor  # [rows, length]
    complete: Tensor  # [rows, kinds]
    spans: Tensor  # [spans, 4]: row, kind, first, last
    chances: Tensor  # [spans]
    details: Tensor  # [details, 9]: row, then as in Examples


def plan_batches(
    lengths: Integers, pieces_per_batch: int, shuffler: np.random.Generator
) -> list[Integers]:
    """One epoch's batches in random order, each the indices of sentences of nearly one length."""
    shuffled = shuffler.permutation(len(lengths))
    left = shuffled[np.argsort(-lengths[shuffled].astype(np.int16), kind="stable")]
    batches = []
    while len(left):
        size = max(pieces_per_batch // int(lengths[left[0]]), 1)
        batches.append(left[:size])
        left = left[size:]
    return [batches[index] for index in shuffler.permutation(len(batches))]


def collate(examples: Examples, device: torch.device) -> Batch:
    spans, details = (
        np.column_stack([each.owners, each.values]) for each in (examples.spans, examples.details)
    )
    chances = spans[:, 4].astype(np.float32) / 100
    arrays = *padded(examples.ids), examples.complete, spans[:, :4].copy(), chances, details
    return Batch(*(torch.from_numpy(each).to(device, non_blocking=True) for each in arrays))


def padded(ids: Ragged) -> tuple[Integers, NDArray[np.bool_]]:
    """The ids as a matrix, and which of its cells hold one."""
    present = np.arange(ids.lengths.max()) < ids.lengths[:, None]
    matrix = np.zeros(present.shape, dtype=np.int64)
    matrix[present] = ids.values
    return matrix, present
