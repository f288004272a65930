import itertools
import json
import os
import subprocess
import sys
import urllib.request

import pytest

from sayso.labelling.entries import Sentence
from sayso.labelling.store import Store
from sayso.records import KINDS

_numbers = itertools.count(1)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "labels.db", create=True)


@pytest.fixture(scope="session")
def add_task():
    """Put a task into a store, with no model. A sentence is a text, or a Sentence's fields."""

    def add(store, sentences, people=("admin",), overlap=0, kinds=KINDS):
        name = f"task-{next(_numbers)}"
        with store.transaction():
            store.query("INSERT INTO tasks VALUES (NULL, ?, ?, 0, ?)", name, " ".join(kinds), name)
            (task,) = store.tasks(name)
            store.assign(task, [store.enrol(person) for person in people], overlap)
            for number, each in enumerate(sentences):
                fields = {"text": each} if isinstance(each, str) else each
                defaults = {"name": str(number), "lang": "en", "split": "train"}
                store.add_sentence(task, Sentence(**defaults | fields))
        return store.tasks(name)[0]

    return add


class Server:
    """`sayso label` in a process of its own, on a free port of the loopback interface."""

    def __init__(self, folder, *arguments):
        pytest.importorskip("waitress")
        self.process = subprocess.Popen(
            [sys.executable, "-m", "sayso", "label", "--port", "0", *map(str, arguments)],
            cwd=folder,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUTF8": "1"},
        )
        self.url = self.process.stdout.readline().removeprefix("admin: ").split("#")[0]
        self.store = Store(folder / "labels.db")

    def secret(self, name):
        return next(person.secret for person in self.store.people() if person.name == name)

    def call(self, name, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.secret(name)}"}
        headers["Content-Type"] = "application/json"
        content = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.url}api/{path}", content, headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=60) as reply:
            return json.load(reply)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()


@pytest.fixture(scope="session")
def serve():
    return Server
