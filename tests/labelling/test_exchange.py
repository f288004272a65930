import json
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.errors import SaysoError
from sayso.files.labelled import read_labelled
from sayso.labelling.entries import Answer
from sayso.labelling.exchange import export, read_import
from sayso.labelling.iob import iob_lines, read_iob
from sayso.labelling.plan import Plan
from sayso.labelling.tasks import import_task
from sayso.records import KINDS, Label, LabelledSentence
from sayso.text.words import word_extents

CONDITION = {"start": 11, "end": 24, "label": "condition"}
ROWS = [
    {
        "id": "a",
        "lang": "en",
        "text": "😀 It leaks if you tip it",
        "split": "test",
        "doc": "r1",
        "spans": [CONDITION | {"type": "hypothetical", "cue": [11, 13], "claim": [2, 10]}],
    },
    {"id": "b", "lang": "fr", "text": "Très bien", "spans": [], "labels": "partial", "fold": 2},
    {"id": "c", "lang": "es", "text": "Todo bien", "spans": [], "split": "train"},
]


def bring_in(store, path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return import_task(store, path, read_import(path), Plan())


def exported(store, path):
    notes = export(store, store.tasks(), path, None)
    return [*map(json.loads, path.read_text("utf-8").splitlines())], " ".join(notes)


def test_json_lines_come_out_as_they_went_in(store, tmp_path):
    for _ in range(2):
        bring_in(store, tmp_path / "in.jsonl", ROWS)
    records, _ = exported(store, tmp_path / "out.jsonl")
    assert [{k: v for k, v in each.items() if k != "kinds"} for each in records] == ROWS
    assert read_labelled(tmp_path / "out.jsonl") == read_labelled(tmp_path / "in.jsonl")


def test_a_corrected_import_replaces_its_sentence_and_stays_held_out(store, tmp_path):
    bring_in(store, tmp_path / "in.jsonl", ROWS[:1])
    bring_in(store, tmp_path / "mended.jsonl", [{"text": ROWS[0]["text"], "spans": [CONDITION]}])
    (record,), notes = exported(store, tmp_path / "out.jsonl")
    assert (record["split"], record["spans"]) == ("test", [CONDITION])
    assert "a later task labels the same sentence: 1" in notes


def test_only_sure_answers_are_exported_and_the_rest_are_counted(store, add_task, tmp_path):
    task = add_task(store, ["Unsure", "Empty", "Unseen"])
    with pytest.raises(SaysoError, match="no sentence is labelled"):
        exported(store, tmp_path / "out.jsonl")
    for sentence, unsure in zip(store.sentences(task), [True, False], strict=False):
        answer = Answer(person=1, labels=(), complete=frozenset(KINDS), unsure=unsure)
        store.put_answer(sentence.id, answer)
    (record,), notes = exported(store, tmp_path / "out.jsonl")
    assert (record["text"], record["kinds"]) == ("Empty", [*KINDS])
    assert "unsure: 1" in notes


@st.composite
def sentences(draw):
    awkward = st.sampled_from([*'ab é#=_"\t\n\r😀\u2028\x85\ufeff', "O", "-DOCSTART-"])
    text = "é" + "".join(draw(st.lists(awkward | st.characters(codec="utf-8"), max_size=25)))
    words = [each for each in word_extents(text) if text[each[0]] != "\ufeff"]
    labels = []
    for kind in KINDS:
        places = sorted(draw(st.sets(st.integers(0, len(words)), max_size=4)))
        for first, after in pairwise(places):
            labels.append(Label(kind, words[first][0], words[after - 1][1]))
    return LabelledSentence(
        id=draw(st.text(min_size=1, max_size=4)),
        text=text,
        lang="it",
        labels=tuple(sorted(labels, key=lambda each: each.start)),
        complete=draw(st.frozensets(st.sampled_from(KINDS))),
        split=draw(st.sampled_from([None, "test"])),
    )


@given(st.lists(sentences(), max_size=3))
def test_iob_keeps_any_text_and_spans_of_overlapping_kinds(tmp_path_factory, written):
    path = tmp_path_factory.getbasetemp() / "generated.iob"
    path.write_bytes("".join(iob_lines(written, KINDS)).encode())
    assert read_iob(path) == written


def test_iob_from_another_tool_is_read(tmp_path):
    path = tmp_path / "other.conll"
    path.write_bytes(
        b"-DOCSTART- O\r\n\r\n# a note\r\n# O\r\nif I-scope\r\nso I-scope\r\nx B-reason"
    )
    (sentence,) = read_iob(path)
    assert sentence.text == "# if so x"
    assert sentence.labels == (Label("condition", 2, 7, "scope"), Label("reason", 8, 9))
    assert sentence.complete == {"condition", "reason"}
    path.write_text("# O\nif B\nso I\nx O\n")
    only = {"labels": (Label("condition", 2, 7),), "complete": {"condition"}}
    assert read_iob(path, ["condition"]) == [replace(sentence, **only)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.iob", "It\tO\nleaks\n", "line 2: this is not IOB"),
        ("a.iob", "Rome\tB-LOC\n", "line 1: 'B-LOC' names no kind"),
        ("a.iob", "if\tB\n", "--kind"),
        ("a.iob", "# text = It leaks\nIt\tO\ndrips\tO\n", "line 3: 'drips' is not next"),
        ("a.iob", "\n", "no labelled sentences"),
        ("a.csv", "text,label\nIt leaks a lot,1\n", "no `spans`"),
        ("a.jsonl", json.dumps({"text": "It", "spans": [CONDITION]}), "not in its text"),
    ],
)
def test_a_bad_import_names_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(SaysoError, match=message):
        read_import(tmp_path / name)
