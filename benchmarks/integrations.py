"""Time the pandas, spaCy and governing interfaces beside `Miner.stream`, on the same reviews.

    python benchmarks/integrations.py DATA [--reviews 5000] [--rounds 3]

Needs pandas and spaCy. Run it on an idle machine.
"""

import argparse
import random
import re
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import pandas
import spacy

from sayso import Miner, governing, mine_column, read_documents

CORPORA = (
    "en-apps",
    "en-hotels-datafiniti",
    "es-hotels-short",
    "fr-insurance",
    "it-hotel-sentences",
)
CLAUSE = re.compile(r"\w[^,.;!?]*")
BASELINE = "Miner.stream"
IMPORTS = {
    "import sayso": ("", "import sayso"),
    "sayso's share of starting spaCy": ("import spacy", "import sayso.integrations.spacy"),
}


def interfaces(texts: list[str]) -> dict[str, Callable[[], object]]:
    """Each keeps all its results, and has its model loaded already."""
    miner, column = Miner(), pandas.Series(texts)
    clauses = [[match.span() for match in CLAUSE.finditer(text)] for text in texts]
    nlp = spacy.blank("en")
    component = nlp.add_pipe("sayso")
    docs = list(nlp.tokenizer.pipe(texts))
    return {
        BASELINE: lambda: list(miner.stream(texts)),
        "mine_column": lambda: mine_column(column, miner),
        "governing, for every clause": lambda: [
            *map(governing, texts, clauses, miner.stream(texts))
        ],
        "the spaCy component, on ready Docs": lambda: list(component.pipe(docs)),
        "nlp.pipe, with spaCy's tokenizer": lambda: list(nlp.pipe(texts)),
        "nlp.pipe, n_process=2": lambda: list(nlp.pipe(texts, n_process=2)),
        "the same, without sayso": lambda: list(nlp.pipe(texts, n_process=2, disable=["sayso"])),
    }


def import_seconds(before: str, statement: str) -> float:
    lines = (
        before,
        "from time import perf_counter as now",
        "t = now()",
        statement,
        "print(now() - t)",
    )
    code = "\n".join(lines)
    return float(subprocess.check_output([sys.executable, "-c", code]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--reviews", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", ".*not mined")
    files = [options.data / "corpora" / f"reviews-{name}.jsonl.gz" for name in CORPORA]
    texts = [document.text for document in read_documents(files, text_columns="text")]
    runs = interfaces(random.Random(0).sample(texts, options.reviews))
    seconds: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(options.rounds):
        for name, run in runs.items():
            started = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - started)
    baseline = statistics.median(seconds[BASELINE])
    for name, times in seconds.items():
        median = statistics.median(times)
        spread = f"({min(times):.2f} to {max(times):.2f})"
        print(f"{name:<40}{median:7.2f} s {spread}{median / baseline:7.2f} times")
    for name, code in IMPORTS.items():
        print(f"{name:<40}{1000 * import_seconds(*code):7.1f} ms")


if __name__ == "__main__":
    main()
