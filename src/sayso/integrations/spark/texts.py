"""A user's DataFrame, cut down to the columns that tasks read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow
from pyspark.sql import DataFrame, functions
from pyspark.sql.types import BinaryType, NullType, StringType

from sayso.errors import SaysoError
from sayso.files.columns import column_named, name_key

_FRAME = "the DataFrame"


@dataclass(frozen=True)
class Texts:
    """`frame` has `doc`, then `cells` with one text for each of `columns`, then any `meta`."""

    frame: DataFrame
    columns: tuple[str, ...]


def texts_of(frame: DataFrame, text_columns: str | Sequence[str], id_column: str | None) -> Texts:
    names = frame.columns
    if twice := [name for name in names if names.count(name) > 1]:
        raise SaysoError(f"{_FRAME} has several columns named '{twice[0]}'. Rename or drop one.")
    asked = [text_columns] if isinstance(text_columns, str) else text_columns
    columns = tuple(dict.fromkeys(column_named(name, names, _FRAME) for name in asked))
    if not columns:
        raise SaysoError("no text column is named. Give one or more.")
    for name in columns:
        if not isinstance(held := frame.schema[name].dataType, StringType | BinaryType | NullType):
            raise SaysoError(
                f"the column '{name}' holds {held.simpleString()}, not text. Name a column of "
                "strings, or make one with `explode` or `cast`."
            )
    if id_column:
        id_column = column_named(id_column, names, _FRAME)
    else:
        id_column = next((name for name in names if name_key(name) == "id"), None)

    # By position, since Spark would parse the dots and backticks in a name.
    numbered = frame.toDF(*(f"_{number}" for number in range(len(names))))
    column = {name: numbered[number] for number, name in enumerate(names)}
    doc = column[id_column] if id_column else functions.lit(None).cast("string")
    # As bytes, since Spark lets a string hold invalid UTF-8, on which Arrow's decoder stops.
    cells = functions.array(*(column[name].cast("binary") for name in columns))
    rest = [column[name].alias(name) for name in names if name not in (id_column, *columns)]
    # Parquet cannot store a struct without fields.
    meta = [functions.struct(*rest).alias("meta")] if rest else []
    return Texts(numbered.select(doc.alias("doc"), cells.alias("cells"), *meta), columns)


def cells_in(batch: pyarrow.RecordBatch) -> Iterator[str]:
    """Row by row, and within a row column by column."""
    return map(decoded, batch["cells"].flatten().to_pylist())


def decoded(cell: bytes | None) -> str:
    """The text as Spark shows it. A null is blank."""
    return cell.decode(errors="replace") if cell else ""
