"""CSV and its relatives, in any usual separator."""

import csv
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from sayso.errors import SaysoError
from sayso.files.columns import is_text_name
from sayso.files.grid import DEEPEST_HEADER, grid_table
from sayso.files.source import LONGEST_LINE, Source
from sayso.files.table import MOST_COLUMNS, Table, too_wide

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\uffff"
_ROWS_SAMPLED = 300


def delimited_table(
    source: Source, wanted: Collection[str], read_through: Callable[[Table], object]
) -> Table:
    """The table in the first way of quoting with which `read_through` gets to the end."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    separator = find_separator(source) or _NO_SEPARATOR
    quotings: list[dict[str, Any]] = [{}, {"escapechar": "\\"}]
    if separator in ("\t", "|", _NO_SEPARATOR):
        # Programs that write these often quote nothing, so a quotation mark is just text.
        quotings.append({"quoting": csv.QUOTE_NONE})
    is_spaced = separator != _NO_SEPARATOR and _is_spaced(source, separator)
    failures = []
    for quoting in quotings:
        grid = partial(_cells, source, delimiter=separator, skipinitialspace=is_spaced, **quoting)
        try:
            table = grid_table(source.name, grid, wanted)
            read_through(table)
        except SaysoError as failure:
            failures.append(failure)
        else:
            return table
    raise failures[0]


def find_separator(source: Source) -> str | None:
    """The separator that gives the most regular table, or None for a single column."""
    regularity = {separator: _regularity(source, separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=regularity.__getitem__)
    return best if regularity[best][0] else None


def _is_spaced(source: Source, separator: str) -> bool:
    """Whether the first line with the separator has a space after each one."""
    header = next((line for line in source.lines() if separator in line), "").split(separator)
    return len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])


def _regularity(source: Source, separator: str) -> tuple[float, int]:
    """The share of rows as wide as a plausible header, and that width."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        filled = filter(any, csv.reader(source.lines(), delimiter=separator))
        rows += (cells[:MOST_COLUMNS] for cells in islice(filled, _ROWS_SAMPLED))
    widths = Counter(map(len, rows))
    best = (0.0, 0)
    for position, header in enumerate(rows[:DEEPEST_HEADER]):
        # In prose a comma has a space after it. A header may too, but then it names the text.
        is_prose = all(cell.startswith(" ") for cell in header[1:]) and (
            position > 0 or not any(map(is_text_name, header))
        )
        if len(header) > 1 and not is_prose:
            share = widths[len(header)] / (len(rows) - position)
            if position == 0 or (share > 0.5 and widths[len(header)] > 1):
                best = max(best, (min(share, 1.0), len(header)))
    return best


def _cells(source: Source, **dialect: Any) -> Iterator[list[str]]:
    reader = csv.reader(source.lines(), strict=True, **dialect)
    line = 1
    try:
        for cells in reader:
            if len(cells) > MOST_COLUMNS:
                raise too_wide(f"{source}, line {line}")
            yield cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise SaysoError(
            f"{source}, the row at line {line}: its quotation marks do not pair up ({error}). "
            'Close the quoted cell, and write a quotation mark inside it as "".'
        ) from error
