"""Whether connectives have a long tail: three fitted distributions and their likelihood ratios."""

import warnings
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import powerlaw

from sayso.evaluation.description.counting import CELL

DISTRIBUTIONS = ("power_law", "lognormal", "exponential")
CCDF = CELL | {"count": int} | dict.fromkeys(("observed", *DISTRIBUTIONS), float)
FITS = CELL | {"distribution": str} | dict.fromkeys(("alpha", "mu", "sigma", "rate"), float)
RATIOS = CELL | {"first": str, "second": str, "ratio": float, "p": float}

FEWEST_CONNECTIVES = 10
_FEWEST_FREQUENCIES = 3


class Tail(NamedTuple):
    """Records in the layouts `CCDF`, `FITS` and `RATIOS`. A ratio over 0 favours the first."""

    ccdf: list[dict[str, Any]]
    fits: list[dict[str, Any]]
    ratios: list[dict[str, Any]]


def fit_tail(counts: Sequence[int]) -> Tail | None:
    """Discrete maximum-likelihood fits to all the counts, or None if there are too few."""
    levels = sorted(set(counts))
    if len(counts) < FEWEST_CONNECTIVES or len(levels) < _FEWEST_FREQUENCIES:
        return None
    # The optimisers warn as they pass through parameters that underflow.
    with warnings.catch_warnings(action="ignore"):
        fit = powerlaw.Fit(counts, discrete=True, xmin=levels[0], verbose=0)
        fitted = {
            "power_law": powerlaw.Power_Law(
                data=fit.data,
                xmin=fit.xmin,
                discrete=True,
                estimate_discrete=False,
                parameter_ranges={"alpha": [1, None]},
            ),
            "lognormal": fit.lognormal,
            "exponential": fit.exponential,
        }
        likelihoods = {name: each.loglikelihoods(fit.data) for name, each in fitted.items()}
        tests = {
            pair: powerlaw.loglikelihood_ratio(*map(likelihoods.get, pair))
            for pair in combinations(DISTRIBUTIONS, 2)
        }
        curves = {name: _at_least(each, levels) for name, each in fitted.items()}
    parameters = (
        {"alpha": float(fitted["power_law"].alpha)},
        {"mu": float(fit.lognormal.mu), "sigma": float(fit.lognormal.sigma)},
        {"rate": float(fit.exponential.Lambda)},
    )
    return Tail(
        [
            {"count": level, "observed": float(np.mean(fit.data >= level))}
            | {name: curve[index] for name, curve in curves.items()}
            for index, level in enumerate(levels)
        ],
        [
            {"distribution": name} | values
            for name, values in zip(DISTRIBUTIONS, parameters, strict=True)
        ],
        [
            {"first": first, "second": second, "ratio": float(ratio), "p": float(p)}
            for (first, second), (ratio, p) in tests.items()
        ],
    )


def _at_least(distribution: Any, levels: Sequence[int]) -> list[float]:
    """The chance of each level or more, from the same masses that the likelihoods use."""
    masses = distribution.pdf(np.arange(levels[0], levels[-1], dtype=float))
    remaining = np.clip(1 - np.cumsum([0, *masses]), 0, 1)
    return [float(remaining[level - levels[0]]) for level in levels]
