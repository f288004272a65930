"""Mining on Apache Spark: a DataFrame of texts in, a DataFrame of findings or patterns out."""

from sayso.errors import require_extra

require_extra("spark", "pyspark", "pyarrow", "pandas")

from sayso.integrations.spark.mining import mine  # noqa: E402
from sayso.integrations.spark.patterns import find_patterns  # noqa: E402

__all__ = ["find_patterns", "mine"]
