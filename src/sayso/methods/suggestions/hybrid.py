"""`suggestion-hybrid`: what the rules find, and what syntactic n-grams alone find beside it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sayso.methods.learning import Example, best_threshold, save_model, training_examples
from sayso.methods.suggestions.odds import Odds, OddsJudge
from sayso.methods.suggestions.rules import Rules
from sayso.methods.verdicts import Judge, SentenceFinder, Verdict
from sayso.training.methods import Job

METHOD = "suggestion-hybrid"
FAMILY = "syntactic n-gram"


@dataclass(frozen=True)
class Union:
    """Only sentences that `first` rejects go to `second`, which spares parsing the others."""

    first: Judge
    second: Judge

    def __call__(self, sentences: Sequence[str]) -> list[Verdict | None]:
        verdicts = self.first(sentences)
        rest = [each for each, verdict in zip(sentences, verdicts, strict=True) if not verdict]
        others = iter(self.second(rest))
        return [verdict or next(others) for verdict in verdicts]


def union_scores(rules: Rules, odds: Odds, segments: Sequence[Example]) -> list[float]:
    """Each segment's sum of odds, or infinity where a rule accepts it whatever that sum."""
    return [
        math.inf if any(rules(segment.sentences)) else total
        for segment, total in zip(segments, odds.totals(segments), strict=True)
    ]


def train(job: Job) -> None:
    learn, tune = training_examples(job, "suggestion")
    rules = Rules(job.folder)
    odds = Odds.count(learn, [FAMILY], job.progress)
    threshold = best_threshold(union_scores(rules, odds, tune), [each.holds for each in tune])
    save_model(job.folder, METHOD, threshold, odds.by_family)


def load(folder: Path, min_score: float | None) -> SentenceFinder:
    judge = Union(Rules(folder, min_score), OddsJudge.load(folder, min_score))
    return SentenceFinder(METHOD, "suggestion", judge)
