"""What the methods that learn from whole segments share: examples, thresholds and storage."""

import gzip
import json
import warnings
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sayso.errors import SaysoError
from sayso.methods.verdicts import plain
from sayso.mining.folders import MANIFEST, damaged, read_manifest, writing_model
from sayso.records import LabelledSentence
from sayso.text.sentences import split_sentences
from sayso.training.methods import Job

_WEIGHTS = "weights.json.gz"


class Example(NamedTuple):
    """A labelled segment, in the sentences that a finder would be given."""

    sentences: tuple[str, ...]
    holds: bool


def training_examples(
    job: Job, kind: str, *, has_rounds: bool = False
) -> tuple[list[Example], list[Example]]:
    """Those to learn from and those to set the threshold on. Options that do not apply fail."""
    if job.start:
        raise SaysoError("this method starts from no other model. Leave out --from.")
    if job.epochs and not has_rounds:
        raise SaysoError("this method counts in one pass. Leave out --epochs.")
    return examples(job.train, kind, "to learn from"), examples(job.dev, kind, "to set thresholds")


def examples(labelled: Sequence[LabelledSentence], kind: str, purpose: str) -> list[Example]:
    """The English rows that say whether they hold a `kind`. Both answers must occur."""
    english = [row for row in labelled if row.lang == "en"]
    if others := len(labelled) - len(english):
        warnings.warn(
            f"this method reads only English: left out {others:,} of the {len(labelled):,} "
            f"sentences {purpose}.",
            stacklevel=2,
        )
    found = []
    for row in english:
        holds = row.verdicts.get(kind, any(label.kind == kind for label in row.labels))
        if holds or kind in row.complete or kind in row.verdicts:
            sentences = split_sentences(row.text, row.lang)
            found.append(Example(tuple(plain(sentence.text) for sentence in sentences), holds))
    holding = sum(example.holds for example in found)
    if holding in (0, len(found)):
        raise SaysoError(
            f"of the English sentences {purpose}, {holding:,} hold a {kind} and "
            f"{len(found) - holding:,} do not. This method needs some of each."
        )
    return found


def highest_of_each(segments: Sequence[Example], scores: Sequence[float]) -> list[float]:
    """From a score a sentence to a score a segment, which holds a finding if any sentence does."""
    each = iter(scores)
    return [max((next(each) for _ in segment.sentences), default=0.0) for segment in segments]


def best_threshold(scores: ArrayLike, holds: ArrayLike) -> float:
    """The positive threshold at or over which `scores` give the best F1; the highest, in a tie.

    It lies midway between two scores. An infinite score is accepted whatever the threshold.
    """
    values, gold = np.asarray(scores, float), np.asarray(holds, bool)
    levels = np.union1d(values[np.isfinite(values)], [0.0])
    thresholds = np.append((levels[:-1] + levels[1:]) / 2, levels[-1] + 1)[::-1]
    found = len(values) - np.searchsorted(np.sort(values), thresholds)
    right = gold.sum() - np.searchsorted(np.sort(values[gold]), thresholds)
    return float(thresholds[np.argmax(right / np.maximum(found + gold.sum(), 1))])


def save_model(folder: Path, method: str, threshold: float, weights: Mapping[str, Any]) -> None:
    with writing_model(folder, method, {"threshold": threshold}) as draft:
        (draft / _WEIGHTS).write_bytes(gzip.compress(json.dumps(weights).encode(), 6, mtime=0))


@contextmanager
def saved_model(folder: Path) -> Iterator[tuple[float, dict[str, Any]]]:
    """Give the threshold and the weights. Weights that the block cannot use are damaged."""
    threshold = read_manifest(folder).get("threshold")
    if not (isinstance(threshold, int | float) and threshold > 0):
        raise damaged(folder, MANIFEST)
    try:
        weights = json.loads(gzip.decompress((folder / _WEIGHTS).read_bytes()))
        yield threshold, weights
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
        raise damaged(folder, _WEIGHTS) from error
