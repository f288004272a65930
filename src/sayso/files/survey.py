"""What one pass over a table learns about it."""

import random
from collections import defaultdict
from dataclasses import dataclass

from sayso.files.table import MOST_COLUMNS, Row, Table, too_wide

_ROWS_SAMPLED = 1000
_SHAPES_REMEMBERED = 1000


@dataclass(frozen=True)
class Survey:
    """`types` has each column's types of cell, with NoneType if some row lacks the column."""

    rows: int
    types: dict[str, set[type]]
    sample: list[Row]


def survey(table: Table) -> Survey:
    types: dict[str, set[type]] = defaultdict(set)
    in_every_row: set[str] = set()
    shapes: set[tuple[tuple[str, ...], tuple[type, ...]]] = set()
    sample: list[Row] = []
    chooser, count = random.Random(0), 0
    for count, row in enumerate(table.rows(), 1):
        # Most rows have the names and types of an earlier one, and so tell nothing new.
        if (shape := (tuple(row), tuple(map(type, row.values())))) not in shapes:
            shapes = shapes if len(shapes) < _SHAPES_REMEMBERED else set()
            shapes.add(shape)
            in_every_row = set(row) if count == 1 else in_every_row.intersection(row)
            for name, cell in row.items():
                types[name].add(type(cell))
            if len(types) > MOST_COLUMNS:
                raise too_wide(f"{table}, row {count}")
        if count <= _ROWS_SAMPLED:
            sample.append(row)
        elif (place := int(chooser.random() * count)) < _ROWS_SAMPLED:
            sample[place] = row
    for name in types.keys() - in_every_row:
        types[name].add(type(None))
    return Survey(count, dict(types), sample)
