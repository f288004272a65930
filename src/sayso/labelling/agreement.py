"""How far labellers agree, and what stands when they do not."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from sayso.evaluation.measures import Tally, match_spans
from sayso.labelling.entries import REVIEW, Answer
from sayso.records import KINDS, Label

Marks = list[Label]
"""One person's labels of one kind on one sentence."""


@dataclass(frozen=True)
class Settled:
    """A sentence's labels for export. A `disputed` kind is not `complete`."""

    labels: tuple[Label, ...]
    complete: frozenset[str]
    disputed: bool


@dataclass(frozen=True)
class Agreement:
    """Between two people, on one kind. A measure is None where their labels cannot give it."""

    first: int
    second: int
    kind: str
    sentences: int
    span_f1: float | None
    kappa: float | None
    same_type: float | None


def settle(answers: Sequence[Answer]) -> Settled | None:
    """The review's answer, or else the majority's, kind by kind. None if nobody is sure.

    Without a majority, only the spans that everyone marked stand.
    """
    reviewed = [answer for answer in answers if answer.person == REVIEW]
    sure = [answer for answer in reviewed or answers if not answer.unsure]
    if not sure:
        return None
    if len(sure) == 1:
        return Settled(sure[0].labels, sure[0].complete, disputed=False)
    labels: list[Label] = []
    complete, disputed = set(), False
    for kind in KINDS:
        if not (votes := _votes(sure, kind)):
            fullest = max([_of_kind(answer, kind) for answer in sure], key=len)
            labels += fullest
            continue
        backing = [sum(_same(one, other) for other in votes) for one in votes]
        if 2 * max(backing) > len(votes):
            labels += votes[backing.index(max(backing))]
            complete.add(kind)
        else:
            labels += _common(votes)
            disputed = True
    labels.sort(key=lambda label: (label.start, label.end))
    return Settled(tuple(labels), frozenset(complete), disputed)


def needs_review(answers: Sequence[Answer]) -> bool:
    """Whether someone is unsure or two people differ, and the review has not answered."""
    if any(answer.person == REVIEW for answer in answers):
        return False
    return any(answer.unsure for answer in answers) or any(
        not _same(*pair) for kind in KINDS for pair in combinations(_votes(answers, kind), 2)
    )


def agreements(by_sentence: Iterable[Sequence[Answer]]) -> list[Agreement]:
    """For each pair of people and each kind, over the sentences that both were sure of."""
    shared: dict[tuple[int, int, int], list[tuple[Marks, Marks]]] = defaultdict(list)
    for answers in by_sentence:
        sure = [answer for answer in answers if answer.person != REVIEW and not answer.unsure]
        for one, other in combinations(sure, 2):
            for kind in one.complete & other.complete:
                marks = _of_kind(one, kind), _of_kind(other, kind)
                shared[one.person, other.person, KINDS.index(kind)].append(marks)
    return [
        _agreement(first, second, KINDS[kind], shared[first, second, kind])
        for first, second, kind in sorted(shared)
    ]


def _agreement(first: int, second: int, kind: str, marks: list[tuple[Marks, Marks]]) -> Agreement:
    pairs = [pair for one, other in marks for pair in match_spans(one, other)]
    spans = Tally(len(pairs), *(sum(map(len, side)) for side in zip(*marks, strict=True)))
    types = [one.type == other.type for one, other in pairs if one.type and other.type]
    return Agreement(
        first,
        second,
        kind,
        sentences=len(marks),
        span_f1=spans.f1 if spans.found or spans.gold else None,
        kappa=_cohens_kappa([(bool(one), bool(other)) for one, other in marks]),
        same_type=sum(types) / len(types) if types else None,
    )


def _cohens_kappa(verdicts: list[tuple[bool, bool]]) -> float | None:
    observed = sum(one == other for one, other in verdicts) / len(verdicts)
    first, second = (sum(side) / len(verdicts) for side in zip(*verdicts, strict=True))
    by_chance = first * second + (1 - first) * (1 - second)
    return (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None


def _of_kind(answer: Answer, kind: str) -> Marks:
    return [label for label in answer.labels if label.kind == kind]


def _votes(answers: Sequence[Answer], kind: str) -> list[Marks]:
    return [_of_kind(answer, kind) for answer in answers if kind in answer.complete]


def _same(one: Marks, other: Marks) -> bool:
    """Whether every span has a partner that overlaps it by half, and is of no other type."""
    pairs = match_spans(one, other)
    return len(one) == len(other) == len(pairs) and not any(_types_clash(*pair) for pair in pairs)


def _types_clash(one: Label, other: Label) -> bool:
    return bool(one.type and other.type and one.type != other.type)


def _common(votes: list[Marks]) -> Marks:
    kept, *others = votes
    for marks in others:
        kept = [
            replace(one, type=None) if _types_clash(one, other) else one
            for one, other in match_spans(kept, marks)
        ]
    return kept
