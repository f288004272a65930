import math

import numpy as np
import pytest
from scipy import sparse
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from sayso.methods.reasons.features import ANY_CAUSATIVE, FunctionWords
from sayso.methods.reasons.logitboost import LogitBoost
from sayso.methods.reasons.why import why_classifier

ROW = np.arange(60)
X = np.column_stack(
    [np.sin(ROW * 1.3).round(3), np.maximum(np.cos(ROW * 2.1), 0).round(3), ROW * 7 % 5]
)
LATENT = X[:, 0] + X[:, 1] * X[:, 2] / 2 + np.sin(ROW * ROW)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_logitboost_is_a_scikit_learn_estimator():
    statuses = [check["status"] for check in check_estimator(LogitBoost())]
    assert statuses.count("passed") > 40


# The last class's chance for the first eight rows, as Weka 3.6.14's LogitBoost prints them.
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("borders", "rounds", "weka"),
    [
        ([0.3], 10, [0.1, 0.763, 0.274, 0.026, 0.083, 0.169, 0.922, 0.274]),
        ([0.3], 50, [0.01, 0.762, 0.159, 0.009, 0.048, 0.049, 0.991, 0.159]),
        ([-0.2, 0.9], 10, [0.031, 0.644, 0.222, 0.029, 0.024, 0.023, 0.883, 0.222]),
        ([-0.2, 0.9], 50, [0.007, 0.694, 0.184, 0.004, 0.001, 0.002, 0.907, 0.141]),
    ],
)
def test_logitboost_agrees_with_weka(form, borders, rounds, weka):
    model = LogitBoost(rounds).fit(form(X), np.digitize(LATENT, borders))
    assert model.predict_proba(form(X))[:8, -1] == pytest.approx(weka, abs=0.00051)


def test_many_rounds_on_separable_data_stay_finite():
    model = LogitBoost(1000).fit(X, X[:, 0] > 0)
    assert np.isfinite(model.decision_function(X)).all()
    assert model.score(X, X[:, 0] > 0) == 1


def test_features_are_function_words_weighted_by_base_ten_idf():
    words = FunctionWords()
    segments = ["The cat left because the dog barked.", "The cat sleeps.", "Cats sleep."]
    vectors = words.fit_transform(segments).toarray()
    assert list(words.get_feature_names_out()) == ["because", "the"]
    assert vectors[0] == pytest.approx([math.log10(3), 2 * math.log10(3 / 2)])
    assert not vectors[2].any()


def test_causatives_are_learnt_from_the_labels():
    things = ["storm", "fire", "flood", "frost"]
    segments = [f"The {thing} {verb} the damage." for verb in ("caused", "hid") for thing in things]
    words = FunctionWords(causatives=5).fit(segments, [1] * 4 + [0] * 4)
    assert words.causatives_ == ["cause (verb)"]
    (vector,) = words.transform(["The wind causes the waves."]).toarray()
    assert set(words.get_feature_names_out()[vector > 0]) == {"cause (verb)", ANY_CAUSATIVE}


def test_the_classifier_takes_segments_of_several_sentences():
    things = ["bus", "train", "ferry", "plane", "tram", "van"]
    why = [f"It was late. That was because the {thing} broke." for thing in things]
    rest = [f"It was late. A {thing} is a vehicle." for thing in things]
    assert cross_val_score(why_classifier(), why + rest, [1] * 6 + [0] * 6, cv=2).tolist() == [1, 1]
