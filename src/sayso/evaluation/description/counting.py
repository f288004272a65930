"""The summary table, lengths in words, and how often each connective occurs."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from sayso.evaluation.description.samples import Sample
from sayso.evaluation.measures import words_of
from sayso.methods.conditions.connectives import listed
from sayso.records import Label, LabelledSentence

CELL: dict[str, type] = {"kind": str, "lang": str}
SUMMARY = (
    CELL
    | {"group": str, "spans": int, "sentences": int, "labelled": int, "holding": int}
    | {"share": float}
)
QUARTILES = ("least", "lower_quartile", "median", "upper_quartile", "most")
LENGTHS = CELL | {"of": str, "count": int} | dict.fromkeys(("mean", *QUARTILES), float)
CONNECTIVES = CELL | {"rank": int, "connective": str, "count": int, "derived": int, "sample": str}

_WORD = re.compile(r"\w+")
_SHOWN = 5


def summary(sample: Sample) -> list[dict[str, Any]]:
    """The paper's Table 1. `share` is that of the fully labelled sentences that hold the kind."""
    by_group = defaultdict(list)
    for sentence, group in zip(sample.sentences, sample.groups, strict=True):
        by_group[group].append(sentence)
    return [
        {"group": group} | _summary(by_group[group], sample.kind)
        for group in sorted(by_group, key=str)
    ]


def _summary(sentences: Sequence[LabelledSentence], kind: str) -> dict[str, Any]:
    spans = np.array([sum(label.kind == kind for label in each.labels) for each in sentences])
    holds = (spans > 0) | [each.verdicts.get(kind, False) for each in sentences]
    labelled = np.array([kind in each.complete or kind in each.verdicts for each in sentences])
    return {
        "spans": int(spans.sum()),
        "sentences": len(sentences),
        "labelled": int(labelled.sum()),
        "holding": int(holds.sum()),
        "share": float(holds[labelled].mean()) if labelled.any() else None,
    }


def lengths(sample: Sample) -> dict[str, list[int]]:
    """The words in each span and in each sentence. A punctuation mark counts as a word."""
    return {
        "spans": [
            sum(start < label.end and end > label.start for start, end in words_of(sentence))
            for sentence, label in sample.spans
        ],
        "sentences": [len(words_of(sentence)) for sentence in sample.sentences],
    }


def length_rows(words: dict[str, list[int]]) -> list[dict[str, Any]]:
    return [
        {"of": name, "count": len(values), "mean": float(np.mean(values))}
        | dict(zip(QUARTILES, np.percentile(values, range(0, 101, 25)).tolist(), strict=True))
        for name, values in words.items()
        if values
    ]


def connectives(sample: Sample) -> list[dict[str, Any]]:
    """Most frequent first. `sample` marks the rows of the paper's Table 2.

    `derived` counts the occurrences that come from a span's opening words and not from a cue.
    """
    counts: Counter[str] = Counter()
    derived: Counter[str] = Counter()
    for sentence, label in sample.spans:
        if name := connective(sentence, label):
            counts[name] += 1
            derived[name] += label.cue is None
    ranked = sorted(counts, key=lambda name: (-counts[name], name))
    middle = len(ranked) // 4
    marks = dict.fromkeys(range(middle - _SHOWN // 2, middle + _SHOWN // 2 + 1), "75th percentile")
    marks |= dict.fromkeys(range(_SHOWN), "top")
    return [
        {"rank": place + 1, "connective": name, "count": counts[name], "derived": derived[name]}
        | {"sample": marks.get(place)}
        for place, name in enumerate(ranked)
    ]


def connective(sentence: LabelledSentence, label: Label) -> str | None:
    """The cue, else the opening words. A span with a type and no cue was judged to have none."""
    if label.type and not label.cue:
        return None
    start, end = label.cue or (label.start, label.end)
    text = unicodedata.normalize("NFC", sentence.text[start:end]).lower().replace("’", "'")
    return " ".join((text if label.cue else opening(text, sentence.lang)).split()) or None


def opening(text: str, lang: str) -> str:
    """Any modifier, as in "even if", then a listed connective of several words or else one word."""
    first = _WORD.search(text)
    if first is None:
        return ""
    head = first
    if modifier := listed(lang, "modifiers", __package__).match(text, first.start()):
        head = _WORD.search(text, modifier.end()) or first
        if text[modifier.end() : head.start()].strip():
            head = first
    last = listed(lang, "compounds", __package__).match(text, head.start()) or head
    return text[first.start() : last.end()]
