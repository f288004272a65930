"""Phrases as weighted sets of senses. A sense is a concept together with its near synonyms."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from sayso.analysis.lexicon import keyed_list
from sayso.analysis.phrases import Phrases
from sayso.analysis.terms import Concept, Role, english_concept
from sayso.analysis.vectors import Flags, Floats, Ints, unit

_SAME_SENSE = 0.84
_TRANSLATION_BONUS = 0.15
_BREADTH_OF_A_FAULT = 0.4
_OWN_PART = 0.55
_BROAD_TO_NARROW_RANK = (300, 3000)
# Stance deals with the first four. Amounts and dates tell cases apart, and not subjects.
_NO_SUBJECT = Role.NOT | Role.WITHOUT | Role.GOOD | Role.BAD | Role.NUMBER
_LEADING_CONCEPTS = 2000
_VAGUE_WEIGHT = 1.2
_WEIGHTS = (2.0, 4.0)
_NAME_WEIGHT = 4.5
# Frequencies in a few phrases say little, so they are diluted with this many more.
_UNSEEN_PHRASES = 300
_PHRASES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Meanings:
    """Entry `i` says that phrase `owner[i]` has `sense[i]`. Entries are in phrase order.

    A sense has the number of its commonest concept, which indexes `vectors` and `weights`.
    A vague sense, such as "thing", weighs little and is never what a theme is about.
    `breadth` runs from 0, for a rare word or a named fault, to 1 for an everyday word. It
    is infinite for a word that the lists call broad, and -1 for a name of several words.
    """

    size: int
    owner: Ints
    sense: Ints
    vectors: Floats
    weights: Floats
    is_vague: Flags
    breadth: Floats

    @classmethod
    def of(
        cls,
        phrases: Phrases,
        counted: Flags,
        vague: Collection[Concept] = (),
        ignored: Collection[Concept] = (),
    ) -> Self:
        """Frequencies come from the `counted` phrases. `vague` adds to the word lists."""
        vocabulary, names = phrases.vocabulary, phrases.vocabulary.concepts
        width = max(len(names), 1)

        def having(roles: int) -> Flags:
            return np.bincount(phrases.concepts[phrases.having(roles)], minlength=len(names)) > 0

        is_kept = phrases.having(Role.SYNONYM) | ~phrases.having(_NO_SUBJECT)
        is_kept &= np.array([each not in ignored for each in names], bool)[phrases.concepts]
        owner, concept = phrases.owner[is_kept], phrases.concepts[is_kept]
        is_listed = having(Role.SYNONYM)
        is_vague = having(Role.VAGUE) | np.array([each in vague for each in names], bool)
        is_vague = (is_vague & ~is_listed) | having(Role.REMOVE)

        counts = np.bincount(concept[counted[owner]], minlength=len(names))
        present = np.flatnonzero((np.bincount(concept, minlength=len(names)) > 0) & ~is_vague)
        ranked = np.array(sorted(present.tolist(), key=lambda at: (-counts[at], names[at])), int)
        senses = _senses(ranked, vocabulary.vectors, names, is_listed)
        _join_shortenings(senses, counts, names)
        owner, sense = np.divmod(distinct(owner * width + senses[concept]), width)

        breadth = np.interp(np.log(vocabulary.ranks), np.log(_BROAD_TO_NARROW_RANK), (1, 0))
        breadth[senses[having(Role.FAULT)]] *= _BREADTH_OF_A_FAULT
        breadth[np.array([" " in stems for _, stems in names], bool) & ~is_vague] = -1
        breadth[senses[having(Role.BROAD)]] = np.inf
        counts = np.bincount(sense[counted[owner]], minlength=len(names))
        rarity = np.log((counted.sum() + _UNSEEN_PHRASES) / np.maximum(counts, 1))
        weights = np.select(
            [is_vague, breadth < 0], [_VAGUE_WEIGHT, _NAME_WEIGHT], np.clip(rarity, *_WEIGHTS)
        )
        vectors = _sharpened(vocabulary.vectors)
        return cls(
            phrases.size,
            owner,
            sense,
            vectors,
            weights.astype(np.float32),
            is_vague,
            breadth.astype(np.float32),
        )

    def senses_of(self, places: Ints) -> list[list[int]]:
        starts, ends = np.searchsorted(self.owner, [places, places + 1]).tolist()
        return [self.sense[start:end].tolist() for start, end in zip(starts, ends, strict=True)]

    def phrase_vectors(self, places: Ints) -> Floats:
        """A unit vector for each of these phrases, or zeros if it has no sense."""
        starts, ends = np.searchsorted(self.owner, [places, places + 1])
        sums = np.zeros((len(places), self.vectors.shape[1]), np.float32)
        for offset in range(int((ends - starts).max(initial=0))):
            longer = np.flatnonzero(starts + offset < ends)
            sense = self.sense[starts[longer] + offset]
            sums[longer] += self.vectors[sense] * self.weights[sense, None]
        return unit(sums)

    def nearness(self) -> Floats:
        """For each entry, the cosine between the sense and its whole phrase."""
        return np.concatenate([np.zeros(0, np.float32), *self._nearness_in_parts()])

    def _nearness_in_parts(self) -> Iterator[Floats]:
        for first in range(0, self.size, _PHRASES_AT_ONCE):
            places = np.arange(first, min(first + _PHRASES_AT_ONCE, self.size))
            part = slice(*np.searchsorted(self.owner, [first, places[-1] + 1]))
            whole = self.phrase_vectors(places)[self.owner[part] - first]
            yield np.einsum("ij,ij->i", whole, self.vectors[self.sense[part]])


def distinct(numbers: Ints) -> Ints:
    """Sorted, each once. For large arrays this is several times faster than `np.unique`."""
    ordered = np.sort(numbers)
    return ordered[np.diff(ordered, prepend=-1) != 0]


def _join_shortenings(senses: Ints, counts: Ints, concepts: list[Concept]) -> None:
    """Beside much "customer support", plain "support" means it too. Elsewhere it need not."""
    numbers = {concept: number for number, concept in enumerate(concepts)}
    for name, words in keyed_list("en", "shortenings").items():
        for word in words:
            full, short = (numbers.get(english_concept(each)) for each in (name, word))
            if full is not None and short is not None and counts[full] > 3 + counts[short] / 2:
                senses[senses == senses[short]] = senses[full]


def _senses(ranked: Ints, vectors: Floats, concepts: list[Concept], is_listed: Flags) -> Ints:
    """Each concept's sense: the nearest commoner concept that is near enough, or itself."""
    langs = np.array([lang for lang, _ in concepts])

    def similarities(some: Ints, others: Ints) -> Floats:
        similar = vectors[some] @ vectors[others].T
        # A word's translation lies a little further off than its synonyms do.
        similar += np.float32(_TRANSLATION_BONUS) * (langs[some, None] != langs[others])
        # What the lists name separately, such as "fee" and "price", stays separate.
        return similar * ~(is_listed[some, None] & is_listed[others])

    senses = np.arange(len(vectors))
    common, rare = ranked[:_LEADING_CONCEPTS], ranked[_LEADING_CONCEPTS:]
    leads = np.zeros(len(common), bool)
    for at, similar in enumerate(similarities(common, common)):
        nearest = int(np.argmax(to_leaders := similar * leads))
        leads[at] = to_leaders[nearest] < _SAME_SENSE
        senses[common[at]] = common[at if leads[at] else nearest]
    leaders = common[leads]
    for first in range(0, len(rare), _LEADING_CONCEPTS):
        part = rare[first : first + _LEADING_CONCEPTS]
        similar = similarities(part, leaders)
        senses[part] = np.where(similar.max(1) < _SAME_SENSE, part, leaders[similar.argmax(1)])
    return senses


def _sharpened(vectors: Floats) -> Floats:
    """With an arbitrary part of its own in each, so that related senses count as less alike."""
    own = unit(np.sin(vectors * np.float32(1000)))
    return unit((1 - _OWN_PART**2) ** 0.5 * vectors + _OWN_PART * own)
