"""Tags, lemmas and dependency parses, from spaCy."""

import threading
import time
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any, ClassVar, NamedTuple

from sayso.errors import SaysoError, require_extra

MODEL = "en_core_web_sm"

_SENTENCES_AT_ONCE = 256
# spaCy remembers every word that it has seen, so a long stream needs a fresh start now and then.
_MOST_STRINGS = 400_000


class Parse(NamedTuple):
    """A sentence, with an item a token in each list. What was not asked for is empty strings.

    `tags` are Penn tags. `heads` holds the index of each token's head, which for a root is its own.
    """

    text: str
    words: list[str]
    tags: list[str]
    lemmas: list[str]
    relations: list[str]
    heads: list[int]


class Parser:
    """spaCy's `model` without its `unused` components. Safe to share between threads."""

    spacy_seconds: ClassVar[float] = 0.0
    """The CPU time that all parsers have spent inside spaCy, for benchmarks."""

    def __init__(self, model: str, unused: Sequence[str]) -> None:
        require_extra("methods", "spacy")
        if find_spec(model) is None:
            raise SaysoError(
                f"this needs a model of spaCy's. Run: python -m spacy download {model}"
            )
        self._model, self._unused = model, ["ner", "senter", *unused]
        self._lock = threading.Lock()
        self._restart()

    def __call__(self, sentences: Sequence[str]) -> Iterator[Parse]:
        """A parse a sentence, lazily and in order."""
        for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
            batch = sentences[first : first + _SENTENCES_AT_ONCE]
            with self._lock:
                started = time.thread_time()
                if len(self._pipeline.vocab.strings) > _MOST_STRINGS:
                    self._restart()
                documents = list(self._pipeline.pipe(batch))
                Parser.spacy_seconds += time.thread_time() - started
                parses = list(map(self._parse, batch, documents))
            yield from parses

    def _restart(self) -> None:
        import spacy

        self._pipeline = spacy.load(self._model, exclude=self._unused)
        strings: Any = self._pipeline.vocab.strings
        self._string = cache(strings.__getitem__)

    def _parse(self, text: str, document: Any) -> Parse:
        table = document.to_array(["ORTH", "TAG", "LEMMA", "DEP", "HEAD"]).T
        words, tags, lemmas, relations = ([*map(self._string, row)] for row in table[:4].tolist())
        steps = table[4].astype("int64").tolist()
        heads = [index + step for index, step in enumerate(steps)]
        return Parse(text, words, tags, lemmas, relations, heads)


@cache
def parser(*, lemmas: bool, dependencies: bool) -> Parser:
    """The process's one English parser that gives tags, and these."""
    unused = [] if lemmas else ["attribute_ruler", "lemmatizer"]
    return Parser(MODEL, unused if dependencies else [*unused, "parser"])
