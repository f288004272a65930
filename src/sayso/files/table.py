"""What every reader gives: rows of named cells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True)
class Table:
    """`rows` starts from the top at each call. Cells hold only what JSON can, and never NaN.

    `name` is the file, with the sheet where a workbook has several. `note` tells the user of
    anything in the file that is not in the table.
    """

    name: str
    rows: Callable[[], Iterator[Row]]
    note: str | None = None


def cell_text(cell: Any) -> str:
    """A cell as text. Null is blank, and a list's entries are lines."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list):
        return "\n".join(map(cell_text, cell))
    return "" if cell is None else str(cell)


def plain_cell(cell: Any) -> Any:
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return cell if cell - cell == 0 else None
    if isinstance(cell, list | tuple):
        return [*map(plain_cell, cell)]
    if isinstance(cell, dict):
        return {str(name): plain_cell(inner) for name, inner in cell.items()}
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)


def flat_row(record: dict[str, Any], prefix: str = "") -> Row:
    """Nested objects become columns with dotted names, such as `review.text`."""
    row: Row = {}
    for name, cell in record.items():
        if isinstance(cell, dict):
            row |= flat_row(cell, f"{prefix}{name}.")
        else:
            row[prefix + name] = plain_cell(cell)
    return row
