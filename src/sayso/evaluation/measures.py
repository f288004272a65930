"""The measures. Each is a function of counts that add up over sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

from sayso.records import Extent, Label, LabelledSentence, overlap
from sayso.text.words import word_extents

_TAGS = "BIO"


@dataclass(frozen=True)
class Tally:
    """Of `gold` things, a finder found `found`, and `right` of those were right."""

    right: float = 0
    found: float = 0
    gold: float = 0

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.right + other.right, self.found + other.found, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return self.right / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return harmonic_mean(self.precision, self.recall)


@dataclass(frozen=True)
class Counts:
    """Everything that the measures need, for one kind.

    `type`, `cue` and `claim` count matched spans only, and their `recall` is the share right.
    """

    span: Tally = Tally()
    exact: Tally = Tally()
    word: Tally = Tally()
    sentence: Tally = Tally()
    begin: Tally = Tally()
    inside: Tally = Tally()
    outside: Tally = Tally()
    type: Tally = Tally()
    cue: Tally = Tally()
    claim: Tally = Tally()

    def __add__(self, other: Self) -> Self:
        names = [field.name for field in fields(self)]
        return self.__class__(*(getattr(self, name) + getattr(other, name) for name in names))

    @classmethod
    def of(cls, numbers: Sequence[float]) -> Self:
        """The counts whose `numbers` these are."""
        return cls(*map(Tally, numbers[0::3], numbers[1::3], numbers[2::3]))

    def numbers(self) -> list[float]:
        """The counts as a flat row, for adding up many at once."""
        return [number for tally in vars(self).values() for number in vars(tally).values()]

    @property
    def tag_macro_precision(self) -> float:
        return (self.begin.precision + self.inside.precision + self.outside.precision) / 3

    @property
    def tag_macro_recall(self) -> float:
        return (self.begin.recall + self.inside.recall + self.outside.recall) / 3

    @property
    def tag_macro_f1(self) -> float:
        """The harmonic mean of precision and recall, each averaged over the tags B, I and O."""
        return harmonic_mean(self.tag_macro_precision, self.tag_macro_recall)


def harmonic_mean(first: float, second: float) -> float:
    return 2 * first * second / (first + second) if first + second else 0.0


def match_spans(gold: Sequence[Label], found: Sequence[Label]) -> list[tuple[Label, Label]]:
    """Pair spans of one kind one to one, best overlap first, where they share half their union."""
    pairs = [
        (-share, gold_index, found_index)
        for gold_index, one in enumerate(gold)
        for found_index, other in enumerate(found)
        if one.kind == other.kind and (share := overlap(_extent(one), _extent(other))) >= 0.5
    ]
    partners: dict[int, int] = {}
    taken = set()
    for _, gold_index, found_index in sorted(pairs):
        if gold_index not in partners and found_index not in taken:
            partners[gold_index] = found_index
            taken.add(found_index)
    return [(gold[one], found[other]) for one, other in partners.items()]


def count(sentence: LabelledSentence, found: Sequence[Label], kind: str) -> Counts:
    """The counts of one sentence for one kind. Where it has a verdict, only `sentence` counts."""
    gold = [label for label in sentence.labels if label.kind == kind]
    found = [label for label in found if label.kind == kind]
    holds = sentence.verdicts.get(kind, bool(gold))
    verdict = Tally(holds and bool(found), bool(found), holds)
    if kind in sentence.verdicts:
        return Counts(sentence=verdict)
    pairs = match_spans(gold, found)
    words = words_of(sentence)
    gold_tags, found_tags = iob_tags(words, gold), iob_tags(words, found)
    begin, inside, outside = (_tag_tally(gold_tags, found_tags, tag) for tag in _TAGS)
    return Counts(
        span=Tally(len(pairs), len(found), len(gold)),
        exact=Tally(len({*map(_extent, gold)} & {*map(_extent, found)}), len(found), len(gold)),
        word=_tag_tally(gold_tags, found_tags, "BI"),
        sentence=verdict,
        begin=begin,
        inside=inside,
        outside=outside,
        type=_share([one.type == other.type for one, other in pairs if one.type]),
        cue=_share([_agree(one.cue, other.cue) for one, other in pairs if one.cue]),
        claim=_share([_agree(one.claim, other.claim) for one, other in pairs if one.claim]),
    )


def words_of(sentence: LabelledSentence) -> list[Extent]:
    """The set's own words where it has them, so that word measures compare with its paper's."""
    if sentence.words is None:
        return word_extents(sentence.text)
    extents, position = [], 0
    for word in sentence.words:
        start = sentence.text.find(word, position)
        if start >= 0:
            position = start + len(word)
            extents.append((start, position))
    return extents


def iob_tags(words: Sequence[Extent], labels: Sequence[Label]) -> str:
    """A tag for each of `words`, which are in order. Of spans that share words, the first wins."""
    tags = ["O"] * len(words)
    index = 0
    for label in sorted(labels, key=lambda each: (each.start, -each.end)):
        tag = "B"
        while index < len(words) and words[index][0] < label.end:
            if words[index][1] > label.start:
                tags[index], tag = tag, "I"
            index += 1
    return "".join(tags)


def _tag_tally(gold: str, found: str, tags: str) -> Tally:
    right = sum(one in tags and other in tags for one, other in zip(gold, found, strict=True))
    return Tally(right, sum(map(found.count, tags)), sum(map(gold.count, tags)))


def _share(outcomes: Sequence[bool]) -> Tally:
    return Tally(sum(outcomes), len(outcomes), len(outcomes))


def _agree(gold: Extent | None, found: Extent | None) -> bool:
    return gold is not None and found is not None and overlap(gold, found) >= 0.5


def _extent(label: Label) -> Extent:
    return label.start, label.end
