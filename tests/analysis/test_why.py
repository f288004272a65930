import os
import pty
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso import SaysoError
from sayso.analysis import Answerer, group_answers

REVIEWS = [
    "I cancelled my ride.",
    "😀 Nice car. I cancelled the ride because the driver was rude.",
    "Why do they cancel rides?",
    "The pool was closed. They were repainting it for the summer season.",
    "I love the app because the map is clear.",
    "J'ai résilié mon contrat parce que la cotisation a doublé.",
    "We cancel rides because the drivers are rude.",
    "Cancelled my trip because the fare doubled.",
]


@pytest.fixture(scope="module")
def ask(finder):
    return Answerer(REVIEWS, model=finder)


def test_sentences_that_give_a_reason_come_first(ask):
    answers = ask("why do people cancel rides?")
    assert {answer.doc for answer in answers[:3]} == {2, 7, 8}
    assert [each.score for each in answers] == sorted((a.score for a in answers), reverse=True)
    assert all(REVIEWS[a.doc - 1][a.start : a.end] == a.text for a in answers)
    assert len(ask("why do people cancel rides?", top=2)) == 2


def test_the_answer_may_be_the_next_sentence(ask):
    assert ask("Why was the pool closed?")[0].text.startswith("They were repainting")


def test_a_question_finds_an_answer_in_another_language(ask):
    assert ask("why do customers terminate their contract?")[0].doc == 6


@pytest.mark.parametrize(
    "question", ["why do penguins migrate?", "why is the pool salty and purple?", "why?"]
)
def test_nothing_is_given_when_nothing_answers(ask, question):
    assert ask(question) == []


def test_repeated_answers_are_grouped(ask):
    groups = group_answers(ask("why do people cancel rides?"))
    assert {answer.doc for answer in groups[0]} == {2, 7}
    assert [8] in [[answer.doc for answer in group] for group in groups]


def test_long_copies_answer_once(finder):
    copy = "I returned the kettle because the lid leaked all over my kitchen counter."
    assert [a.doc for a in Answerer([copy, copy], model=finder)("why return the kettle?")] == [1]


def test_a_huge_question_is_refused(ask):
    with pytest.raises(SaysoError, match="Shorten"):
        ask("why " * 1000)


@settings(max_examples=25)
@given(st.lists(st.text(max_size=30), max_size=4), st.text(max_size=20))
def test_answers_slice_back_to_their_source(finder, texts, question):
    texts = [f"{text} It leaks because {text}" for text in texts]
    for answer in Answerer(texts, model=finder)(f"why leak {question}"):
        assert texts[answer.doc - 1][answer.start : answer.end] == answer.text


@pytest.fixture
def reviews(tmp_path):
    (tmp_path / "reviews.txt").write_text("\n".join(REVIEWS), encoding="utf-8")


def test_a_file_of_questions_gives_records_and_says_which_have_no_answer(sayso, tmp_path, reviews):
    (tmp_path / "q.txt").write_text(
        "why cancel rides?\n\nwhy do penguins migrate?\nwhy love the app?"
    )
    run = sayso("why", "--questions", "q.txt", "reviews.txt", "--top", 1, "--format", "jsonl")
    assert [each["question"] for each in run.records] == ["why cancel rides?", "why love the app?"]
    assert run.records[1].items() >= {"doc": 5, "start": 0, "text": REVIEWS[4]}.items()
    assert 'answers "why do penguins migrate?"' in run.err


def test_a_forgotten_or_unquoted_question_is_explained(sayso, reviews):
    assert "question first" in sayso("why", "reviews.txt", fails=True).err
    assert "quotation marks" in sayso("why", "why", "cancel", "reviews.txt", fails=True).err


def test_a_terminal_shows_groups_with_counts_and_no_control_codes(tmp_path):
    (tmp_path / "r.txt").write_text("I cancelled because the driver was rude \x1b[2J.\n" * 3)
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "sayso", "why", "why cancel?", "r.txt"]
    subprocess.run(
        command, stdout=theirs, cwd=tmp_path, check=True, env=os.environ | {"TERM": "dumb"}
    )
    shown = os.read(ours, 10_000).decode()
    os.close(ours), os.close(theirs)
    assert "3×" in shown
    assert "doc 1, 2, 3" in shown
    assert "\x1b[2J" not in shown
