"""The progress of a long run, as a file that is only ever added to.

A line is a CRC-32 and a JSON value, so one that a kill or a full disk cut short is known. The first
line is the header, and each later one a stretch of documents. Findings are kept as offsets: the
texts are read again in any case, and so the file is small and holds almost none of their words.
"""

import json
import os
import zlib
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from sayso.mining.miner import Mined
from sayso.records import Document, Extent, Finding, Span, SplitDocument

FORMAT_VERSION = 1


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._kept = 0

    def read(self) -> Iterator[Any]:
        """The values up to the first damaged line. Asking for the next one keeps the last."""
        with self.path.open("rb") as file:
            for line in file:
                content = line[9:-1]
                if line != _line(content):
                    return
                yield json.loads(content)
                self._kept += len(line)

    def begin(self, header: Mapping[str, Any]) -> None:
        self._kept = 0
        self.add({"format_version": FORMAT_VERSION, **header})

    def add(self, value: Any) -> None:
        """Write after the last line that was kept or added, dropping anything beyond it."""
        line = _line(json.dumps(value, separators=(",", ":")).encode())
        with open(self.path, "ab", opener=partial(os.open, mode=0o600)) as file:
            file.truncate(self._kept)
            file.write(line)
        self._kept += len(line)


def packed(outcome: Mined) -> list[Any]:
    findings = (
        [
            *(each.kind, each.type, each.start, each.end, each.score, each.evidence),
            *(_extent(each.cue), _extent(each.claim), _extent(each.sentence)),
        ]
        for each in outcome.findings
    )
    return [outcome.source.lang, int(outcome.is_foreign), *findings]


def unpacked(entry: list[Any], document: Document) -> Mined:
    """The outcome that was packed, but for `source.sentences`."""
    lang, is_foreign, *rows = entry
    source = SplitDocument(document, lang, ())

    def finding(kind: str, type: str, start: int, end: int, *rest: Any) -> Finding:
        score, evidence, *extents = rest
        cue, claim, sentence = (each and Span.of(document.text, *each) for each in extents)
        spans = {"cue": cue, "claim": claim, "sentence": sentence}
        return Finding.within(
            source, start, end, kind=kind, type=type, score=score, evidence=evidence, **spans
        )

    return Mined(source, [finding(*row) for row in rows], bool(is_foreign))


def _extent(span: Span | None) -> Extent | None:
    return None if span is None else (span.start, span.end)


def _line(content: bytes) -> bytes:
    return b"%08x %s\n" % (zlib.crc32(content), content)
