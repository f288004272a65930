import math
import random

import numpy as np
import pytest

from sayso import SaysoError
from sayso.evaluation.ranking import rank, rank_trials
from sayso.evaluation.trials import Trial
from sayso.records import Label, LabelledSentence

stats = pytest.importorskip("scipy.stats")
pytest.importorskip("statsmodels")

SPAN = Label("condition", 0, 6)


def trial(outcomes, model="a", copies=1):
    """From whether each sentence holds a span, and whether one was found."""
    sentences = [
        LabelledSentence(
            id=str(number),
            text=f"if wet it fails {number}",
            lang="en",
            labels=(SPAN,) * holds,
            complete=frozenset({"condition"}),
            fold=number % 5,
        )
        for number, (holds, _) in enumerate(outcomes)
    ]
    return Trial(model, sentences * copies, [[SPAN] * found for _, found in outcomes] * copies)


def noisy(count):
    chooser = random.Random(0)
    holds = [chooser.random() < 0.4 for _ in range(count)]
    return [(each, each != (chooser.random() < 0.2)) for each in holds]


def test_intervals_agree_with_scipys_bootstrap():
    outcomes = noisy(300)

    def f1(gold, found, axis):
        return 2 * (gold * found).sum(axis) / (gold + found).sum(axis)

    columns = np.array(outcomes, int).T
    low, high = stats.bootstrap(
        tuple(columns), f1, paired=True, method="percentile", n_resamples=4000, random_state=0
    ).confidence_interval
    (row,) = trial(outcomes).rows()
    assert row["span_f1"] == pytest.approx(f1(*columns, 0))
    assert (row["span_f1_low"], row["span_f1_high"]) == pytest.approx((low, high), abs=0.01)
    assert row["cue"] is row["cue_low"] is None


def test_copies_do_not_narrow_an_interval():
    (once,), (often,) = (trial(noisy(50), copies=n).rows(resamples=100) for n in (1, 5))
    assert once["span_f1_low"] == pytest.approx(often["span_f1_low"])
    assert once["span_f1_low"] < once["span_f1"] < once["span_f1_high"]


def test_ranks_of_a_worked_example():
    table = {"low": [1, 1, 1, 2], "top": [3, 3, 2, 3], "mid": [2, 2, 3, 1]}
    scores = {name: dict(enumerate(values)) for name, values in table.items()}
    scores["low"]["a block that the others lack"] = 9
    ranking = rank(scores, "span_f1")
    top, mid, low = ranking.standings
    assert [(x.model, x.rank) for x in ranking.standings] == [
        ("top", 1.25),
        ("mid", 2),
        ("low", 2.75),
    ]
    assert (ranking.blocks, ranking.friedman_chi2) == (4, pytest.approx(4.5))
    assert top.z is None
    assert low.z == pytest.approx(1.5 / math.sqrt(0.5))
    assert low.p == pytest.approx(math.erfc(low.z / math.sqrt(2)))
    assert (mid.p_hommel, low.p_hommel) == pytest.approx((mid.p, 2 * low.p))


def test_models_that_always_tie_differ_in_nothing():
    ranking = rank_trials([trial(noisy(50), name) for name in "abc"])
    assert [each.p_hommel for each in ranking.standings] == [None, 1, 1]
    assert (ranking.blocks, ranking.friedman_p) == (5, None)


def test_a_block_with_nothing_to_find_is_not_ranked():
    with pytest.raises(SaysoError, match="share 1 block"):
        rank_trials([trial([(True, True), (False, True)], name) for name in "ab"])
