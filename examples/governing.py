"""Qualify the opinions that another extractor found, with their conditions and reasons.

    python examples/governing.py

The review is invented, and a regular expression stands in for the other extractor.
"""

import re

from sayso import Miner, governing

REVIEW = (
    "The lens is sharp, but the autofocus is slow when the light is poor. "
    "The grip is awkward because the buttons sit so close together."
)
OPINION = re.compile(r"[Tt]he \w+ is \w+")

opinions = [match.span() for match in OPINION.finditer(REVIEW)]
for opinion in governing(REVIEW, opinions, Miner()(REVIEW)):
    print(opinion.span.text)
    for finding in opinion.conditions + opinion.reasons:
        print(f"    {finding.kind}: {finding.text}")
    for finding in opinion.within:
        print(f"    itself part of a {finding.kind}")
