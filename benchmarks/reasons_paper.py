"""Tables 3 and 4 of Nagy, Tanaka, Takiguchi and Ariki, their future work, and baselines.

    python benchmarks/reasons_paper.py DATA [--only paper|bundled]

DATA holds the three sets in reasons/. Every row of a set is tested once, in ten stratified folds.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal

import numpy as np
import typer
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold

from sayso.cli.view import show_table
from sayso.evaluation.scoring import predict
from sayso.files.labelled import read_labelled
from sayso.methods.parsing import Parse, parser
from sayso.methods.reasons.causative import CAUSATIVES
from sayso.methods.reasons.features import FUNCTION_TAGS, FunctionWords
from sayso.methods.reasons.why import why_classifier
from sayso.methods.verdicts import plain
from sayso.mining.finder import load_finder
from sayso.mining.folders import BUNDLED
from sayso.records import LabelledSentence

SETS = ("why-vs-definition", "why-vs-other-answer", "wikiwhy-vs-definition")
ROUNDS = (50, 100, 150, 200, 250)
# "Is a" and "refers to", in any tense or number and with either article.
DEFINES = re.compile(r"\b(?:(?:is|are|was|were) (?:an?|the)|refers? to)\b")


def cross_validated(
    parses: Sequence[Parse], gold: np.ndarray, rounds: Sequence[int] = ROUNDS, **features: object
) -> np.ndarray:
    """Each segment's verdict, a row for each number of rounds. All is learnt within the folds."""
    found = np.zeros((len(rounds), len(gold)), bool)
    for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(gold, gold):
        model = why_classifier(max(rounds), **features).fit([parses[i] for i in train], gold[train])
        vectors = model["words"].transform([parses[i] for i in test])
        stages = list(model["boost"].staged_decision_function(vectors))
        found[:, test] = [stages[number - 1] > 0 for number in rounds]
    return found


def measures(gold: np.ndarray, found: np.ndarray) -> dict[str, float]:
    """For why-segments and the rest. Several rows of verdicts are averaged, as in Table 4."""
    scores = [
        precision_recall_fscore_support(gold, row, labels=[True, False], zero_division=0)[:3]
        for row in np.atleast_2d(found)
    ]
    means = np.mean(scores, axis=0).T.ravel().tolist()
    names = [f"{side}_{name}" for side in ("why", "rest") for name in ("precision", "recall", "F")]
    return dict(zip(names, means, strict=True))


def mean_f(gold: np.ndarray, found: np.ndarray) -> float:
    scores = measures(gold, found)
    return fmean([scores["why_F"], scores["rest_F"]])


def sign_test(gold: np.ndarray, one: np.ndarray, other: np.ndarray) -> float:
    """McNemar's exact p, over the segments on which two classifiers differ."""
    differ = one != other
    return binomtest(int((one == gold)[differ].sum()), int(differ.sum()) or 1).pvalue


def paper(rows: Sequence[LabelledSentence], gold: np.ndarray) -> None:
    parses = list(parser(lemmas=True, dependencies=False)([plain(row.text) for row in rows]))
    found = cross_validated(parses, gold)
    print(f"\nTable 3, with {len(FunctionWords().fit(parses).idf_)} function words")
    show_table([{"rounds": n} | measures(gold, row) for n, row in zip(ROUNDS, found, strict=True)])

    systems = {
        "function words": found,
        "with causatives": cross_validated(parses, gold, causatives=CAUSATIVES),
        "bag of words": cross_validated(parses, gold, tags=None),
        'no "is a" or "refers to"': np.array([not DEFINES.search(row.text) for row in rows]),
        "always why": np.ones(len(rows), bool),
    }
    print("\nTable 4, the mean over those rounds, and other systems")
    show_table([{"system": name} | measures(gold, each) for name, each in systems.items()])
    chance = sign_test(gold, found[0], systems["with causatives"][0])
    print(f"Causatives against function words alone, at {ROUNDS[0]} rounds: p = {chance:.2g}")
    learnt = FunctionWords(causatives=15).fit(parses, gold).causatives_
    print(f"The strongest, from the whole set: {', '.join(learnt)}")

    whole, ablation = mean_f(gold, found[0]), []
    for tag in FUNCTION_TAGS:
        (without,) = cross_validated(parses, gold, ROUNDS[:1], tags=set(FUNCTION_TAGS) - {tag})
        ablation.append({"tag": tag, "adds": whole - mean_f(gold, without)})
        ablation[-1]["p"] = sign_test(gold, found[0], without)
    print(f"\nWhat each tag adds to the mean of the two Fs, {whole:.3f} at {ROUNDS[0]} rounds")
    show_table(ablation)


def bundled(rows: Sequence[LabelledSentence], gold: np.ndarray) -> None:
    table = []
    for name in BUNDLED:
        labels = predict(load_finder(name), rows)
        found = np.array([any(label.kind == "reason" for label in each) for each in labels])
        table.append({"model": name} | measures(gold, found))
    print("\nThe bundled models, which say why where they find a reason")
    show_table(table)


def main(data: Path, only: Literal["paper", "bundled"] | None = None) -> None:
    for name in SETS:
        rows = read_labelled(data / f"reasons/{name}.jsonl.gz", kind="reason")
        gold = np.array([row.verdicts["reason"] for row in rows])
        print(f"\n== {name}: {gold.sum():,} why-segments and {(~gold).sum():,} others")
        for part in (paper, bundled):
            if only in (None, part.__name__):
                part(rows, gold)


if __name__ == "__main__":
    typer.run(main)
