"""Which alternative of a slot each segment of the writers prefers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, product

from sayso.files.table import cell_text
from sayso.patterns.templates import Extraction

BLANK = "(blank)"
_FEWEST_USES = 5


@dataclass(frozen=True, slots=True)
class Contrast:
    """An alternative that a segment uses more than the other segments do.

    It fills part number `part` in `count` of the segment's `matches`: that is `share`, against
    `share_elsewhere`. `p` is from Fisher's one-sided test, and `q` allows for all the comparisons
    made, by Benjamini and Hochberg's method.
    """

    term: str
    lang: str
    pattern: str
    part: int
    alternative: str
    segment: str
    count: int
    matches: int
    share: float
    share_elsewhere: float
    p: float
    q: float = 1.0


def compare_segments(extractions: Iterable[Extraction], by: str) -> list[Contrast]:
    """Contrasts between the values of the `meta` field `by`, most significant first.

    A document counts once in a slot, by its first match: a writer's repeats are not independent.
    """
    slots: dict[tuple[str, str, str, int], Counter[tuple[str, str]]] = defaultdict(Counter)
    for _, in_document in groupby(extractions, key=lambda e: (e.file, e.column, e.doc, id(e.meta))):
        counted = set()
        for each in in_document:
            segment = cell_text(each.meta.get(by)).strip() or BLANK
            for slot in each.slots:
                if (key := (each.term, each.lang, each.pattern, slot.part)) not in counted:
                    counted.add(key)
                    slots[key][segment, slot.alternative] += 1
    return _adjusted([each for slot, uses in slots.items() for each in _tested(slot, uses)])


def _adjusted(tested: list[Contrast]) -> list[Contrast]:
    adjusted, q = [], 1.0
    for rank, each in reversed(list(enumerate(sorted(tested, key=lambda each: each.p), 1))):
        q = min(q, each.p * len(tested) / rank)
        if each.share > each.share_elsewhere:
            adjusted.append(replace(each, q=q))
    return adjusted[::-1]


def _tested(slot: tuple[str, str, str, int], uses: Counter[tuple[str, str]]) -> Iterator[Contrast]:
    by_segment: Counter[str] = Counter()
    by_alternative: Counter[str] = Counter()
    for (segment, alternative), count in uses.items():
        by_segment[segment] += count
        by_alternative[alternative] += count
    total = uses.total()

    def varies(counts: Counter[str]) -> list[tuple[str, int]]:
        return [(name, n) for name, n in counts.items() if min(n, total - n) >= _FEWEST_USES]

    for (segment, matches), (alternative, overall) in product(
        varies(by_segment), varies(by_alternative)
    ):
        count = uses[segment, alternative]
        shares = count / matches, (overall - count) / (total - matches)
        p = _chance_of_at_least(count, matches, overall, total)
        yield Contrast(*slot, alternative, segment, count, matches, *shares, p)


def _chance_of_at_least(count: int, drawn: int, marked: int, total: int) -> float:
    """The upper tail of the hypergeometric distribution."""

    def log_ways(n: int, k: int) -> float:
        return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)

    every = log_ways(total, drawn)
    terms = (
        math.exp(log_ways(marked, k) + log_ways(total - marked, drawn - k) - every)
        for k in range(count, min(drawn, marked) + 1)
    )
    return min(1.0, sum(terms))
