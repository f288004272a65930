"""Files and folders as documents to mine."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sayso.errors import SaysoError, check_choice
from sayso.files.columns import column_named, find_text_column, name_key
from sayso.files.formats import FORMAT_BY_SUFFIX, INPUT_FORMATS, prepare, read_tables
from sayso.files.source import Input, Source, cannot_read, format_suffix
from sayso.files.survey import Survey, survey
from sayso.files.table import Table, cell_text
from sayso.records import Document


@dataclass(frozen=True)
class _Part:
    table: Table
    rows: int
    types: dict[str, set[type]]
    text_columns: list[str]
    id_column: str | None

    def documents(self) -> Iterator[Document]:
        for number, row in enumerate(self.table.rows(), 1):
            identity = number if self.id_column is None else row.get(self.id_column)
            if not isinstance(identity, int):
                identity = cell_text(identity) or f"row {number}"
            for column in self.text_columns:
                meta = {name: row[name] for name in row if name not in (column, self.id_column)}
                text = cell_text(row.get(column))
                yield Document(text, identity, None, self.table.name, column, meta)


class Documents:
    """A document for each text cell, blank ones included. Each iteration reads the files anew.

    `notes` tells what was chosen or left out, and `rows` counts the rows.
    """

    def __init__(self, parts: list[_Part], notes: list[str]) -> None:
        self._parts = parts
        self.notes = notes
        self.rows = sum(part.rows for part in parts)

    def __iter__(self) -> Iterator[Document]:
        return (document for part in self._parts for document in part.documents())

    def __len__(self) -> int:
        return sum(part.rows * len(part.text_columns) for part in self._parts)

    @property
    def has_several_sources(self) -> bool:
        """Whether it takes a file or a column, besides `doc`, to say where a text is."""
        return sum(len(part.text_columns) for part in self._parts) > 1

    @property
    def id_type(self) -> type:
        types = (part.types[part.id_column] for part in self._parts if part.id_column)
        return int if all(each == {int} for each in types) else str

    @property
    def meta_types(self) -> dict[str, type]:
        """Each column that can be in a document's `meta`, with a type that holds all its cells."""
        seen: dict[str, set[type]] = defaultdict(set)
        for part in self._parts:
            for name, types in part.types.items():
                if name != part.id_column and [name] != part.text_columns:
                    seen[name] |= types - {type(None)}
        widest = {(int,): int, (bool,): bool, (float,): float, (float, int): float}
        return {
            name: widest.get(tuple(sorted(types, key=str)), str) for name, types in seen.items()
        }


def read_documents(
    inputs: Input | Iterable[Input],
    *,
    text_columns: str | Sequence[str] = (),
    id_column: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> Documents:
    """Open files, folders or "-" for standard input, finding the text column if none is named.

    Every file is checked to its end here, so a broken one fails before any work is spent.
    """
    named = [text_columns] if isinstance(text_columns, str) else list(text_columns)
    wanted = [*named, id_column] if id_column else named
    format = format and check_choice("input format", format, INPUT_FORMATS)
    parts: list[_Part] = []
    notes: list[str] = []
    files = _files([inputs] if isinstance(inputs, Input) else inputs, notes)
    sources = [each if isinstance(each, Source) else Source(each, encoding) for each in files]
    if format in (None, "parquet"):
        prepare(sources)
    for source in sources:
        surveyed = cache(survey)
        for table in read_tables(source, wanted, format, read_through=surveyed):
            notes += [table.note] if table.note else []
            parts.append(_part(table, surveyed(table), named, id_column, notes))
    return Documents(parts, notes)


def is_folder(path: str | Path) -> bool:
    """False also for a path that cannot be looked at, so that opening it tells why."""
    return os.path.isdir(path)  # noqa: PTH112


def _files(inputs: Iterable[Input], notes: list[str]) -> Iterator[Input]:
    for given in inputs:
        if isinstance(given, Source) or not is_folder(given):
            yield given
            continue
        visible = sorted(_visible_files(given))
        known = [path for path in visible if format_suffix(path) in FORMAT_BY_SUFFIX]
        if not known:
            raise SaysoError(f"{given} holds no CSV, XLSX, JSON, Parquet or text file.")
        if others := sorted({*visible} - {*known}):
            notes.append(f"{given}: left out {len(others)} file(s) of other types, as {others[0]}.")
        yield from known


def _visible_files(folder: str | Path) -> Iterator[Path]:
    """A broken link is listed too, and an unreadable folder raises: neither may go unmentioned."""
    try:
        with os.scandir(folder) as entries:
            visible = [entry for entry in entries if not entry.name.startswith((".", "~$"))]
        for entry in visible:
            if entry.is_dir(follow_symlinks=False):
                yield from _visible_files(entry.path)
            elif entry.is_file() or entry.is_symlink():
                yield Path(entry.path)
    except OSError as error:
        raise cannot_read(error.filename, error) from error


def _part(
    table: Table, found: Survey, named: list[str], id_column: str | None, notes: list[str]
) -> _Part:
    if not found.rows:
        notes.append(f"{table} has no rows.")
        return _Part(table, 0, {}, [], None)
    columns = list(found.types)
    if id_column:
        id_column = column_named(id_column, columns, str(table))
    else:
        id_column = next((name for name in columns if name_key(name) == "id"), None)
    text_columns = list(dict.fromkeys(column_named(name, columns, str(table)) for name in named))
    if not named:
        column, others = find_text_column(columns, found.sample, str(table))
        text_columns = [column]
        if len(columns) > 1:
            rest = f" Other columns with text: {', '.join(map(repr, others))}." if others else ""
            notes.append(f"{table}: reading the column '{column}'.{rest}")
    return _Part(table, found.rows, found.types, text_columns, id_column)
