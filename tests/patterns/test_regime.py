"""Selection, substitution and clean-up, on inputs whose right outcome is plain to see."""

import numpy as np

from sayso.patterns import regime
from sayso.patterns.clauses import Clauses
from sayso.patterns.cleanup import Cleaner
from sayso.patterns.describing import describe
from sayso.patterns.jobs import Watch
from sayso.patterns.learner import Learned, Rewiring
from sayso.patterns.reading import read
from sayso.patterns.settings import Regime


def clauses_of(texts):
    return Clauses.around(read(texts, [], "en").collections["en"], ("heat",))


def scripted(monkeypatch, clauses, runs):
    """Make ADIOS return `runs` in turn, then nothing. Returns the inputs that it was given."""
    inputs, waiting = [], iter(runs)

    def part(text):
        numbers = tuple(sorted(map(clauses.collection.numbers.get, text.split("|"))))
        return numbers if len(numbers) > 1 else numbers[0]

    def learn(sentences, *_):
        words = dict(enumerate(clauses.words))
        inputs.append([" ".join(words.get(n, "ID") for n in each) for each in sentences])
        patterns = [
            Rewiring(tuple(map(part, text.split())), np.array([[count]]))
            for text, count in next(waiting, {}).items()
        ]
        return Learned(patterns, list)

    monkeypatch.setattr(regime, "learn", learn)
    return inputs


def test_of_the_five_most_frequent_those_with_small_v_groups_are_selected(monkeypatch):
    clauses = clauses_of(["a b c d e f heat"])
    run = {"f a": 1, "a|b|c|d|e|f heat": 9, "a|b|c|d|e heat": 8, "a b": 7, "b c": 6, "c d": 5}
    scripted(monkeypatch, clauses, [run])
    induced = regime.induce(clauses, Regime(increment=None), Watch())
    assert {induced.groups.notation(group): n for group, n in induced.selected.items()} == {
        "((a|b|c|d|e) heat)": 8,
        "(a b)": 7,
        "(b c)": 6,
        "(c d)": 5,
    }
    assert [*map(induced.groups.v_groups, induced.selected)] == [1, 0, 0, 0]


def test_substitutions_are_carried_into_the_next_file(monkeypatch):
    clauses = clauses_of(["to beat heat now", "we all try hard to fight heat"])
    inputs = scripted(monkeypatch, clauses, [{"to beat|fight": 2}])
    regime.induce(clauses, Regime(increment=4), Watch())
    assert inputs == [
        ["to beat heat now", "try hard to fight heat"],
        ["ID heat now", "try hard ID heat"],
        ["we all try hard ID heat"],
    ]


def test_a_file_gets_ten_rounds_at_most(monkeypatch):
    clauses = clauses_of([" ".join([*"abcdefghijklm", "heat"])])
    inputs = scripted(monkeypatch, clauses, [{f"{word} {word}": 4} for word in "abcdefghijklm"])
    assert (
        len(regime.induce(clauses, Regime(increment=None), Watch()).selected) == len(inputs) == 10
    )


def test_the_window_follows_the_amount_of_text_unless_given():
    assert [Regime().adios(clauses).window for clauses in (2000, 80_000)] == [4, 5]
    assert Regime(window=3).adios(80_000).window == 3


def cleaned(texts, *raw):
    """A raw pattern has spaces between parts, | between alternatives, and + between words."""
    clauses = clauses_of([text for text, count in texts.items() for _ in range(count)])
    number = clauses.collection.number
    patterns = [
        [[tuple(map(number, run.split("+"))) for run in part.split("|")] for part in each.split()]
        for each in raw
    ]
    return [describe(clauses, *each, 0).pattern for each in Cleaner(clauses).cleaned(patterns)]


def test_sibling_v_groups_are_merged():
    texts = {"to combat heat": 5, "to fight heat": 4, "to slow heat": 3}
    assert cleaned(texts, "to+combat|to+fight|to+slow heat") == ["(to (combat|fight|slow) heat)"]


def test_alternatives_never_seen_in_their_position_are_dropped():
    texts = {"blamed for heat": 4, "due to heat": 2}
    assert cleaned(texts, "blamed for+heat|to+heat") == ["(blamed for heat)"]


def test_near_duplicates_are_folded():
    texts = {"the perils of heat and": 4, "the signs of heat": 3}
    raw = "perils of heat and", "signs of heat", "the perils of heat"
    assert cleaned(texts, *raw) == ["((perils|signs) of heat)"]


def test_content_ranks_above_more_frequent_function_words():
    texts = {"of the heat": 50, "dry heat": 3}
    assert cleaned(texts, "of the heat", "dry heat") == ["(dry heat)", "(of the heat)"]


def test_a_slot_gains_a_common_filler_that_it_missed():
    texts = {"dry heat": 6, "damp heat": 4, "fierce heat": 9, "odd heat": 1, "the heat": 20}
    assert cleaned(texts, "dry|damp heat") == ["((fierce|dry|damp) heat)"]
