"""Recognising the rating, date, version and product columns, and dividing the rows by them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from sayso.analysis.corpus import Corpus
from sayso.analysis.dates import DATE_ORDERS, NO_DATE, UnsettledOrder, periods, read_days
from sayso.analysis.lexicon import in_any_language
from sayso.analysis.ratings import Ratings, read_ratings
from sayso.analysis.results import Segment
from sayso.analysis.vectors import Flags, Ints
from sayso.errors import SaysoError, check_choice
from sayso.files.columns import column_named, name_key, name_words
from sayso.files.table import cell_text
from sayso.records import Document

NO_COLUMN = "none"

_MISSING = frozenset(("", "na", "n/a", "nan", "nat", "null", "none", "-"))
_MOST_PRODUCT_COLUMNS = 2
_ONE_LANGUAGE = 0.95
_CELLS_TRIED = 200
_ROWS_SAMPLED = 1000
_MOST_LEVELS = 30
_LONGEST_LEVEL = 40


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Columns to use in place of those recognised by name; "none" for none.

    `segments` are further columns to divide by. `date_order` is "dmy" or "mdy".
    """

    rating: str | None = None
    date: str | None = None
    version: str | None = None
    product: str | None = None
    segments: Sequence[str] = ()
    date_order: str | None = None


@dataclass
class Divisions:
    """`days` has each row's date as an ordinal. `notes` tells what could not be used."""

    segments: list[Segment] = field(default_factory=list)
    ratings: Ratings | None = None
    days: Ints | None = None
    notes: list[str] = field(default_factory=list)


def divide(rows: Sequence[Document], columns: Columns) -> Divisions:
    """By the rows' columns. It needs no findings, so a mistake shows before mining starts."""
    if columns.date_order:
        check_choice("date order", columns.date_order, DATE_ORDERS)
    table, found = _Table(rows), Divisions()
    _add_periods(found, table, columns)
    _add_ratings(found, table, columns.rating)
    for name in table.chosen(columns.version, table.named_for("version"))[:1]:
        found.segments.append(_by_value(name, "version", table.cells(name)))
    products = [name for name in table.named_for("product") if _is_product(name, table)]
    for name in table.chosen(columns.product, products[:_MOST_PRODUCT_COLUMNS]):
        found.segments.append(_by_value(name, "product", table.cells(name)))
    for given in columns.segments:
        for name in table.chosen(given, []):
            if name not in {segment.name for segment in found.segments}:
                found.segments.append(_by_value(name, "named", table.cells(name)))
    return found


def with_origins(divisions: Divisions, corpus: Corpus) -> Divisions:
    """Divided by language and by file too, and without any segment of a single level."""
    segments = list(divisions.segments)
    langs = [""] * len(corpus.rows)
    for texts in corpus.texts.values():
        for text in texts:
            langs[text.row] = text.source.lang
    counts = Counter(filter(None, langs))
    if max(counts.values(), default=0) < _ONE_LANGUAGE * counts.total():
        segments.append(_by_value("Language", "language", langs))
    files = {row.file: Path(row.file or "").name for row in corpus.rows}
    if len(set(files.values())) < len(files):
        files = {file: "/".join(Path(file or "").parts[-2:]) for file in files}
    segments.append(_by_value("File", "file", [files[row.file] for row in corpus.rows]))
    return replace(divisions, segments=[each for each in segments if len(each.levels) > 1])


def unused_segments(rows: Sequence[Document], used: Sequence[Segment]) -> list[str]:
    """Other columns that would divide the rows well: a few short names, none of them dominant."""
    table = _Table(rows[:: 1 + len(rows) // _ROWS_SAMPLED])

    def divides_well(cells: list[str]) -> bool:
        counts = Counter(filter(None, cells))
        return (
            2 <= len(counts) <= min(_MOST_LEVELS, len(cells) / 5)
            and counts.total() >= 0.5 * len(cells)
            and max(counts.values()) < 0.9 * counts.total()
            and all(len(each) <= _LONGEST_LEVEL and any(map(str.isalpha, each)) for each in counts)
        )

    taken = {segment.name for segment in used}
    return [name for name in table.names if name not in taken and divides_well(table.cells(name))]


class _Table:
    def __init__(self, rows: Sequence[Document]) -> None:
        self._rows = rows
        shapes = dict.fromkeys(tuple(row.meta) for row in rows)
        self.names = list(dict.fromkeys(name for shape in shapes for name in shape))
        self._cells: dict[str, list[str]] = {}

    def cells(self, name: str) -> list[str]:
        if name not in self._cells:
            cells = (cell_text(row.meta.get(name)).strip() for row in self._rows)
            self._cells[name] = ["" if cell.lower() in _MISSING else cell for cell in cells]
        return self._cells[name]

    def chosen(self, given: str | None, recognised: list[str]) -> list[str]:
        if given is None:
            return recognised
        return [] if given.lower() == NO_COLUMN else [column_named(given, self.names, "the input")]

    def named_for(self, role: str) -> list[str]:
        """The columns whose names suggest the role: the well filled first, then the plainest."""
        names = [
            name
            for name in self.names
            if (words := set(name_words(name))) & in_any_language("columns", role)
            and not words & in_any_language("columns", "other")
            and any(self.cells(name))
        ]
        filled = {name: sum(map(bool, self.cells(name))) for name in names}
        most = max(filled.values(), default=0)
        return sorted(names, key=lambda name: (filled[name] < 0.9 * most, self._rank(name, role)))

    @staticmethod
    def _rank(name: str, role: str) -> bool:
        """`cleanliness_rating` gives way to `rating` and to `overall_rating`."""
        plain = in_any_language("columns", role) | in_any_language("columns", "plain")
        return not plain.issuperset(name_words(name))


def _add_ratings(found: Divisions, table: _Table, given: str | None) -> None:
    for name in table.chosen(given, table.named_for("rating")):
        cells = table.cells(name)
        ratings = read_ratings(name, cells)
        # A score that runs past 10 is more often votes than a rating.
        if ratings and (given or ratings.top <= 10 or "score" not in name_words(name)):
            found.ratings = ratings
            is_read = ~np.isnan(ratings.values)
            step = 10 if ratings.top > 10 else 1
            rounded = np.floor(ratings.values[is_read] / step + 0.5) * step
            levels, inverse = np.unique(rounded, return_inverse=True)
            codes = np.full(len(cells), -1)
            codes[is_read] = inverse
            labels = tuple(f"{level:g}" for level in levels)
            found.segments.append(Segment(name, "rating", labels, codes))
            found.notes += _unread(name, "a rating", cells, codes >= 0)
            return
        if given:
            raise SaysoError(
                f"'{name}' does not hold ratings: it has cells such as "
                f"'{next(filter(None, cells), '')[:40]}'. Choose another column."
            )


def _add_periods(found: Divisions, table: _Table, columns: Columns) -> None:
    order = columns.date_order and columns.date_order.lower()
    notes = []
    # "4.5.10" under "reviewCreatedVersion" would pass for a date.
    named = [name for name in table.named_for("date") if name not in table.named_for("version")]
    for name in table.chosen(columns.date, named):
        cells = table.cells(name)
        try:
            days = read_days(name, cells, order)
        except UnsettledOrder as doubt:
            found.notes.append(str(doubt))
            return
        if 2 * (days != NO_DATE).sum() > sum(map(bool, cells)):
            has_times = any(":" in cell and "00:00:00" not in cell for cell in cells[:_CELLS_TRIED])
            found.days = days
            found.segments.append(periods(name, days, has_times=has_times))
            found.notes += _unread(name, "a date", cells, days != NO_DATE)
            return
        if columns.date or {"date", "fecha"} & set(name_words(name)):
            notes.append(f"'{name}' does not hold dates that can be read, so trends are left out.")
    found.notes += notes[:1]


def _is_product(name: str, table: _Table) -> bool:
    words = set(name_words(name)) - in_any_language("columns", "plain")
    cells = [*filter(None, table.cells(name))]
    return words <= in_any_language("columns", "product") and len(set(cells)) < 0.8 * len(cells)


def _by_value(name: str, role: str, cells: list[str]) -> Segment:
    """Versions in their order, and anything else by size. Case and spacing make no level."""
    spellings: dict[str, str] = {}
    usual = {c: spellings.setdefault(name_key(c), c) for c, _ in Counter(cells).most_common()}
    cells = [usual[cell] for cell in cells]
    counts = Counter(filter(None, cells))
    levels = sorted(counts, key=_natural)
    if role != "version":
        levels.sort(key=lambda level: -counts[level])
    codes = {level: code for code, level in enumerate(levels)}
    return Segment(name, role, tuple(levels), np.array([codes.get(c, -1) for c in cells], np.int64))


def _natural(text: str) -> tuple[list[tuple[int, str]], str]:
    """4.9 before 4.10, and "unknown" before both."""
    numbers = (digits.lstrip("0") for digits in re.findall(r"[0-9]+", text))
    return [(len(digits), digits) for digits in numbers], text


def _unread(name: str, what: str, cells: list[str], is_read: Flags) -> list[str]:
    rows = [row for row, cell in enumerate(cells) if cell and not is_read[row]]
    if not rows:
        return []
    return [
        f"{len(rows):,} cell(s) of '{name}' could not be read as {what}, the first in row "
        f"{rows[0] + 1:,}. Those rows count everywhere else."
    ]
