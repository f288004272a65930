"""Texts as one long array of numbered words, with a break wherever a clause ends."""

import re
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from sayso.records import Document, Extent
from sayso.text.markup import readable
from sayso.text.sentences import split_sentences
from sayso.text.wordlists import word_list

Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]

BREAK = 0
YEAR, NUMBER = "YEAR", "NUMBER"
JOINER = "_"
"""Between the words of a key term. In a text it parts words, so no word contains it."""

# Accents, and the marks that normalising parts from some Hebrew, Indic and Tibetan letters.
_MARKS = r"\u0300-\u036f\u05b0-\u05bd\u05bf\u05c1\u05c2\u093c\u09bc\u0a3c\u0b3c\u0fb5\u0fb7"
_LETTER = rf"(?:[^\W_]|[{_MARKS}])"
_LETTERS = rf"[^\W_]++{_LETTER}*+"
_APOSTROPHE = "['’`´]"
ELISIONS = {"fr", "it"}
_DIGITS = re.compile(r"\d+(?:[.,:]\d+)*")
_IS_WORD = re.compile(r"@?[^\W_]|[$€£%&]")
_PLAIN_APOSTROPHES = str.maketrans("’`´", "'''")


@cache
def _token(lang: str) -> re.Pattern[str]:
    """A word, or anything else that is visible and ends a clause."""
    elided = rf"(?:{_APOSTROPHE}(?=[^\W_]))?"
    tail = elided if lang in ELISIONS else rf"(?:{_APOSTROPHE}{_LETTERS})*+"
    return re.compile(
        r"(?:https?://|www\.)\S++"
        r"|(?<![\d.,:])\d++(?:[.,:]\d++)++(?![^\W_])"
        rf"|@?{_LETTERS}{tail}"
        r"|(?<!\w)-|-(?!\w)"
        r"|[^\w\s'’`´‘#\u00ad\u200b-]"
    )


def normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().translate(_PLAIN_APOSTROPHES)


def _word(token: str) -> str | None:
    if not _IS_WORD.match(token) or token.startswith(("http://", "https://", "www.")):
        return None
    if _DIGITS.fullmatch(token):
        return YEAR if len(token) == 4 and token.isdigit() else NUMBER
    return normalised(token)


def words_of(phrase: str, lang: str) -> tuple[str, ...]:
    """A term's words as they would be read in a text."""
    return tuple(filter(None, map(_word, _token(lang).findall(phrase))))


@cache
def function_words(lang: str) -> frozenset[str]:
    lists = (word_list(__package__, lang, name) for name in ("function-words", "introducers"))
    return frozenset((YEAR, NUMBER)).union(*lists)


class _Numbers(dict[str, int]):
    """From a token as it is written to the number of its word."""

    def __init__(self, collection: "Collection") -> None:
        self._collection = collection

    def __missing__(self, token: str) -> int:
        word = _word(token)
        self[token] = number = BREAK if word is None else self._collection.number(word)
        return number


class Collection:
    """Documents in one language. Offsets are worked out again for the few places that need them."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.documents: list[Document] = []
        # The learner keeps the first two numbers for its markers.
        self.words = ["", ""]
        self.numbers: dict[str, int] = {}
        self._by_token = _Numbers(self)
        self._text = array("i", [BREAK])
        self._starts: list[int] = []

    def add(self, document: Document) -> None:
        self.documents.append(document)
        self._starts.append(len(self._text))
        find = _token(self.lang).findall
        for _, piece in _pieces(document.text, self.lang):
            self._text.extend(map(self._by_token.__getitem__, find(readable(piece).text)))
            self._text.append(BREAK)

    def number(self, word: str) -> int:
        if word not in self.numbers:
            self.numbers[word] = len(self.words)
            self.words.append(word)
        return self.numbers[word]

    @property
    def text(self) -> Ints:
        """It starts and ends with a break. Nothing can be added while it is in use."""
        return np.frombuffer(self._text, np.intc)

    def documents_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self._starts, positions, side="right") - 1

    def locate(self, start: int, end: int) -> tuple[Document, Extent]:
        """The document of the words from `start` to before `end`, and their extent in its text."""
        number = bisect_right(self._starts, start) - 1
        document, first = self.documents[number], self._starts[number]
        extents = _extents(document.text, self.lang)
        return document, (extents[start - first][0], extents[end - 1 - first][1])


def _pieces(text: str, lang: str) -> Iterator[tuple[int, str]]:
    """Punctuation ends clauses anyway. Only a line break takes judgement: it may be a wrap."""
    if "\n" in text or "\r" in text or "<" in text:
        return ((sentence.start, sentence.text) for sentence in split_sentences(text, lang))
    return iter([(0, text)])


@lru_cache(maxsize=8)
def _extents(text: str, lang: str) -> list[Extent]:
    extents = []
    for start, piece in _pieces(text, lang):
        shown = readable(piece)
        extents += [
            (start + shown.source_offset(match.start()), start + shown.source_offset(match.end()))
            for match in _token(lang).finditer(shown.text)
        ]
        extents.append((start + len(piece),) * 2)
    return extents
