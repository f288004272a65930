"""From a sentence to the network's input, and from its tags back to conditions."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import Stemmer

from sayso.records import Extent

LENGTH = 100
"""The paper's λ: the most words that the network reads at once."""

TAGS = "BIO"
UNKNOWN = "UNK"
CLASS_WORDS = (UNKNOWN, "NUMBER", "EMAIL", "URL")

_STRIDE = LENGTH // 2
_WORD = re.compile(
    r"""(?P<URL>(?i:https?://|www\.)\S*[^\s.,;:!?)\]"'»”])"""
    r"|(?P<EMAIL>\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+)"
    r"|(?P<NUMBER>\d++(?:[.,:]\d++)*+(?!\w))"
    r"|[\w\u0300-\u036f]+|\S"
)
_CONDITION = re.compile("BI+")


class Words(NamedTuple):
    """A sentence's words: where each is, and its lower-case Snowball stem or its class."""

    extents: list[Extent]
    stems: list[str]


class Window(NamedTuple):
    """The words that the network reads together, and those of them that keep its tags."""

    read: slice
    kept: slice


def stemmed(text: str, lang: str) -> Words:
    stem = Stemmer.Stemmer(lang, 0).stemWord
    matches = list(_WORD.finditer(text))
    return Words(
        [match.span() for match in matches],
        [
            match.lastgroup
            or stem(unicodedata.normalize("NFC", match[0].lower().replace("’", "'")))
            for match in matches
        ],
    )


def windows(words: int) -> Iterator[Window]:
    """Overlapping windows. Each word is kept once, from the window in which it is most central.

    `kept` counts from the window's own start.
    """
    starts = [*range(0, words - LENGTH, _STRIDE), max(words - LENGTH, 0)] if words else []
    done = 0
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        end = words if following is None else (following + start + LENGTH) // 2
        yield Window(slice(start, start + LENGTH), slice(done - start, end - start))
        done = end


def build(tags: str) -> list[tuple[int, int]]:
    """The paper's builder: each B with the one or more I that follow it, as a range of words."""
    return [match.span() for match in _CONDITION.finditer(tags)]
