import json
import sqlite3
from contextlib import closing

import pytest

from sayso.errors import SaysoError
from sayso.labelling import exchange
from sayso.labelling.entries import Answer
from sayso.labelling.exchange import read_import
from sayso.labelling.iob import iob_lines, read_iob
from sayso.labelling.store import Store
from sayso.records import KINDS, Label, LabelledSentence


@pytest.fixture
def answered(store, add_task):
    add_task(store, ["It leaks if full"])
    labels = (Label("condition", 9, 16),)
    store.put_answer(1, Answer(person=1, labels=labels, complete=frozenset(KINDS)))
    return store.path


def edit(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(statement)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("DROP TABLE holds", "table 'holds' is missing"),
        ("ALTER TABLE tasks ADD note", "table 'tasks' is missing or altered"),
        ("DELETE FROM sentences", "points to a missing row of 'sentences'"),
        ("DELETE FROM assignments; DELETE FROM people", "no administrator"),
        ("UPDATE people SET secret = ''", "row 1 of 'people'"),
        ("UPDATE tasks SET kinds = 'wish'", "row 1 of 'tasks'"),
        ("UPDATE sentences SET text = x'00ff'", "row 1 of 'sentences'"),
        ("UPDATE sentences SET extra = '[]'", "row 1 of 'sentences'"),
        ("UPDATE sentences SET text = 'It leaks'", "row 1 of 'answers'"),
        ("UPDATE answers SET labels = '[{'", "row 1 of 'answers'"),
        ("UPDATE answers SET person = 9", "row 1 of 'answers'"),
    ],
)
def test_a_damaged_store_is_refused_untouched(answered, statement, cause):
    edit(answered, statement)
    before = answered.read_bytes()
    with pytest.raises(SaysoError, match=f"is damaged: .*{cause}"):
        Store(answered, create=True)
    assert answered.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [lambda content: content[:9000], lambda content: content.replace(b"TABLE holds", b"\xff" * 11)],
)
def test_damaged_bytes_are_refused(answered, damage):
    answered.write_bytes(damage(answered.read_bytes()))
    with pytest.raises(SaysoError, match="is damaged"):
        Store(answered)


def test_a_store_with_an_empty_type_or_a_users_own_table_opens(answered):
    edit(answered, """UPDATE answers SET labels = replace(labels, '"type": null', '"type": ""')""")
    edit(answered, "CREATE TABLE notes (note)")
    assert Store(answered).answer(1, 1).labels == (Label("condition", 9, 16),)


TOO_MUCH = {
    "stop before 'full'": ("a.iob", "# text = It is full\nIt\tO\nis\tO\n"),
    "line 3: the tags .* stop before 'Lid'": ("a.iob", "It\tO\n\n# text = Lid\n"),
    "'reasons' .* is no kind": ("a.iob", "# kinds = reasons\nIt\tO\n"),
    "no labelled sentences": ("a.iob", "\tO\n"),
    "blank line after each": ("a.iob", f"{'a' * 1000}\tO\n" * 2000),
    "1,000 spans": ("a.iob", "a\tB-reason\n" * 1001),
    "100,000 characters": ("a.jsonl", json.dumps({"text": "It is. " * 15_000, "spans": []})),
    "a.iob has over 2 sentences": ("a.iob", "It\tO\n\n" * 3),
    "a.jsonl has over 2 sentences": ("a.jsonl", '{"text": "It leaks", "spans": []}\n' * 3),
}


@pytest.mark.parametrize("message", TOO_MUCH)
def test_a_cut_or_oversized_import_is_refused(tmp_path, monkeypatch, message):
    monkeypatch.setattr(exchange, "_MOST_IMPORTED", 2)
    name, content = TOO_MUCH[message]
    (tmp_path / name).write_text(content)
    with pytest.raises(SaysoError, match=message):
        read_import(tmp_path / name)


def test_iob_comments_take_any_case_and_a_word_may_look_like_one(tmp_path):
    (tmp_path / "a.iob").write_text("# split = Test\n# kinds = Reason, condition\n#a=b\tO\n")
    (read,) = read_iob(tmp_path / "a.iob")
    assert (read.text, read.split, read.complete) == ("#a=b", "test", {"reason", "condition"})


def test_spans_lie_over_the_text_though_another_field_is_longer(tmp_path):
    spans = [{"start": 0, "end": 2, "label": "reason"}]
    row = {"text": "So", "spans": spans, "review": "The lid of this kettle leaks when it is full."}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    ((sentence, _),) = read_import(tmp_path / "a.jsonl")
    assert (sentence.text, sentence.extra) == ("So", {"review": row["review"]})


def test_iob_keeps_a_split_of_any_name(tmp_path):
    written = [LabelledSentence(id="a", text="It", lang="en", split='"one"\ntwo')]
    (tmp_path / "a.iob").write_text("".join(iob_lines(written, KINDS)))
    assert read_iob(tmp_path / "a.iob") == written
