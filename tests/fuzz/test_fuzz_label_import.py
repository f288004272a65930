import json
import sqlite3
from contextlib import closing, suppress

import pytest

from sayso.errors import SaysoError
from sayso.labelling.desk import Desk, ReviewDesk
from sayso.labelling.entries import Answer
from sayso.labelling.exchange import export, read_import
from sayso.labelling.iob import iob_lines, read_iob
from sayso.labelling.plan import Plan
from sayso.labelling.progress import task_progress
from sayso.labelling.store import Store
from sayso.labelling.tasks import import_task
from sayso.records import KINDS, Label

IOB = """# id = "a"
# lang = en
# split = test
# kinds = condition reason
# text = "It leaks if full"
It\tO\tO
leaks\tO\t_
if\tB-condition\tO
full\tI-condition\tB-cause

Add B-request
tabs I-request
"""
PIECES = [*'\t\n "#=_BIO-', "\n\n", "# text = ", "# split = ", "\\n", "\\ud800", "\tB-reason", "x"]
SPAN = {"start": 9, "end": 16, "label": "condition", "type": "scope", "cue": [9, 11]}
ROW = {"id": "a", "lang": "en", "text": "It leaks if full", "spans": [SPAN | {"claim": [0, 8]}]}
ROW |= {"kinds": ["condition"], "split": "test", "words": ["It", "leaks"], "fold": 1, "note": "x"}
CELLS = [None, "", "x", "[]", "{}", "[1]", "[{}]", "null", 7, -1, 0.5, b"\xff", "[" * 5000]


@pytest.fixture(scope="module")
def empty_store(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("fuzz") / "empty.db", create=True).path.read_bytes()


@pytest.fixture
def store_of(tmp_path):
    def store_of(content):
        (tmp_path / "labels.db").write_bytes(content)
        return Store(tmp_path / "labels.db")

    return store_of


@pytest.fixture
def check_import(tmp_path, empty_store, store_of):
    """What is accepted slices back, and comes out of a store as it went in."""

    def check(path, chance):
        try:
            rows = read_import(path)
        except SaysoError:
            return
        for sentence, answer in rows:
            assert sentence.text.strip()
            assert all(0 <= x.start < x.end <= len(sentence.text) for x in set(answer.labels))
        # A store waits for the disk, so most cases go without.
        if chance.random() < 0.2:
            store = store_of(empty_store)
            import_task(store, path, rows, Plan())
            store = Store(store.path)
            for name in ("out.iob", "out.jsonl"):
                export(store, store.tasks(), tmp_path / name, None)
                again = read_import(tmp_path / name)
                assert [(x.text, x.split, y.complete) for x, y in again] == [
                    (x.text, x.split, y.complete) for x, y in rows
                ], path.read_bytes()
            assert [y.labels for _, y in again] == [y.labels for _, y in rows]

    return check


def test_damaged_iob_is_kept_whole_or_refused(fuzz, check_import, tmp_path):
    def case(chance):
        content = chance.damaged(IOB, [*PIECES, chance.text(PIECES, 3)]).encode()
        if chance.random() < 0.1:
            content = chance.damaged(content, [chance.randbytes(2)])
        (tmp_path / "in.iob").write_bytes(content)
        check_import(tmp_path / "in.iob", chance)

    fuzz(case)


def test_damaged_json_lines_are_kept_whole_or_refused(fuzz, check_import, tmp_path):
    def case(chance):
        line = json.dumps(chance.damaged_json(ROW))
        if chance.random() < 0.2:
            line = chance.damaged(json.dumps(ROW), [*'[]{}",:-0', "\\ud800", "\\n", "[" * 2000])
        (tmp_path / "in.jsonl").write_text(line)
        check_import(tmp_path / "in.jsonl", chance)

    fuzz(case)


def test_iob_takes_linear_time(fuzz, tmp_path):
    def case(chance):
        unit = chance.choice([chance.text(PIECES, 4), "a\tB-reason\n", "a\tI-reason\tO\n"])

        def work(size):
            (tmp_path / "in.iob").write_text(f"{IOB}{unit * size}", "utf-8")
            with suppress(SaysoError):
                list(iob_lines(read_iob(tmp_path / "in.iob"), KINDS))

        chance.check_linear(work, 120)

    fuzz(case)


def test_a_damaged_store_works_or_is_refused_untouched(fuzz, empty_store, store_of, tmp_path):
    (tmp_path / "in.iob").write_text(IOB)
    store = store_of(empty_store)
    plan = Plan(labellers=("ana",))
    import_task(store, tmp_path / "in.iob", read_import(tmp_path / "in.iob"), plan)
    labels = (Label("condition", 0, 2, "scope", (0, 1), (3, 8)),)
    store.put_answer(1, Answer(person=2, labels=labels, complete=frozenset(KINDS)))
    sound = store.path.read_bytes()
    written = [place for place, byte in enumerate(sound) if byte]

    def edited(chance):
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
            database.deserialize(sound)
            table = chance.choice(["people", "tasks", "assignments", "sentences", "answers"])
            found = database.execute(f"SELECT * FROM {table}")
            (name, *_), cell = chance.choice(
                [*zip(found.description, found.fetchall()[0], strict=True)]
            )
            if isinstance(cell, str) and cell.startswith(("[", "{")):
                cell = json.dumps(chance.damaged_json(json.loads(cell)))
            update = f"UPDATE {table} SET {name} = ? WHERE rowid = 1"
            edits = [(update, [cell]), (update, [chance.choice(CELLS)])] * 4
            edits += [(f"DELETE FROM {table} WHERE rowid = 1",), (f"DROP TABLE {table}",)]
            edits += [(f"ALTER TABLE {table} {each}",) for each in ("ADD x", f"DROP {name}")]
            with suppress(sqlite3.Error):
                database.execute(*chance.choice(edits))
            return database.serialize()

    def case(chance):
        place = chance.choice(written)
        flipped = sound[:place] + chance.randbytes(1) + sound[place + 1 :]
        content = chance.choice([edited(chance), edited(chance), flipped, flipped, sound[:place]])
        try:
            store = store_of(content)
        except SaysoError:
            assert (tmp_path / "labels.db").read_bytes() == content
            return
        with suppress(SaysoError), store.transaction():
            assert store.people()[0].id == 1
            for task in store.tasks():
                json.dumps(task_progress(store, task))
                json.dumps([ReviewDesk(store, task).sheet(), Desk(store, task, 1).sheet()])
            for name in ("out.iob", "out.jsonl"):
                export(store, store.tasks(), tmp_path / name, None)

    fuzz(case)
