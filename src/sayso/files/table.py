"""What every reader gives: rows of named cells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from sayso.errors import SaysoError
from sayso.files.source import shown_name

Row = dict[str, Any]

MOST_COLUMNS = 20_000
DEEPEST_NESTING = 100


@dataclass(frozen=True)
class Table:
    """`rows` starts from the top at each call. Cells hold only what JSON can, and never NaN.

    `name` is the file, with the sheet where a workbook has several. `note` tells the user of
    anything in the file that is not in the table.
    """

    name: str
    rows: Callable[[], Iterator[Row]]
    note: str | None = None

    def __str__(self) -> str:
        return shown_name(self.name)


def cell_text(cell: Any) -> str:
    """A cell as text. Null is blank, and a list's entries are lines."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list):
        return "\n".join(map(cell_text, cell))
    return "" if cell is None else str(cell)


def too_wide(place: str) -> SaysoError:
    return SaysoError(
        f"{place}: there are over {MOST_COLUMNS:,} columns. Export only those that you need, "
        "with a row for each text."
    )


def flat_row(record: dict[str, Any], prefix: str = "", depth: int = 1) -> Row:
    """Nested objects become columns with dotted names, such as `review.text`.

    Past `DEEPEST_NESTING` it raises RecursionError, as later steps would do less predictably.
    """
    _check_depth(depth)
    row: Row = {}
    for name, cell in record.items():
        if isinstance(cell, dict):
            row |= flat_row(cell, f"{prefix}{name}.", depth + 1)
        else:
            row[prefix + name] = plain_cell(cell, depth + 1)
    return row


def plain_cell(cell: Any, depth: int = 1) -> Any:
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return cell if cell - cell == 0 else None
    if isinstance(cell, list | tuple):
        _check_depth(depth)
        return [plain_cell(inner, depth + 1) for inner in cell]
    if isinstance(cell, dict):
        _check_depth(depth)
        return {str(name): plain_cell(inner, depth + 1) for name, inner in cell.items()}
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)


def _check_depth(depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise RecursionError(f"nested over {DEEPEST_NESTING} levels deep")
