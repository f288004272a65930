import re

import pytest

from sayso.errors import SaysoError
from sayso.labelling import choosing
from sayso.labelling.plan import Plan
from sayso.labelling.tasks import create_task
from sayso.records import Document, Finding


class StatedChance:
    """Finds a reason whose score is the sentence's number, in thousandths."""

    def __init__(self, model, min_score=0.5):
        self.least, self.is_reversed = min_score, model == "reversed"

    def find(self, batch):
        return [[*self.findings(source)] for source in batch]

    def findings(self, source):
        for each in source.sentences:
            score = int(re.search(r"\d+", each.text)[0]) % 1000 / 1000
            if (score := (score + 0.5) % 1 if self.is_reversed else score) >= self.least:
                fields = {"kind": "reason", "type": "cause", "sentence": each, "score": score}
                yield Finding.within(source, each.start, each.start + 3, **fields)


@pytest.fixture(autouse=True)
def _model(monkeypatch):
    monkeypatch.setattr(choosing, "load_finder", StatedChance)


def documents(count=1000):
    return [Document(f"Lid number {n} leaks.", n, "en", "data/lids.csv") for n in range(count)]


def chosen(store, texts, **plan):
    return store.sentences(create_task(store, texts, Plan(**plan)).task)


def numbers(sentences, split):
    return [each.extra["doc"] for each in sentences if each.split == split]


def test_the_most_doubtful_come_first_with_the_sample_spread_among_them(store):
    sentences = chosen(store, documents(), size=30, sample=10)
    distances = [abs(number - 500) for number in numbers(sentences, "train")]
    assert distances == sorted(distances) and max(distances) < 20
    assert [each.split for each in sentences] == ["train", "train", "train", "test"] * 10


def test_the_sample_is_drawn_from_everywhere_whatever_the_model_thinks():
    one, other = (
        choosing.choose(documents(6000), Plan(model=model, size=30), (), lambda *_: None)[0]
        for model in ("default", "reversed")
    )
    assert numbers(one, "test") == numbers(other, "test")
    assert {number // 1000 for number in numbers(one, "test")} == {*range(6)}
    assert not {*numbers(one, "train")} & {*numbers(other, "train"), *numbers(one, "test")}


def test_what_falls_short_of_the_threshold_is_a_hint_and_not_a_proposal(store):
    for sentence in chosen(store, documents(), size=20, sample=0):
        expected = (1, 0) if sentence.extra["doc"] >= 500 else (0, 1)
        assert (len(sentence.proposals), len(sentence.hints)) == expected


@pytest.mark.parametrize("blind", [True, False])
def test_a_blind_sample_has_no_proposals(store, blind):
    sample = chosen(store, documents(), size=0, sample=30, blind=blind)
    assert any(each.proposals or each.hints for each in sample) != blind


def test_a_sentence_is_offered_once_and_points_back_to_its_row(store):
    text = "Lid 1 leaks 😀. LID 1 LEAKS! Lid 2 leaks \ud83d. 123."
    sentences = chosen(store, [Document(text, "r7", "en", "data/lids.csv", "review")])
    assert len(sentences) == 2
    for each in sentences:
        assert text.replace("\ud83d", "\ufffd")[each.extra["offset"] :].startswith(each.text)
        assert (each.extra["source"], each.extra["doc"]) == ("lids.csv", "r7")


def test_the_same_request_resumes_and_a_new_one_gets_new_sentences(store):
    first = chosen(store, documents(100), size=30, sample=10)
    assert chosen(store, documents(100), size=30, sample=10) == first
    second = chosen(store, documents(100))
    assert [task.name for task in store.tasks()] == ["lids", "lids-2"]
    assert len({each.text for each in first + second}) == len(first + second) == 100
    with pytest.raises(SaysoError, match="no new sentence"):
        chosen(store, documents(100), name="third")
