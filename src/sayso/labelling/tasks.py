"""Making tasks, from texts or from labels, and giving them to people."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from sayso.errors import SaysoError
from sayso.evaluation.folds import repeat_key
from sayso.labelling.choosing import Progress, choose
from sayso.labelling.entries import ADMINISTRATOR, Answer, Sentence, Task, storable
from sayso.labelling.plan import Plan
from sayso.labelling.store import Store
from sayso.records import KINDS, Document


class Outcome(NamedTuple):
    task: Task
    notes: list[str]


def create_task(
    store: Store, documents: Iterable[Document], plan: Plan, progress: Progress = lambda *_: None
) -> Outcome:
    """A new task, or the one that the same texts and plan made before.

    `documents` is iterated more than once.
    """
    settings = plan.name, Path(plan.model).name, plan.kinds, plan.size, plan.sample, plan.blind
    origin = _digest(chain([repr((*settings, plan.lang))], (each.text for each in documents)))
    if task := _made_from(store, origin):
        assign(store, [task], plan.labellers)
        note = f"Continuing the task '{task.name}'. For further sentences, name a new --task."
        return Outcome(task, [note])
    known = {
        repeat_key(sentence.text)
        for earlier in store.tasks()
        if {*earlier.kinds} & {*plan.kinds}
        for sentence in store.sentences(earlier)
    }
    sentences, notes = choose(documents, plan, known, progress)
    first = next(iter(documents))
    if "spans" in first.meta:
        notes.append("The input's own labels were not read. To bring them in, use --import.")
    with store.transaction():
        task = _add_task(store, plan, Path(first.file or "texts"), origin)
        for number, sentence in enumerate(sentences, 1):
            store.add_sentence(task, replace(sentence, name=f"{task.name}-{number}"))
    sampled = sum(sentence.split == "test" for sentence in sentences)
    made = (
        f"Made the task '{task.name}': {len(sentences) - sampled:,} sentences to train on, most "
        f"doubtful first, and {sampled:,} random ones to evaluate on."
    )
    return Outcome(task, [*notes, made])


def import_task(
    store: Store, path: Path, rows: Sequence[tuple[Sentence, Answer]], plan: Plan
) -> Outcome:
    """A task whose sentences the administrator has already answered."""
    origin = _digest(
        repr((sentence, answer.labels, sorted(answer.complete))) for sentence, answer in rows
    )
    if task := _made_from(store, origin):
        assign(store, [task], plan.labellers)
        return Outcome(task, [f"{path} is already in the task '{task.name}'."])
    used = {kind for _, one in rows for kind in (*one.complete, *(x.kind for x in one.labels))}
    # A sentence keeps the split that it has, or the sample could leak into training.
    splits = {
        repeat_key(sentence.text): sentence.split
        for earlier in store.tasks()
        for sentence in store.sentences(earlier)
    }
    plan = replace(plan, kinds=tuple(used) or KINDS, labellers=("admin", *plan.labellers))
    moved = 0
    with store.transaction():
        task = _add_task(store, plan, path, origin)
        for sentence, answer in rows:
            split = splits.get(repeat_key(sentence.text)) or sentence.split
            moved += (split or "train") != (sentence.split or "train")
            store.put_answer(store.add_sentence(task, replace(sentence, split=split)), answer)
    notes = [f"Imported {path} as the task '{task.name}'. Sentences: {len(rows):,}."]
    if moved:
        notes.append(f"Moved to the split that they have in an earlier task: {moved:,}.")
    return Outcome(task, notes)


def assign(store: Store, tasks: Iterable[Task], names: Iterable[str]) -> None:
    """Add these people to each task, and to the store if they are new."""
    if people := [store.enrol(name) for name in names]:
        for task in tasks:
            store.assign(task, [*task.labellers, *people], task.overlap)


def delete_task(store: Store, task: Task) -> None:
    with store.transaction():
        if store.answers(task):
            raise SaysoError(f"the task '{task.name}' has labels, so it stays. Unassign it.")
        store.query("DELETE FROM tasks WHERE id = ?", task.id)


def _add_task(store: Store, plan: Plan, source: Path, origin: str) -> Task:
    wanted = plan.name or storable(source.name.removesuffix(".gz").rsplit(".", 1)[0]) or "texts"
    taken = {task.name.lower() for task in store.tasks()}
    names = chain([wanted], (f"{wanted}-{number}" for number in count(2)))
    name = next(name for name in names if name.lower() not in taken)
    kinds = " ".join(plan.kinds)
    store.query("INSERT INTO tasks VALUES (NULL, ?, ?, ?, ?)", name, kinds, plan.overlap, origin)
    people = [store.enrol(each) for each in plan.labellers] or [ADMINISTRATOR]
    store.assign(store.tasks(name)[0], people, plan.overlap)
    return store.tasks(name)[0]


def _made_from(store: Store, origin: str) -> Task | None:
    rows = store.query("SELECT name FROM tasks WHERE origin = ?", origin)
    return store.tasks(rows[0][0])[0] if rows else None


def _digest(parts: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(f"{part}\0".encode(errors="replace"))
    return digest.hexdigest()
