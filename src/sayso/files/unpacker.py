"""The script that `confinement` runs.

Its arguments are a format, and then each file's path and the bytes that it may unpack to. It writes
an empty line after each file. It imports nothing from sayso, so as to start quickly.
"""

import json
import sys
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import IO, Any

STANDARD_INPUT = "-"
PARQUET_BATCH = 256
UNREADABLE, TOO_PACKED, TOO_LARGE, STRAY_CELL = 10, 11, 12, 13

_LARGEST_BATCH = 500_000_000
_ROWS_IN_A_LINE = 200
_MOST_EMPTY_COLUMNS = 1000


def _try_parquet(file: IO[bytes]) -> Iterator[int]:
    """Decode every batch, and give its size in bytes."""
    from arro3.io import read_parquet

    for batch in read_parquet(file, batch_size=PARQUET_BATCH):
        size = sum(map(_size, batch.columns)) + 8 * batch.num_rows
        if size > _LARGEST_BATCH:
            sys.exit(TOO_LARGE)
        yield size


def _size(column: Any) -> int:
    # A dictionary holds each value once, and Python will hold it once a row.
    is_dictionary = column.type.is_dictionary(column.type)
    return (column.cast(column.type.value_type) if is_dictionary else column).nbytes


def _copy_workbook(file: IO[bytes]) -> Iterator[int]:
    """Write lines of JSON, a sheet's name and then some of its rows, and give their sizes."""
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(file)
    for name in book.sheet_names:
        rows = _rows(book.get_sheet_by_name(name, load_merged_cells=False))
        while some := list(islice(rows, _ROWS_IN_A_LINE)):
            lines = f"{json.dumps(name)}\n{json.dumps(some, default=str)}\n"
            yield sys.stdout.buffer.write(lines.encode())


def _rows(sheet: Any) -> Iterator[list[Any]]:
    if not sheet.height:
        return
    top = sheet.to_python(nrows=_ROWS_IN_A_LINE)
    if sum(set(column) == {""} for column in zip(*top, strict=True)) > _MOST_EMPTY_COLUMNS:
        print(sheet.name, file=sys.stderr)
        sys.exit(STRAY_CELL)
    for row in islice(sheet.iter_rows(), sheet.start[0], None):
        # In a single column, an empty cell is a blank answer.
        if len(row) == 1 or row.count("") < len(row):
            # A workbook stores every number as a float.
            yield [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row]


def _main(format: str, *jobs: str) -> None:
    unpack = _try_parquet if format == "parquet" else _copy_workbook
    try:
        for path, most_bytes in zip(jobs[::2], map(int, jobs[1::2]), strict=True):
            with open(0 if path == STANDARD_INPUT else path, "rb") as file:  # noqa: PTH123
                file.seek(0)
                if any(total > most_bytes for total in accumulate(unpack(file))):
                    sys.exit(TOO_PACKED)
            sys.stdout.buffer.write(b"\n")
            sys.stdout.buffer.flush()
    except (SystemExit, ImportError):
        raise
    except MemoryError:
        sys.exit(TOO_LARGE)
    # A panic in Rust arrives as a BaseException.
    except BaseException as error:
        print(*str(error).split(), file=sys.stderr)
        sys.exit(UNREADABLE)


if __name__ == "__main__":
    _main(*sys.argv[1:])
