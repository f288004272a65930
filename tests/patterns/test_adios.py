import errno
import random
import runpy
from collections import Counter
from pathlib import Path

import numba
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba.core import caching

from sayso.errors import SaysoError
from sayso.patterns.adios import state, visiting
from sayso.patterns.induction import learn_grammar
from sayso.patterns.settings import LONGEST_SENTENCE, AdiosSettings

PlainAdios = runpy.run_path(str(Path(__file__).with_name("plain_adios.py")))["PlainAdios"]

DOORS = [
    "she shut the oak door firmly",
    "nobody painted the oak door yet",
    "wind rattles the oak door nightly",
    "please oil the oak door soon",
    "he kicked the glass door open",
    "cats scratch the glass door often",
    "movers dented the steel door badly",
    "she locked the shed firmly",
]


def invented_corpus(seed, sentences):
    """Runs of random phrases, which share words and sets of words."""
    chooser = random.Random(seed)
    words = [f"w{n}" for n in range(40)]
    sets = [chooser.sample(words, size) for size in [1] * 10 + [2, 2, 3, 3, 4]]
    phrases = [chooser.choices(sets, k=chooser.randint(3, 4)) for _ in range(7)]
    return [
        " ".join(
            chooser.choice(members)
            for phrase in chooser.choices(phrases, k=chooser.randint(1, 3))
            for members in phrase
        )
        for _ in range(sentences)
    ]


def assert_same_as_plain(sentences, adios):
    grammar, expected = learn_grammar(sentences, adios), PlainAdios(sentences, adios)
    numbers = [number for number, rule in enumerate(grammar.rules) if not rule.is_class]

    def symbol(part):
        return part if isinstance(part, str) else numbers.index(part)

    def element(part):
        is_class = isinstance(part, int) and grammar.rules[part].is_class
        return frozenset(map(symbol, grammar.rules[part].parts if is_class else [part]))

    rules = [grammar.rules[number] for number in numbers]
    assert [([*map(element, rule.parts)], rule.count) for rule in rules] == expected.patterns
    paths = {tuple(map(symbol, path)): count for path, count in grammar.paths.items()}
    assert paths == Counter(tuple(path[1:-1]) for path in expected.paths)
    return expected


@pytest.mark.parametrize(
    ("window", "pattern", "count"),
    [(3, "(the (glass|oak|steel) door)", 7), (5, "(the oak door)", 4), (2, "(the oak door)", 4)],
)
def test_a_narrow_window_finds_the_class_and_a_wide_one_does_not(window, pattern, count):
    found = learn_grammar(DOORS, AdiosSettings(window=window)).patterns()
    assert [(each.pattern, each.count) for each in found] == [(pattern, count)]


@pytest.mark.parametrize(("alpha", "found"), [(0.00017, 0), (0.00018, 1)])
def test_the_score_is_the_larger_binomial_tail(alpha, found):
    # At most 2 of 7 at a chance of 0.9 is 0.0001765, for "shut the _ door" on the left.
    doors = [*DOORS[:4], "he shut the glass door open", *DOORS[5:]]
    grammar = learn_grammar(doors, AdiosSettings(window=3, alpha=alpha, patience=1))
    assert len(grammar.patterns()) == found


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"window": 3},
        {"window": 4, "alpha": 0.1},
        {"window": 6, "eta": 0.6},
        {"window": 4, "mode": "b"},
        {"window": 4, "omega": 0.3},
        {"pairing": "mean"},
        {"window": 4, "schedule": "phased"},
    ],
    ids=str,
)
def test_the_fast_learner_learns_what_the_plain_one_does(seed, changes):
    expected = assert_same_as_plain(invented_corpus(seed, 90), AdiosSettings(**changes))
    assert len(expected.patterns) >= 3
    assert expected.classes


@settings(max_examples=60)
@given(
    st.lists(st.text("abcd", min_size=1, max_size=8).map(" ".join), min_size=1, max_size=25),
    st.builds(
        AdiosSettings,
        window=st.integers(1, 5),
        alpha=st.sampled_from([0.05, 0.3]),
        omega=st.sampled_from([0.0, 0.65, 1.0]),
        mode=st.sampled_from("ab"),
    ),
)
def test_they_agree_on_repeated_and_overlapping_runs(sentences, adios):
    assert_same_as_plain(sentences, adios)


def test_an_index_that_fills_up_changes_nothing(monkeypatch):
    sentences, adios = invented_corpus(3, 300), AdiosSettings(window=4, mode="b")
    expected, new_trie, capacities = learn_grammar(sentences, adios), state._new_trie, []

    def barely_larger(size, views, capacity):
        capacities.append(20 + 40 * len(capacities))
        return new_trie(size, views, capacities[-1])

    monkeypatch.setattr(state, "_new_trie", barely_larger)
    cramped = learn_grammar(sentences, adios)
    assert len(capacities) > 5
    assert (cramped.rules, cramped.paths) == (expected.rules, expected.paths)


def test_learners_differ_and_follow_the_seed_but_not_the_workers():
    sentences = invented_corpus(1, 200)
    one, again, other = (
        learn_grammar(sentences, learners=3, seed=seed, workers=workers)
        for seed, workers in [(0, 1), (0, 3), (1, 3)]
    )
    assert one.rules == again.rules != other.rules
    assert {rule.learner for rule in one.rules} == {0, 1, 2}
    assert sum(one.paths.values()) == 3 * len(sentences)


def test_a_cache_that_cannot_be_written_stops_nothing(monkeypatch):
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])
    assert visiting._entry_point(0).stats.cache_path is None

    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.undo()
    quick = numba.njit(lambda *_: 7)
    monkeypatch.setattr(caching.NullCache, "save_overload", full_disk)
    monkeypatch.setattr(visiting, "_visit", lambda: quick)
    assert visiting.compiled_visit((), None)(0, 0, 0) == 7


def test_patience_stops_early():
    sentences = ["unique words here", "other lone words", *DOORS]
    assert learn_grammar(sentences, AdiosSettings(patience=2)).patterns() == []
    assert learn_grammar(sentences, AdiosSettings(patience=3)).patterns()


def test_the_longest_sentence_is_learned_and_a_longer_one_refused():
    longest = " ".join(f"w{n}" for n in range(LONGEST_SENTENCE))
    assert learn_grammar([longest, *DOORS]).accepts(longest)
    with pytest.raises(SaysoError, match="sentence 2 has 2,001 words"):
        learn_grammar(["short", f"{longest} more"])


@pytest.mark.parametrize(
    "wrong",
    [{"eta": 1}, {"eta": float("nan")}, {"alpha": 0}, {"window": 99}, {"mode": "c"}, {"omega": -1}],
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(SaysoError, match=next(iter(wrong))):
        AdiosSettings(**wrong)
