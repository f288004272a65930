"""From a DataFrame of texts to a DataFrame of findings, with no shuffle."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow
from pyspark import TaskContext
from pyspark.sql import DataFrame

from sayso.errors import SaysoError
from sayso.integrations.spark.driver import Driver, log_in_worker
from sayso.integrations.spark.models import ShippedModel, finder_in_worker, ship
from sayso.integrations.spark.schemas import record_batch, spark_type
from sayso.integrations.spark.texts import cells_in, texts_of
from sayso.mining.miner import Mined, Miner
from sayso.records import FINDING_FIELDS, Document

# These are copied from the input in Arrow, so they keep their types and cost no Python.
_CARRIED = ("doc", "meta")
_OWN = {"column": str, **FINDING_FIELDS}
# A batch of long texts can have hundreds of thousands, each with a copy of its row's `meta`.
_FINDINGS_AT_ONCE = 2000


def mine(
    frame: DataFrame,
    text_columns: str | Sequence[str],
    *,
    id_column: str | None = None,
    model: str | Path = "default",
    lang: str | None = None,
    kinds: Iterable[str] = (),
    types: Iterable[str] = (),
    min_score: float | None = None,
    answers_are: str | None = None,
    list_skipped: bool = False,
) -> DataFrame:
    """A row for each finding, with the fields of `Finding` but `file`. A partition is a task.

    `doc` is `id_column`, else a column named `id`, else null, and `meta` holds any other columns.
    `model` is a name or a folder on the driver. It and the next five options are `Miner`'s.
    With `list_skipped`, each text in a language that the model does not read gets a row whose
    `kind` is null. Bad options are refused here, before any job runs.
    """
    if not isinstance(model, str | Path):
        raise SaysoError("a finder object cannot go to the executors. Give a name or a folder.")
    options: dict[str, Any] = {
        "lang": lang,
        "kinds": kinds if isinstance(kinds, str) else list(kinds),
        "types": types if isinstance(types, str) else list(types),
        "min_score": min_score,
        "answers_are": answers_are,
    }
    texts = texts_of(frame, text_columns, id_column)
    Miner(model, **options)  # Refuses a bad option or model here, and not in every task.

    carried = {each.name: each.dataType for each in texts.frame.schema if each.name in _CARRIED}
    task = _Task(
        model=ship(model, frame.sparkSession.sparkContext),
        options=options,
        columns=texts.columns,
        list_skipped=list_skipped,
        driver=Driver.of(frame),
    )
    found = texts.frame.mapInArrow(task.run, spark_type({**_OWN, **carried}, carried))
    return found.select("doc", *(name for name in found.columns if name != "doc"))


@dataclass(frozen=True, kw_only=True)
class _Task:
    model: ShippedModel
    options: dict[str, Any]
    columns: tuple[str, ...]
    list_skipped: bool
    driver: Driver

    def run(self, batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        self.driver.check_version()
        finder = finder_in_worker(self.model, self.options["min_score"])
        context = TaskContext.get()
        threads = context.cpus() if context else 1
        log_in_worker(f"mining with {self.model.name}, threads: {threads}")
        waiting: deque[pyarrow.RecordBatch] = deque()

        def documents() -> Iterator[Document]:
            for batch in filter(len, batches):
                waiting.append(batch)
                for place, text in enumerate(cells_in(batch)):
                    row, column = divmod(place, len(self.columns))
                    yield Document(text, row, column=self.columns[column])

        # One stream for the whole partition, so that no thread idles at the end of a batch.
        outcomes = Miner(finder, workers=threads, **self.options).outcomes(documents())
        for first in outcomes:
            batch = waiting.popleft()
            rest = islice(outcomes, len(batch) * len(self.columns) - 1)
            records = chain.from_iterable(map(self._records, chain([first], rest)))
            while some := list(islice(records, _FINDINGS_AT_ONCE)):
                yield _with_carried_columns(some, batch)

    def _records(self, outcome: Mined) -> list[dict[str, Any]]:
        if not outcome.is_foreign:
            return [finding.to_dict() for finding in outcome.findings]
        document, lang = outcome.source.document, outcome.source.lang
        if self.list_skipped:
            return [{"doc": document.id, "column": document.column, "lang": lang}]
        self.driver.tell(
            "sayso skipped texts in languages that the model does not read. "
            "To get a row for each, pass list_skipped=True."
        )
        return []


def _with_carried_columns(
    records: list[dict[str, Any]], source: pyarrow.RecordBatch
) -> pyarrow.RecordBatch:
    """Each record's `doc` is its row in `source`."""
    found, rows = record_batch(records, spark_type(_OWN, {})), [each["doc"] for each in records]
    for name in source.schema.names:
        if name in _CARRIED:
            found = found.append_column(name, source[name].take(rows))
    return found
