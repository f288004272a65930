"""Friedman ranks, and Hommel-adjusted comparisons against the best."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeVar

import numpy as np

from sayso.errors import SaysoError, check_choice, require_extra
from sayso.evaluation.scoring import MEASURES
from sayso.evaluation.trials import Trial

AnyBlock = TypeVar("AnyBlock", bound=Hashable)

LAYOUT = {"model": str, "measure": str, "blocks": int} | dict.fromkeys(
    ("mean", "rank", "z", "p", "p_hommel", "friedman_chi2", "friedman_p"), float
)


@dataclass(frozen=True)
class Standing:
    """A model's mean score and mean rank, and its two-sided test against the best, if not that."""

    model: str
    mean: float
    rank: float
    z: float | None = None
    p: float | None = None
    p_hommel: float | None = None


@dataclass(frozen=True)
class Ranking:
    """`standings` has the best first. Friedman's test needs three models that do not all tie."""

    measure: str
    blocks: int
    standings: tuple[Standing, ...]
    friedman_chi2: float | None
    friedman_p: float | None

    def rows(self) -> list[dict[str, Any]]:
        """A record a model, in `LAYOUT`."""
        shared = {name: value for name, value in vars(self).items() if name in LAYOUT}
        return [dict.fromkeys(LAYOUT) | shared | asdict(each) for each in self.standings]


def check_rankable(models: int, measure: str | None) -> None:
    require_extra("methods", "scipy", "statsmodels")
    if measure:
        check_choice("measure", measure, MEASURES)
    if models < 2:
        raise SaysoError("a ranking needs two models or more. Repeat --model.")


def rank_trials(
    trials: Sequence[Trial], measure: str | None = None, prevalence: float | None = None
) -> Ranking:
    """Ranked by span F1 unless told otherwise, or by sentence F1 where no spans are marked."""
    check_rankable(len(trials), measure)
    has_spans = all(any(each.labels for each in trial.sentences) for trial in trials)
    measure = measure.lower() if measure else "span_f1" if has_spans else "sentence_f1"
    return rank({trial.model: trial.by_block(measure, prevalence) for trial in trials}, measure)


def rank(scores: Mapping[str, Mapping[AnyBlock, float]], measure: str) -> Ranking:
    """Rank models over the blocks in which all of them have a score. Higher scores are better."""
    from scipy import stats
    from statsmodels.stats.multitest import multipletests

    models, columns = list(scores), list(scores.values())
    blocks = [block for block in columns[0] if all(block in column for column in columns)]
    if len(blocks) < 2:
        raise SaysoError(
            f"the models share {len(blocks)} block(s) of kind, language and fold with a {measure}, "
            "and a ranking needs two. Use more labels, or models that seek the same kind."
        )
    table = np.array([[column[block] for column in columns] for block in blocks])
    means, ranks = table.mean(0), stats.rankdata(-table, axis=1).mean(0)
    best, *others = np.lexsort((-means, ranks)).tolist()
    error = math.sqrt(len(models) * (len(models) + 1) / (6 * len(blocks)))
    z = (ranks[others] - ranks[best]) / error
    p = 2 * stats.norm.sf(z)
    tests = [(), *np.column_stack([z, p, multipletests(p, method="hommel")[1]]).tolist()]
    standings = tuple(
        Standing(models[index], float(means[index]), float(ranks[index]), *test)
        for index, test in zip([best, *others], tests, strict=True)
    )
    if len(models) < 3 or not np.ptp(table, axis=1).any():
        return Ranking(measure, len(blocks), standings, None, None)
    friedman = stats.friedmanchisquare(*table.T)
    return Ranking(
        measure, len(blocks), standings, float(friedman.statistic), float(friedman.pvalue)
    )
