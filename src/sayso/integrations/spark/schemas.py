"""Records as Spark's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from typing import Any, get_args, get_origin, get_type_hints

import pyarrow
from pyspark.sql import types
from pyspark.sql.pandas.types import to_arrow_type

from sayso.files.writers import Record

_SIMPLE = {str: types.StringType(), int: types.LongType(), float: types.DoubleType()}


def spark_type(field: Any, given: Mapping[str, types.DataType]) -> Any:
    """The type of a layout, a record class or an annotation. `given` overrides fields by name."""
    if is_dataclass(field):
        field = get_type_hints(field)
    if isinstance(field, Mapping):
        return types.StructType(
            [
                types.StructField(name, given[name] if name in given else spark_type(inner, given))
                for name, inner in field.items()
            ]
        )
    if get_origin(field) is tuple:
        return types.ArrayType(spark_type(get_args(field)[0], given))
    # Every column may be null, so `str | None` is a string.
    return _SIMPLE[get_args(field)[0] if get_args(field) else field]


def record_batch(records: Sequence[Record], schema: types.StructType) -> pyarrow.RecordBatch:
    """A field that a record lacks is null, and one that the schema lacks is left out."""
    return pyarrow.RecordBatch.from_struct_array(pyarrow.array(records, to_arrow_type(schema)))
