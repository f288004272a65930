"""Where a task stands, for its administrator."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from sayso.labelling.agreement import agreements, needs_review, settle
from sayso.labelling.desk import Desk
from sayso.labelling.entries import Task
from sayso.labelling.store import Store


def task_progress(store: Store, task: Task) -> dict[str, Any]:
    """Counts for the task and for each labeller, and agreement for each pair of them."""
    with store.transaction(writes=False):
        names = {person.id: person.name for person in store.people()}
        answers = store.answers(task)
        rows = store.query("SELECT id, split FROM sentences WHERE task = ?", task.id)
        left = {each: Desk(store, task, each).open_sentences()[0] for each in task.labellers}
    settled = {id: outcome for id, given in answers.items() if (outcome := settle(given))}
    sample = {id for id, split in rows if split == "test"}
    found = Counter(label.kind for outcome in settled.values() for label in outcome.labels)
    tally = Counter((each.person, each.unsure) for given in answers.values() for each in given)
    return asdict(task) | {
        "sentences": len(rows),
        "answered": len(answers),
        "labelled": len(settled),
        "sample": len(sample),
        "sample_labelled": len(sample & settled.keys()),
        "to_review": sum(map(needs_review, answers.values())),
        "found": {kind: found[kind] for kind in task.kinds},
        "labellers": [
            {
                "labeller": name,
                "done": tally[person, False],
                "unsure": tally[person, True],
                "left": left.get(person),
            }
            for person, name in names.items()
            if person in left or tally[person, False] or tally[person, True]
        ],
        "agreement": [
            asdict(each) | {"first": names[each.first], "second": names[each.second]}
            for each in agreements(answers.values())
        ],
    }
