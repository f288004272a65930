"""Many short texts as arrays of terms, so that nothing later has to loop over words."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sayso.analysis.lexicon import WORD, lowered, stem
from sayso.analysis.terms import Concept, Role, Term, set_phrases, term
from sayso.analysis.vectors import Flags, Floats, Ints, stem_rank, stem_vectors, unit

_END = "\0"
_WORD_OR_END = re.compile(f"{WORD}|{_END}")
_TEXTS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Phrases:
    """The terms of `size` texts, fillers left out, in order. Term `i` is in text `owner[i]`."""

    size: int
    owner: Ints
    terms: Ints
    vocabulary: "Vocabulary"

    @cached_property
    def roles(self) -> Ints:
        return self.vocabulary.column("roles")[self.terms]

    @cached_property
    def concepts(self) -> Ints:
        return self.vocabulary.column("concept")[self.terms]

    def having(self, roles: int) -> Flags:
        """Which terms have any of the roles."""
        return self.roles & int(roles) != 0

    def count(self, chosen: Flags) -> Ints:
        """How many of the chosen terms each text has."""
        return np.bincount(self.owner[chosen], minlength=self.size)


class Vocabulary:
    """Numbers the terms and concepts of one body of text as it meets them.

    `names` holds further set phrases, as their words.
    """

    def __init__(self, names: Collection[Sequence[str]] = ()) -> None:
        self.names = names
        self._terms: list[Term] = []
        self._concepts: dict[Concept, int] = {}
        self._readers: dict[str, _Reader] = {}
        self._columns: dict[str, Ints] = {}
        self._ranks: list[int] = []
        self._vectors = np.zeros((0, 0), np.float32)

    def __len__(self) -> int:
        return len(self._concepts)

    def read(self, texts: Sequence[str], langs: Sequence[str]) -> Phrases:
        by_lang = defaultdict(list)
        for at, lang in enumerate(langs):
            by_lang[lang].append(at)
        owners, terms = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        for lang, places in sorted(by_lang.items()):
            if lang not in self._readers:
                self._readers[lang] = _Reader(lang, self)
            for first in range(0, len(places), _TEXTS_AT_ONCE):
                batch = places[first : first + _TEXTS_AT_ONCE]
                owner, found = self._readers[lang].read([texts[at] for at in batch])
                owners.append(np.array(batch)[owner])
                terms.append(found)
        order = np.argsort(owner := np.concatenate(owners), kind="stable")
        return Phrases(len(texts), owner[order], np.concatenate(terms)[order], self)

    def add(self, found: Term) -> int:
        """The new term's number, or -1 for a filler."""
        if found.roles & Role.FILLER.value:
            return -1
        self._concepts.setdefault(found.concept, len(self._concepts))
        self._terms.append(found)
        return len(self._terms) - 1

    def column(self, name: str) -> Ints:
        """One field of every term: `concept` as its number, `roles`, `up` or `down`."""
        known = self._columns.get(name, np.zeros(0, np.int64))
        fresh = [getattr(each, name) for each in self._terms[len(known) :]]
        numbers = [self._concepts[each] for each in fresh] if name == "concept" else fresh
        self._columns[name] = np.concatenate([known, np.array(numbers, np.int64)])
        return self._columns[name]

    @property
    def concepts(self) -> list[Concept]:
        return list(self._concepts)

    @property
    def ranks(self) -> Ints:
        """How common each concept is in its language, from 1."""
        self._ranks += [stem_rank(*concept) for concept in self.concepts[len(self._ranks) :]]
        return np.array(self._ranks, np.int64)

    @property
    def vectors(self) -> Floats:
        """A unit vector for each concept."""
        if (known := len(self._vectors)) < len(self._concepts) or not self._vectors.size:
            fresh = concept_vectors(self.concepts[known:])
            self._vectors = np.concatenate([self._vectors, fresh]) if known else fresh
        return self._vectors


def concept_vectors(concepts: Sequence[Concept]) -> Floats:
    parts = [[(lang, root) for root in stems.split() or [""]] for lang, stems in concepts]
    vectors = stem_vectors([part for several in parts for part in several])
    starts = np.cumsum([0, *map(len, parts)])[:-1]
    return unit(np.add.reduceat(vectors, starts)) if parts else vectors


class _Reader(dict[str, int]):
    """Numbers the words of one language. Word 0 ends a text."""

    def __init__(self, lang: str, vocabulary: Vocabulary) -> None:
        super().__init__({_END: 0})
        self._lang, self._vocabulary = lang, vocabulary
        own = {tuple(stem(word, lang) for word in name) for name in vocabulary.names}
        self._set_phrases = set_phrases(lang) | own
        self._longest = max(map(len, self._set_phrases))
        inner = sorted({root for phrase in self._set_phrases for root in phrase[:2]})
        self._codes = {root: code for code, root in enumerate(inner, 1)}
        self._opens = np.zeros((len(inner) + 1, len(inner) + 1), bool)
        for first, second, *_ in self._set_phrases:
            self._opens[self._codes[first], self._codes[second]] = True
        self._words, self._stems, self._terms, self._word_codes = [_END], [_END], [-1], [0]
        self._phrase_terms: dict[tuple[str, ...], int] = {}

    def __missing__(self, word: str) -> int:
        self._words.append(word)
        self._stems.append(root := stem(word, self._lang))
        self._terms.append(self._vocabulary.add(term((word,), self._lang)))
        self._word_codes.append(self._codes.get(root, 0))
        self[word] = len(self)
        return self[word]

    def read(self, texts: list[str]) -> tuple[Ints, Ints]:
        joined = _END.join([lowered(text).replace(_END, " ") for text in texts])
        numbers = [*map(self.__getitem__, _WORD_OR_END.findall(joined))]
        words = np.array(numbers, np.int64)
        terms, codes = np.array(self._terms)[words], np.array(self._word_codes)[words]
        free = 0
        for at in np.flatnonzero(self._opens[codes[:-1], codes[1:]]).tolist():
            if at >= free and (found := self._set_phrase(numbers[at : at + self._longest])):
                free = at + found[1]
                terms[at], terms[at + 1 : free] = found[0], -1
        return np.cumsum(words == 0)[terms >= 0], terms[terms >= 0]

    def _set_phrase(self, words: list[int]) -> tuple[int, int] | None:
        """The term of the longest set phrase that the words begin with, and its length."""
        stems = tuple([self._stems[word] for word in words])
        for length in range(len(words), 1, -1):
            if (key := stems[:length]) in self._set_phrases:
                if key not in self._phrase_terms:
                    spelt = tuple(self._words[word] for word in words[:length])
                    self._phrase_terms[key] = self._vocabulary.add(term(spelt, self._lang))
                return self._phrase_terms[key], length
        return None
