import sys
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso import SaysoError
from sayso.evaluation.crossvalidation import Training
from sayso.evaluation.folds import assign_folds, repeat_key
from sayso.evaluation.harness import Harness
from sayso.evaluation.labels import at_face_value
from sayso.files.labelled import read_labelled
from sayso.methods.conditions import chikersal
from sayso.mining import finder
from sayso.mining.folders import writing_model
from sayso.records import Label, LabelledSentence
from sayso.training import methods


def sentence(text, **fields):
    return LabelledSentence(id=text, text=text, lang="en", **fields)


@given(
    st.lists(st.tuples(st.text("abAB .!", min_size=1, max_size=5), st.none() | st.integers(0, 2))),
    st.integers(2, 4),
)
def test_repeats_share_a_fold(rows, folds):
    assigned = assign_folds([sentence(text, fold=fold) for text, fold in rows], folds)
    assert [each.text for each in assigned] == [text for text, _ in rows]
    assert all(0 <= each.fold < folds for each in assigned)
    keys = {repeat_key(each.text) for each in assigned}
    assert len({(repeat_key(each.text), each.fold) for each in assigned}) == len(keys)


def test_repeats_may_differ_in_case_spacing_and_punctuation():
    assert repeat_key("It does n't fit .") == repeat_key("it doesn’t fit!") != repeat_key("it fits")


def test_named_folds_are_kept_and_others_share_out_the_findings():
    named = [sentence(f"text {number}", fold=1 + number // 10) for number in range(20)]
    assert [each.fold for each in assign_folds(named, 2)] == [0] * 10 + [1] * 10
    rare = [replace(each, labels=(Label("reason", 0, 4),)) for each in named[:4]]
    assigned = assign_folds(rare + named[4:], 4)
    assert sorted(each.fold for each in assigned[:4]) == [0, 1, 2, 3]
    assert set(Counter(each.fold for each in assigned).values()) == {5}


def test_face_value_completes_only_the_kinds_that_are_marked():
    marked = sentence("if wet", labels=(Label("condition", 0, 6),), complete=frozenset())
    rows = at_face_value([marked, sentence("dry", complete=frozenset())])
    assert [each.complete for each in rows] == [{"condition"}] * 2


@pytest.fixture
def jobs(monkeypatch):
    """Registers the method `spy`, which notes its jobs and whose model is Chikersal's rule."""
    seen = []

    def train(job):
        seen.append(job)
        with writing_model(job.folder, "spy", {}):
            pass

    monkeypatch.setitem(sys.modules, "spy", SimpleNamespace(train=train, load=chikersal.load))
    monkeypatch.setitem(methods.METHODS, "spy", ("spy", "none"))
    monkeypatch.setitem(finder._BY_SAVED_METHOD, "spy", ("spy",))
    return seen


def test_each_sentence_is_scored_once_by_a_model_that_never_saw_it(jobs, labels):
    full = read_labelled(labels)
    copies = [replace(each, text=each.text.upper()) for each in full[:9]]
    partial = [sentence(f"If unmarked, part {n}", complete=frozenset()) for n in range(6)]
    trained, fixed = Harness(["spy", "chikersal"], folds=3).run(full + copies + partial)
    assert sorted(x.text for x in trained.sentences) == sorted(x.text for x in full + copies)
    assert trained.scores == fixed.scores
    for fold, job in enumerate(jobs):
        learnt = {repeat_key(each.text) for each in (*job.train, *job.dev)}
        assert learnt.isdisjoint(repeat_key(x.text) for x in trained.sentences if x.fold == fold)
        assert sum(not each.complete for each in (*job.train, *job.dev)) == 4
    assert len(jobs) == 3


def test_a_run_resumes_and_never_reuses_answers_to_another_question(jobs, labels, tmp_path):
    sentences = read_labelled(labels)

    def run(rows=sentences, **options):
        training = Training(keep=tmp_path / "kept", **options)
        return Harness(["spy"], folds=3, training=training).run(rows)

    first = run()
    lost, damaged, _ = sorted((tmp_path / "kept").iterdir())
    lost.unlink()
    assert (run(), len(jobs)) == (first, 4)
    run(epochs=2)
    run([replace(sentences[0], labels=()), *sentences[1:]])
    assert len(jobs) == 10
    damaged.write_text("{")
    with pytest.raises(SaysoError, match="damaged"):
        run()
