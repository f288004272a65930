"""Reproduce the grid of Gallego and Corchuelo (2020), and print it beside the published figures.

    python benchmarks/conditions_paper.py DATA RESULTS [--jobs 2]

DATA holds conditions/ciao-LANG.jsonl.gz. With no options this runs eight variants and two
baselines on four languages and four folds. Each finished cell is saved in RESULTS, and the same
command goes on from there. Needs the `train` and `methods` extras.
"""

import argparse
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from conditions_report import BASELINES, report

from sayso.errors import SaysoError
from sayso.evaluation.crossvalidation import Fold, Training
from sayso.evaluation.folds import assign_folds
from sayso.evaluation.labels import at_face_value
from sayso.evaluation.trials import Trial
from sayso.files.labelled import read_labelled
from sayso.methods.conditions.variants import VARIANTS
from sayso.mining.finder import load_finder
from sayso.mining.folders import BUNDLED
from sayso.mining.miner import usable_cores
from sayso.records import LANGUAGES

FOLDS = 4


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("data", type=Path)
    add("results", type=Path)
    add("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    add("--variants", nargs="*", choices=VARIANTS, default=list(VARIANTS), metavar="METHOD")
    add("--folds", nargs="+", type=int, choices=range(FOLDS), default=range(FOLDS))
    add("--bundled", nargs="*", default=list(BUNDLED), metavar="MODEL", help="on the test split")
    add("--epochs", type=positive, help="stop after this many, if early stopping has not")
    add("--rows", type=positive, help="use only each language's first rows, for a trial")
    add("--jobs", type=positive, default=1, help="cells to train at once")
    add("--seed", type=int, default=0)
    return parser.parse_args()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give 1 or more")
    return int(text)


def run_missing(cells: Sequence[Fold], jobs: int) -> None:
    missing = [cell for cell in cells if cell.saved() is None]
    print(f"{len(cells) - len(missing)} of {len(cells)} cells are done already.", file=sys.stderr)
    # A GRU's small matrices gain little from threads, so cells share out the cores.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(usable_cores() // jobs, 1)))
    context = multiprocessing.get_context("spawn")
    with context.Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        for done, line in enumerate(pool.imap_unordered(run_cell, missing), 1):
            print(f"{done}/{len(missing)} {line}", file=sys.stderr)


def run_cell(cell: Fold) -> str:
    _, seconds, epochs = cell.run()
    place = f"{cell.method}, {cell.sentences[0].lang}, fold {cell.held_out}"
    return f"{place}: {epochs} epochs, {seconds:.0f} s"


def main(options: argparse.Namespace) -> None:
    languages, folds = dict.fromkeys(options.languages), sorted(set(options.folds))
    read = {
        lang: read_labelled(options.data / "conditions" / f"ciao-{lang}.jsonl.gz")[: options.rows]
        for lang in languages
    }
    data = {lang: assign_folds(at_face_value(rows), FOLDS) for lang, rows in read.items()}
    training = Training(epochs=options.epochs, seed=options.seed, keep=options.results)
    # Fold by fold, so that a run which is cut short holds every variant and language.
    cells = [
        Fold(method, data[lang], fold, training)
        for fold in folds
        for lang in languages
        for method in dict.fromkeys(options.variants)
    ]
    run_missing(cells, options.jobs)
    outcomes = {name: [x.run() for x in cells if x.method == name] for name in options.variants}
    tested = [each for rows in data.values() for each in rows if each.fold in folds]
    trials = [Trial.run(name, load_finder(name), tested) for name in BASELINES]
    trials += [Trial.joined(name, [x.trial for x in ran]) for name, ran in outcomes.items()]
    complete = {(each.lang, each.id) for rows in read.values() for each in rows if each.complete}
    part = (
        f"Languages: {', '.join(languages)}. Held-out folds: {', '.join(map(str, folds))}. "
        f"Rows of each language: {options.rows or 'all'}. "
        f"Limit on epochs: {options.epochs or 'the default'}. Seed: {options.seed}."
    )
    # The bundled models learnt from the train split, so all meet them on the test split alone.
    unseen = [each for each in tested if each.split == "test"]
    on_test = [Trial.run(name, load_finder(name), unseen) for name in options.bundled]
    on_test += [trial.where(lambda each: each.split == "test") for trial in trials]
    print(report(part, list(languages), trials, on_test, complete, outcomes))


if __name__ == "__main__":
    warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
    try:
        main(arguments())
    except SaysoError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command goes on from the cells that are done.")
