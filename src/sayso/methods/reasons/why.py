"""`why-logitboost`: Nagy, Tanaka, Takiguchi and Ariki's bag of function words."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.pipeline import Pipeline

from sayso.errors import SaysoError
from sayso.methods.learning import (
    best_threshold,
    highest_of_each,
    save_model,
    saved_model,
    training_examples,
)
from sayso.methods.reasons.features import FUNCTION_TAGS, FunctionWords
from sayso.methods.reasons.logitboost import Floats, LogitBoost, Stump
from sayso.methods.verdicts import SentenceFinder, Verdict
from sayso.training.methods import Job

METHOD = "why-logitboost"
ROUNDS = 50

_FEATURES_SHOWN = 3


def why_classifier(
    rounds: int = ROUNDS, *, tags: Collection[str] | None = FUNCTION_TAGS, causatives: int = 0
) -> Pipeline:
    """A scikit-learn classifier of segments, each a string of one or more sentences."""
    return Pipeline([("words", FunctionWords(tags, causatives)), ("boost", LogitBoost(rounds))])


@dataclass(frozen=True)
class WhyJudge:
    """A sentence's score is LogitBoost's chance that it gives a reason."""

    words: FunctionWords
    stumps: Sequence[Stump]
    threshold: float = 0.5

    def __call__(self, sentences: Sequence[str]) -> list[Verdict | None]:
        names, is_present, votes = self.votes(sentences)
        chances = expit(votes.sum(axis=1))
        verdicts: list[Verdict | None] = [None] * len(sentences)
        for row in np.flatnonzero(chances >= self.threshold):
            strongest = np.argsort(-votes[row], kind="stable")[:_FEATURES_SHOWN]
            shown = (
                f'{"" if is_present[row, each] else "no "}"{names[each]}" {votes[row, each]:+.1f}'
                for each in strongest
            )
            verdicts[row] = Verdict(float(chances[row]), f"log-odds: {', '.join(shown)}")
        return verdicts

    def votes(self, sentences: Sequence[str]) -> tuple[list[str], Floats, Floats]:
        """The words that the stumps use, then their values and log-odds, a row a sentence."""
        used = sorted({stump.feature for stump in self.stumps})
        columns = self.words.transform(sentences).tocsc()
        votes = np.zeros((len(sentences), len(used)))
        for stump in self.stumps:
            votes[:, used.index(stump.feature)] += stump(columns)
        return list(self.words.get_feature_names_out()[used]), columns[:, used].toarray(), votes


def train(job: Job, method: str = METHOD, causatives: int = 0) -> None:
    learn, tune = training_examples(job, "reason", has_rounds=True)
    classifier = why_classifier(job.epochs or ROUNDS, causatives=causatives)
    try:
        classifier.fit([" ".join(each.sentences) for each in learn], [each.holds for each in learn])
    except ValueError as error:
        raise SaysoError(f"{error} Check that the text column holds English sentences.") from error
    words, stumps = classifier["words"], [stump for (stump,) in classifier["boost"].stumps_]
    *_, votes = WhyJudge(words, stumps).votes([text for each in tune for text in each.sentences])
    chances = highest_of_each(tune, expit(votes.sum(axis=1)))
    threshold = best_threshold(chances, [each.holds for each in tune])
    names = words.get_feature_names_out()
    weights = {
        "idf": words.idf_,
        "causatives": words.causatives_,
        "stumps": [(names[stump.feature], *stump[1:]) for stump in stumps],
    }
    save_model(job.folder, method, threshold, weights)


def load(folder: Path, min_score: float | None) -> SentenceFinder:
    with saved_model(folder) as (threshold, weights):
        words = FunctionWords(causatives=len(weights["causatives"]))
        words.idf_, words.causatives_ = weights["idf"], weights["causatives"]
        terms = list(words.idf_)
        stumps = [Stump(terms.index(word), *map(float, rest)) for word, *rest in weights["stumps"]]
    words.parser()  # A missing spaCy model is better reported now than at the first sentence.
    judge = WhyJudge(words, stumps, threshold if min_score is None else min_score)
    return SentenceFinder(METHOD, "reason", judge)
