import pytest

from sayso.labelling.agreement import agreements, needs_review, settle
from sayso.labelling.entries import REVIEW, Answer
from sayso.records import KINDS, Label

IF = Label("condition", 0, 10, "hypothetical")
NEARLY_IF = Label("condition", 0, 12, "hypothetical")
WHEN = Label("condition", 0, 10, "circumstance")
LATER = Label("condition", 20, 30, "scope")
WHY = Label("reason", 12, 18, "cause")


def said(person, *labels, unsure=False):
    return Answer(person=person, labels=labels, complete=frozenset(KINDS), unsure=unsure)


def test_slightly_different_edges_are_agreement():
    answers = [said(1, IF), said(2, NEARLY_IF)]
    assert settle(answers).labels == (IF,) and not needs_review(answers)


def test_a_majority_decides_each_kind():
    answers = [said(1, WHY), said(2, IF, WHY), said(3, IF)]
    assert (settle(answers).labels, settle(answers).complete) == ((IF, WHY), {*KINDS})
    assert needs_review(answers)


def test_a_tie_keeps_only_common_ground_and_claims_nothing_else():
    settled = settle([said(1, IF, WHY, LATER), said(2, WHEN, WHY)])
    assert settled.labels == (Label("condition", 0, 10), WHY)
    assert settled.complete == {"suggestion", "reason"} and settled.disputed


def test_the_review_has_the_last_word():
    answers = [said(REVIEW, WHEN), said(1, IF), said(2, IF, unsure=True)]
    assert settle(answers).labels == (WHEN,) and not needs_review(answers)
    assert settle([said(REVIEW, unsure=True), said(1, IF)]) is None


def test_an_unsure_answer_is_no_label():
    assert settle([said(1, IF, unsure=True)]) is None
    assert settle([said(1, IF, unsure=True), said(2)]).labels == ()


def test_agreement_matches_a_worked_example():
    by_sentence = (
        [[said(1, IF), said(2, NEARLY_IF)]] * 15
        + [[said(1, IF), said(2, WHEN)]] * 5
        + [[said(1, IF), said(2)]] * 5
        + [[said(1), said(2, IF)]] * 10
        + [[said(REVIEW, IF), said(1), said(2)]] * 15
        + [[said(1, IF), said(2, unsure=True)], [said(1, IF)]]
    )
    conditions, suggestions, _ = agreements(by_sentence)
    assert conditions.sentences == 50
    assert conditions.kappa == pytest.approx((0.7 - 0.5) / (1 - 0.5))
    assert conditions.span_f1 == pytest.approx(2 * 20 / (25 + 30))
    assert conditions.same_type == 0.75
    assert (suggestions.span_f1, suggestions.kappa, suggestions.same_type) == (None, None, None)
