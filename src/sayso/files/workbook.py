"""Excel and OpenDocument workbooks."""

import json
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from sayso.errors import SaysoError
from sayso.files.columns import name_key
from sayso.files.confinement import unpack
from sayso.files.grid import Cells, grid_table
from sayso.files.source import LARGEST_READ_WHOLE, Source
from sayso.files.table import Table, cell_text

Sheets = dict[str, list[bytes]]
"""Each sheet's rows as lines of JSON, which take far less memory than the rows would."""

# A report looks in a workbook for findings, then for reviews, and then for a survey.
_unpacked: WeakKeyDictionary[Source, Sheets] = WeakKeyDictionary()


def workbook_tables(source: Source, wanted: Collection[str]) -> list[Table]:
    """The sheet with the wanted columns or else the most text, and those with its columns."""
    if source not in _unpacked:
        _unpacked[source] = _sheets(source)
    tables = {
        sheet: grid_table(source.name, partial(_grid, lines), wanted)
        for sheet, lines in _unpacked[source].items()
    }
    columns = {sheet: {*map(name_key, next(table.rows(), {}))} for sheet, table in tables.items()}
    filled = [sheet for sheet in tables if columns[sheet]]
    if len(filled) < 2:
        return [tables[sheet] for sheet in filled]

    def promise(sheet: str) -> tuple[int, int]:
        cells = (cell for row in tables[sheet].rows() for cell in row.values())
        spaces = sum(cell_text(cell).count(" ") for cell in cells)
        return len(columns[sheet] & {*map(name_key, wanted)}), spaces

    main = max(filled, key=promise)
    alike = [sheet for sheet in filled if columns[sheet] == columns[main]]
    chosen = [
        replace(tables[sheet], name=f"{source.name}#{sheet}") if len(alike) > 1 else tables[sheet]
        for sheet in alike
    ]
    if others := [sheet for sheet in filled if sheet not in alike]:
        note = (
            f"{source}: read the sheet '{main}', and left out {', '.join(map(repr, others))}, with "
            "other columns. To read one of those, name its column with --text-column."
        )
        chosen[0] = replace(chosen[0], note=note)
    return chosen


def _sheets(source: Source) -> Sheets:
    _check_size(source)
    sheets = defaultdict(list)
    lines = iter(unpack(source, "xlsx"))
    for name, rows in zip(lines, lines, strict=True):
        sheets[json.loads(name)].append(rows)
    return sheets


def _check_size(source: Source) -> None:
    size = source.size
    # An old workbook is no archive, and the unpacker tells what is wrong with a damaged one.
    with (
        source.plain_file() as file,
        suppress(zipfile.BadZipFile, NotImplementedError, ValueError),
        zipfile.ZipFile(file) as archive,
    ):
        size = sum(part.file_size for part in archive.infolist())
    if size > LARGEST_READ_WHOLE:
        raise SaysoError(f"{source} unpacks to over 2 GB. Save it as CSV.")
    if size > source.most_unpacked:
        raise source.too_packed()


def _grid(lines: list[bytes]) -> Iterator[Cells]:
    for line in lines:
        yield from json.loads(line, parse_constant=lambda _: None)
