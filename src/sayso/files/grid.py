"""Finding the header in a grid of cells, as a spreadsheet or a CSV file has them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from sayso.errors import SaysoError
from sayso.files.columns import is_text_name, name_key
from sayso.files.source import shown_name
from sayso.files.table import Row, Table, cell_text

Cells = Sequence[Any]

_ROWS_EXAMINED = 50
DEEPEST_HEADER = 15
_GENERIC_SUBHEADINGS = ("Open-Ended Response", "Response")
_NUMBER_OR_DATE = re.compile(r"-?\d[\d.,:/ T-]*")
_SEPARATOR_HINT = re.compile(r"sep=.?")


def grid_table(name: str, grid: Callable[[], Iterable[Cells]], wanted: Collection[str]) -> Table:
    """The table under any title rows. `wanted` holds column names that the user gave."""

    def filled_rows() -> Iterator[Cells]:
        # In a single column, a quoted empty cell is a blank answer and not an empty row.
        return (cells for cells in grid() if _is_filled(cells) or (width == 1 and cells == [""]))

    examined = islice(filter(_is_filled, grid()), _ROWS_EXAMINED)
    width = max(map(_reach, examined), default=0)
    top = [
        [cell_text(cell).strip() for cell in row] for row in islice(filled_rows(), _ROWS_EXAMINED)
    ]
    if not top:
        return Table(name, lambda: iter(()))
    shown = shown_name(name)
    titles, names, headers = _header(top, width, {*map(name_key, wanted)})

    def rows() -> Iterator[Row]:
        for number, cells in enumerate(islice(filled_rows(), titles + headers, None), 1):
            if len(cells) > len(names) and _is_filled(cells[len(names) :]):
                raise SaysoError(
                    f"{shown}, row {number}: it has {_reach(cells)} cells and the header has "
                    f"{len(names)}. Put quotes around any cell that holds the separator."
                )
            row = dict(zip(names, cells, strict=False))
            yield row if len(cells) >= len(names) else dict.fromkeys(names, "") | row

    note = f"{shown}: took {titles} row(s) above the header as a title." if titles else None
    return Table(name, rows, note)


def _header(top: list[list[str]], width: int, wanted: set[str]) -> tuple[int, list[str], int]:
    """The number of title rows, the column names and the number of header rows."""

    def names_the_text(cells: list[str]) -> bool:
        return any(name_key(cell) in wanted or is_text_name(cell) for cell in cells if cell)

    def spans_the_table(cells: list[str]) -> bool:
        is_title = cells[0].endswith(":") or _SEPARATOR_HINT.fullmatch(cells[0])
        return 2 * _reach(cells) > width and not is_title

    def holds_data(cells: list[str]) -> bool:
        return any(map(_NUMBER_OR_DATE.fullmatch, cells))

    candidates = top[:DEEPEST_HEADER]
    first = next((at for at, cells in enumerate(candidates) if spans_the_table(cells)), 0)
    if not names_the_text(top[first]):
        named = (
            at
            for at, cells in enumerate(candidates)
            if names_the_text(cells)
            and not holds_data(cells)
            and (at < first or _reach(cells) > _reach(top[first]) or (width == 1 and at <= 2))
        )
        first = next(named, first)
    header, below = top[first], top[first + 1 : first + 3]
    has_prose = any(len(cell.split()) > 2 and not cell.endswith(("?", ":")) for cell in header)
    if has_prose and not names_the_text(header) and (width == 1 or holds_data(header)):
        return first, _distinct([""] * width), 0
    if len(below) == 2 and below[1][0].startswith('{"ImportId"'):
        # Qualtrics repeats the questions under their codes, and then its own identifiers.
        return first, _distinct(header), 3
    if below and _is_subheader(header, below[0]):
        return first, _distinct(_joined(header, below[0])), 2
    return first, _distinct(header), 1


def _is_subheader(header: list[str], below: list[str]) -> bool:
    if any(cell == _GENERIC_SUBHEADINGS[0] for cell in below):
        return True
    fills_gaps = any(under and not over for over, under in zip(header, below, strict=False))
    return fills_gaps and bool(header[0]) and not below[0]


def _joined(header: list[str], below: list[str]) -> list[str]:
    width = max(len(header), len(below))
    header, below = (row + [""] * (width + 1 - len(row)) for row in (header, below))
    names, group = [], ""
    for at in range(width):
        group = header[at] or group
        has_siblings = not header[at] or (not header[at + 1] and below[at + 1])
        is_part = has_siblings and below[at] and below[at] not in _GENERIC_SUBHEADINGS
        names.append(f"{group} - {below[at]}" if is_part else header[at])
    return names


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell or f"column {position}"
        names[f"{name} (column {position})" if name in names else name] = None
    return list(names)


def _is_filled(cells: Cells) -> bool:
    return any(cell_text(cell).strip() for cell in cells)


def _reach(cells: Cells) -> int:
    """The position, from 1, of the last cell that holds anything."""
    return max((at for at, cell in enumerate(cells, 1) if cell_text(cell).strip()), default=0)
