"""Words in the form that the analysis compares them, and the lists that it looks them up in."""

import re
import threading
import unicodedata
from collections.abc import Mapping
from functools import cache

import Stemmer

from sayso.records import LANGUAGES
from sayso.text.language import detect_language
from sayso.text.markup import readable
from sayso.text.wordlists import word_list

WORD = r"[^\W_]+"

_WORD = re.compile(WORD)
_ACCENT = re.compile("[\u0300-\u036f]")
_CONTRACTED_NOT = re.compile(r"n['’`´]t\b")
_stemmers = threading.local()


def lowered(text: str) -> str:
    """The text as its writer saw it, in lower case, with "don't" as the one word "dont"."""
    shown = readable(text).text if "&" in text or "<" in text else text
    lower = unicodedata.normalize("NFC", shown).lower()
    return _CONTRACTED_NOT.sub("nt", lower)


def words_of(text: str) -> list[str]:
    return _WORD.findall(lowered(text))


def known_language(text: str, otherwise: str) -> str:
    """For what the user types, which must be read as one of our languages."""
    lang = detect_language(text)
    return lang if lang in LANGUAGES else otherwise


def folded(word: str) -> str:
    """Without accents, which writers often leave off."""
    return word if word.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", word))


def stem(word: str, lang: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    if not hasattr(_stemmers, lang):
        setattr(_stemmers, lang, Stemmer.Stemmer(lang, 0))
    root = folded(getattr(_stemmers, lang).stemWord(word))
    # "remboursee", typed without its accent, should meet "remboursée".
    return root.rstrip("ei") if lang == "fr" and len(root) > 5 else root


@cache
def keyed_list(lang: str, name: str) -> Mapping[str, tuple[str, ...]]:
    """A list whose lines read `key: entry, entry`. A key may have several lines."""
    entries: dict[str, tuple[str, ...]] = {}
    for line in word_list(__package__, lang, name):
        key, _, listed = line.partition(":")
        entries[key] = (*entries.get(key, ()), *(entry.strip() for entry in listed.split(",")))
    return entries


@cache
def in_any_language(name: str, key: str) -> frozenset[str]:
    """The entries, without accents, for names and cells whose language is not known."""
    return frozenset(
        folded(entry) for lang in LANGUAGES for entry in keyed_list(lang, name).get(key, ())
    )
