"""Mining that takes up where an earlier run of the same job stopped."""

import hashlib
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sayso.files.documents import Documents
from sayso.mining.journal import FORMAT_VERSION, Journal, packed, unpacked
from sayso.mining.miner import Mined, Miner
from sayso.records import Document

SECONDS_BETWEEN_SAVES = 2.0

_CHANGES = {
    "format_version": "it is in another format",
    "version": "sayso's version has changed",
    "model": "the model has changed",
    "options": "the options have changed",
    "input": "the input has changed",
}


@dataclass(frozen=True)
class Job:
    """All that decides a run's findings. `model` is called only if progress is saved or found."""

    documents: Documents
    version: str
    model: Callable[[], str]
    options: Mapping[str, Any]

    @cached_property
    def identity(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "version": self.version,
            "model": self.model(),
            "options": dict(self.options),
            "input": _digest(self.documents),
        }


def resumed_outcomes(
    miner: Miner,
    job: Job,
    progress: Path | None,
    *,
    notify: Callable[[str], None],
    warn: Callable[[str], None],
) -> Iterator[Mined]:
    """As `miner.outcomes`, saving to any file `progress`, and first giving what it holds.

    Those outcomes have no `source.sentences`. A run that ends before its first save writes
    nothing. `warn` is told when saved progress cannot be used.
    """
    if progress is None:
        yield from miner.outcomes(job.documents)
        return
    journal, documents, done = Journal(progress), iter(job.documents), 0
    if progress.exists():
        saved = journal.read()
        if change := _change(next(saved, None), job):
            warn(f"Starting afresh. An earlier run saved its progress, but {change}.")
        else:
            done, documents = yield from _replayed(saved, documents)
            notify(f"Resuming: {done:,} of {len(job.documents):,} texts were mined already.")
    yield from _saving(miner.mined_batches(documents), journal, job, done)


def _change(header: Mapping[str, Any] | None, job: Job) -> str | None:
    if header is None:
        return "it is damaged"
    changed = (name for name in _CHANGES if header.get(name) != job.identity[name])
    return next(map(_CHANGES.get, changed), None)


def _replayed(
    stretches: Iterator[Any], documents: Iterator[Document]
) -> Generator[Mined, None, tuple[int, Iterator[Document]]]:
    """The saved outcomes. Returns their number, and the documents that are left."""
    done = 0
    for digest, entries in stretches:
        covered = list(islice(documents, len(entries)))
        # The header is not enough: a file may have been edited while the earlier run read it.
        if _digest(covered) != digest:
            return done, chain(covered, documents)
        yield from map(unpacked, entries, covered)
        done += len(covered)
    return done, documents


def _saving(
    batches: Iterator[list[Mined]], journal: Journal, job: Job, done: int
) -> Iterator[Mined]:
    unsaved: list[Mined] = []
    has_begun, due = done > 0, time.monotonic() + SECONDS_BETWEEN_SAVES
    for batch in batches:
        unsaved += batch
        done += len(batch)
        # A long run saves its last stretch too, since closing a large workbook takes a while.
        if has_begun if done == len(job.documents) else time.monotonic() >= due:
            if not has_begun:
                journal.begin(job.identity)
            digest = _digest(each.source.document for each in unsaved)
            journal.add([digest, [*map(packed, unsaved)]])
            unsaved, has_begun, due = [], True, time.monotonic() + SECONDS_BETWEEN_SAVES
        yield from batch


def _digest(documents: Iterable[Document]) -> str:
    """Of contents alone, so that an input may be copied, moved or piped in again."""
    digest = hashlib.sha256()
    for each in documents:
        fields = f"{len(each.text), each.id, each.lang, each.column, each.meta}{each.text}"
        digest.update(fields.encode(errors="surrogatepass"))
    return digest.hexdigest()
