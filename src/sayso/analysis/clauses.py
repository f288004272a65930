"""Sentences cut into clauses, each of which makes about one point."""

import re
from collections.abc import Iterator
from functools import cache

from sayso.analysis.lexicon import keyed_list
from sayso.records import Extent, Span
from sayso.text.markup import ENTITY

_SHORTEST = 12
"""In characters. A shorter piece, such as "Honestly" or "slow", stays with its neighbour."""
_MARK = r"[,;:](?!\d|//)|\.\.++|…| [-–—] |  | \((?=[^)]{25})"
_EDGES = " \t\r\n.,;:!?…-–—*"


def clause_extents(sentence: Span, lang: str) -> Iterator[Extent]:
    """Offsets into the document, without the punctuation and conjunctions between clauses."""
    text, start, joiners = sentence.text, 0, _joiners(lang)
    if len(text) > 2 * _SHORTEST:
        for found in _boundary(lang).finditer(text):
            is_cut = found.start() - start >= _SHORTEST and len(text) - found.end() >= _SHORTEST
            if is_cut and found[0][0] != "&":
                yield from _trimmed(sentence, start, found.start(), joiners)
                start = found.end()
    yield from _trimmed(sentence, start, len(text), joiners)


def _trimmed(sentence: Span, start: int, end: int, joiners: frozenset[str]) -> tuple[Extent, ...]:
    piece = sentence.text[start:end].lstrip(_EDGES)
    word, _, rest = piece.partition(" ")
    if rest and word.lower().rstrip(",") in joiners:
        piece = rest.lstrip(_EDGES)
    first, piece = sentence.start + end - len(piece), piece.rstrip(_EDGES)
    rest, _, word = piece.rpartition(" ")
    if rest and word.lower() in joiners:
        piece = rest.rstrip(_EDGES)
    if piece.endswith(")") and "(" not in piece:
        piece = piece[:-1].rstrip(_EDGES)
    return ((first, first + len(piece)),) if piece else ()


@cache
def _joiners(lang: str) -> frozenset[str]:
    return frozenset(keyed_list(lang, "roles")["joiner"])


@cache
def _boundary(lang: str) -> re.Pattern[str]:
    """Of a break such as "and they", the first word is dropped and the rest opens the clause."""
    followers: dict[str, list[str]] = {}
    for entry in keyed_list(lang, "roles")["break"]:
        first, _, rest = entry.partition(" ")
        followers.setdefault(first, []).append(f" {rest}" if rest else "")
    words = "|".join(f"{first}(?=(?:{'|'.join(rest)})\\b)" for first, rest in followers.items())
    return re.compile(rf"(?=[&,;:.… ])(?:{ENTITY}|(?:{_MARK})(?: (?i:{words}))?| (?i:{words}))")
