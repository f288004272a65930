"""All the texts under analysis, each with its row, its question and its findings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sayso.analysis.questions import question_of
from sayso.analysis.results import Counts
from sayso.analysis.vectors import Ints
from sayso.mining.miner import Mined, Summary, as_document
from sayso.records import Document, Finding, SplitDocument

WORDS_IN_A_COPY = 10
"""A shorter text, such as "Good", is often the same from different people."""


Mine = Callable[[list[Document]], Iterable[Mined]]


class Text(NamedTuple):
    row: int
    source: SplitDocument
    findings: list[Finding]


@dataclass(frozen=True)
class Corpus:
    """`texts` has the mined texts by question, which is None outside a survey.

    `rows` has the first document of every row, for its other columns.
    """

    texts: dict[str | None, list[Text]]
    rows: list[Document]
    counts: Counts

    def rows_of(self, question: str | None) -> Ints:
        return np.unique([text.row for text in self.texts[question]])


def gather(documents: Iterable[Document], mine: Mine, *, keep_copies: bool = False) -> Corpus:
    """Mine the documents, each long text once however often it is copied."""
    listed = list(documents)
    columns: dict[str | None, set[str | None]] = defaultdict(set)
    for document in listed:
        columns[document.file].add(document.column)
    questions = {
        (file, column): question_of(column, siblings)
        for file, siblings in columns.items()
        for column in siblings
    }
    rows: list[Document] = []
    kept: list[tuple[int, Document]] = []
    copies = Copies()
    for document, opens_row in _with_row_starts(listed):
        if opens_row:
            rows.append(document)
        question = questions[document.file, document.column]
        if keep_copies or not copies.has_seen(document.text, question):
            kept.append((len(rows) - 1, document))
    summary = Summary()
    texts: dict[str | None, list[Text]] = {questions[each.file, each.column]: [] for each in listed}
    for (row, document), outcome in zip(kept, mine([each for _, each in kept]), strict=True):
        question = questions[document.file, document.column]
        summary.add(outcome)
        if not (outcome.is_blank or outcome.is_foreign):
            texts[question].append(Text(row, outcome.source, outcome.findings))
    counts = Counts(
        rows=len(rows),
        mined=summary.mined,
        foreign=summary.foreign,
        blank=summary.blank,
        copies=len(listed) - len(kept),
        found=Counter(summary.found),
    )
    return Corpus({question: each for question, each in texts.items() if each}, rows, counts)


def row_openers(documents: list[Document]) -> list[Document]:
    """What `Corpus.rows` will be, known before anything is mined."""
    return [document for document, opens_row in _with_row_starts(documents) if opens_row]


def as_documents(texts: Iterable[str | Document | None]) -> Iterator[Document]:
    """A text without an id gets its position, from 1. None and NaN are blank."""
    if isinstance(texts, str):
        raise TypeError("expected many texts and got one. To read a file, use read_documents.")
    return (as_document(text, number) for number, text in enumerate(texts, 1))


class Copies:
    """Remembers long texts, whatever their case and spacing."""

    def __init__(self) -> None:
        self._seen: set[tuple[str | None, str]] = set()

    def has_seen(self, text: str, question: str | None = None) -> bool:
        words = text.lower().split()
        if len(words) < WORDS_IN_A_COPY:
            return False
        known = len(self._seen)
        self._seen.add((question, " ".join(words)))
        return len(self._seen) == known


def _with_row_starts(documents: list[Document]) -> Iterator[tuple[Document, bool]]:
    """Ids may repeat, so a row ends when its id changes or one of its columns comes again."""
    identity = None
    columns: set[str | None] = set()
    for document in documents:
        opens_row = (document.file, document.id) != identity or document.column in columns
        if opens_row:
            identity, columns = (document.file, document.id), set()
        columns.add(document.column)
        yield document, opens_row
