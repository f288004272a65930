"""Reading back the findings that `sayso mine` wrote, in any of its formats."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.files.formats import read_tables
from sayso.files.source import LARGEST_READ_WHOLE, LONGEST_LINE, Source
from sayso.files.table import Row, Table, cell_text
from sayso.files.writers import spreadsheet_text
from sayso.mining.miner import Mined, split_document
from sayso.records import KIND_BY_TYPE, KINDS, LANGUAGES, Document, Finding, Span, SplitDocument

_FIELDS = frozenset(("kind", "sentence.start", "sentence.end"))
_BINARY = (b"PK\x03\x04", b"PAR1")


def read_findings(path: str | Path) -> list[Finding]:
    """The findings in a JSON Lines, CSV, XLSX or Parquet file that `sayso mine` wrote."""
    findings = findings_in(Source(path))
    if findings is None:
        raise SaysoError(f"{path} does not hold findings. Give a file that `sayso mine` wrote.")
    return findings


def findings_in(source: Source) -> list[Finding] | None:
    """The file's findings, or None if it holds something else."""
    head = source.head().replace(b"\0", b"")
    if not head.startswith(_BINARY) and not (b"kind" in head and b"start" in head):
        return None
    try:
        tables = read_tables(source, ())
    except SaysoError:
        if head.startswith(_BINARY) or b"sentence" in head:
            raise
        return None
    if not tables or not next(tables[0].rows(), {}).keys() >= _FIELDS:
        return None
    return [finding for table in tables for finding in _findings(table)]


class SavedFindings:
    """Stands in for a miner, giving each document the findings that were saved for it."""

    def __init__(self, findings: Sequence[Finding], documents: Iterable[Document]) -> None:
        """Raise unless every finding is in one of the documents, where it says that it is."""
        self.documents = list(documents)
        self._found: dict[int, list[Finding]] = defaultdict(list)
        places = defaultdict(list)
        id_columns = _unsaved_columns(findings, self.documents)
        for document in self.documents:
            ids = {str(document.id), *(cell_text(document.meta.get(c)) for c in id_columns)}
            for identity in ids:
                places[document.column, identity].append(document)
        for finding in findings:
            self._place(finding, places.get((finding.column, str(finding.doc)), []))

    def _place(self, finding: Finding, candidates: list[Document]) -> None:
        holders = [each for each in candidates if _holds(each, finding)]
        holders = [each for each in holders if _same_name(each.file, finding.file)] or holders
        if not holders:
            raise SaysoError(
                f"the finding '{finding.text[:60]}' of document {finding.doc} is not in "
                f"{finding.file}. That file has changed since it was mined, or is another. "
                "Mine it again, or report on it directly."
            )
        # Rows may share an id and a text, and then each has its own copy of the finding.
        document = next((each for each in holders if not self._has(each, finding)), None)
        if document is not None:
            self._found[id(document)].append(finding)

    def _has(self, document: Document, finding: Finding) -> bool:
        return any(
            (each.start, each.end, each.kind) == (finding.start, finding.end, finding.kind)
            for each in self._found.get(id(document), ())
        )

    def outcomes(self, documents: list[Document], lang: str | None = None) -> Iterator[Mined]:
        for document in documents:
            found = self._found.get(id(document), [])
            source = split_document(document, found[0].lang if found else lang)
            yield Mined(source, found, is_foreign=source.lang not in ("", *LANGUAGES))


def documents_from(findings: Iterable[Finding]) -> list[Mined]:
    """As much of each document as its findings quote, with spaces for the rest."""
    by_document: dict[tuple[Any, ...], list[list[Finding]]] = defaultdict(list)
    for finding in findings:
        # Texts mined one at a time have no id, so a clash of offsets tells them apart.
        alike = by_document[finding.file, finding.doc, finding.column]
        if not alike or not _belongs_with(finding, alike[-1]):
            alike.append([])
        alike[-1].append(finding)
    documents = [found for alike in by_document.values() for found in alike]
    if sum(max(each.sentence.end for each in found) for found in documents) > LARGEST_READ_WHOLE:
        raise SaysoError(
            "by their offsets, these findings come from over 2 GB of text. Give fewer at a time, "
            "or mine again if the file is damaged."
        )
    return [*map(_rebuilt, documents)]


def _belongs_with(finding: Finding, others: list[Finding]) -> bool:
    mine = finding.sentence
    return all(
        (other.start, other.end, other.kind) != (finding.start, finding.end, finding.kind)
        if other.sentence == mine
        else other.sentence.end <= mine.start or mine.end <= other.sentence.start
        for other in others[-50:]
    )


def _rebuilt(found: list[Finding]) -> Mined:
    sentences = sorted({each.sentence for each in found}, key=lambda span: span.start)
    text = ""
    for sentence in sentences:
        text = text.ljust(sentence.start) + sentence.text
    first = found[0]
    document = Document(text, first.doc, first.lang, first.file, first.column, first.meta)
    return Mined(SplitDocument(document, first.lang, tuple(sentences)), found)


def _findings(table: Table) -> Iterator[Finding]:
    for number, row in enumerate(table.rows(), 1):
        try:
            yield _finding(row)
        except (KeyError, OverflowError, TypeError, ValueError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)[:200]
            raise SaysoError(
                f"{table}, row {number}: this is not a finding as `sayso mine` writes them "
                f"({cause}). Upgrade sayso if a newer release wrote it; otherwise mend or remove "
                "the row, or mine again."
            ) from error


def _finding(row: Row) -> Finding:
    sentence = _span(row, "sentence")
    start, end = _offset(row["start"]), _offset(row["end"])
    kind, type_, lang = row["kind"], row.get("type") or None, row["lang"]
    if sentence is None or not 0 <= sentence.start <= start < end <= sentence.end < LONGEST_LINE:
        raise ValueError("its offsets are outside its sentence")
    if kind not in KINDS or lang not in LANGUAGES or (type_ and KIND_BY_TYPE.get(type_) != kind):
        raise ValueError(f"its kind, type or language is unknown: {kind}, {type_}, {lang}")
    if not 0 <= (score := float(cell_text(row["score"]).replace(",", "."))) <= 1:
        raise ValueError("its score is not from 0 to 1")
    if isinstance(row["doc"], list):
        raise ValueError("its doc is a list")
    meta = {name[5:]: _unguarded(cell) for name, cell in row.items() if name.startswith("meta.")}
    finding = Finding(
        doc=_unguarded(row["doc"]),
        file=_unguarded(cell_text(row.get("file"))) or None,
        column=_unguarded(cell_text(row.get("column"))) or None,
        kind=kind,
        type=type_,
        text=sentence.text[start - sentence.start : end - sentence.start],
        start=start,
        end=end,
        cue=_span(row, "cue"),
        claim=_span(row, "claim"),
        sentence=sentence,
        lang=lang,
        score=score,
        evidence=_unguarded(cell_text(row.get("evidence"))) or None,
        meta=meta,
    )
    doc = finding.doc
    is_number = isinstance(doc, str) and doc.isascii() and doc.isdigit() and str(int(doc)) == doc
    return replace(finding, doc=int(str(doc))) if is_number and "sentence" in row else finding


def _span(row: Row, name: str) -> Span | None:
    if row.get(f"{name}.start") in (None, ""):
        return None
    start, end = _offset(row[f"{name}.start"]), _offset(row[f"{name}.end"])
    text = cell_text(row.get(f"{name}.text", row.get(name)))
    text = text if len(text) == end - start else _unguarded(text)
    if len(text) != end - start:
        raise ValueError(f"its {name} is not as long as its offsets say")
    return Span(start, end, text)


def _offset(cell: Any) -> int:
    """pandas saves a column that has gaps as 11.0."""
    return int(cell_text(cell).removesuffix(".0"))


def _unguarded(cell: Any) -> Any:
    """Without the apostrophe that kept a spreadsheet from running it."""
    is_guarded = isinstance(cell, str) and cell[:1] == "'" and spreadsheet_text(cell[1:]) == cell
    return cell[1:] if is_guarded else cell


def _unsaved_columns(findings: Sequence[Finding], documents: list[Document]) -> set[str]:
    """A column that `--id-column` named is the one missing from the findings' other columns."""
    if not findings or not documents:
        return set()
    return set(documents[0].meta) - set(findings[0].meta) - {each.column for each in findings}


def _holds(document: Document, finding: Finding) -> bool:
    there = document.text[finding.start : finding.end]
    # Spreadsheets and Parquet cannot keep every control character.
    return there == finding.text or (
        len(there) == len(finding.text)
        and all(a == b or not a.isprintable() for a, b in zip(there, finding.text, strict=True))
    )


def _same_name(first: str | None, second: str | None) -> bool:
    return Path(first or "").name == Path(second or "").name
