"""Finding damage in a store when it is opened, before anyone's work is added to it."""

import json
import math
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing

from sayso.errors import SaysoError
from sayso.evaluation.fields import labels_from
from sayso.labelling.entries import ADMINISTRATOR, REVIEW, checked_labels
from sayso.records import KINDS, LANGUAGES

_SHORTEST_SECRET = 16

Query = Callable[[str], list[sqlite3.Row]]


def first_damage(query: Query, schema: str) -> str | None:
    """What is wrong with a database that `schema` laid out, if anything is."""
    if (verdict := query("PRAGMA integrity_check(1)")[0][0]) != "ok":
        return " ".join(verdict.split())
    return next(_in_tables(query, schema), None) or next(_in_rows(query), None)


def _in_tables(query: Query, schema: str) -> Iterator[str]:
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(schema)
        names = model.execute("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE TABLE % (%'")
        tables = {name: [*model.execute(f"PRAGMA table_info({name})")] for (name,) in [*names]}
    for table, columns in tables.items():
        if [*map(tuple, query(f"PRAGMA table_info({table})"))] != columns:
            yield f"its table '{table}' is missing or altered"
        # SQLite keeps a value of any type in any column.
        odd = (f"typeof({name}) NOT IN ('{kind.lower()}', 'null')" for _, name, kind, *_ in columns)
        for (row,) in query(f"SELECT rowid FROM {table} WHERE {' OR '.join(odd)} LIMIT 1"):
            yield _unreadable(table, row)
    for table, row, other, _ in query("PRAGMA foreign_key_check"):
        yield f"row {row} of '{table}' points to a missing row of '{other}'"


def _in_rows(query: Query) -> Iterator[str]:
    secrets = {id: secret for id, _, secret in query("SELECT * FROM people")}
    if ADMINISTRATOR not in secrets:
        yield "it has no administrator"
    for id, secret in secrets.items():
        if len(secret) < _SHORTEST_SECRET:
            yield _unreadable("people", id)
    for id, kinds in query("SELECT id, kinds FROM tasks"):
        if not _are_kinds(kinds):
            yield _unreadable("tasks", id)
    texts = {}
    for id, text, lang, extra, *lists in query(
        "SELECT id, text, lang, extra, proposals, hints FROM sentences"
    ):
        texts[id] = text
        if not (lang in LANGUAGES and _is_sound(text, lists, extra)):
            yield _unreadable("sentences", id)
    for row, sentence, person, kinds, labels in query(
        "SELECT revision, sentence, person, complete, labels FROM answers"
    ):
        is_known = sentence in texts and (person in secrets or person == REVIEW)
        if not (is_known and _are_kinds(kinds) and _is_sound(texts[sentence], [labels])):
            yield _unreadable("answers", row)


def _are_kinds(names: str) -> bool:
    return {*names.split()} <= {*KINDS}


def _is_sound(text: str, label_lists: list[str], extra: str = "{}") -> bool:
    try:
        for fields in map(json.loads, label_lists):
            labels = labels_from(list.copy(fields))
            checked_labels([{**each, "type": each["type"] or None} for each in fields], text, KINDS)
            if not all(math.isfinite(label.chance) for label in labels):
                return False
        return isinstance(json.loads(extra), dict)
    except (SaysoError, ArithmeticError, ValueError, LookupError, TypeError, RecursionError):
        return False


def _unreadable(table: str, row: int) -> str:
    return f"row {row} of '{table}' cannot be read"
