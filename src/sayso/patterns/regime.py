"""Salway and Touileb's learning regime: growing snippets, with selection and substitution."""

import math
from collections import Counter
from dataclasses import dataclass, field

from sayso.patterns.clauses import Clauses
from sayso.patterns.groups import Groups
from sayso.patterns.jobs import Watch
from sayso.patterns.learner import Learned, learn
from sayso.patterns.matching import Text
from sayso.patterns.settings import Regime


@dataclass
class Induced:
    """`selected` has each selected H-group's instances in the run that selected it, in the order
    of substitution. `seen` has every H-group of every run, with the most instances it had."""

    groups: Groups
    selected: dict[int, int] = field(default_factory=dict)
    seen: dict[int, int] = field(default_factory=dict)


def induce(clauses: Clauses, regime: Regime, watch: Watch) -> Induced:
    induced, adios = Induced(Groups(clauses.words)), regime.adios(clauses.uses)
    for text in clauses.snippet_files(regime.increment):
        substituted: set[int] = set()
        for round in range(regime.rounds):
            text = _substitute(text, induced, substituted)
            sentences = text.sentences()
            if not sentences or not _select(
                learn(sentences, induced.groups.symbols, adios, watch), induced, regime
            ):
                watch.advance(regime.rounds - round)
                break
            watch.advance()
    return induced


def _substitute(text: Text, induced: Induced, substituted: set[int]) -> Text:
    """Catch up with the selections, which for a new file means all of them."""
    for group in induced.selected:
        if group not in substituted:
            parts = induced.groups.flattener(text, substituted)(group)
            text, _ = text.substituted(parts, group)
            substituted.add(group)
    return text


def _select(learned: Learned, induced: Induced, regime: Regime) -> bool:
    """Take in one run of ADIOS, and say whether anything was selected."""
    counts: Counter[int] = Counter()
    for group, pattern in zip(induced.groups.add(learned), learned.patterns, strict=True):
        counts[group] += pattern.count
        induced.seen[group] = max(counts[group], induced.seen.get(group, 0))
    largest = regime.largest_v_group or math.inf
    chosen = {
        group
        for group, _ in counts.most_common(regime.leaders)
        if induced.groups.largest_v_group(group) <= largest and group not in induced.selected
    }
    # In the order of learning, so that an H-group is substituted before any that holds it.
    induced.selected |= {group: count for group, count in counts.items() if group in chosen}
    return bool(chosen)
