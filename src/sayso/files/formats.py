"""Choosing the reader for a file."""

import codecs
import re
from collections import deque
from collections.abc import Callable, Collection
from itertools import islice

from sayso.errors import SaysoError
from sayso.files.columns import is_text_name
from sayso.files.delimited import delimited_table, find_separator
from sayso.files.source import LONGEST_LINE, Source
from sayso.files.structured import TEXT_COLUMN, json_lines_table, json_table
from sayso.files.table import MOST_COLUMNS, Table

FORMAT_BY_SUFFIX = {
    **dict.fromkeys(("csv", "tsv", "tab"), "csv"),
    **dict.fromkeys(("xlsx", "xlsm", "xlsb", "xls", "ods"), "xlsx"),
    **dict.fromkeys(("jsonl", "ndjson"), "jsonl"),
    "json": "json",
    **dict.fromkeys(("parquet", "pq"), "parquet"),
    **dict.fromkeys(("txt", "text", "md"), "lines"),
}
INPUT_FORMATS = (*dict.fromkeys(FORMAT_BY_SUFFIX.values()), "document")

_FORMAT_BY_MAGIC = {b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx", b"PAR1": "parquet"}
_NOT_TEXT = (
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"\x7fELF",
    b"BZh9",
    b"\xfd7zX",
    b"7z\xbc",
)
_JSON_OPENING = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:[{"\]]|$))')


def read_tables(
    source: Source,
    wanted: Collection[str],
    format: str | None = None,
    *,
    read_through: Callable[[Table], object] = lambda table: deque(table.rows(), maxlen=0),
) -> list[Table]:
    """A file's tables. `wanted` holds the column names that the user gave.

    It takes a whole pass to tell how a CSV file is quoted. To make use of it, give `read_through`.
    """
    match format or _format_of(source, wanted):
        case "csv":
            return [delimited_table(source, wanted, read_through)]
        case "xlsx":
            from sayso.files.workbook import workbook_tables

            return workbook_tables(source, wanted)
        case "jsonl":
            return [json_lines_table(source)]
        case "json":
            return [json_table(source)]
        case "parquet":
            from sayso.files.parquet import parquet_table

            return [parquet_table(source)]
        case "document":
            remedy = "Divide it, or read it a text a line."
            return [
                Table(source.name, lambda: iter([{TEXT_COLUMN: source.text(LONGEST_LINE, remedy)}]))
            ]
    return [Table(source.name, lambda: ({TEXT_COLUMN: x.rstrip("\r\n")} for x in source.lines()))]


def prepare(sources: Collection[Source]) -> None:
    """Try out Parquet files together, since an export may have thousands of small ones."""
    if parts := [each for each in sources if _FORMAT_BY_MAGIC.get(each.head()[:4]) == "parquet"]:
        from sayso.files.parquet import try_out

        try_out(parts)


def _format_of(source: Source, wanted: Collection[str]) -> str:
    head = source.head()
    if head[:4] in _FORMAT_BY_MAGIC:
        return _FORMAT_BY_MAGIC[head[:4]]
    if head.startswith(_NOT_TEXT):
        raise SaysoError(f"{source} is not text. Give CSV, XLSX, JSON, Parquet or plain text.")
    named = FORMAT_BY_SUFFIX.get(source.suffix)
    # Excel saves tab-separated tables as .txt, and some firms' exports call them .xls.
    if named and named != "lines" and source.suffix != "xls":
        return "json" if named == "jsonl" and head.lstrip(codecs.BOM_UTF8)[:1] == b"[" else named
    # JSON often comes as one line, which may be longer than any other line is allowed to be.
    opening = head.decode("utf-8-sig", "ignore")
    if "\n" not in opening and opening.strip() and _JSON_OPENING.match(opening):
        return "json"
    lines = [line.strip() for line in islice(filter(str.strip, source.lines()), 2)] or [""]
    if _JSON_OPENING.match(lines[0]):
        return "json"
    if any(name != TEXT_COLUMN for name in wanted):
        return "csv"
    separator = find_separator(source)
    cells = lines[0].split(separator or "\n", MOST_COLUMNS)
    if any(is_text_name(cell.strip('" ')) for cell in cells) and (separator or not named):
        return "csv" if len(lines) > 1 else "lines"
    # Taking a line of prose for a header would lose it, so a table has to look like one.
    is_prose = any(cell.startswith(" ") for cell in cells[1:]) or len(lines) == 1
    return "csv" if not is_prose and (separator == "\t" or (separator and not named)) else "lines"
