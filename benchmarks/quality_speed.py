"""Score and time taggers on the dev split of the findings, and draw quality against speed.

    python benchmarks/quality_speed.py DATA MODEL... [--figure curve.png]

Speed is sentences a second of processor time, through `Miner` with one worker.
"""

import argparse
import time
from pathlib import Path

from sayso import Document, Miner
from sayso.evaluation.scoring import evaluate
from sayso.files.labelled import read_labelled
from sayso.mining.finder import load_finder


def draw(points: dict[str, tuple[float, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.8), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="log", xlabel="sentences a second, one core", ylabel="mean span F1, dev")
    axes.margins(0.25, 0.15)
    axes.grid(alpha=0.3, which="both")
    for name, point in points.items():
        axes.plot(*point, "o", color="tab:blue")
        axes.annotate(name, point, xytext=(5, 3), textcoords="offset points", fontsize=8)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--figure", type=Path)
    options = parser.parse_args()
    sentences = read_labelled(options.data / "findings", split="dev")
    documents = [Document(sentence.text, lang=sentence.lang) for sentence in sentences]
    points = {}
    for model in options.models:
        finder = load_finder(model)
        quality = evaluate(finder, sentences).mean_span_f1
        started = time.process_time()
        list(Miner(finder, workers=1).stream(documents))
        speed = len(documents) / (time.process_time() - started)
        print(f"{Path(model).name:<16}{quality:8.3f}{speed:8.0f} a second", flush=True)
        points[Path(model).name] = speed, quality
    if options.figure:
        draw(points, options.figure)


if __name__ == "__main__":
    main()
