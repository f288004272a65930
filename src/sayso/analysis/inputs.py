"""Opening whatever the user has: reviews, a survey, or saved findings and their source."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sayso.analysis.questions import open_answer_columns
from sayso.analysis.saved import documents_from, findings_in
from sayso.errors import SaysoError
from sayso.files.documents import Documents, is_folder, read_documents
from sayso.files.formats import read_tables
from sayso.files.source import STANDARD_INPUT, Source
from sayso.records import Document, Finding


@dataclass(frozen=True)
class Inputs:
    """`findings` is None unless some were saved, and `documents` if their source is missing."""

    documents: list[Document] | None
    findings: list[Finding] | None
    files: list[str]
    notes: list[str]

    def texts(self) -> list[Document]:
        """The documents, or as much of them as the findings quote."""
        if self.documents is not None:
            return self.documents
        return [each.source.document for each in documents_from(self.findings or ())]


def read_inputs(
    paths: Iterable[str | Path],
    *,
    text_columns: Sequence[str] = (),
    id_column: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> Inputs:
    """As `read_documents`, but a survey gives all its open questions, and findings are recognised.

    The source of saved findings is looked for where they say it was, and in their own folder.
    """
    raw: list[Source | Path] = []
    saved: dict[str, list[Finding]] = {}
    for path in paths:
        source = Path(path) if is_folder(path) else Source(path, encoding)
        found = findings_in(source) if isinstance(source, Source) else None
        if found is None:
            raw.append(source)
        else:
            saved[str(path)] = found
    findings = [finding for found in saved.values() for finding in found] if saved else None
    if findings is not None and not raw:
        located = {
            file: _located(file, Path(path).parent)
            for path, found in saved.items()
            for file in dict.fromkeys(finding.file for finding in found)
        }
        if missing := [str(file) for file, place in located.items() if place is None]:
            return Inputs(
                None, findings, list(saved), [f"Could not find {missing[0]}, the source."]
            )
        places = dict.fromkeys(place.resolve() for place in located.values() if place)
        raw = [Source(place, encoding) for place in places]
    documents: list[Document] = []
    notes: list[str] = []
    for source in raw:
        columns = text_columns or _mined_columns(findings or [], source)
        read = _documents(source, columns, id_column, format, encoding)
        documents += read
        notes += read.notes
    names = [each.name if isinstance(each, Source) else str(each) for each in raw]
    return Inputs(documents, findings, [*saved, *names], notes)


def _documents(
    source: Source | Path,
    columns: Sequence[str],
    id_column: str | None,
    format: str | None,
    encoding: str | None,
) -> Documents:
    read = partial(read_documents, source, id_column=id_column, format=format, encoding=encoding)
    try:
        return read(text_columns=columns)
    except SaysoError:
        tables = [] if columns or isinstance(source, Path) else read_tables(source, (), format)
        if not tables or not (answers := open_answer_columns(tables[0])):
            raise
    survey = read(text_columns=answers)
    survey.notes.insert(0, f"{source}: reading {len(answers)} columns of open answers as a survey.")
    return survey


def _mined_columns(findings: list[Finding], source: Source | Path) -> list[str]:
    mined = dict.fromkeys((finding.file, finding.column) for finding in findings)
    name = Path(source.name).name
    own = [column for file, column in mined if Path(_workbook(file or "")).name == name]
    return [column for column in dict.fromkeys(own or [c for _, c in mined]) if column]


def _located(file: str | None, folder: Path) -> Path | None:
    if file is None or file == STANDARD_INPUT:
        return None
    names = dict.fromkeys((Path(file), Path(_workbook(file))))
    places = (place for name in names for place in (folder / name, folder / name.name, name))
    return next((place for place in places if os.path.isfile(place)), None)  # noqa: PTH113


def _workbook(file: str) -> str:
    """Without the sheet's name."""
    book, mark, _ = file.rpartition("#")
    return book if mark and Path(book).suffix else file
