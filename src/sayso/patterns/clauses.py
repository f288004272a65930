"""The clauses around a key term, and the snippets cut from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sayso.errors import SaysoError
from sayso.patterns.matching import Text
from sayso.patterns.settings import LONGEST_SENTENCE, WIDEST_SNIPPET
from sayso.patterns.tokens import BREAK, JOINER, Collection, Ints

Term = tuple[str, ...]

# Shorter clauses, such as "great location", are repeated by different people in good faith.
_SHORTEST_COPY = 8


@dataclass(frozen=True, eq=False)
class Clauses:
    """Each key term is one symbol of `text`. `origins` are positions in the collection's text."""

    collection: Collection
    term: int
    text: Text
    origins: Ints

    @classmethod
    def around(cls, collection: Collection, term: Term, others: Sequence[Term] = ()) -> Self:
        whole = Text(collection.text)
        found = whole.find([[_numbered(collection, term)]])
        starts, ends = map(np.unique, whole.clauses_at(found.starts))
        text, origins = whole.excerpts(starts, ends)
        # No other term may hide this one: a phrase is joined first, and a word left out of phrases.
        apart = [each for each in others if len(term) > 1 or term[0] not in each]
        for each in [term, *sorted(apart, key=len, reverse=True)]:
            if len(each) > 1:
                joined = collection.number(JOINER.join(each))
                text, kept = text.substituted([[_numbered(collection, each)]], joined)
                origins = origins[kept]
        return cls(collection, collection.number(JOINER.join(term)), text, origins)

    @property
    def words(self) -> list[str]:
        return self.collection.words

    @property
    def name(self) -> str:
        return self.words[self.term].replace(JOINER, " ")

    @property
    def uses(self) -> int:
        """Of the term. Text without punctuation has many in one clause."""
        return len(self.text.places(self.term))

    def __len__(self) -> int:
        return len(self._bounds()[0])

    def sample(self, most: int, seed: int) -> Self:
        if len(self) <= most:
            return self
        return self._only(np.sort(np.random.default_rng(seed).choice(len(self), most, False)))

    def without_copies(self) -> Self:
        """Reposts and boilerplate would pass for ways of phrasing things."""
        firsts = {
            clause if len(clause) >= _SHORTEST_COPY else number: number
            for number, clause in reversed(list(enumerate(self.text.sentences())))
        }
        return self._only(np.array(sorted(firsts.values()), np.intp))

    def snippet_files(self, increment: int | None) -> Iterator[Text]:
        """For an increment of 4, the files (0-4), (5-8) and (9-12); for None, the whole clauses.

        File (min-max) has the places of the term with at least min words to one side, each cut to
        at most max words on either side.
        """
        if increment is None:
            starts, ends = self._bounds()
            if (ends - starts).max(initial=0) > LONGEST_SENTENCE:
                raise SaysoError(
                    f"a clause runs for over {LONGEST_SENTENCE:,} words without punctuation. "
                    "Learn from snippets instead of whole clauses."
                )
            yield self.text
            return
        places = self.text.places(self.term)
        starts, ends = self.text.clauses_at(places)
        longer_side = np.maximum(places - starts, ends - 1 - places)
        for most in range(increment, WIDEST_SNIPPET + 1, increment):
            fits = longer_side >= (0 if most == increment else most - increment + 1)
            cut = np.maximum(starts, places - most), np.minimum(ends, places + most + 1)
            yield self.text.excerpts(cut[0][fits], cut[1][fits])[0]

    def _bounds(self) -> tuple[Ints, Ints]:
        breaks = self.text.places(BREAK)
        return breaks[:-1] + 1, breaks[1:]

    def _only(self, numbers: Ints) -> Self:
        starts, ends = self._bounds()
        text, kept = self.text.excerpts(starts[numbers], ends[numbers])
        return replace(self, text=text, origins=self.origins[kept])


def _numbered(collection: Collection, term: Term) -> tuple[int, ...]:
    return tuple(map(collection.number, term))
