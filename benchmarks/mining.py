"""Time `sayso mine` beside its peers, each as a whole process on the same file.

    python benchmarks/mining.py DATA [--reviews 20000] [--model FOLDER]...

Needs spaCy with en_core_web_sm, and transformers. Run it on an idle machine.
"""

import argparse
import csv
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sayso import read_documents

CORPORA = ("apps", "uber", "umang", "hotels-datafiniti")
PEERS = Path(__file__).with_name("mining_peers.py")


def run(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of one Python process."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {arguments}")
    return time.perf_counter() - started, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def write_reviews(path: Path, texts: list[str], count: int) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = enumerate(itertools.islice(itertools.cycle(texts), count), 1)
        csv.writer(file).writerows(itertools.chain([("id", "review")], rows))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--reviews", type=int, default=20_000)
    parser.add_argument("--model", action="append", help="time only these, without the peers")
    options = parser.parse_args()
    files = [options.data / "corpora" / f"reviews-en-{name}.jsonl.gz" for name in CORPORA]
    texts = [document.text for document in read_documents(files, text_columns="text")]
    random.Random(0).shuffle(texts)
    with tempfile.TemporaryDirectory() as folder:
        reviews = write_reviews(Path(folder, "reviews.csv"), texts, options.reviews)

        def mine(path: Path, model: str) -> tuple[float, float]:
            return run("-m", "sayso", "mine", path, "-q", "--model", model, "-o", f"{path}.jsonl")

        def report(name: str, seconds: float, megabytes: float) -> float:
            print(f"{name:<44}{seconds:8.2f} s{megabytes:8.0f} MB", flush=True)
            return seconds

        for model in options.model or ():
            report(model, *mine(reviews, model))
        if options.model:
            return
        one = write_reviews(Path(folder, "one.csv"), ["It crashes when I rotate it."], 1)
        for model, peer in (("default", "spacy"), ("accurate", "minilm")):
            runs = [mine(one, model) for _ in range(5)]
            report(
                f"{model}, one sentence, median of 5",
                *map(statistics.median, zip(*runs, strict=True)),
            )
            ours = report(f"{model}, {options.reviews:,} reviews", *mine(reviews, model))
            theirs = report(f"{peer}, the same", *run(PEERS, peer, reviews))
            print(f"{model} is {theirs / ours:.1f} times as fast as {peer}")
        tenfold = write_reviews(Path(folder, "tenfold.csv"), texts, 10 * options.reviews)
        report(f"default, {10 * options.reviews:,} reviews", *mine(tenfold, "default"))


if __name__ == "__main__":
    main()
