"""Finding the documents that may answer a question, without reading any of them closely."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from sayso.analysis.lexicon import keyed_list, stem, words_of
from sayso.analysis.meaning import distinct
from sayso.analysis.terms import Concept, english_concept
from sayso.analysis.vectors import Floats, Ints, similar_stems
from sayso.records import LANGUAGES, Document
from sayso.text.language import detect_language

# Bytes split several times faster than text. What they leave joined is cut once per distinct word.
_SPACES = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_END = b"\0"
_TEXTS_AT_ONCE = 5000
_TEXTS_SAMPLED = 400
_LEAST_SIMILARITY = 0.55
_MOST_SIMILAR = 12


class Index:
    """Which documents hold each word."""

    def __init__(self, documents: Sequence[Document], lang: str | None = None) -> None:
        self.size = len(documents)
        numbers: dict[bytes, int] = defaultdict(count().__next__)
        end = numbers[_END]
        postings, lengths = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        for first in range(0, self.size, _TEXTS_AT_ONCE):
            batch = [each.text for each in documents[first : first + _TEXTS_AT_ONCE]]
            spaced = [text.encode(errors="replace").translate(_SPACES) for text in batch]
            tokens = b" \0 ".join(spaced).lower().split()
            words = np.fromiter(map(numbers.__getitem__, tokens), np.int64, len(tokens))
            owners = np.cumsum(words == end)
            lengths.append(np.bincount(owners[words != end], minlength=len(batch)))
            postings.append(distinct(words * self.size + owners + first))
        self.lengths = np.concatenate(lengths)
        self._postings = np.sort(np.concatenate(postings))
        sample = documents[:: 1 + self.size // _TEXTS_SAMPLED]
        self.langs = Counter(each.lang or lang or detect_language(each.text) for each in sample)
        self._words: dict[str, list[int]] = defaultdict(list)
        for token, number in numbers.items():
            word = token.decode()
            for part in (word,) if word.isascii() else words_of(word):
                self._words[part].append(number)
        self._stems: dict[str, dict[str, list[int]]] = {}

    def matches(self, concept: Concept, vector: Floats, lang: str) -> Floats:
        """For each document, how nearly it holds the concept: 1 for itself, 0 for nothing like."""
        langs = [
            each
            for each in LANGUAGES
            if each == lang or 50 * self.langs[each] > sum(self.langs.values())
        ]
        wordings = [(concept, 1.0), *((each, 1.0) for each in _synonyms(concept, langs))]
        for other in langs if " " not in concept[1] else ():
            similar = similar_stems(vector, other, _MOST_SIMILAR)
            wordings += [((other, root), float(likeness(each))) for root, each in similar]
        nearest = np.zeros(self.size, np.float32)
        for (other, stems), strength in wordings:
            if strength > 0:
                holders = self._holding(stems, other if other in langs else lang)
                nearest[holders] = np.maximum(nearest[holders], strength)
        return nearest

    def holding_any(self, words: Sequence[str]) -> Ints:
        return self._documents([n for word in words for n in self._words.get(word, ())])

    def _holding(self, stems: str, lang: str) -> Ints:
        if lang not in self._stems:
            self._stems[lang] = defaultdict(list)
            for word, numbers in self._words.items():
                self._stems[lang][stem(word, lang)] += numbers
        first, *others = (self._documents(self._stems[lang].get(s, [])) for s in stems.split())
        for other in others:
            first = np.intersect1d(first, other, assume_unique=True)
        return first

    def _documents(self, words: list[int]) -> Ints:
        bounds = np.searchsorted(
            self._postings, np.outer(words, [1, 1]) * self.size + [0, self.size]
        )
        parts = [self._postings[start:end] % self.size for start, end in bounds.tolist()]
        return distinct(np.concatenate([np.zeros(0, np.int64), *parts]))


def likeness(cosine: float | Floats) -> float | Floats:
    """How well one word stands in for another, from 0 to 1."""
    return np.clip((cosine - _LEAST_SIMILARITY) / (1 - _LEAST_SIMILARITY), 0, 1) ** 0.6


def _synonyms(concept: Concept, langs: list[str]) -> list[Concept]:
    return [
        (lang, " ".join(stem(word, lang) for word in words_of(entry)))
        for lang in langs
        for name, entries in keyed_list(lang, "synonyms").items()
        if english_concept(name) == concept
        for entry in entries
    ]
