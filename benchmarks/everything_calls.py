"""What benchmarks/everything.py times through Python: python everything_calls.py NAME ARGUMENT SET

Each function does the imports and the loading, and returns the call to time. That is first made
once on one sentence, untimed.
"""

import json
import resource
import sys
import time
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from sayso import Miner, read_documents

Call = Callable[[], object]

QUESTIONS = {
    "all": "why is the price too high?",
    "en": "why is the price too high?",
    "es": "¿por qué es demasiado alto el precio?",
    "fr": "pourquoi le prix est-il trop élevé ?",
    "it": "perché il prezzo è troppo alto?",
}
SAMPLES = {"spacy_parse": 2000, "minilm": 2000}
"""The slow peers do at most this many reviews, and their time is scaled up by characters.

In a much smaller sample, padding would slow MiniLM unfairly.
"""

miner = cache(Miner)


def reviews(folder: Path) -> list:
    return [*read_documents(folder / "reviews.csv", text_columns="review")]


def texts(folder: Path) -> list[str]:
    return [each.text for each in reviews(folder)]


def mine(folder: Path, model: str) -> Call:
    documents, loaded = reviews(folder), miner(model)
    return lambda: loaded(*documents) if len(documents) == 1 else deque(loaded.stream(documents), 0)


def mine_labels(folder: Path, _: str) -> Call:
    return lambda: deque(miner("default").stream(read_documents(folder / "labels.jsonl")), 0)


def report(folder: Path, _: str) -> Call:
    from sayso.analysis import analyse
    from sayso.report import write_report

    documents = reviews(folder)
    return lambda: write_report(analyse(documents), folder / "out.html")


def why(folder: Path, _: str) -> Call:
    from sayso.analysis import Answerer

    documents = reviews(folder)
    return lambda: Answerer(documents)(QUESTIONS[folder.name])


def patterns(folder: Path, _: str) -> Call:
    from sayso.patterns import find_patterns

    return partial(find_patterns, reviews(folder))


def grammar(folder: Path, _: str) -> Call:
    from sayso.patterns import learn_grammar

    lines = (folder / "reviews.txt").read_text(encoding="utf-8").splitlines()
    return lambda: learn_grammar(lines).patterns()


def evaluate(folder: Path, _: str) -> Call:
    from sayso.evaluation.harness import Harness
    from sayso.evaluation.labels import read_chosen

    harness = Harness(["default"])
    return lambda: harness.run(read_chosen(folder / "labels.jsonl"))[0].rows(resamples=1000)


def describe(folder: Path, _: str) -> Call:
    from sayso.evaluation.description.analysis import Analysis
    from sayso.evaluation.description.folder import write_folder
    from sayso.evaluation.description.samples import read_samples

    labels = [folder / "labels.jsonl"]
    return lambda: write_folder([*map(Analysis.of, read_samples(labels))], folder / "out")


def pandas_column(folder: Path, _: str) -> Call:
    import pandas

    from sayso.integrations.pandas import mine_column

    return partial(mine_column, pandas.Series(texts(folder)), miner("default"))


def spacy_pipe(folder: Path, _: str) -> Call:
    import spacy

    import sayso.integrations.spacy  # noqa: F401  In a clone, the entry point may not be installed.

    pipeline, given = spacy.blank("xx"), texts(folder)
    pipeline.add_pipe("sayso")
    pipeline("Load the model.")
    return lambda: deque(pipeline.pipe(given), 0)


def read(folder: Path, ending: str) -> Call:
    return lambda: deque(read_documents(folder / f"reviews.{ending}"), 0)


def write(folder: Path, ending: str) -> Call:
    from sayso.files.findings import findings_layout
    from sayso.files.writers import output_format, write_records

    layout, path = findings_layout(read_documents(folder / "reviews.csv")), folder / f"out.{ending}"
    return partial(write_records, found(folder), layout, output_format(path, None), path)


def found(folder: Path) -> list[dict]:
    """What the command line mined, or else mined now."""
    if not (saved := folder / "out.jsonl").exists():
        return [each.to_dict() for row in miner("default").stream(reviews(folder)) for each in row]
    with saved.open(encoding="utf-8") as lines:
        return [*map(json.loads, lines)]


def spacy_parse(given: list[str]) -> Call:
    from sayso.mining.miner import usable_cores

    processes, pipeline = min(usable_cores(), len(given)), english_parser()
    return lambda: deque(pipeline.pipe(given, batch_size=64, n_process=processes), 0)


@cache
def english_parser() -> object:
    import spacy

    return spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])


def minilm(given: list[str]) -> Call:
    from mining_peers import minilm_forward
    from transformers import AutoModel, AutoTokenizer

    for loader in (AutoModel, AutoTokenizer):
        if not hasattr(loader.from_pretrained, "cache_info"):
            loader.from_pretrained = cache(loader.from_pretrained)
    return partial(minilm_forward, given)


def bm25(folder: Path, _: str) -> Call:
    from why import bm25

    documents = reviews(folder)
    return lambda: bm25(documents)(QUESTIONS[folder.name])


def pandas_read(folder: Path, ending: str) -> Call:
    import pandas

    reader = {
        "tsv": pandas.read_table,
        "xlsx": partial(pandas.read_excel, engine="calamine"),
        "json": pandas.read_json,
        "jsonl": partial(pandas.read_json, lines=True),
        "parquet": pandas.read_parquet,
        "txt": partial(pandas.read_table, header=None, quoting=3),
    }.get(ending, pandas.read_csv)
    return lambda: reader(folder / f"reviews.{ending}").to_dict("records")


def pandas_write(folder: Path, ending: str) -> Call:
    import pandas

    writer = {
        "csv": pandas.DataFrame.to_csv,
        "xlsx": partial(pandas.DataFrame.to_excel, engine="xlsxwriter"),
        "parquet": pandas.DataFrame.to_parquet,
    }.get(ending, partial(pandas.DataFrame.to_json, orient="records", lines=True))
    records = found(folder)
    return lambda: writer(pandas.json_normalize(records), folder / f"peer.{ending}")


def prepared(name: str, argument: str, folder: Path) -> tuple[Call, float]:
    """The call, and what to multiply its time by."""
    if name not in SAMPLES:
        return globals()[name](folder, argument), 1
    given = texts(folder)
    sample = given[: SAMPLES[name]]
    return globals()[name](sample), sum(map(len, given)) / sum(map(len, sample))


def main(name: str, argument: str, folder: Path) -> None:
    prepared(name, argument, folder.parents[1] / "1" / folder.name)[0]()
    call, factor = prepared(name, argument, folder)
    started, before = time.perf_counter(), processor_seconds()
    call()
    times = [time.perf_counter() - started, processor_seconds() - before, factor]
    (folder / "call.json").write_text(json.dumps(times))


def processor_seconds() -> float:
    """Of this process and of its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
