"""Whether connectives have a long tail: three fitted distributions and their likelihood ratios.

The fits work on logarithms throughout. A log-normal fitted to a power law drifts to parameters at
which plain probabilities underflow, and the rounding error then passes for a better fit.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

from sayso.evaluation.description.counting import CELL

Floats = NDArray[np.float64]

FEWEST_CONNECTIVES = 10
_FEWEST_FREQUENCIES = 3


@dataclass(frozen=True)
class Family:
    """`log_tail(x, *parameters)` is the log-chance of a count of x or more, up to a constant."""

    log_tail: Callable[..., Floats]
    bounds: dict[str, tuple[float, float]]
    guess: tuple[float, ...]

    def log_masses(self, parameters: Floats, counts: Floats) -> Floats:
        """Of each count, given that none is below the least of them."""
        here, above = (self.log_tail(counts + step, *parameters) for step in (0, 1))
        return here - here.max() + np.log(-np.expm1(above - here))

    def fit(self, counts: Floats) -> Floats:
        levels, times = np.unique(counts, return_counts=True)
        with np.errstate(divide="ignore", invalid="ignore"):
            return optimize.minimize(
                lambda parameters: -times @ self.log_masses(parameters, levels),
                self.guess,
                method="Nelder-Mead",
                bounds=list(self.bounds.values()),
                options={"maxiter": 2000},
            ).x


DISTRIBUTIONS = {
    "power_law": Family(
        lambda x, alpha: np.log(special.zeta(alpha, x)), {"alpha": (1.001, 20)}, (2,)
    ),
    # A count stands for the values that round to it.
    "lognormal": Family(
        lambda x, mu, sigma: special.log_ndtr((mu - np.log(x - 0.5)) / sigma),
        {"mu": (-1000, 50), "sigma": (0.01, 1000)},
        (1, 1),
    ),
    "exponential": Family(lambda x, rate: -rate * x, {"rate": (1e-9, 50)}, (0.1,)),
}
CCDF = CELL | {"count": int} | dict.fromkeys(("observed", *DISTRIBUTIONS), float)
FITS = CELL | {"distribution": str} | dict.fromkeys(("alpha", "mu", "sigma", "rate"), float)
RATIOS = CELL | {"first": str, "second": str, "ratio": float, "p": float}


class Tail(NamedTuple):
    """Records in the layouts `CCDF`, `FITS` and `RATIOS`. A ratio over 0 favours the first."""

    ccdf: list[dict[str, Any]]
    fits: list[dict[str, Any]]
    ratios: list[dict[str, Any]]


def fit_tail(counts: Sequence[int]) -> Tail | None:
    """Discrete maximum-likelihood fits to all the counts, or None if there are too few."""
    values = np.array(counts, float)
    levels = np.unique(values)
    if len(values) < FEWEST_CONNECTIVES or len(levels) < _FEWEST_FREQUENCIES:
        return None
    ccdf = [{"count": int(level), "observed": float(np.mean(values >= level))} for level in levels]
    fits, masses = [], {}
    for name, family in DISTRIBUTIONS.items():
        best = family.fit(values)
        fits.append({"distribution": name} | dict(zip(family.bounds, best.tolist(), strict=True)))
        masses[name] = family.log_masses(best, values)
        tail = family.log_tail(levels, *best)
        for row, chance in zip(ccdf, np.exp(tail - tail[0]).tolist(), strict=True):
            row[name] = chance
    ratios = [
        {"first": first, "second": second} | _vuong(masses[first] - masses[second])
        for first, second in combinations(DISTRIBUTIONS, 2)
    ]
    return Tail(ccdf, fits, ratios)


def _vuong(differences: Floats) -> dict[str, float]:
    """The log-likelihood ratio, and the two-sided chance of one as far from 0 if both fit alike."""
    ratio, spread = float(differences.sum()), float(differences.std() * np.sqrt(len(differences)))
    return {"ratio": ratio, "p": float(2 * stats.norm.sf(abs(ratio) / spread)) if spread else 1.0}
