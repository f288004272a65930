"""Writing an analysis: as the page, or as a table."""

from collections.abc import Callable, Mapping
from pathlib import Path

from sayso.analysis.study import Analysis
from sayso.errors import SaysoError, check_choice
from sayso.files.atomic import check_writable, replacing
from sayso.files.source import format_suffix
from sayso.files.writers import OUTPUT_FORMATS, output_format, write_records
from sayso.report.page import page
from sayso.report.tables import TABLES

_PAGE = ("html", "htm")


def write_report(
    analysis: Analysis,
    path: str | Path | None,
    *,
    format: str | None = None,
    table: str = "themes",
    title: str = "Feedback",
    settings: Mapping[str, str] | None = None,
    patterns: bool = True,
    notify: Callable[[str], None] | None = None,
) -> None:
    """Write the page if `path` ends in .html, and else a `table`: themes, quotes or rates.

    `path` changes only on success. With None, the table goes to standard output in `format`.
    `settings` are listed on the page, and `notify` is told of any long wait.
    """
    path = None if path is None else Path(path)
    format = check_output(path, format, table)
    if path and format in _PAGE:
        content = page(analysis, title, settings or {}, patterns=patterns, notify=notify)
        with replacing(path) as draft:
            draft.write_text(content, encoding="utf-8")
    else:
        layout, records = TABLES[table.lower()]
        write_records(records(analysis), layout, format, path)


def check_output(path: Path | None, format: str | None, table: str) -> str:
    """The format to write in. Raises for what could not be written, so call it before mining."""
    check_choice("table", table, TABLES)
    if path:
        check_writable(path)
    if path and (path.suffix.lower()[1:] in _PAGE or (format or "").lower() in _PAGE):
        return _PAGE[0]
    if path and not format and format_suffix(path) not in (*OUTPUT_FORMATS, "ndjson"):
        raise SaysoError(
            f"cannot tell a format from the name {path}. End it in .html for the page, or in "
            f".{', .'.join(OUTPUT_FORMATS)} for a table."
        )
    return output_format(path, format) or "jsonl"
