"""What the word lists say of each word and set phrase: its role, its leaning and its concept."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import IntFlag, auto
from functools import cache
from typing import NamedTuple

from sayso.analysis.lexicon import folded, keyed_list, stem, words_of


class Role(IntFlag):
    FILLER = auto()
    VAGUE = auto()
    BROAD = auto()
    NOT = auto()
    WITHOUT = auto()
    ASKING = auto()
    BAD = auto()
    GOOD = auto()
    FAULT = auto()
    MERIT = auto()
    HINT = auto()
    REMOVE = auto()
    SYNONYM = auto()
    NUMBER = auto()


Concept = tuple[str, str]
"""A language and one stem, or several with spaces between."""


class Term(NamedTuple):
    """`up` and `down` have a bit for each scale of opposites on which the term lies."""

    concept: Concept
    roles: int
    up: int
    down: int


@dataclass
class _Entry:
    keys: list[str] = field(default_factory=list)
    synonym_of: str | None = None


def term(words: tuple[str, ...], lang: str) -> Term:
    """One lower-case word, or the words of one of the `set_phrases`."""
    stems = " ".join(stem(word, lang) for word in words)
    entries = _entries(lang)
    exact = entries.get("=" + " ".join(map(folded, words)))
    if exact and "filler" in exact.keys and "not" not in exact.keys:
        return Term((lang, stems), Role.FILLER, 0, 0)
    found = [entry for entry in (exact, entries.get(stems)) if entry]
    keys = [key for entry in found for key in entry.keys if key != "filler"]
    concept, roles = (lang, stems), 0
    if name := next((entry.synonym_of for entry in found if entry.synonym_of), None):
        concept = english_concept(name)
        roles = Role.SYNONYM
    elif not stems.replace(" ", "").isalpha() and sum(map(str.isalpha, stems)) < 3:
        return Term(concept, Role.NUMBER.value, 0, 0)
    up = sum({scale(key[:-1]) for key in keys if key.endswith("+")})
    down = sum({scale(key[:-1]) for key in keys if key.endswith("-")})
    roles |= sum({Role[key.upper()].value for key in keys if key.upper() in Role.__members__})
    return Term(concept, int(roles), up, down)


def english_concept(name: str) -> Concept:
    return "en", " ".join(stem(word, "en") for word in words_of(name))


@cache
def set_phrases(lang: str) -> frozenset[tuple[str, ...]]:
    """The stems of each entry that has several words."""
    return frozenset(tuple(key.split()) for key in _entries(lang) if " " in key and key[0] != "=")


@cache
def scale(name: str) -> int:
    """The bit of one scale of opposites."""
    return 1 << [key for key in keyed_list("en", "stances") if key[-1] == "+"].index(f"{name}+")


@cache
def _entries(lang: str) -> dict[str, _Entry]:
    """By stems, or by "=" and the unaccented word for entries that match exactly."""

    def spelt(entry: str, exactly: bool = False) -> str:
        if exactly or entry.startswith("="):
            return "=" + " ".join(map(folded, words_of(entry)))
        return " ".join(stem(word, lang) for word in words_of(entry))

    entries: dict[str, _Entry] = defaultdict(_Entry)
    for key, listed in (*keyed_list(lang, "roles").items(), *keyed_list(lang, "stances").items()):
        for entry in () if key in ("break", "dangling", "joiner", "reason") else listed:
            entries[spelt(entry, key == "filler")].keys.append(key)
    for name, listed in keyed_list(lang, "synonyms").items():
        for entry in listed:
            entries[spelt(entry)].synonym_of = name
    return dict(entries)
