"""Dividing labels into those to learn from, to set thresholds on, and to report on."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from sayso.errors import SaysoError
from sayso.records import LabelledSentence

FEWEST_SENTENCES = 20
_DEV_PERCENT = 20
_MOST_DEV = 1500
_SPLIT_BY_NAME = {"valid": "dev", "validation": "dev", "val": "dev", "training": "train"}


class Splits(NamedTuple):
    train: list[LabelledSentence]
    dev: list[LabelledSentence]
    test: list[LabelledSentence]


def split_labels(sentences: Sequence[LabelledSentence], seed: int = 0) -> Splits:
    """The splits that the sentences name. With no dev split, a fifth of train becomes it.

    That fifth is chosen by text, so a repeated sentence is never on both sides.
    """
    named: dict[str, list[LabelledSentence]] = {name: [] for name in Splits._fields}
    for sentence in sentences:
        name = _SPLIT_BY_NAME.get(sentence.split or "", sentence.split or "train")
        if name not in named:
            raise SaysoError(f"row {sentence.id} is in the split '{name}'. Use train, dev or test.")
        named[name].append(sentence)
    train, dev, test = named.values()
    if len(train) < FEWEST_SENTENCES:
        raise SaysoError(
            f"there are {len(train)} sentences to learn from. Label at least {FEWEST_SENTENCES}; "
            "a few hundred work well."
        )
    if not any(each.labels or any(each.verdicts.values()) for each in train):
        raise SaysoError("no sentence to learn from holds a finding. Label some that do.")
    if not dev:
        ranked = sorted({_key(each) for each in train}, key=lambda key: zlib.crc32(key, seed))
        held = set(ranked[: min(len(ranked) * _DEV_PERCENT // 100, _MOST_DEV)])
        dev = [each for each in train if _key(each) in held]
        train = [each for each in train if _key(each) not in held]
    return Splits(train, dev, test)


def _key(sentence: LabelledSentence) -> bytes:
    return " ".join(sentence.text.casefold().split()).encode(errors="replace")
