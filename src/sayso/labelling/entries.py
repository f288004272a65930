"""What a store holds: people, tasks, sentences and answers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sayso.errors import SaysoError
from sayso.records import KIND_BY_TYPE, Extent, Label

ADMINISTRATOR = 1
REVIEW = 0
"""Stands as the person behind the administrator's last word on a sentence."""

_SURROGATE = re.compile("[\ud800-\udfff]")


class Refused(SaysoError):
    """The person may not do this."""


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str
    secret: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Task:
    id: int
    name: str
    kinds: tuple[str, ...]
    overlap: int
    labellers: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Sentence:
    """`name` is its id in an export, and `extra` the further fields that go there with it.

    `hints` are findings that the model weighed and left out. `id` is 0 until it is stored.
    """

    id: int = 0
    name: str
    text: str
    lang: str
    split: str | None
    blind: bool = False
    proposals: tuple[Label, ...] = ()
    hints: tuple[Label, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """One person's labels on one sentence. They are all that there are of the `complete` kinds."""

    person: int
    labels: tuple[Label, ...]
    complete: frozenset[str]
    unsure: bool = False
    revision: int = 0


def storable(text: str) -> str:
    """The text, at the same length, without the lone surrogates that JSON can carry."""
    return _SURROGATE.sub("\ufffd", text)


def checked_labels(fields: Any, text: str, kinds: tuple[str, ...]) -> tuple[Label, ...]:
    """Labels that a page sent, in text order and once each."""

    def extent(start: int, end: int) -> Extent:
        if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
            raise SaysoError(f"{start}:{end} is not in the sentence. Select its words again.")
        return start, end

    def checked(each: dict[str, Any]) -> Label:
        kind, type_name = each["kind"], each.get("type")
        if kind not in kinds or not (type_name is None or KIND_BY_TYPE.get(type_name) == kind):
            raise SaysoError(f"this task has no label '{kind}' of the type '{type_name}'.")
        cue, claim = (extent(*each[name]) if each.get(name) else None for name in ("cue", "claim"))
        return Label(kind, *extent(each["start"], each["end"]), type_name, cue, claim)

    try:
        labels = {(label.start, label.end, label.kind): label for label in map(checked, fields)}
    except (KeyError, TypeError) as error:
        raise SaysoError("a label is malformed. It needs a kind, a start and an end.") from error
    return tuple(labels[place] for place in sorted(labels))
