"""From texts to findings: language, sentences and a finder, on every core and in input order."""

import os
import warnings
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from sayso.errors import SaysoError, check_choice
from sayso.mining.answers import AnswerFinder
from sayso.mining.finder import Finder, load_finder
from sayso.records import (
    KIND_BY_TYPE,
    KINDS,
    LANGUAGES,
    TYPES,
    Document,
    Finding,
    ShownList,
    SplitDocument,
)
from sayso.text.language import detect_language
from sayso.text.sentences import split_sentences

# Batches start small so that the first findings come at once, and grow for throughput.
_FIRST_BATCH_CHARACTERS = 4_000
_BATCH_CHARACTERS = 256_000
_CHARACTERS_FOR_A_ROW = 40
_PANDAS_BLANKS = ("NAType", "NaTType")


@dataclass(frozen=True, slots=True)
class Mined:
    """One document's outcome. A blank one has no language; a foreign one is in a language
    that the finder does not read, and has no sentences.
    """

    source: SplitDocument
    findings: list[Finding]
    is_foreign: bool = False

    @property
    def is_blank(self) -> bool:
        return not self.source.lang


@dataclass
class Summary:
    """Running counts of what was mined, skipped and found."""

    mined: Counter[str] = field(default_factory=Counter)
    foreign: Counter[str] = field(default_factory=Counter)
    blank: int = 0
    found: Counter[str] = field(default_factory=Counter)

    def add(self, outcome: Mined) -> None:
        if outcome.is_blank:
            self.blank += 1
        else:
            (self.foreign if outcome.is_foreign else self.mined)[outcome.source.lang] += 1
        for finding in outcome.findings:
            self.found[finding.kind] += 1


class Miner:
    """Finds conditions, suggestions and reasons.

    `model` is a name, a folder that `sayso train` wrote, or any `Finder`. `lang` replaces
    detection. `kinds` and `types` keep only those findings, and `min_score` replaces the model's
    threshold. With `answers_are` set to "request" or "reason", every item that a text lists is
    such a finding. `workers` defaults to the number of cores and never changes the findings.
    """

    def __init__(
        self,
        model: str | Path | Finder = "default",
        *,
        lang: str | None = None,
        kinds: Iterable[str] = (),
        types: Iterable[str] = (),
        min_score: float | None = None,
        answers_are: str | None = None,
        workers: int | None = None,
    ) -> None:
        if min_score is not None and not 0 <= min_score <= 1:
            raise SaysoError(f"the least score is {min_score}. Give one from 0 to 1.")
        if workers is not None and workers < 1:
            raise SaysoError(f"the number of workers is {workers}. Give 1 or more.")
        self._kinds = _chosen("kind", kinds, KINDS)
        self._types = _chosen("type", types, TYPES)
        if self._kinds and (
            strays := [t for t in self._types if KIND_BY_TYPE[t] not in self._kinds]
        ):
            raise SaysoError(
                f"a {strays[0]} is a {KIND_BY_TYPE[strays[0]]}, so these filters would drop it. "
                "Filter by type alone."
            )
        self._min_score = min_score or 0.0
        self._workers = workers or usable_cores()
        finder = load_finder(model, min_score=min_score) if isinstance(model, str | Path) else model
        if not answers_are:
            _check_can_find(finder, self._kinds, self._types)
        self.languages = languages_of(finder)
        self._lang = lang and check_choice("language of this model", lang, self.languages)
        self._finder = AnswerFinder(finder, answers_are) if answers_are else finder

    def __call__(self, text: str | Document | None) -> list[Finding]:
        """The findings of one text, in text order."""
        (outcome,) = self._mine_batch([as_document(text, None)])
        return ShownList(self._findings_or_warning(outcome))

    def stream(self, texts: Iterable[str | Document | None]) -> Iterator[list[Finding]]:
        """A list of findings for each text, lazily and in input order.

        A plain string's `doc` is its position, from 1. None and NaN are blank.
        """
        return map(self._findings_or_warning, self.outcomes(texts))

    def outcomes(self, texts: Iterable[str | Document | None]) -> Iterator[Mined]:
        """As `stream`, with each document's language and sentences, and without warnings."""
        if isinstance(texts, str):
            raise TypeError("expected many texts and got one. For one, call the miner itself.")
        documents = (as_document(text, number) for number, text in enumerate(texts, 1))
        return (outcome for batch in self.mined_batches(documents) for outcome in batch)

    def mined_batches(self, documents: Iterable[Document]) -> Iterator[list[Mined]]:
        """The outcomes in input order, in the groups in which they are ready."""
        pool = ThreadPoolExecutor(self._workers)
        pending: deque[Future[list[Mined]]] = deque()
        try:
            for batch in _batches(documents):
                pending.append(pool.submit(self._mine_batch, batch))
                while pending and (len(pending) > self._workers or pending[0].done()):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _mine_batch(self, documents: list[Document]) -> list[Mined]:
        sources = [split_document(document, self._lang, self.languages) for document in documents]
        found = iter(self._finder.find([source for source in sources if source.sentences]))
        return [
            Mined(source, [*filter(self._is_wanted, next(found))])
            if source.sentences
            else Mined(source, [], is_foreign=source.lang not in ("", *self.languages))
            for source in sources
        ]

    def _findings_or_warning(self, outcome: Mined) -> list[Finding]:
        if outcome.is_foreign:
            warnings.warn(
                f"text in '{outcome.source.lang}' was not mined: this model reads "
                f"{', '.join(self.languages)}. If the language is wrong, pass lang= to Miner.",
                stacklevel=3,
            )
        return outcome.findings

    def _is_wanted(self, finding: Finding) -> bool:
        return (
            finding.score >= self._min_score
            and (not self._kinds or finding.kind in self._kinds)
            and (not self._types or finding.type in self._types)
        )


def split_document(
    document: Document, lang: str | None = None, languages: Collection[str] = LANGUAGES
) -> SplitDocument:
    """The document with its language, and its sentences if that language is among `languages`."""
    if not document.text or document.text.isspace():
        return SplitDocument(document, "", ())
    lang = document.lang or lang or detect_language(document.text)
    sentences = split_sentences(document.text, lang) if lang in languages else ()
    return SplitDocument(document, lang, sentences)


def languages_of(finder: Finder) -> tuple[str, ...]:
    """A finder that reads only some of the languages lists them as its `languages`."""
    return getattr(finder, "languages", LANGUAGES)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _check_can_find(finder: Finder, kinds: list[str], types: list[str]) -> None:
    """A published method names the one `kind` that it finds, and gives no types."""
    kind = getattr(finder, "kind", None)
    if kind and (types or (kinds and kind not in kinds)):
        raise SaysoError(f"this model finds only {kind}s, with no type. Leave out that filter.")


def _chosen(what: str, names: Iterable[str], choices: tuple[str, ...]) -> list[str]:
    listed = [names] if isinstance(names, str) else names
    return [check_choice(what, name, choices) for name in listed]


def as_document(text: object, number: int | None) -> Document:
    if isinstance(text, Document):
        return text if text.id is not None else replace(text, id=number)
    if isinstance(text, str):
        return Document(text, number)
    if text is None or type(text).__name__ in _PANDAS_BLANKS:
        return Document("", number)
    if isinstance(text, int | float):
        return Document("" if text != text else str(text), number)
    raise TypeError(f"expected a str or a Document, and got {type(text).__name__}.")


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size, limit = 0, _FIRST_BATCH_CHARACTERS
    for document in documents:
        batch.append(document)
        size += len(document.text) + _CHARACTERS_FOR_A_ROW
        if size >= limit:
            yield batch
            batch, size, limit = [], 0, min(2 * limit, _BATCH_CHARACTERS)
    if batch:
        yield batch
