"""One person's work on one task: what to label next, and keeping their answers."""

import time
from dataclasses import replace
from typing import Any

from sayso.errors import SaysoError
from sayso.evaluation.fields import label_fields
from sayso.labelling.agreement import needs_review
from sayso.labelling.entries import (
    ADMINISTRATOR,
    REVIEW,
    Answer,
    Sentence,
    Task,
    checked_labels,
)
from sayso.labelling.store import Store

HOLD_SECONDS = 15 * 60

# 37 shares no factor with 100, so each hundred ids hold exactly the overlap, well scattered.
_OPEN_SENTENCES = """SELECT count(*), min(id) FROM sentences WHERE task = ?
    AND NOT EXISTS (SELECT 1 FROM answers WHERE sentence = id AND person = ?)
    AND (id * 37 % 100 < ? OR (
        NOT EXISTS (SELECT 1 FROM answers WHERE sentence = id)
        AND id NOT IN (SELECT sentence FROM holds WHERE person != ? AND since > ?)))"""


class Outdated(SaysoError):
    """The answer that a page meant to replace is no longer the stored one."""

    def __init__(self, revision: int) -> None:
        super().__init__("you changed this sentence in another window. Save again to replace that.")
        self.revision = revision


class Desk:
    """Gives and takes records as the page has them. It shows no one else's answers."""

    def __init__(self, store: Store, task: Task, person: int) -> None:
        self._store, self._task, self._person = store, task, person

    def sheet(self) -> dict[str, Any]:
        """The sentences that the person has answered, the `next` one, and the number `left`."""
        with self._store.transaction():
            answers, ahead = self._store.answers(self._task), self._deal()
            sentences = self._store.sentences(self._task)
        answered = [
            self._item(sentence, answers[sentence.id]) | {"answer": self._shown(answer)}
            for sentence in sentences
            for answer in answers.get(sentence.id, ())
            if answer.person == self._person
        ]
        return {"answered": answered} | ahead

    def save(self, sentence_id: int, fields: Any, replaces: int) -> dict[str, Any]:
        """Keep an answer, or withdraw it if `fields` is None. `replaces` is a revision, or 0."""
        with self._store.transaction():
            sentence = self._store.sentence(self._task, sentence_id)
            stored = self._store.answer(sentence.id, self._person)
            answer = None if fields is None else self._checked(fields, sentence)
            # A request may come twice, if the first reply was lost.
            if answer != (stored and replace(stored, revision=0)):
                if replaces != (revision := stored.revision if stored else 0):
                    raise Outdated(revision)
                self._write(sentence, answer)
                stored = self._store.answer(sentence.id, self._person)
            return {"answer": stored and self._shown(stored)} | self._deal()

    def open_sentences(self) -> tuple[int, int | None]:
        """How many sentences the person could still be given, and the id of the first."""
        person, expired = self._person, time.time() - HOLD_SECONDS
        values = self._task.id, person, self._task.overlap, person, expired
        left, first = self._store.query(_OPEN_SENTENCES, *values)[0]
        return left, first

    def _deal(self) -> dict[str, Any]:
        left, first = self.open_sentences()
        return {"left": left, "next": first and self._take(self._store.sentence(self._task, first))}

    def _take(self, sentence: Sentence) -> dict[str, Any]:
        values = self._task.id, self._person, sentence.id, time.time()
        self._store.query("REPLACE INTO holds VALUES (?, ?, ?, ?)", *values)
        return self._item(sentence, [])

    def _write(self, sentence: Sentence, answer: Answer | None) -> None:
        if answer is None:
            self._store.drop_answer(sentence.id, self._person)
            return
        self._store.put_answer(sentence.id, answer)
        if self._person == ADMINISTRATOR:
            # Their earlier review would otherwise overrule their own correction, unseen.
            self._store.drop_answer(sentence.id, REVIEW)

    def _checked(self, fields: Any, sentence: Sentence) -> Answer:
        kinds = self._task.kinds
        match fields:
            case {"labels": list(labels), "unsure": bool(unsure)}:
                listed = fields.get("complete")
                return Answer(
                    person=self._person,
                    labels=checked_labels(labels, sentence.text, kinds),
                    complete=frozenset(
                        kind for kind in kinds if not isinstance(listed, list) or kind in listed
                    ),
                    unsure=unsure,
                )
        raise SaysoError("an answer needs a list of `labels`, and `unsure` as true or false.")

    def _shown(self, answer: Answer) -> dict[str, Any]:
        return {
            "labels": label_fields(answer.labels),
            "unsure": answer.unsure,
            "complete": sorted(answer.complete),
            "revision": answer.revision,
        }

    def _item(self, sentence: Sentence, answers: list[Answer]) -> dict[str, Any]:
        return {
            "id": sentence.id,
            "text": sentence.text,
            "lang": sentence.lang,
            "blind": sentence.blind,
            "proposals": label_fields(sentence.proposals),
            "hints": label_fields(sentence.hints),
        }


class ReviewDesk(Desk):
    """The administrator's last word on sentences that labellers differ on or are unsure of."""

    def __init__(self, store: Store, task: Task) -> None:
        super().__init__(store, task, REVIEW)
        self._names = {person.id: person.name for person in store.people()}

    def open_sentences(self) -> tuple[int, int | None]:
        answers = self._store.answers(self._task)
        waiting = [sentence for sentence in answers if needs_review(answers[sentence])]
        return len(waiting), min(waiting, default=None)

    def _take(self, sentence: Sentence) -> dict[str, Any]:
        answers = (self._store.answer(sentence.id, person) for person in self._names)
        return self._item(sentence, [*filter(None, answers)])

    def _item(self, sentence: Sentence, answers: list[Answer]) -> dict[str, Any]:
        """Starts from the first sure answer. What only the others marked comes as hints."""
        given = sorted((x for x in answers if x.person != REVIEW), key=lambda each: each.unsure)
        labels = [*dict.fromkeys(label for answer in given for label in answer.labels)]
        marked = [
            fields | {"by": [self._names[each.person] for each in given if label in each.labels]}
            for label, fields in zip(labels, label_fields(labels), strict=True)
        ]
        proposed = len({*given[0].labels}) if given else 0
        return super()._item(sentence, answers) | {
            "blind": False,
            "proposals": marked[:proposed],
            "hints": marked[proposed:],
            "opinions": [
                {"name": self._names[each.person], "unsure": each.unsure, "found": len(each.labels)}
                for each in given
            ],
        }
