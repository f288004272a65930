import pytest

from sayso.evaluation.measures import count, iob_tags, match_spans
from sayso.evaluation.scoring import score
from sayso.records import Label, LabelledSentence
from sayso.text.words import word_extents

TEXT = "it leaks if you tip it over"
GOLD = Label("condition", 9, 27, "hypothetical", (9, 11), (0, 8))


def sentence(*labels, **fields):
    return LabelledSentence(id="a", text=TEXT, lang="en", labels=labels, **fields)


@pytest.mark.parametrize(("end", "matched"), [(18, 1), (17, 0)])
def test_a_pair_must_share_half_its_union(end, matched):
    assert len(match_spans([GOLD], [Label("condition", 9, end)])) == matched


def test_spans_pair_one_to_one_best_overlap_first():
    near, nearer = Label("condition", 9, 19), Label("condition", 9, 22)
    assert match_spans([GOLD], [near, nearer, Label("reason", 9, 27)]) == [(GOLD, nearer)]


def test_measures_of_a_worked_example():
    found = Label("condition", 9, 19, "circumstance", (9, 11), (3, 8))
    assert iob_tags(word_extents(TEXT), [found]) == "OOBIIOO"
    counts = count(sentence(GOLD), [found], "condition")
    assert (counts.span.f1, counts.exact.f1, counts.word.f1) == (1, 0, pytest.approx(0.75))
    assert (counts.type.recall, counts.cue.recall, counts.claim.recall) == (0, 1, 1)
    # Precision by tag is 1, 1 and 1/2, and recall is 1, 1/2 and 1.
    assert counts.tag_macro_f1 == pytest.approx(5 / 6)


def test_only_fully_labelled_kinds_are_scored():
    sentences = [sentence(GOLD, complete=frozenset({"condition"})), sentence(complete=frozenset())]
    scores = score(sentences, [[GOLD, Label("reason", 0, 8)], [GOLD]])
    assert scores.sentences == {("condition", "en"): 1}
    assert scores.mean_span_f1 == 1


def test_reweighting_counts_each_false_alarm_for_more():
    sentences = [
        sentence(complete=frozenset(), verdicts={"condition": holds})
        for holds in (True, True, False, False)
    ]
    scores = score(sentences, [[GOLD], [GOLD], [GOLD], []])
    assert scores.rows()[0]["sentence_precision"] == pytest.approx(2 / 3)
    assert scores.rows(prevalence=0.1)[0]["sentence_precision"] == pytest.approx(2 / 11)
    assert scores.rows()[0]["span_f1"] is None


def test_a_cell_with_nothing_to_find_is_left_out_of_the_mean():
    *cells, mean = score([sentence(GOLD)], [[GOLD]]).rows()
    assert [cell["sentence_f1"] for cell in cells] == [1, 0, 0]
    assert (mean["sentence_f1"], mean["span_f1"]) == (1, 1)
