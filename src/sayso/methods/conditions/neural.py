"""Mining with a trained encoder-decoder, and how one is stored."""

import json
import threading
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from sayso.methods.conditions.clauses import Clause, ConditionFinder
from sayso.methods.conditions.network import EncoderDecoder, padded
from sayso.methods.conditions.sequences import TAGS, UNKNOWN, Words, build, stemmed, windows
from sayso.methods.conditions.variants import VARIANTS
from sayso.mining.folders import MANIFEST, damaged, read_manifest, writing_model
from sayso.records import LANGUAGES
from sayso.training.hardware import best_device

_VOCABULARY = "vocabulary.json"
_WEIGHTS = "weights.npz"
_WINDOWS_AT_ONCE = 64


class Vocabulary:
    def __init__(self, stems: Sequence[str]) -> None:
        self.stems = stems
        self._ids = {stem: index for index, stem in enumerate(stems)}
        self._unknown = self._ids[UNKNOWN]

    def ids(self, stems: Sequence[str]) -> list[int]:
        return [self._ids.get(stem, self._unknown) for stem in stems]


class Locator:
    """A condition's score is the mean chance of its words' tags."""

    def __init__(self, network: EncoderDecoder, vocabulary: Vocabulary) -> None:
        self._device = best_device()
        # In single precision, rounding would let a sentence's neighbours change its score.
        self._network = network.to(self._device, torch.float64).eval()
        self._vocabulary = vocabulary
        self._lock = threading.Lock()

    def __call__(self, sentences: Sequence[str], lang: str) -> list[list[Clause]]:
        words = [stemmed(sentence, lang) for sentence in sentences]
        ids = [self._vocabulary.ids(each.stems) for each in words]
        cuts = [list(windows(len(row))) for row in ids]
        read = [row[window.read] for row, cut in zip(ids, cuts, strict=True) for window in cut]
        chances = iter(self._chances(read))
        return [
            _clauses(each, np.concatenate([next(chances)[window.kept] for window in cut]))
            if cut
            else []
            for each, cut in zip(words, cuts, strict=True)
        ]

    def _chances(self, rows: Sequence[list[int]]) -> list[NDArray[np.float64]]:
        order = sorted(range(len(rows)), key=lambda index: len(rows[index]))
        chances: dict[int, NDArray[np.float64]] = {}
        # PyTorch spreads one batch over the cores by itself.
        with self._lock, torch.inference_mode():
            for first in range(0, len(order), _WINDOWS_AT_ONCE):
                batch = order[first : first + _WINDOWS_AT_ONCE]
                output = self._network(padded([rows[index] for index in batch], self._device))
                chances.update(zip(batch, output.exp().cpu().numpy(), strict=True))
        return [chances[index] for index in range(len(rows))]


def _clauses(words: Words, chances: NDArray[np.float64]) -> list[Clause]:
    tags = "".join(TAGS[tag] for tag in chances.argmax(1))
    return [
        Clause(
            (words.extents[first][0], words.extents[end - 1][1]),
            score=round(float(chances[first:end].max(1).mean()), 3),
        )
        for first, end in build(tags)
    ]


def save(
    folder: Path,
    method: str,
    network: EncoderDecoder,
    vocabulary: Vocabulary,
    *,
    languages: Sequence[str],
    losses: Sequence[float],
) -> None:
    """`losses` holds the training loss of each epoch."""
    settings = {"languages": languages, "epochs": len(losses), "losses": losses}
    arrays = {name: weights.cpu().numpy() for name, weights in network.state_dict().items()}
    with writing_model(folder, method, settings) as draft:
        (draft / _VOCABULARY).write_text(json.dumps(vocabulary.stems), encoding="utf-8")
        np.savez(draft / _WEIGHTS, allow_pickle=False, **arrays)


def load(folder: Path, min_score: float | None) -> ConditionFinder:
    manifest = read_manifest(folder)
    languages = manifest.get("languages")
    if not (isinstance(languages, list) and languages and all(x in LANGUAGES for x in languages)):
        raise damaged(folder, MANIFEST)
    try:
        vocabulary = Vocabulary(json.loads((folder / _VOCABULARY).read_bytes()))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(folder, _VOCABULARY) from error
    network = EncoderDecoder(VARIANTS[manifest["method"]], len(vocabulary.stems))
    try:
        with (folder / _WEIGHTS).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            network.load_state_dict({name: torch.from_numpy(arrays[name]) for name in arrays})
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged(folder, _WEIGHTS) from error
    return ConditionFinder(Locator(network, vocabulary), tuple(languages))
