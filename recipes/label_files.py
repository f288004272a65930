"""Labels kept without their text: JSON Lines of document ids and offsets, compressed with xz.

The first line is `{"format_version": 1}`. Every other line is one sentence:
`[source, document, start, end, labels]`. A label is `[kind, start, end, percent]`, or, with its
details, `[type, start, end, percent, cue, claim]`. Its offsets count from the sentence's start.
"""

import json
import lzma
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sources import SourceDocument

from sayso.files.atomic import replacing
from sayso.records import KIND_BY_TYPE, Label, LabelledSentence

HEADER = {"format_version": 1}
FOLDER = Path(__file__).parent / "labels"


class Place(NamedTuple):
    source: str
    document: str
    start: int
    end: int


def write_labels(path: Path, labelled: Iterable[tuple[Place, Iterable[Label]]]) -> None:
    _write_rows(path, ([*place, [*map(_packed, labels)]] for place, labels in labelled))


def read_labels(
    path: Path, documents: Mapping[tuple[str, str], SourceDocument]
) -> list[LabelledSentence]:
    return [
        LabelledSentence(
            id=f"{source}/{document}/{start}",
            text=documents[source, document].text[start:end],
            lang=documents[source, document].lang,
            labels=tuple(_unpacked(*label) for label in labels),
        )
        for source, document, start, end, labels in _read_rows(path)
    ]


def read_places(path: Path) -> list[Place]:
    return [Place(*row[:4]) for row in _read_rows(path)]


def _write_rows(path: Path, rows: Iterable[list[Any]]) -> None:
    ordered = [HEADER, *sorted(rows, key=lambda row: row[:4])]
    with replacing(path) as draft, lzma.open(draft, "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(row, separators=(",", ":")) + "\n" for row in ordered)


def _read_rows(path: Path) -> list[list[Any]]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        header, *rows = map(json.loads, file)
    if header != HEADER:
        raise ValueError(f"{path} is in an unknown format: {header}")
    return rows


def _packed(label: Label) -> list[Any]:
    head = [label.type or label.kind, label.start, label.end, round(100 * label.chance)]
    return [*head, label.cue, label.claim] if label.type else head


def _unpacked(name: str, start: int, end: int, percent: int, *details: list[int] | None) -> Label:
    if not details:
        return Label(name, start, end, chance=percent / 100)
    cue, claim = (extent and (extent[0], extent[1]) for extent in details)
    return Label(KIND_BY_TYPE[name], start, end, name, cue or None, claim or None, percent / 100)
