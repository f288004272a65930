"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from sayso.errors import SaysoError
from sayso.files.columns import name_key
from sayso.files.grid import grid_table
from sayso.files.source import Source
from sayso.files.table import Table, cell_text, plain_cell

LARGEST_UNPACKED = 2_000_000_000
"""In bytes. A workbook is read whole."""


def workbook_tables(source: Source, wanted: Collection[str]) -> list[Table]:
    """The sheet with the wanted columns or else the most text, and those with its columns."""
    tables = {
        sheet: grid_table(source.name, partial(iter, grid), wanted)
        for sheet, grid in _grids(source).items()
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


def _grids(source: Source) -> dict[str, list[list[Any]]]:
    with source.binary() as stream:
        with suppress(zipfile.BadZipFile):
            if (
                sum(part.file_size for part in zipfile.ZipFile(stream).infolist())
                > LARGEST_UNPACKED
            ):
                raise SaysoError(f"{source} unpacks to over 2 GB. Save it as CSV.")
        stream.seek(0)
        try:
            book = CalamineWorkbook.from_filelike(stream)
            return {sheet: _grid(book, sheet) for sheet in book.sheet_names}
        except CalamineError as error:
            raise SaysoError(
                f"{source} is not a readable workbook ({error}). Save it again, with no password."
            ) from error


def _grid(book: CalamineWorkbook, sheet: str) -> list[list[Any]]:
    rows = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python()
    return [[*map(_cell, row)] for row in rows]


def _cell(cell: Any) -> Any:
    # A workbook stores every number as a float.
    return int(cell) if isinstance(cell, float) and cell.is_integer() else plain_cell(cell)
