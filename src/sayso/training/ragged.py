"""Millions of short lists in two arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Ragged:
    """`values` holds the lists' items end to end. An item is a number or a row of numbers."""

    values: Integers
    lengths: Integers

    @classmethod
    def of(cls, lists: Sequence[Sequence[Any]], *item_shape: int) -> Self:
        values = np.array([item for items in lists for item in items], dtype=np.int32)
        lengths = np.array([len(items) for items in lists], dtype=np.int32)
        return cls(values.reshape(-1, *item_shape), lengths)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        values, lengths = zip(*((part.values, part.lengths) for part in parts), strict=True)
        return cls(np.concatenate(values), np.concatenate(lengths))

    @cached_property
    def starts(self) -> Integers:
        return np.cumsum(self.lengths, dtype=np.int64) - self.lengths

    @cached_property
    def owners(self) -> Integers:
        """For each item, the list that it is in."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, index: int) -> list[Any]:
        return self.values[self.starts[index] :][: self.lengths[index]].tolist()

    def take(self, indices: Integers) -> Self:
        return self.runs(self.starts[indices], self.lengths[indices])

    def runs(self, starts: Integers, lengths: Integers) -> Self:
        """New lists, each of so many items of `values` from a start."""
        shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        return type(self)(self.values[np.arange(len(shifts)) + shifts], lengths)
