"""Dividing labels into those to learn from, to set thresholds on, and to report on."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from sayso.errors import SaysoError
from sayso.evaluation.folds import repeat_key
from sayso.records import LabelledSentence

FEWEST_SENTENCES = 20
_DEV_PERCENT = 20
_MOST_DEV = 1500
_SPLIT_BY_NAME = {"valid": "dev", "validation": "dev", "val": "dev", "training": "train"}


class Splits(NamedTuple):
    train: list[LabelledSentence]
    dev: list[LabelledSentence]
    test: list[LabelledSentence]


def split_labels(
    sentences: Sequence[LabelledSentence], seed: int = 0, dev: Sequence[LabelledSentence] = ()
) -> Splits:
    """The splits that the sentences name. With no dev split, a fifth of train becomes it.

    That fifth is chosen by text, so a repeated sentence is never on both sides. `dev`, or its own
    dev split, takes the place of both held-out splits, and is not learnt from.
    """
    splits = _named(sentences)
    if dev:
        given = _named(dev)
        chosen = given.dev or given.train
        apart = {*map(_key, chosen)}
        splits = Splits([each for each in splits.train if _key(each) not in apart], chosen, [])
    _check_learnable(splits.train)
    if splits.dev:
        return splits
    ranked = sorted({*map(_key, splits.train)}, key=lambda key: (zlib.crc32(key, seed), key))
    held = set(ranked[: min(len(ranked) * _DEV_PERCENT // 100, _MOST_DEV)])
    return splits._replace(
        train=[each for each in splits.train if _key(each) not in held],
        dev=[each for each in splits.train if _key(each) in held],
    )


def _named(sentences: Sequence[LabelledSentence]) -> Splits:
    named: dict[str, list[LabelledSentence]] = {name: [] for name in Splits._fields}
    for sentence in sentences:
        name = _SPLIT_BY_NAME.get(sentence.split or "", sentence.split or "train")
        if name not in named:
            raise SaysoError(f"row {sentence.id} is in the split '{name}'. Use train, dev or test.")
        named[name].append(sentence)
    return Splits(**named)


def _check_learnable(train: Sequence[LabelledSentence]) -> None:
    if len(train) < FEWEST_SENTENCES:
        raise SaysoError(
            f"there are {len(train)} sentences to learn from. Label at least {FEWEST_SENTENCES}; "
            "a few hundred work well."
        )
    if not any(each.labels or any(each.verdicts.values()) for each in train):
        raise SaysoError("no sentence to learn from holds a finding. Label some that do.")
    if all(each.verdicts and all(each.verdicts.values()) for each in train):
        raise SaysoError("every sentence to learn from is labelled 1. Add some labelled 0.")


def _key(sentence: LabelledSentence) -> bytes:
    return repeat_key(sentence.text).encode(errors="replace")
