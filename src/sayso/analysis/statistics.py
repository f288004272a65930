"""Intervals and tests for counts."""

import math

import numpy as np

from sayso.analysis.vectors import Ints

Z = 1.96


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share. With no total it is all of 0 to 1."""
    centre = (count + Z**2 / 2) / (total + Z**2)
    margin = Z / (total + Z**2) * math.sqrt(count * (total - count) / max(total, 1) + Z**2 / 4)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)


def excess_chance(recent: Ints, counts: Ints, recent_totals: Ints, totals: Ints) -> float:
    """At most the chance of so many recent cases, were cases spread at random in each stratum.

    The exact count is a sum of hypergeometrics. Hoeffding (1956) bounds its upper tail by that of
    the binomial with the same mean, so this errs on the safe side however small the counts are.
    """
    observed, trials = int(recent.sum()), int(counts.sum())
    mean = float((counts * recent_totals / totals).sum())
    if observed < mean + 1:
        return 1.0
    chance = mean / trials
    first = (
        math.lgamma(trials + 1)
        - math.lgamma(observed + 1)
        - math.lgamma(trials - observed + 1)
        + observed * math.log(chance)
        + (trials - observed) * math.log1p(-chance)
    )
    reached = np.arange(observed, trials)
    steps = np.log((trials - reached) / (reached + 1) * chance / (1 - chance))
    return float(math.exp(first) + np.exp(first + np.cumsum(steps)).sum())
