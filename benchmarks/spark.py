"""Time mining on a two-executor Spark beside `sayso mine`, from Parquet to Parquet.

    python benchmarks/spark.py DATA [--reviews 60000] [--model default]

Both get every core, and their findings must be equal. Needs Java and the spark and dev extras.
Run it on an idle machine.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

import psutil
import pyarrow
import pyarrow.parquet
from mining import run
from spark_cluster import EXECUTORS, local_cluster

from sayso import read_documents
from sayso.integrations.spark import mine
from sayso.mining.miner import usable_cores
from sayso.text.sentences import split_sentences

TASKS = 4 * EXECUTORS
FIRST_JOB = 100
BILLION = 1e9


def write_reviews(path: Path, texts: list[str]) -> Path:
    table = pyarrow.table({"id": range(len(texts)), "review": texts})
    pyarrow.parquet.write_table(table, path)
    return path


def findings_in(path: Path) -> pyarrow.Table:
    table = pyarrow.parquet.read_table(path)
    compared = [name for name in table.column_names if name not in ("file", "meta")]
    return table.select(compared).sort_by("doc")


def megabytes_in(path: Path) -> float:
    files = path.glob("*.parquet") if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files) / 1e6


def time_spark(
    folder: Path, jobs: list[tuple[Path, Path]], model: str
) -> tuple[list[float], float]:
    """The seconds to start and for each job, and the megabytes of the largest Python worker."""
    cores = max(1, usable_cores() // EXECUTORS)
    seconds, started = [], time.perf_counter()
    with local_cluster(folder, cores) as spark:
        seconds.append(time.perf_counter() - started)
        for source, output in jobs:
            started = time.perf_counter()
            reviews = spark.read.parquet(str(source)).repartition(TASKS * cores)
            mine(reviews, "review", model=model).write.parquet(str(output))
            seconds.append(time.perf_counter() - started)
        family = psutil.Process().children(recursive=True)
        workers = [each for each in family if each.name().startswith("python")]
        return seconds, max(each.memory_info().rss for each in workers) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--reviews", type=int, default=60_000)
    parser.add_argument("--model", default="default")
    options = parser.parse_args()
    files = sorted((options.data / "corpora").glob("reviews-en-*.jsonl.gz"))
    texts = [document.text for document in read_documents(files, text_columns="text")]
    random.Random(0).shuffle(texts)
    texts = (texts * (1 + options.reviews // len(texts)))[: options.reviews]
    sentences = sum(len(split_sentences(text, "en")) for text in texts)
    words = sum(len(text.split()) for text in texts)
    print(f"{len(texts):,} reviews, {sentences:,} sentences of {words / sentences:.1f} words")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        reviews = write_reviews(folder / "reviews.parquet", texts)
        few = write_reviews(folder / "few.parquet", texts[:FIRST_JOB])
        by_one, by_spark = folder / "local.parquet", folder / "findings"
        command = "-m", "sayso", "mine", reviews, "-q", "--model", options.model, "-o", by_one
        local, _ = run(*command)
        print(f"sayso mine{local:24.1f} s{sentences / local:8,.0f} sentences/s", flush=True)
        jobs = [(few, folder / "first"), (reviews, by_spark)]
        (start, first, job), memory = time_spark(folder, jobs, options.model)
        print(f"Spark{job:29.1f} s{sentences / job:8,.0f} sentences/s")
        print(f"starting Spark{start:20.1f} s\nits first job, {FIRST_JOB} reviews{first:8.1f} s")
        print(f"Spark runs at {local / job:.0%} of local speed")
        print(f"with its start and first job, at {local / (start + first + job):.0%}")
        print(f"a Python worker holds {memory:.0f} MB")
        found = findings_in(by_spark)
        if found.to_pylist() != findings_in(by_one).to_pylist():
            raise SystemExit("the findings differ")
        print(f"all {len(found):,} findings are equal")
        scale = BILLION / sentences
        print(
            f"a billion sentences: {job * usable_cores() * scale / 3600:,.0f} core-hours, "
            f"{len(found) * scale / 1e6:,.0f} million findings, "
            f"{megabytes_in(reviews) * scale / 1e3:,.0f} GB in, "
            f"{megabytes_in(by_spark) * scale / 1e3:,.0f} GB out"
        )


if __name__ == "__main__":
    main()
