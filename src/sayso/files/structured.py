"""JSON and JSON Lines."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from sayso.errors import SaysoError
from sayso.files.columns import is_text_name
from sayso.files.source import LARGEST_READ_WHOLE, Source
from sayso.files.table import DEEPEST_NESTING, Row, Table, flat_row

TEXT_COLUMN = "text"


def json_lines(source: Source) -> Iterator[tuple[int, Any]]:
    """Each value with its line number."""
    for number, line in enumerate(source.lines(), 1):
        if not line.isspace():
            yield number, _parse(source, line, number)


def json_lines_table(source: Source) -> Table:
    return Table(source.name, lambda: (_row(source, *entry) for entry in json_lines(source)))


def json_table(source: Source) -> Table:
    """A list of records, perhaps inside an object; or one record; or JSON Lines misnamed."""
    # A whole export on one line is common, so a first line that is too long proves nothing.
    with suppress(SaysoError):
        if len(list(islice(filter(str.strip, source.lines()), 2))) == 2 and any(json_lines(source)):
            return json_lines_table(source)
    text = source.text(LARGEST_READ_WHOLE, "Save it as JSON Lines, which may be of any size.")
    content = _parse(source, text or "[]", 1)
    rows = [_row(source, *entry) for entry in enumerate(_records(content), 1)]
    return Table(source.name, lambda: iter(rows))


def _parse(source: Source, text: str, first_line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        line = first_line + min(error.lineno - 1, text.rstrip().count("\n"))
        raise SaysoError(
            f"{source}, line {line}: this is not JSON ({error.msg}, character {error.colno}). "
            "Mend or remove that record."
        ) from error
    except (RecursionError, ValueError) as error:
        raise _too_deep(source, first_line) from error


def _too_deep(source: Source, row: int) -> SaysoError:
    return SaysoError(
        f"{source}, row {row}: a value is too deeply nested, past {DEEPEST_NESTING} levels, or is "
        "a number of thousands of digits. Flatten or remove it."
    )


def _row(source: Source, number: int, record: Any) -> Row:
    if isinstance(record, list):
        raise SaysoError(f"{source}, row {number}: it is a list. Make each record an object.")
    try:
        return flat_row(record if isinstance(record, dict) else {TEXT_COLUMN: record})
    except RecursionError as error:
        raise _too_deep(source, number) from error


def _records(content: Any) -> list[Any]:
    if not isinstance(content, dict):
        return content if isinstance(content, list) else [content]
    if {TEXT_COLUMN, "spans"} <= content.keys():
        # This is one labelled sentence, and not a wrapper around its spans.
        return [content]
    values = list(content.values())
    names, rows = content.get("columns"), content.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        return [
            dict(zip(map(str, names), row, strict=False)) if isinstance(row, list) else row
            for row in rows
        ]
    if lists := list(_lists_of_objects(content, depth=4)):
        longest = max(lists, key=len)
        return [content] if _is_attached(longest, content) else longest
    if values and all(isinstance(each, list) and len(each) == len(values[0]) for each in values):
        return [dict(zip(content, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(
        isinstance(each, dict) and each.keys() == values[0].keys() for each in values
    ):
        # pandas writes a column at a time, keyed by row number.
        if all(key.isdigit() for key in values[0]):
            return [{name: column[key] for name, column in content.items()} for key in values[0]]
        return [{"id": key} | record for key, record in content.items()]
    return [content]


def _is_attached(records: list[Any], owner: dict[str, Any]) -> bool:
    """Whether the records, such as a review's photos, hold no prose while their owner has text."""
    has_text = any(is_text_name(name) and isinstance(each, str) for name, each in owner.items())
    return has_text and " " not in json.dumps(records, separators=(",", ":"))


def _lists_of_objects(content: dict[str, Any], depth: int) -> Iterator[list[Any]]:
    for value in content.values():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield value
        elif isinstance(value, dict) and depth:
            yield from _lists_of_objects(value, depth - 1)
