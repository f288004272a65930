"""`suggestion-odds`: Oostdijk and van Halteren's sum of the odds of a sentence's features."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Self

from sayso.methods.learning import (
    Example,
    best_threshold,
    highest_of_each,
    save_model,
    saved_model,
    training_examples,
)
from sayso.methods.parsing import Parse, Parser, parser
from sayso.methods.suggestions.features import FAMILIES, KnownFeatures, Present, features
from sayso.methods.verdicts import SentenceFinder, Verdict
from sayso.training.methods import Job

METHOD = "suggestion-odds"
LEAST_ODDS = 3

_FAMILIES_SHOWN = 3
_SENTENCES_AT_ONCE = 128


def smoothed_odds(in_suggestions: int, in_others: int, balance: float) -> float:
    """`balance` is the number of suggestions over the number of other items."""
    return (in_suggestions + 1) / (in_others * balance + 1)


def distinct(segments: Sequence[Example]) -> list[Example]:
    """The first occurrence of each item, whatever the labels of its repeats.

    Items that differ only in case, spacing or punctuation are repeats. Unlike `repeat_key`, this
    counts underscores as punctuation, since forum posts are ruled off with them.
    """
    first: dict[str, Example] = {}
    for segment in segments:
        first.setdefault("".join(filter(str.isalnum, "".join(segment.sentences))).lower(), segment)
    return list(first.values())


def _parser() -> Parser:
    return parser(lemmas=True, dependencies=True)


def parsed(segments: Sequence[Example]) -> Iterator[list[Parse]]:
    parses = _parser()([sentence for segment in segments for sentence in segment.sentences])
    return ([next(parses) for _ in segment.sentences] for segment in segments)


def features_of_item(parses: Sequence[Parse], families: Collection[str] = FAMILIES) -> Present:
    found = [features(parse, families) for parse in parses]
    return {family: set().union(*(each[family] for each in found)) for family in families}


class Odds:
    """By family, the features that favour a suggestion by 3 to 1 or more, and their odds."""

    def __init__(self, by_family: Mapping[str, Mapping[str, float]]) -> None:
        self.by_family = by_family
        self._known = KnownFeatures(by_family)

    @classmethod
    def count(
        cls,
        segments: Sequence[Example],
        families: Collection[str] = FAMILIES,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Self:
        """Learn from the distinct segments. A feature counts once in each that has it."""
        # With the suggestions counted first, the others' many features need not all be kept.
        items = sorted(distinct(segments), key=lambda item: not item.holds)
        holding = sum(item.holds for item in items)
        pro: dict[str, Counter[str]] = {family: Counter() for family in families}
        contra: dict[str, Counter[str]] = {family: Counter() for family in families}
        for done, (item, parses) in enumerate(zip(items, parsed(items), strict=True), 1):
            for family, present in features_of_item(parses, families).items():
                if item.holds:
                    pro[family].update(present)
                else:
                    contra[family].update(pro[family].keys() & present)
            progress(done, len(items))
        balance = holding / max(len(items) - holding, 1)
        return cls(
            {
                family: {
                    feature: round(odds, 2)
                    for feature, times in sorted(pro[family].items())
                    if (odds := smoothed_odds(times, contra[family][feature], balance))
                    >= LEAST_ODDS
                }
                for family in families
            }
        )

    def present(self, parses: Iterable[Parse]) -> Iterator[Present]:
        """For each sentence, the features that have odds."""
        unread = iter(parses)
        while batch := list(islice(unread, _SENTENCES_AT_ONCE)):
            yield from self._known.among(batch)

    def total(self, present: Present) -> float:
        # An exact sum does not depend on the order of a set, which differs between runs.
        return sum(
            math.fsum(map(self.by_family[family].__getitem__, found))
            for family, found in present.items()
        )

    def totals(self, segments: Sequence[Example]) -> list[float]:
        totals = [self.total(each) for each in self.present(chain.from_iterable(parsed(segments)))]
        return highest_of_each(segments, totals)

    def strongest(self, present: Present) -> str:
        """The best feature of each of the best families: those of one family repeat each other."""
        best = [
            (*max(zip(map(self.by_family[family].__getitem__, found), found, strict=True)), family)
            for family, found in present.items()
            if found
        ]
        shown = sorted(best, reverse=True)[:_FAMILIES_SHOWN]
        return "; ".join(f'{family} "{feature}" {odds:.1f}' for odds, feature, family in shown)


@dataclass(frozen=True)
class OddsJudge:
    """A sentence scores 0.5 where its odds sum to `threshold`, and nears 1 as the sum grows."""

    odds: Odds
    parser: Parser
    threshold: float
    min_score: float = 0.5

    @classmethod
    def load(cls, folder: Path, min_score: float | None) -> Self:
        with saved_model(folder) as (threshold, weights):
            odds = Odds({family: weights[family] for family in FAMILIES if family in weights})
        return cls(odds, _parser(), threshold, 0.5 if min_score is None else min_score)

    def __call__(self, sentences: Sequence[str]) -> list[Verdict | None]:
        return [self._judge(each) for each in self.odds.present(self.parser(sentences))]

    def _judge(self, present: Present) -> Verdict | None:
        total = self.odds.total(present)
        score = total / (total + self.threshold)
        if not total or score < self.min_score:
            return None
        return Verdict(
            score,
            f"odds {total:.0f}, threshold {self.threshold:.0f}: {self.odds.strongest(present)}",
        )


def train(job: Job) -> None:
    learn, tune = training_examples(job, "suggestion")
    odds = Odds.count(learn, progress=job.progress)
    threshold = best_threshold(odds.totals(tune), [each.holds for each in tune])
    save_model(job.folder, METHOD, threshold, odds.by_family)


def load(folder: Path, min_score: float | None) -> SentenceFinder:
    return SentenceFinder(METHOD, "suggestion", OddsJudge.load(folder, min_score))
