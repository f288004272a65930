"""What so many labels from a foreign domain gain, and how long `sayso train` takes on them.

    python benchmarks/learning_curve.py LABELS [--kind KIND] [--from MODEL...]

Each point trains on a random draw from the file's train split, a fifth of which sets the
threshold, as for a user. It is scored on the test split, or on dev if there is none.
"""

import argparse
import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

from sayso.evaluation.scoring import evaluate
from sayso.files.labelled import read_labelled
from sayso.mining.finder import load_finder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="gzipped JSON Lines with splits")
    parser.add_argument("--kind")
    parser.add_argument("--from", dest="starts", nargs="+", default=["default", "accurate"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 300, 1000])
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    with gzip.open(options.labels, "rt", encoding="utf-8") as file:
        rows = [line for line in file if json.loads(line)["split"] == "train"]
    sentences = read_labelled(options.labels, kind=options.kind)
    split = "test" if any(each.split == "test" for each in sentences) else "dev"
    held_out = [each for each in sentences if each.split == split]

    def quality(model: str | Path) -> float:
        row = evaluate(load_finder(model), held_out).rows()[-1]
        return row["sentence_f1" if row["span_f1"] is None else "span_f1"]

    print(f"F1 on {len(held_out):,} sentences of the {split} split\n")
    print("| from | labels | mean F1 | lowest to highest | seconds |\n|---|---|---|---|---|")
    for start in options.starts:
        print(f"| {start} | 0 | {quality(start):.3f} | | |", flush=True)
        for size in options.sizes:
            f1s, seconds = [], []
            for draw in range(options.draws):
                with tempfile.TemporaryDirectory() as folder:
                    drawn = random.Random(draw).sample(rows, size)
                    seconds.append(timed_training(drawn, start, options.kind, Path(folder)))
                    f1s.append(quality(Path(folder, "model")))
            spread = f"{min(f1s):.2f} to {max(f1s):.2f}"
            print(f"| {start} | {size} | {fmean(f1s):.3f} | {spread} | {fmean(seconds):.0f} |")


def timed_training(rows: list[str], start: str, kind: str | None, folder: Path) -> float:
    (folder / "labels.jsonl").write_text("".join(rows), encoding="utf-8")
    command = ["train", str(folder / "labels.jsonl"), "-o", str(folder / "model"), "--from", start]
    command += ["--kind", kind] if kind else []
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "sayso", *command], check=True, capture_output=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    main()
