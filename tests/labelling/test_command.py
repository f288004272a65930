import http.client
import os
import signal
import sqlite3
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from sayso.errors import SaysoError
from sayso.files.labelled import read_labelled
from sayso.labelling.store import Store
from sayso.training.splits import split_labels

SPAN = {"kind": "condition", "type": "hypothetical", "start": 0, "end": 3}


def work(server, name, on_saved=lambda sentence: None):
    """Answer until nothing is left. Returns the sentences that the server acknowledged."""
    saved, reply = [], server.call(name, "POST", "tasks/1/label")
    while item := reply["next"]:
        body = {"answer": {"labels": [SPAN], "unsure": False}, "replaces": 0}
        reply = server.call(name, "PUT", f"tasks/1/label/{item['id']}", body)
        saved.append(item["id"])
        on_saved(item["id"])
    return saved


def test_one_command_leads_to_labels_for_training_and_evaluation(serve, sayso, tmp_path):
    rows = (f"The lid of kettle {number} leaks if you tip it." for number in range(60))
    (tmp_path / "reviews.csv").write_text("review\n" + "\n".join(rows))
    options = "--size", 30, "--sample", 10, "--kind", "condition", "-o", "labels.jsonl"
    with serve(tmp_path, "reviews.csv", *options) as server:
        assert server.url.startswith("http://127.0.0.1:")
        assert len(work(server, "admin")) == 40
        port = server.url.rstrip("/").rsplit(":", 1)[1]
        assert "cannot listen" in sayso("label", "--port", port, fails=True).err
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
    train, dev, test = split_labels(read_labelled(tmp_path / "labels.jsonl"))
    assert (len(train) + len(dev), len(test)) == (30, 10)
    (scored,) = sayso("evaluate", "labels.jsonl", "--split", "test").records
    assert (scored["kind"], scored["sentences"]) == ("condition", 10)
    assert "reviews: 40 of 40 sentences labelled" in sayso("label", "--status").out

    sayso("label", "-o", "labels.iob")
    again = sayso("label", "--store", "other.db", "--import", "labels.iob", "--format", "jsonl")
    assert Counter(each["split"] for each in again.records) == {"train": 30, "test": 10}


def test_labellers_at_once_share_the_work_and_lose_nothing(serve, store, add_task, tmp_path):
    names = ["ana", "ben", "cy"]
    task = add_task(store, [f"Lid {number}" for number in range(100)], names, overlap=20)
    with serve(tmp_path) as server, ThreadPoolExecutor(3) as pool:
        saved = [*pool.map(lambda name: work(server, name), names)]
    stored = {(each.person, id) for id, given in store.answers(task).items() for each in given}
    assert stored == {(person, id) for person, ids in enumerate(saved, 2) for id in ids}
    assert Counter(map(len, store.answers(task).values())) == {1: 80, 3: 20}


def test_an_acknowledged_label_survives_a_kill(serve, store, add_task, tmp_path):
    task = add_task(store, [f"Lid {number}" for number in range(2000)], ["ana", "ben"])
    acknowledged, enough = [], threading.Event()

    def note(sentence):
        acknowledged.append(sentence)
        if len(acknowledged) >= 30:
            enough.set()

    def until_killed(name):
        with suppress(OSError, http.client.HTTPException):
            work(server, name, note)

    with serve(tmp_path) as server, ThreadPoolExecutor(2) as pool:
        workers = [pool.submit(until_killed, name) for name in ("ana", "ben")]
        assert enough.wait(60)
        server.process.kill()
    assert [worker.result() for worker in workers] == [None, None]
    assert {*acknowledged} <= Store(store.path).answers(task).keys()
    assert store.query("PRAGMA integrity_check")[0][0] == "ok"


def test_an_export_never_replaces_the_store(sayso, store):
    assert "also an input" in sayso("label", "-o", "labels.db", "--format", "iob", fails=True).err
    assert os.name != "posix" or store.path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 2", "Upgrade sayso"), ("PRAGMA application_id = 7", "not a file of")],
)
def test_a_newer_or_foreign_database_is_refused_untouched(store, statement, message):
    with closing(sqlite3.connect(store.path)) as connection:
        connection.execute(statement)
    before = store.path.read_bytes()
    with pytest.raises(SaysoError, match=message):
        Store(store.path, create=True)
    assert store.path.read_bytes() == before


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text("review\nIt leaks\n")
    with pytest.raises(SaysoError, match="not a database"):
        Store(path, create=True)
    assert path.read_text() == "review\nIt leaks\n"
