"""Texts into collections, one for each language."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from sayso.errors import SaysoError, check_choice
from sayso.mining.miner import as_document
from sayso.patterns.tokens import NUMBER, YEAR, Collection, normalised, words_of
from sayso.records import LANGUAGES, Document, SplitDocument
from sayso.text.language import detect_language
from sayso.text.markup import readable

Texts = Iterable[str | Document | SplitDocument | None]


@dataclass
class Reading:
    """`documents` and `words` count all that was not blank, whether or not it had a term."""

    collections: dict[str, Collection] = field(default_factory=dict)
    documents: int = 0
    words: int = 0
    foreign: Counter[str] = field(default_factory=Counter)


def documents_of(texts: Texts, lang: str | None) -> Iterator[Document]:
    """Those that are not blank, each with its language if that is known already."""
    if isinstance(texts, str):
        raise TypeError("expected many texts and got one. Put it in a list.")
    lang = lang and check_choice("language", lang, LANGUAGES)
    for number, text in enumerate(texts, 1):
        if isinstance(text, SplitDocument):
            text = replace(text.document, lang=text.lang)
        document = as_document(text, number)
        if document.text and not document.text.isspace():
            yield replace(document, lang=lang) if lang and not document.lang else document


def read(texts: Texts, terms: Sequence[str], lang: str | None) -> Reading:
    """Given terms, a text that can hold none of them is only counted."""
    reading, hint = Reading(), term_hint(terms)
    for document in documents_of(texts, lang):
        reading.documents += 1
        reading.words += len(document.text.split())
        if hint.pattern and not hint.search(normalised(readable(document.text).text)):
            continue
        found = document.lang or detect_language(document.text)
        if found not in LANGUAGES:
            reading.foreign[found] += 1
            continue
        if found not in reading.collections:
            reading.collections[found] = Collection(found)
        reading.collections[found].add(replace(document, meta={}))
    return reading


def term_hint(terms: Sequence[str]) -> re.Pattern[str]:
    """Matches wherever a term might be. Its pattern is empty if that is anywhere."""
    longest = []
    for term in terms:
        # Italian parts words at apostrophes, so its words are inside those of any language.
        if not (words := words_of(term, "it")):
            raise SaysoError(f"the term '{term}' has no word in it. Give a word or a phrase.")
        longest.append(max((w for w in words if w not in (YEAR, NUMBER)), key=len, default=""))
    return re.compile("|".join(map(re.escape, longest)) if all(longest) else "")
