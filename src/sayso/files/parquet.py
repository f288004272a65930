"""Parquet, read and written a batch at a time."""

import io
import uuid
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import IO, Any
from weakref import WeakSet

from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema, struct_array
from arro3.io import read_json, read_parquet, write_parquet

from sayso.errors import SaysoError
from sayso.files.confinement import check_together, unpack, unreadable
from sayso.files.source import Source
from sayso.files.table import Row, Table, flat_row
from sayso.files.unpacker import PARQUET_BATCH

_ROWS_IN_A_GROUP = 10_000
_ARROW_TYPES = {
    str: DataType.string(),
    int: DataType.int64(),
    float: DataType.float64(),
    bool: DataType.bool(),
}
_tried: WeakSet[Source] = WeakSet()


def try_out(sources: Iterable[Source]) -> None:
    """Raise unless each unpacks within the limits, which makes it safe to unpack here."""
    untried = [source for source in sources if source not in _tried]
    check_together([source for source in untried if source.is_plain], "parquet")
    for source in untried:
        if not source.is_plain:
            unpack(source, "parquet")
    _tried.update(untried)


def parquet_table(source: Source) -> Table:
    try_out([source])

    def rows() -> Iterator[Row]:
        with source.plain_file() as stream:
            try:
                for batch in read_parquet(stream, batch_size=PARQUET_BATCH):
                    names = batch.column_names
                    for cells in zip(*map(_cells, batch.columns), strict=True):
                        yield flat_row(dict(zip(names, cells, strict=True)))
            # The library has no exception class of its own.
            except Exception as error:
                raise unreadable(source, "parquet", error) from error

    return Table(source.name, rows)


def write_rows(
    records: Iterable[Mapping[str, Any]], layout: Mapping[str, Any], stream: IO[bytes]
) -> None:
    """Write records that have each field of `layout`, in its type or as None."""
    # The library hides an exception that passes through it, be it Ctrl-C or a full disk. So it
    # writes to memory, and a failure ends its batches and is raised afterwards.
    held = io.BytesIO()
    failures: list[BaseException] = []

    def pass_on() -> None:
        stream.write(held.getvalue())
        held.seek(0)
        held.truncate()

    def batches(remaining: Iterator[Mapping[str, Any]]) -> Iterator[RecordBatch]:
        try:
            while group := list(islice(remaining, _ROWS_IN_A_GROUP)):
                yield _batch(group, layout)
                pass_on()
        except BaseException as failure:
            failures.append(failure)

    reader = RecordBatchReader.from_batches(_batch([], layout).schema, batches(iter(records)))
    write_parquet(reader, held, compression="zstd(1)", max_row_group_size=_ROWS_IN_A_GROUP)
    if failures:
        raise failures[0]
    pass_on()


def _cells(column: Any) -> list[Any]:
    if DataType.is_list_view(column.type) or DataType.is_large_list_view(column.type):
        column = column.cast(DataType.large_list(column.type.value_field))
    cells = column.to_pylist()
    if column.field.metadata.get(b"ARROW:extension:name") == b"arrow.uuid":
        return [cell and uuid.UUID(bytes=cell) for cell in cells]
    return cells


def _batch(records: list[Any], layout: Mapping[str, Any]) -> RecordBatch:
    try:
        return RecordBatch.from_arrow(_array(records, layout))
    except OverflowError as error:
        raise SaysoError("a number is too long for Parquet. Write JSON Lines.") from error


def _array(values: list[Any], field: Any) -> Array:
    if not isinstance(field, Mapping):
        return Array(values, _ARROW_TYPES[field])
    if not field:
        # Parquet has no record without fields, and only a reader can make a column of type null.
        nulls = read_json(io.BytesIO(b"{}"), Schema([Field("", DataType.null())]))
        return next(nulls).column(0).take(Array([0] * len(values), DataType.int64()))
    arrays = {
        name: _array([value and value[name] for value in values], inner)
        for name, inner in field.items()
    }
    return struct_array(
        list(arrays.values()),
        fields=[Field(name, array.type) for name, array in arrays.items()],
        mask=Array([value is None for value in values], DataType.bool()),
    )
