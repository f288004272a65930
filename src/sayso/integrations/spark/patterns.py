"""Phrase patterns on a cluster: every executor routes texts, and each key term is one task."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow
from pyspark.sql import DataFrame, functions
from pyspark.sql.types import StructType

from sayso import patterns
from sayso.errors import SaysoError
from sayso.integrations.spark.driver import Driver, log_in_worker
from sayso.integrations.spark.schemas import record_batch, spark_type
from sayso.integrations.spark.texts import decoded, texts_of
from sayso.patterns.reading import read, term_hint
from sayso.patterns.results import Pattern
from sayso.patterns.settings import Regime
from sayso.patterns.tokens import normalised, words_of
from sayso.records import Document
from sayso.text.markup import readable

_TEXTS_FOR_KEY_TERMS = 20_000


def find_patterns(
    frame: DataFrame,
    text_columns: str | Sequence[str],
    terms: str | Sequence[str] = (),
    *,
    id_column: str | None = None,
    regime: Regime | None = None,
    raw: bool = False,
    key_terms: int = 8,
    examples: int = 3,
    most_clauses: int | None = None,
    lang: str | None = None,
    seed: int = 0,
) -> DataFrame:
    """A row for each pattern, with the fields of `Pattern`, and a partition for each term.

    A term's patterns are those that `sayso.patterns.find_patterns` gives for that term alone, on
    the rows in order of `doc` and then of text. The options are that function's. Without `terms`,
    the best `key_terms` are chosen at once, from a sample that is brought to the driver.
    """
    options: dict[str, Any] = {
        "regime": regime,
        "raw": raw,
        "examples": examples,
        "most_clauses": most_clauses,
        "lang": lang,
        "seed": seed,
    }
    terms = [terms] if isinstance(terms, str) else list(terms)
    texts = texts_of(frame, text_columns, id_column)
    # A run on nothing refuses bad options here, and not in every task.
    patterns.find_patterns([], terms, key_terms=key_terms, **options)

    cells = texts.frame.select("doc", functions.posexplode("cells").alias("column", "text"))
    terms = terms or _key_terms(cells, key_terms, lang)
    terms = list({words_of(term, "en"): term for term in terms}.values())
    routed = cells.mapInArrow(
        _Router([term_hint([term]) for term in terms]).run,
        StructType([*cells.schema]).add("term", "long"),
    )
    # A blank row for each term, so that even one which no text holds is reported.
    blanks = frame.sparkSession.range(len(terms), numPartitions=1).toDF("term")
    by_term = (
        routed.unionByName(blanks, allowMissingColumns=True)
        .repartitionById(len(terms), functions.col("term").cast("int"))
        # ADIOS depends on the order of its input, and a shuffle keeps none.
        .sortWithinPartitions("term", "doc", "column", "text")
    )
    schema = spark_type(Pattern, {"doc": cells.schema["doc"].dataType})
    learner = _Learner(terms, texts.columns, options, schema, Driver.of(frame))
    return by_term.mapInArrow(learner.run, schema)


def _key_terms(cells: DataFrame, most: int, lang: str | None) -> list[str]:
    from sayso.patterns.keyness import key_terms
    from sayso.patterns.survey import FEWEST_USES

    # Ordered by a hash, the sample is the same however the rows are partitioned.
    filled = cells.where(functions.length("text") > 0)
    shuffled = filled.orderBy(functions.xxhash64(functions.col("doc").cast("string"), "text"))
    sample = shuffled.limit(_TEXTS_FOR_KEY_TERMS).select("text").collect()
    collections = read((decoded(row.text) for row in sample), (), lang).collections.values()
    found = [term for each in collections for term in key_terms(each, FEWEST_USES)]
    if not found:
        raise SaysoError(
            f"no key term occurs {FEWEST_USES} times in {len(sample):,} texts. Name the terms, "
            "or give some hundreds of texts on one subject."
        )
    return [" ".join(term.words) for term in sorted(found, key=lambda term: -term.keyness)[:most]]


@dataclass(frozen=True)
class _Router:
    """Copies each text once for every term that it may hold, with that term's number."""

    hints: list[re.Pattern[str]]

    def run(self, batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        for batch in batches:
            plain = [normalised(readable(decoded(each)).text) for each in batch["text"].to_pylist()]
            for term, hint in enumerate(self.hints):
                if rows := [row for row, text in enumerate(plain) if hint.search(text)]:
                    yield batch.take(rows).append_column("term", pyarrow.repeat(term, len(rows)))


@dataclass(frozen=True)
class _Learner:
    terms: list[str]
    columns: tuple[str, ...]
    options: dict[str, Any]
    schema: StructType
    driver: Driver

    def run(self, batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        self.driver.check_version()
        rows = (row for batch in batches for row in batch.to_pylist())
        for number, of_term in groupby(rows, itemgetter("term")):
            log_in_worker(f"learning the patterns of '{self.terms[number]}'")
            yield record_batch(self._patterns(self.terms[number], of_term), self.schema)

    def _patterns(self, term: str, rows: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        ids = []

        def documents() -> Iterator[Document]:
            for place, row in enumerate(row for row in rows if row["text"]):
                ids.append(row["doc"])
                yield Document(decoded(row["text"]), place, column=self.columns[row["column"]])

        survey = patterns.find_patterns(documents(), [term], workers=1, **self.options)
        for note in survey.notes:
            self.driver.tell(f"sayso, on the texts that may hold '{term}': {note}")
        records = [asdict(pattern) for each in survey.terms for pattern in each.patterns]
        # An id may be null or of any type, so the learner is given places instead.
        for example in (example for record in records for example in record["examples"]):
            example["doc"] = ids[example["doc"]]
        return records
