"""From sentences to a grammar, with one learner or several."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from sayso.errors import SaysoError
from sayso.patterns.adios.state import FIRST_WORD
from sayso.patterns.grammar import Grammar
from sayso.patterns.jobs import Notify, Progress, Watch
from sayso.patterns.learner import Learned, learn
from sayso.patterns.rules import Rule, Symbol, words_in
from sayso.patterns.settings import AdiosSettings


def learn_grammar(
    sentences: Iterable[str | Sequence[str]],
    settings: AdiosSettings | None = None,
    *,
    learners: int = 1,
    seed: int = 0,
    workers: int | None = None,
    notify: Notify | None = None,
    progress: Progress | None = None,
) -> Grammar:
    """Run ADIOS on sentences, given as words or split on spaces. Blank ones are passed over.

    A lone learner reads them in the order given. Several each read their own shuffle, drawn from
    `seed`, and the grammar accepts what any of them accepts.
    """
    if isinstance(sentences, str):
        raise TypeError("expected many sentences and got one string.")
    if learners < 1:
        raise SaysoError(f"the number of learners is {learners}. Give 1 or more.")
    numbered, words = _numbered(sentences)
    watch = Watch(notify, progress, steps=learners)

    def run(learner: int) -> Learned:
        shuffler = random.Random(f"{seed} {learner}")
        order = shuffler.sample(numbered, len(numbered)) if learners > 1 else numbered
        learned = learn(order, len(words), settings or AdiosSettings(), watch)
        watch.advance()
        return learned

    rules: list[Rule] = []
    paths: Counter[tuple[Symbol, ...]] = Counter()
    for learner, learned in enumerate(watch.each(run, range(learners), workers)):
        symbols = _add_rules(learned, learner, words, rules)
        for path, weight in learned.paths():
            paths[tuple(map(symbols.__getitem__, path))] += weight
    return Grammar(rules, paths)


def _numbered(sentences: Iterable[str | Sequence[str]]) -> tuple[list[tuple[int, ...]], list[str]]:
    numbers: dict[str, int] = {}
    numbered = []
    for line, sentence in enumerate(sentences, 1):
        if words := words_in(sentence, f"sentence {line}"):
            numbered.append(
                tuple([numbers.setdefault(w, FIRST_WORD + len(numbers)) for w in words])
            )
    if not numbered:
        raise SaysoError("there are no sentences to learn from. Give one sentence a line.")
    return numbered, [""] * FIRST_WORD + list(numbers)


def _add_rules(learned: Learned, learner: int, words: list[str], rules: list[Rule]) -> list[Symbol]:
    """Returns what each of the learner's numbers is in the grammar."""
    symbols: list[Symbol] = list(words)
    classes: dict[tuple[int, ...], int] = {}
    for pattern in learned.patterns:
        parts, uses = [], []
        for part, swallowed in zip(pattern.parts, pattern.swallowed.T[1:], strict=True):
            if isinstance(part, int):
                parts.append(symbols[part])
                continue
            if part not in classes:
                classes[part] = len(rules)
                rules.append(Rule(True, tuple(symbols[member] for member in part), learner))
            parts.append(classes[part])
            counts = np.bincount(
                np.searchsorted(part, swallowed), pattern.swallowed[:, 0], len(part)
            )
            uses.append(tuple(map(int, counts)))
        symbols.append(len(rules))
        rules.append(Rule(False, tuple(parts), learner, pattern.count, tuple(uses)))
    return symbols
