"""The one SQLite file that holds people, tasks, sentences and answers."""

import json
import secrets
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError
from sayso.evaluation.fields import label_fields, labels_from
from sayso.files.atomic import check_writable
from sayso.labelling.entries import (
    ADMINISTRATOR,
    Answer,
    Person,
    Sentence,
    Task,
)
from sayso.labelling.plan import check_name, check_overlap
from sayso.labelling.soundness import first_damage

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"SAYS")
_LONGEST_WAIT_SECONDS = 30
_SECRET_BYTES = 18


class Unavailable(SaysoError):
    """The file cannot be read or written."""


class Store:
    """Any number of threads and processes may use one file. A change is on disk when it returns."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        self._thread = threading.local()
        if not path.exists():
            if not create:
                raise SaysoError(
                    f"{path} does not exist. Name the labels' file with --store, "
                    "or start with: sayso label reviews.csv"
                )
            check_writable(path)
            # It holds the secret links, so only its owner may read it.
            path.touch(mode=0o600)
        self._address = f"{path.resolve().as_uri()}?mode=rw"
        schema = (resources.files("sayso.labelling") / "schema.sql").read_text("utf-8")
        with self.transaction(writes=create):
            if create and not self.query("SELECT 1 FROM sqlite_master"):
                self._lay_out(schema)
            if self.query("PRAGMA application_id")[0][0] != _APPLICATION_ID:
                raise SaysoError(f"{path} is not a file of `sayso label`. Choose another --store.")
            if (version := self.query("PRAGMA user_version")[0][0]) > FORMAT_VERSION:
                raise SaysoError(f"{path} has the newer format {version}. Upgrade sayso.")
            if damage := first_damage(self.query, schema):
                raise self._damaged(damage)

    def _damaged(self, cause: object) -> Unavailable:
        return Unavailable(
            f"{self.path} is damaged: {cause!s:.200}. It is left as it is. Restore a copy, mend it "
            "with the sqlite3 program, or --import your last export into a new --store."
        )

    def _lay_out(self, schema: str) -> None:
        for statement in schema.split(";"):
            self.query(statement)
        self.query(f"PRAGMA application_id = {_APPLICATION_ID}")
        self.query(f"PRAGMA user_version = {FORMAT_VERSION}")
        self.query("INSERT INTO people VALUES (?, 'admin', ?)", ADMINISTRATOR, new_secret())

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[sqlite3.Connection]:
        """Makes the calls inside it all or nothing. An inner one joins the outer one."""
        if outer := getattr(self._thread, "connection", None):
            yield outer
            return
        try:
            connection = sqlite3.connect(
                self._address, _LONGEST_WAIT_SECONDS, isolation_level=None, uri=True
            )
            with closing(connection), connection:
                connection.row_factory = sqlite3.Row
                # A write-ahead log would be quicker, but keeps the newest labels in a second file.
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                self._thread.connection = connection
                yield connection
        except UnicodeDecodeError as error:
            raise self._damaged("its layout cannot be read") from error
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_CORRUPT:
                raise self._damaged(error) from error
            raise Unavailable(
                f"cannot use {self.path}: {error}. Check that it is a file of `sayso label`, "
                "that it may be written, and that the disk has room."
            ) from error
        finally:
            self._thread.connection = None

    def query(self, statement: str, *values: Any) -> list[sqlite3.Row]:
        with self.transaction(writes=not statement.startswith("SELECT")) as connection:
            return connection.execute(statement, values).fetchall()

    def people(self) -> list[Person]:
        return [Person(*row) for row in self.query("SELECT * FROM people ORDER BY id")]

    def enrol(self, name: str) -> int:
        """The id of the person of that name, who is added if new."""
        name = check_name(name)
        self.query("INSERT OR IGNORE INTO people VALUES (NULL, ?, ?)", name, new_secret())
        return self.query("SELECT id FROM people WHERE name = ?", name)[0][0]

    def renew_secret(self, person: int) -> None:
        self.query("UPDATE people SET secret = ? WHERE id = ?", new_secret(), person)

    def tasks(self, name: str | None = None) -> list[Task]:
        """All tasks, oldest first, or only the one of that name."""
        labellers = defaultdict(list)
        for task, person in self.query("SELECT task, person FROM assignments ORDER BY person"):
            labellers[task].append(person)
        tasks = [
            Task(id, title, tuple(kinds.split()), overlap, tuple(labellers[id]))
            for id, title, kinds, overlap, _ in self.query("SELECT * FROM tasks ORDER BY id")
        ]
        if name is None:
            return tasks
        if named := [task for task in tasks if task.name.lower() == name.lower()]:
            return named
        names = ", ".join(task.name for task in tasks) or "none"
        raise SaysoError(f"{self.path} has no task '{name}'. There are: {names}.")

    def assign(self, task: Task, people: Collection[int], overlap: int) -> None:
        """Give the task to just these people. The answers of anyone who loses it are kept."""
        with self.transaction():
            self.query("UPDATE tasks SET overlap = ? WHERE id = ?", check_overlap(overlap), task.id)
            for person in self.people():
                self.query(
                    "INSERT OR IGNORE INTO assignments VALUES (?, ?)"
                    if person.id in people
                    else "DELETE FROM assignments WHERE task = ? AND person = ?",
                    task.id,
                    person.id,
                )

    def add_sentence(self, task: Task, sentence: Sentence) -> int:
        with self.transaction():
            self.query(
                "INSERT INTO sentences VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                task.id,
                sentence.name,
                sentence.text,
                sentence.lang,
                sentence.split,
                sentence.blind,
                json.dumps(label_fields(sentence.proposals)),
                json.dumps(label_fields(sentence.hints)),
                json.dumps(sentence.extra, default=str),
            )
            return self.query("SELECT last_insert_rowid()")[0][0]

    def sentences(self, task: Task) -> list[Sentence]:
        rows = self.query("SELECT * FROM sentences WHERE task = ? ORDER BY id", task.id)
        return [*map(_sentence, rows)]

    def sentence(self, task: Task, id: int) -> Sentence:
        if rows := self.query("SELECT * FROM sentences WHERE task = ? AND id = ?", task.id, id):
            return _sentence(rows[0])
        raise SaysoError("that sentence is not in this task. Reload the page.")

    def answers(self, task: Task) -> dict[int, list[Answer]]:
        """The answers to each sentence that has any, by sentence id and in order of person."""
        by_sentence = defaultdict(list)
        for row in self.query(
            "SELECT answers.* FROM sentences JOIN answers ON sentence = id WHERE task = ? "
            "ORDER BY id, person",
            task.id,
        ):
            by_sentence[row["sentence"]].append(_answer(row))
        return dict(by_sentence)

    def answer(self, sentence: int, person: int) -> Answer | None:
        rows = self.query(
            "SELECT * FROM answers WHERE sentence = ? AND person = ?", sentence, person
        )
        return _answer(rows[0]) if rows else None

    def put_answer(self, sentence: int, answer: Answer) -> None:
        self.query(
            "REPLACE INTO answers (sentence, person, labels, complete, unsure) "
            "VALUES (?, ?, ?, ?, ?)",
            sentence,
            answer.person,
            json.dumps(label_fields(answer.labels)),
            " ".join(sorted(answer.complete)),
            answer.unsure,
        )

    def drop_answer(self, sentence: int, person: int) -> None:
        self.query("DELETE FROM answers WHERE sentence = ? AND person = ?", sentence, person)


def new_secret() -> str:
    # Hexadecimal, since chat programs and terminals cut links short at a closing - or _.
    return secrets.token_hex(_SECRET_BYTES)


def _sentence(row: sqlite3.Row) -> Sentence:
    return Sentence(
        **{name: row[name] for name in ("id", "name", "text", "lang", "split")},
        blind=bool(row["blind"]),
        proposals=labels_from(json.loads(row["proposals"])),
        hints=labels_from(json.loads(row["hints"])),
        extra=json.loads(row["extra"]),
    )


def _answer(row: sqlite3.Row) -> Answer:
    return Answer(
        person=row["person"],
        labels=labels_from(json.loads(row["labels"])),
        complete=frozenset(row["complete"].split()),
        unsure=bool(row["unsure"]),
        revision=row["revision"],
    )
