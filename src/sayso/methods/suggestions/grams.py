"""Finding a model's n-grams in many sentences at once, without spelling out all the others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Name = TypeVar("Name")
Keys = NDArray[np.uint64]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_BITS = 21


class GramTable(Generic[Name]):
    """Named sequences of symbols, each known by a 64-bit key that lasts for this process."""

    def __init__(self, grams: Iterable[tuple[Name, Sequence[str]]]) -> None:
        by_length: dict[int, list[tuple[Name, Sequence[str]]]] = defaultdict(list)
        for gram in grams:
            by_length[len(gram[1])].append(gram)
        self._lengths = set(by_length)
        names, keys = [], [np.zeros(0, np.uint64)]
        for length, named in by_length.items():
            names += [name for name, _ in named]
            keys.append(np.zeros(len(named), np.uint64))
            for symbols in _hashes(symbols for _, symbols in named).reshape(-1, length).T:
                keys[-1] = _extended(keys[-1], symbols)
        order = np.argsort(np.concatenate(keys))
        self._keys = np.concatenate(keys)[order]
        self._names = [names[index] for index in order.tolist()]
        # Nearly every n-gram of a text is unknown, and one read of the sieve says so.
        self._sieve = np.zeros(1 << _SIEVE_BITS, bool)
        self._sieve[_place(self._keys)] = True

    def find(self, sentences: Sequence[Sequence[Sequence[str]]]) -> Iterator[tuple[int, Name]]:
        """The sentence's number and the name, for each occurrence of an n-gram.

        A sentence is layers of equal length, and an n-gram may take each symbol from any layer.
        """
        if not (sentences and self._names):
            return
        layers = np.stack([_hashes(layer) for layer in zip(*sentences, strict=True)])
        owner = np.repeat(np.arange(len(sentences)), [len(each[0]) for each in sentences])
        keys = np.zeros((1, len(owner)), np.uint64)
        for length in range(1, min(max(self._lengths), len(owner)) + 1):
            starts = len(owner) - length + 1
            keys = _extended(keys[:, None, :starts], layers[:, length - 1 :]).reshape(-1, starts)
            if length in self._lengths:
                sifted = np.flatnonzero(self._sieve[_place(keys)])
                candidates, start = keys.ravel()[sifted], sifted % starts
                index = np.searchsorted(self._keys[:-1], candidates)
                hit = (self._keys[index] == candidates) & (
                    owner[start] == owner[start + length - 1]
                )
                names = map(self._names.__getitem__, index[hit].tolist())
                yield from zip(owner[start[hit]].tolist(), names, strict=True)


def _hashes(sequences: Iterable[Sequence[str]]) -> Keys:
    return np.fromiter(map(hash, chain.from_iterable(sequences)), np.int64).view(np.uint64)


def _extended(keys: Keys, symbols: Keys) -> Keys:
    return (keys + symbols + np.uint64(1)) * _MULTIPLIER


def _place(keys: Keys) -> NDArray[np.int64]:
    return (keys >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)
