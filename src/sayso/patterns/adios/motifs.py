"""Motif extraction (MEX): the most significant span of the search path.

`counts[row_of[i], j]` is n(i, j), the number of places that match the path from i to j.
`reach[row_of[i]]` is the last j at which that number allows a significant drop. A generalised
path borrows the rows of the plain one wherever its classes make no difference. Scores and
p-values are natural logarithms, since strong patterns would underflow into ties.
"""

import math

from sayso.patterns.adios.compiling import inlined, kernel
from sayso.patterns.adios.index import ROOT, advance
from sayso.patterns.adios.state import Array, Classes, Index, Record, Search

_LOG_TWO = math.log(2)
_NEGLIGIBLE = 1e-17


@kernel
def count_runs(
    index: Index, classes: Classes, search: Search, path: Record, low: int, high: int, bank: int
) -> int:
    """Count the runs that start by `high` and can bear on a span that reaches `low`.

    They go to the rows from `bank` on. Returns the first start that was counted.
    """
    length, fewest = path.length, index.tally[0].fewest
    for i in range(length):
        search.row_of[i] = i
    needed = search.reach[high + 1] if high + 1 < length else high
    i = high
    while i >= 0 and needed >= low:
        row = search.row_of[i] = bank + i
        index.frontier[0, 0] = ROOT
        size, total, j, reach = 1, 0, i, i - 1
        while j < length and (j <= needed or j == reach + 1):
            # Once the path matches only itself, it goes on doing so.
            if total != path.weight:
                size, total = advance(index, classes, 0, j - i, size, search.path[j])
            search.counts[row, j] = total
            if total >= fewest:
                reach = j
            j += 1
        needed = search.reach[row] = reach
        i -= 1
    return i + 1


@kernel
def _log_tail(log_factorials: Array, k: int, m: int, chance: float, limit: float) -> float:
    """The binomial chance of at most k in m, or anything from `limit` up if it is that large."""
    log_term = log_factorials[m] - log_factorials[k] - log_factorials[m - k]
    log_term += k * math.log(chance) + (m - k) * math.log1p(-chance)
    if log_term >= limit:
        return 0.0
    odds, term, total = (1 - chance) / chance, 1.0, 1.0
    while k and term > _NEGLIGIBLE:
        term *= odds * k / (m - k + 1)
        total += term
        k -= 1
    return log_term + math.log(total)


@inlined
def _drop(search: Search, eta: float, shorter: int, run: int, longer: int, limit: float) -> float:
    """The p-value of the drop after a run, from its count and those one step either way."""
    chance = eta * (run / shorter)
    # The second test is a bound without logarithms: even no continuation would not be significant.
    if longer >= run * chance or run * chance <= -limit * (1 - chance):
        return 0.0
    return _log_tail(search.log_factorials, longer, run, chance, limit)


@kernel
def best_span(
    index: Index,
    search: Search,
    starts: tuple[int, int],
    ends: tuple[int, int],
    to_beat: float,
) -> tuple[float, int, int]:
    """The lowest score under `to_beat`, with its span's first and last position, or 0 and 0.

    `starts` and `ends` are inclusive ranges.
    """
    tally, counts, row_of = index.tally[0], search.counts, search.row_of
    best_start = best_end = 0
    for a in range(max(1, starts[0]), starts[1] + 1):
        limit = to_beat + _LOG_TWO * tally.averages
        left, row = 0.0, row_of[a]
        for b in range(search.reach[row], max(a, ends[0] - 1), -1):
            shorter, longer = counts[row_of[a + 1], b], counts[row_of[a - 1], b]
            left = min(left, _drop(search, tally.eta, shorter, counts[row, b], longer, limit))
            if left >= limit or b > ends[1]:
                continue
            right, i = 0.0, a
            while i >= 0 and search.reach[row_of[i]] >= b:
                run = counts[row_of[i]]
                right = min(right, _drop(search, tally.eta, run[b - 1], run[b], run[b + 1], limit))
                i -= 1
            score = max(left, right)
            if tally.averages and right < limit:
                score += math.log1p(math.exp(-abs(left - right))) - _LOG_TWO
            if score < to_beat or (score == to_beat and a == best_start):
                to_beat, best_start, best_end = score, a, b
    return to_beat, best_start, best_end
