"""Which way a phrase leans. Word vectors put opposites close together, so this keeps them apart."""

from typing import Literal, NamedTuple

import numpy as np

from sayso.analysis.lexicon import folded, in_any_language, words_of
from sayso.analysis.phrases import Phrases
from sayso.analysis.terms import Role, scale
from sayso.analysis.vectors import Flags, Ints

Reading = Literal["statement", "wish", "grievance"]
"""How a denial counts. In a wish, "remove ads" denies as "no ads" does. Asked what is wrong,
people who answer "no debugger", "a good debugger" and "debugging is hard" all say the same."""

# The lower bits are the scales of opposites in the word lists.
AFFIRMED = 1 << 30
APPROVING = 1 << 31


class Stances(NamedTuple):
    """For each phrase, a bit for each scale on which it lies high, and likewise low."""

    up: Ints
    down: Ints

    def at(self, places: Ints | Flags | slice) -> "Stances":
        return Stances(self.up[places], self.down[places])

    def oppose(self, others: "Stances") -> Flags:
        """A row for each of these and a column for each of the others."""
        return (self.up[:, None] & others.down != 0) | (self.down[:, None] & others.up != 0)


def reading_of(question: str) -> Reading:
    """How to read the answers to a survey's question."""
    asked = f" {folded(' '.join(words_of(question)))} "
    readings: tuple[Reading, ...] = ("grievance", "wish")
    for reading in readings:
        if any(f" {start}" in asked for start in in_any_language("questions", reading)):
            return reading
    return "statement"


def stances(phrases: Phrases, reading: Reading) -> Stances:
    denies = phrases.having(Role.NOT | Role.WITHOUT)
    is_denied = np.zeros(len(denies), bool)
    is_denied[1:] = denies[:-1] & (phrases.owner[1:] == phrases.owner[:-1])
    up, down = (phrases.vocabulary.column(side)[phrases.terms] for side in ("up", "down"))
    if reading == "grievance":
        up, down = (side & ~(scale("ease") | scale("speed")) for side in (up, down))
    elif reading == "statement":
        up = up | APPROVING * phrases.having(Role.GOOD | Role.MERIT)
        down = down | APPROVING * phrases.having(Role.BAD | Role.FAULT)
    is_judging = (up | down) & APPROVING != 0
    high = _joined(phrases, np.where(is_denied, down, up))
    low = _joined(phrases, np.where(is_denied, up, down))
    if reading == "statement":
        # "not good" is a verdict, and no longer a denial.
        denied = phrases.count(phrases.having(Role.NOT)) > 0
        denied &= phrases.count(is_denied & is_judging) == 0
        low |= APPROVING * denied
        high &= ~(APPROVING * (low & APPROVING != 0))
        low |= AFFIRMED * denied
        high |= AFFIRMED * (~denied & (phrases.count(is_judging) == 0))
    elif reading == "wish":
        turns = phrases.count(phrases.having(Role.REMOVE)) + (phrases.count(denies) > 0)
        # Nobody asks for a fault: "fix the crashes" and "stop crashing" agree.
        is_plain = phrases.count(phrases.having(Role.FAULT | Role.BAD) & ~denies) == 0
        is_plain |= phrases.count(phrases.having(Role.REMOVE) & phrases.having(Role.BAD)) > 0
        low |= AFFIRMED * (is_plain & (turns % 2 == 1))
        high |= AFFIRMED * (is_plain & (turns % 2 == 0))
    return Stances(high & ~low, low & ~high)


def _joined(phrases: Phrases, bits: Ints) -> Ints:
    joined = np.zeros(phrases.size, np.int64)
    np.bitwise_or.at(joined, phrases.owner[bits != 0], bits[bits != 0])
    return joined
