"""Patterns kept for later, and applied to new text to extract what fills their slots."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields
from itertools import groupby, islice
from pathlib import Path
from typing import Any, Self

from sayso.errors import SaysoError
from sayso.patterns import stored
from sayso.patterns.matching import Text
from sayso.patterns.reading import Texts, documents_of
from sayso.patterns.results import Survey
from sayso.patterns.tokens import ELISIONS, NUMBER, YEAR, Collection, words_of
from sayso.records import LANGUAGES, Document, Span

_BATCH = 5000
_AFTER_ELISION = re.compile(r"(?<=['’`´]) ")
_AS_DIGITS = {YEAR: "2000", NUMBER: "0"}


@dataclass(frozen=True, slots=True)
class Template:
    """`parts` has the alternatives of each part of `pattern`, as words with spaces between."""

    term: str
    lang: str
    pattern: str
    parts: tuple[tuple[str, ...], ...]

    def is_slot(self, part: int) -> bool:
        """Whether what stands there can vary."""
        first, *others = self.parts[part]
        return bool(others) or not {YEAR, NUMBER}.isdisjoint(first.split())


@dataclass(frozen=True, slots=True)
class SlotValue:
    """Part number `part`, from 1, matched `alternative`; `value` is how the writer put it."""

    part: int
    alternative: str
    value: Span


@dataclass(frozen=True, slots=True)
class Extraction:
    """One match of a template. `source[start:end] == text`."""

    term: str
    lang: str
    pattern: str
    doc: str | int | None
    file: str | None
    column: str | None
    start: int
    end: int
    text: str
    slots: tuple[SlotValue, ...]
    meta: Mapping[str, Any] = field(hash=False)

    def to_dict(self) -> dict[str, Any]:
        """The record as `sayso patterns --apply` writes it. `values` lists the slots' texts."""
        slots = [
            {"part": slot.part, "alternative": slot.alternative} | slot.value.to_dict()
            for slot in self.slots
        ]
        return {each.name: getattr(self, each.name) for each in fields(self)} | {
            "values": [slot.value.text for slot in self.slots],
            "slots": slots,
            "meta": dict(self.meta),
        }


class Templates:
    def __init__(self, templates: Iterable[Template]) -> None:
        self.templates = tuple(templates)

    @classmethod
    def of(cls, survey: Survey) -> Self:
        return cls(
            Template(
                each.term,
                each.lang,
                each.pattern,
                tuple(tuple(alternative.text for alternative in part) for part in each.parts),
            )
            for term in survey.terms
            for each in term.patterns
        )

    def save(self, path: str | Path) -> None:
        stored.save(path, "patterns", {"templates": [*map(asdict, self.templates)]})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return stored.load(
            path, "patterns", lambda saved: cls(map(_checked, stored.listed(saved["templates"])))
        )

    def for_terms(self, terms: Iterable[str]) -> Self:
        known = {words_of(each.term, "en"): each.term for each in self.templates}
        wanted = {words_of(term, "en"): term for term in terms}
        if missing := [term for words, term in wanted.items() if words not in known]:
            listed = ", ".join(known.values())
            raise SaysoError(f"no saved pattern is about '{missing[0]}'. Choose from: {listed}.")
        return type(self)(each for each in self.templates if words_of(each.term, "en") in wanted)

    def with_slots(self) -> Self:
        return type(self)(t for t in self.templates if any(map(t.is_slot, range(len(t.parts)))))

    def extract(self, texts: Texts) -> Iterator[Extraction]:
        """Every match, lazily and in text order. Matches of one template never overlap.

        A template's own words show the language, so none is detected and no text is skipped.
        """
        documents = documents_of(texts, None)
        while batch := list(islice(documents, _BATCH)):
            yield from self._extract_from(batch)

    def _extract_from(self, batch: list[Document]) -> Iterator[Extraction]:
        places = []
        collections = {each.lang: Collection(each.lang) for each in self.templates}
        for collection in collections.values():
            for document in batch:
                collection.add(document)
        texts = {lang: Text(collection.text) for lang, collection in collections.items()}
        for number, template in enumerate(self.templates):
            collection = collections[template.lang]
            parts = [
                [tuple(map(collection.number, each.split())) for each in part]
                for part in template.parts
            ]
            if (found := texts[template.lang].find_once(parts)) is None:
                raise SaysoError(
                    f"the pattern {template.pattern:.100} fits the text in too many overlapping "
                    "ways. Give it fewer parts, or alternatives that do not repeat one another."
                )
            documents = collection.documents_at(found.starts).tolist()
            for row in zip(documents, found.bounds.tolist(), found.choices.tolist(), strict=True):
                places.append((*row, number))
        for _, in_document in groupby(sorted(places), key=lambda place: place[0]):
            extractions = (
                _extraction(collections, self.templates[number], bounds, choices)
                for _, bounds, choices, number in in_document
            )
            yield from sorted(extractions, key=lambda each: each.start)


def _extraction(
    collections: Mapping[str, Collection], template: Template, bounds: list[int], choices: list[int]
) -> Extraction:
    locate = collections[template.lang].locate
    document, (start, end) = locate(bounds[0], bounds[-1])
    slots = tuple(
        SlotValue(
            part + 1,
            template.parts[part][choice],
            Span.of(document.text, *locate(bounds[part], bounds[part + 1])[1]),
        )
        for part, choice in enumerate(choices)
        if template.is_slot(part)
    )
    return Extraction(
        template.term,
        template.lang,
        template.pattern,
        document.id,
        document.file,
        document.column,
        start,
        end,
        document.text[start:end],
        slots,
        document.meta,
    )


def _checked(saved: Any) -> Template:
    """People edit these files, so alternatives are read the way that text is."""
    if (lang := saved["lang"]) not in LANGUAGES:
        raise ValueError(f"there is no language '{lang}'")

    def spelled(alternative: str) -> str:
        if not isinstance(alternative, str):
            raise TypeError(f"{saved['pattern']} has an alternative that is not text")
        text = " ".join([*(_AS_DIGITS.get(word, word) for word in alternative.split()), "x"])
        # An elided word, such as l', is one only before another.
        text = _AFTER_ELISION.sub("", text) if lang in ELISIONS else text
        return " ".join(words_of(text, lang)[:-1])

    parts = tuple(
        tuple(map(spelled, stored.listed(part))) for part in stored.listed(saved["parts"])
    )
    if not parts or not all(part and all(part) for part in parts):
        raise ValueError(f"{saved['pattern']} has an empty part")
    return Template(str(saved["term"]), lang, str(saved["pattern"]), parts)
