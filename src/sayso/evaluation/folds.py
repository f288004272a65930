"""Dividing labelled sentences into folds, with repeats together."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from sayso.records import LabelledSentence

_NOT_A_WORD = re.compile(r"\W+")


def repeat_key(text: str) -> str:
    """What two texts share if they differ only in case, spacing and punctuation."""
    return _NOT_A_WORD.sub("", unicodedata.normalize("NFKC", text).casefold()) or text


def assign_folds(
    sentences: Sequence[LabelledSentence], folds: int, seed: int = 0
) -> list[LabelledSentence]:
    """The sentences, in order, each with a `fold` from 0. Repeats always share one.

    Sentences that already name exactly that many folds keep them. Otherwise they are dealt out so
    that each fold has its share of every language, of the scorable rows and of each kind.
    """
    keys = [repeat_key(sentence.text) for sentence in sentences]
    firsts = dict(zip(reversed(keys), reversed(sentences), strict=True))
    named = [sentence.fold for sentence in sentences if sentence.fold is not None]
    if len(named) == len(sentences) and len(names := sorted(set(named))) == folds:
        fold_of = {key: names.index(first.fold or 0) for key, first in firsts.items()}
    else:

        def place(key: str) -> tuple[object, ...]:
            shuffled = hashlib.sha256(f"{seed} {key}".encode(errors="replace")).digest()
            return *_stratum(firsts[key]), shuffled

        fold_of = {key: index % folds for index, key in enumerate(sorted(firsts, key=place))}
    return [replace(each, fold=fold_of[key]) for each, key in zip(sentences, keys, strict=True)]


def _stratum(sentence: LabelledSentence) -> tuple[str, bool, list[str]]:
    held = {label.kind for label in sentence.labels}
    held |= {kind for kind, holds in sentence.verdicts.items() if holds}
    return sentence.lang, bool(sentence.complete or sentence.verdicts), sorted(held)
