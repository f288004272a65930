"""Tables 1 to 3 of Oostdijk and van Halteren (2019), on SemEval-2019 Task 9.

    python benchmarks/suggestions_paper.py DATA [--eval-a FILE] [--eval-b FILE]

DATA holds suggestions/semeval-a.jsonl.gz and semeval-b.jsonl.gz, with the trial sets as their
dev splits. An evaluation file is the organisers' labelled CSV, or any that `sayso evaluate` reads.
"""

import csv
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from sklearn.model_selection import StratifiedKFold

from sayso.cli.view import show_table
from sayso.evaluation.measures import Tally
from sayso.evaluation.scoring import reweighted
from sayso.files.labelled import read_labelled
from sayso.files.source import Source
from sayso.methods.learning import Example, best_threshold, examples
from sayso.methods.suggestions.features import FAMILIES
from sayso.methods.suggestions.hybrid import FAMILY
from sayso.methods.suggestions.odds import Odds, distinct, features_of_item, parsed
from sayso.methods.suggestions.rules import Rules
from sayso.records import LabelledSentence

KIND = "suggestion"
SUM = "weighted sum"
# The share of suggestions in each subtask's evaluation set.
PREVALENCE = {"A": 0.10, "B": 0.42}
KEYWORDS = re.compile(
    r"\b(?:suggest|recommend|advi[sc]e|please|should|would|could|wish|hope|need|must|add|allow"
    r"|try|ask|avoid|be sure|make sure|if you)",
    re.IGNORECASE,
)
# The paper's ten, in our notation. In the fifth, spaCy rightly takes "please" for no verb.
TABLE_3 = [
    ("characters", "##Allow#"),
    ("token 4-gram", "It would be GrpADJgoodJJ"),
    ("characters", "re#shou"),
    ("characters", "Please#a"),
    ("rewrite", "S > DISM:UH V:VP OD:NP A:PP"),
    ("syntactic n-gram", "S > CS:AJP(nice) A:SBAR(if)"),
    ("characters", "#Provide"),
    ("syntactic n-gram", "ROOT > UTT:S(suggest) NOFUpunc:.(.)"),
    ("token 3-gram", "# I 'd"),
    ("syntactic n-gram", "VP > AVB:MD(should) MVB:VBN(GrpVadvise)"),
]


class Scored(NamedTuple):
    """An item set's labels, and by system or family a score an item."""

    gold: np.ndarray
    scores: dict[str, np.ndarray]

    def tally(self, found: np.ndarray, prevalence: float | None = None) -> Tally:
        tally = Tally(int((found & self.gold).sum()), int(found.sum()), int(self.gold.sum()))
        return reweighted(tally, len(self.gold), prevalence) if prevalence else tally


def read_evaluation(path: Path) -> list[LabelledSentence]:
    rows = [row for row in csv.reader(Source(path).lines()) if row] if path.suffix == ".csv" else []
    if not rows or rows[0][-1] not in ("0", "1"):
        return read_labelled(path, kind=KIND)
    # The organisers' files have no header, and some of their sentences have unquoted commas.
    return [
        LabelledSentence(id=name, text=",".join(text), lang="en", verdicts={KIND: label == "1"})
        for name, *text, label in rows
    ]


def score(items: Sequence[Example], rules: Rules, odds: Odds) -> Scored:
    by_item = []
    for item, parses in zip(items, parsed(items), strict=True):
        present = list(odds.present(parses))
        row = {SUM: max(map(odds.total, present), default=0)}
        for family in FAMILIES:
            row[family] = max((odds.total({family: each[family]}) for each in present), default=0)
        row["rules"] = any(rules(item.sentences))
        row["hybrid"] = math.inf if row["rules"] else row[FAMILY]
        row["keywords"] = any(map(KEYWORDS.search, item.sentences))
        by_item.append(row)
    scores = {name: np.array([row[name] for row in by_item]) for name in by_item[0]}
    return Scored(np.array([item.holds for item in items]), scores)


def decisions(name: str, test: Scored, trial: Scored) -> np.ndarray:
    """The threshold comes from the trial set, and never from an item that it is applied to."""
    scores = test.scores[name]
    if scores.dtype == bool:
        return scores
    if test is not trial:
        return scores >= best_threshold(trial.scores[name], trial.gold)
    found = np.zeros(len(scores), bool)
    for tune, held in StratifiedKFold(10, shuffle=True, random_state=0).split(scores, test.gold):
        found[held] = scores[held] >= best_threshold(scores[tune], test.gold[tune])
    return found


def columns(sets: dict[str, Scored]) -> dict[str, tuple[str, float | None]]:
    """Each column's item set, and the share of suggestions that it is reweighted to."""
    found = {}
    for task, share in PREVALENCE.items():
        found[f"Trial{task}"] = f"Trial{task}", None
        found[f"Trial{task}_at {share:.0%}"] = f"Trial{task}", share
        if f"Eval{task}" in sets:
            found[f"Eval{task}"] = f"Eval{task}", None
            found[f"EvalBal{task}"] = f"Eval{task}", 0.5
    return found


def table_1(sets: dict[str, Scored]) -> list[dict]:
    rows = []
    systems = {"rules": "rules", "odds": SUM, "hybrid": "hybrid", "keywords": "keywords"}
    for system, name in systems.items():
        tallies = {
            column: sets[key].tally(decisions(name, sets[key], sets[f"Trial{key[-1]}"]), share)
            for column, (key, share) in columns(sets).items()
        }
        rows += [
            {"system": system, "measure": measure}
            | {column: getattr(tally, measure) for column, tally in tallies.items()}
            for measure in ("precision", "recall", "f1")
        ]
    return rows


def table_2(sets: dict[str, Scored]) -> list[dict]:
    def oracle(name: str, test: Scored, share: float | None) -> float:
        scores = test.scores[name]
        return test.tally(scores >= best_threshold(scores, test.gold), share).f1

    shown = {column: each for column, each in columns(sets).items() if "%" not in column}
    return [
        {"features": name}
        | {column: oracle(name, sets[key], share) for column, (key, share) in shown.items()}
        for name in (SUM, *FAMILIES)
    ]


def table_3(item_sets: dict[str, list[Example]]) -> list[dict]:
    labels = ["all items", *(f"{family}: {feature}" for family, feature in TABLE_3)]
    rows = [{"feature": label} for label in labels]
    for name, items in item_sets.items():
        counts = np.zeros((len(rows), 2), int)
        for item, parses in zip(items, parsed(items), strict=True):
            present = features_of_item(parses)
            counts[:, int(item.holds)] += [True, *(each in present[of] for of, each in TABLE_3)]
        for row, (others, suggestions) in zip(rows, counts, strict=True):
            row[name] = f"{suggestions}/{others}"
    return rows


def main(data: Path, eval_a: Path | None = None, eval_b: Path | None = None) -> None:
    def split(task: str, name: str) -> list[LabelledSentence]:
        return read_labelled(data / f"suggestions/semeval-{task}.jsonl.gz", kind=KIND, split=name)

    labelled = {"TrainA": split("a", "train"), "TrialA": split("a", "dev")}
    labelled |= {"EvalA": read_evaluation(eval_a)} if eval_a else {}
    labelled |= {"TrialB": split("b", "dev")}
    labelled |= {"EvalB": read_evaluation(eval_b)} if eval_b else {}
    items = {name: examples(rows, KIND, f"of {name}") for name, rows in labelled.items()}
    items["TrainA"] = distinct(items["TrainA"])
    rules, odds = Rules(), Odds.count(items["TrainA"])
    sets = {name: score(each, rules, odds) for name, each in items.items() if name != "TrainA"}
    print("Table 1. Trial thresholds are cross-validated; the whole trial set gives the others.")
    show_table(table_1(sets))
    print("\nTable 2. F1 by feature family, with ORACLE thresholds: each is tuned on its own set.")
    show_table(table_2(sets))
    print("\nTable 3. Suggestions/other items that have each of the paper's ten features.")
    show_table(table_3(items))


if __name__ == "__main__":
    typer.run(main)
