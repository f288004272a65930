"""More text than the corpora hold, with no text twice, for the benchmarks of speed and scale."""

import gzip
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from sayso.text.sentences import split_sentences

Row = dict[str, Any]


def rows_of(files: Iterable[Path]) -> Iterator[Row]:
    for path in files:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def endless(rows: Callable[[], Iterable[Row]]) -> Iterator[Row]:
    """The rows again and again.

    From the second round on, each sentence has the round's number after its first word, so that
    no cache of texts or sentences could gain by the repetition.
    """
    yield from rows()
    for number in count(2):
        yield from (row | {"text": _marked(row["text"], row["lang"], number)} for row in rows())


def _marked(text: str, lang: str, number: int) -> str:
    for sentence in reversed(split_sentences(text, lang)):
        at = text.find(" ", sentence.start, sentence.end)
        at = sentence.start if at < 0 else at + 1
        text = f"{text[:at]}{number} {text[at:]}"
    return text
