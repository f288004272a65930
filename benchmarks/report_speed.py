"""What a report and a why-question cost beside mining, on a large export.

python benchmarks/report_speed.py DATA [--reviews 200000]

The export joins sentences of real reviews with the same product and rating, so that its rows are
distinct and in four languages. Both commands run as a user runs them, in their own process; the
report's run also notes how long it spent waiting for the miner.
"""

import argparse
import csv
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from sayso.text.sentences import split_sentences

QUESTION = "why do people cancel rides?"
TIMED_REPORT = """
import atexit, time
from sayso.cli import main
from sayso.mining.miner import Miner

def timed(miner, texts, outcomes=Miner.outcomes):
    started = time.perf_counter()
    mined = list(outcomes(miner, texts))
    atexit.register(print, time.perf_counter() - started)
    return iter(mined)

Miner.outcomes = timed
main()
"""


def write_export(data: Path, path: Path, size: int) -> None:
    chooser, sentences, keys = random.Random(0), defaultdict(list), []
    for corpus in sorted((data / "corpora").glob("reviews-*.jsonl.gz")):
        with gzip.open(corpus, "rt", encoding="utf-8") as lines:
            reviews = [each for each in map(json.loads, lines) if "rating" in each]
        for review in chooser.sample(reviews, min(len(reviews), size // 12)):
            key = corpus.name.split(".")[0], min(round(review["rating"]), 5)
            sentences[key] += [
                each.text for each in split_sentences(review["text"], review["lang"])
            ]
            keys.append(key)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "email", "date", "rating", "version", "product", "review"])
        for number in range(size):
            (product, rating), day = chooser.choice(keys), chooser.randrange(730)
            text = " ".join(chooser.choices(sentences[product, rating], k=chooser.randint(1, 3)))
            when, version = date(2024, 1, 1) + timedelta(day), f"3.{day // 60}"
            writer.writerow([number, f"{number}@example.org", when, rating, version, product, text])


def run(*arguments: object) -> tuple[float, float, str]:
    """Seconds, peak memory in MB, and standard output."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE)
    output = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The command failed.")
    return time.perf_counter() - started, usage.ru_maxrss / 1024, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--reviews", type=int, default=200_000)
    parser.add_argument("--keep", type=Path, help="A folder to keep the export and the page in.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        export, page = folder / f"reviews-{arguments.reviews}.csv", folder / "report.html"
        if not export.exists():
            write_export(arguments.data, export, arguments.reviews)
        seconds, memory, output = run("-c", TIMED_REPORT, "report", export, "-o", page)
        mining = float(output)
        print(f"{arguments.reviews:,} reviews, {export.stat().st_size / 1e6:.0f} MB")
        print(f"mining: {mining:.1f} s")
        print(
            f"the rest of the report: {seconds - mining:.1f} s ({seconds / mining - 1:.2f} of "
            f"mining), {memory:.0f} MB at most, a page of {page.stat().st_size / 1e6:.1f} MB",
            flush=True,
        )
        seconds, memory, _ = run("-m", "sayso", "why", QUESTION, export, "--format", "jsonl")
        print(f"why: {seconds:.1f} s ({seconds / mining:.2f} of mining), {memory:.0f} MB at most")


if __name__ == "__main__":
    main()
