"""Writing records as JSON Lines, CSV, XLSX or Parquet."""

import csv
import gzip
import io
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any

from sayso.errors import SaysoError, check_choice
from sayso.files.atomic import check_writable, replacing
from sayso.files.source import format_suffix
from sayso.records import flat_columns

Record = Mapping[str, Any]
Layout = Mapping[str, Any]
"""Each field's type: str, int, float or bool, or the layout of a nested record."""

OUTPUT_FORMATS = ("jsonl", "csv", "xlsx", "parquet")

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Some readers end a line at the first three, and a lone surrogate has no UTF-8.
_UNSAFE_IN_A_LINE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_ROWS_IN_A_SHEET = 1_048_575
_LONGEST_EXCEL_CELL = 32_767
_LONGEST_EXCEL_NUMBER = 10**15
_NO_DATE = datetime(1980, 1, 1)


def output_format(path: Path | None, format: str | None) -> str | None:
    """The format asked for, or the one that the file's name implies; None if neither is given."""
    if format:
        format = check_choice("format", format, OUTPUT_FORMATS)
    elif path:
        format = {"ndjson": "jsonl"}.get(suffix := format_suffix(path), suffix)
        if format not in OUTPUT_FORMATS:
            raise SaysoError(
                f"cannot tell a format from the name {path}. End it in "
                f".{', .'.join(OUTPUT_FORMATS)}, or give --format."
            )
    if path is None and format in ("xlsx", "parquet"):
        raise SaysoError(f"{format} needs a file. Give one with -o.")
    return format


def write_records(
    records: Iterable[Record], layout: Layout, format: str, path: Path | None
) -> None:
    """Write to `path`, which changes only on success, or to standard output."""
    with output_stream(path) as stream:
        _WRITERS[format](records, layout, stream)


def write_draft(records: Iterable[Record], layout: Layout, format: str, draft: Path) -> None:
    """As `write_records`, at a path that `replacing` gave."""
    with _opened(draft) as stream:
        _WRITERS[format](records, layout, stream)


@contextmanager
def output_stream(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file that changes only on success and is gzipped if so named."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    check_writable(path)
    with replacing(path) as draft, _opened(draft) as stream:
        yield stream


def _opened(draft: Path) -> Any:
    # With no time in its header, the same records always give the same bytes.
    is_packed = draft.suffix.lower() == ".gz"
    return gzip.GzipFile(draft, "wb", 6, mtime=0) if is_packed else draft.open("wb")


def spreadsheet_text(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _write_json_lines(records: Iterable[Record], layout: Layout, stream: IO[bytes]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    for record in records:
        line = encode(record)
        if not line.isascii():
            line = _UNSAFE_IN_A_LINE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
        stream.write(f"{line}\n".encode())


def _write_csv(records: Iterable[Record], layout: Layout, stream: IO[bytes]) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as a legacy code page.
    text = io.TextIOWrapper(stream, "utf-8-sig", newline="")
    try:
        csv.writer(text).writerows(
            [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row]
            for row in _grid(records, layout)
        )
    finally:
        text.detach()


def _write_xlsx(records: Iterable[Record], layout: Layout, stream: IO[bytes]) -> None:
    import xlsxwriter

    rows = _grid(records, layout)
    header = next(rows)
    # Beside the draft, the sheets' many megabytes are cleared away even after a kill.
    draft = Path(stream.name)
    with tempfile.TemporaryDirectory(dir=draft.parent if draft.is_file() else None) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(stream, options)
        book.set_properties({"created": _NO_DATE})
        while _fill_sheet(book, header, islice(rows, _ROWS_IN_A_SHEET)) == _ROWS_IN_A_SHEET:
            pass
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _fill_sheet(book: Any, header: list[Any], rows: Iterable[list[Any]]) -> int:
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(header):
        sheet.set_column(column, column, 50 if name in ("text", "claim", "sentence") else 13)
        sheet.write_string(0, column, name, bold)
    number = 0
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row):
            if cell is None or cell == "":
                continue
            if type(cell) in (int, float) and abs(cell) < _LONGEST_EXCEL_NUMBER:
                sheet.write_number(number, column, cell)
            elif len(cell := str(cell)) > _LONGEST_EXCEL_CELL:
                raise SaysoError(
                    f"a cell of '{header[column]}' has {len(cell):,} characters, more than Excel "
                    "holds. Write JSON Lines, CSV or Parquet."
                )
            elif cell.startswith("<r>") and cell.endswith("</r>"):
                # XlsxWriter would take this for its own markup, and write it unescaped.
                sheet.write_rich_string(number, column, cell[0], cell[1], cell[2:])
            else:
                sheet.write_string(number, column, cell)
    sheet.autofilter(0, 0, number, len(header) - 1)
    return number


def _write_parquet(records: Iterable[Record], layout: Layout, stream: IO[bytes]) -> None:
    from sayso.files.parquet import write_rows

    write_rows((_fitted(record, layout) for record in records), layout, stream)


def _fitted(value: Any, field: Any) -> Any:
    """The value in its field's type."""
    if value is None or field in (int, float, bool):
        return value
    if field is not str:
        return {name: _fitted(value.get(name), inner) for name, inner in field.items()} or None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _grid(records: Iterable[Record], layout: Layout) -> Iterator[list[Any]]:
    """A header and rows."""
    columns = flat_columns(layout)
    yield [column.name for column in columns]
    for record in records:
        yield [
            _fitted(record[outer] if inner is None else (record[outer] or {}).get(inner), kind)
            for _, outer, inner, kind in columns
        ]


_WRITERS: dict[str, Callable[[Iterable[Record], Layout, IO[bytes]], None]] = {
    "jsonl": _write_json_lines,
    "csv": _write_csv,
    "xlsx": _write_xlsx,
    "parquet": _write_parquet,
}
