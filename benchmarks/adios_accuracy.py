"""Precision and recall of ADIOS against a teacher grammar.

python benchmarks/adios_accuracy.py TEACHER.cfg [--sweep]

The teacher has a rule a line, as in `S -> NP sings | NP waits`. Its first symbol is the start,
and the alternatives of a symbol are equally likely. `--sweep` searches for settings, on other
corpora than those of the main table.
"""

import argparse
import random
from collections.abc import Iterable
from functools import cache
from itertools import product
from pathlib import Path
from statistics import mean

from sayso.patterns.induction import learn_grammar
from sayso.patterns.settings import AdiosSettings

SAMPLE = 500
MANY = 30
SEARCHED, UNTOUCHED = range(100, 106), range(200, 210)
DEFAULTS = [
    (200, {}),
    (800, {}),
    (2000, {}),
]
VARIANTS = [
    (200, {"learners": 10}),
    (200, {"mode": "b"}),
    (200, {"pairing": "mean"}),
    (200, {"schedule": "phased"}),
]
TUNED = {"eta": 0.6, "omega": 1.0, "mode": "b", "learners": 10}


class Teacher:
    def __init__(self, path: Path) -> None:
        lines = (line for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
        self.rules = {
            head.strip(): [tuple(each.split()) for each in body.split("|")]
            for head, body in (line.split("->") for line in lines if line.strip())
        }
        self.start = next(iter(self.rules))

    def expand(self, symbol: str, chooser: random.Random) -> str:
        if symbol not in self.rules:
            return symbol
        return " ".join(self.expand(part, chooser) for part in chooser.choice(self.rules[symbol]))

    def accepts(self, sentence: str) -> bool:
        """Holds for any teacher without left recursion."""
        words = sentence.split()

        @cache
        def ends(symbol: str, start: int) -> set[int]:
            if symbol not in self.rules:
                return {start + 1} if words[start : start + 1] == [symbol] else set()
            found = set()
            for parts in self.rules[symbol]:
                reached = {start}
                for part in parts:
                    reached = {end for at in reached for end in ends(part, at)}
                found |= reached
            return found

        return len(words) in ends(self.start, 0)


def scores(teacher: Teacher, size: int, seed: int, learners: int = 1, **changes: object) -> list:
    """Precision and recall, then both without the sentences seen in training."""
    chooser = random.Random(seed)
    sentences = [teacher.expand(teacher.start, chooser) for _ in range(SAMPLE + size)]
    fresh, training = sentences[:SAMPLE], sentences[SAMPLE:]
    grammar = learn_grammar(training, AdiosSettings(**changes), learners=learners, seed=seed)
    judged = (
        [(each, teacher.accepts(each)) for each in grammar.generate(SAMPLE, seed=seed)],
        [(each, grammar.accepts(each)) for each in fresh],
    )
    return [
        mean([verdict for each, verdict in verdicts if each not in seen] or [float("nan")])
        for seen in (set(), set(training))
        for verdicts in judged
    ]


def print_row(teacher: Teacher, size: int, changes: dict, seeds: Iterable[int]) -> None:
    runs = list(zip(*(scores(teacher, size, seed, **changes) for seed in seeds), strict=True))
    setting = " ".join(f"--{name} {value}" for name, value in changes.items()) or "defaults"
    means = " | ".join(f"{mean(column):.3f}" for column in runs)
    print(f"| {size:,} | {setting} | {means} | {min(runs[0]):.2f}-{max(runs[0]):.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path)
    parser.add_argument("--sweep", action="store_true")
    arguments = parser.parse_args()
    teacher = Teacher(arguments.teacher)
    print("| sentences | setting | precision | recall | unseen P | unseen R | range of P |")
    if arguments.sweep:
        for values in product((0.9, 0.6), (0.65, 1.0), "ab", (1, 10)):
            print_row(teacher, 2000, dict(zip(TUNED, values, strict=True)), SEARCHED)
    else:
        for size, changes in [*DEFAULTS, *VARIANTS, (2000, TUNED)]:
            print_row(teacher, size, changes, range(5))
        print(f"Over {MANY} corpora:")
        for size, changes in DEFAULTS:
            print_row(teacher, size, changes, range(MANY))
        print(f"Over {len(UNTOUCHED)} corpora that played no part in the search:")
        print_row(teacher, 2000, TUNED, UNTOUCHED)


if __name__ == "__main__":
    main()
