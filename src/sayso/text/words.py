"""Words, as offsets into the untouched text."""

import re

from sayso.records import Extent

_MARK = r"\u0300-\u036f"
_WORD = re.compile(rf"[\w{_MARK}]+|[^\w\s]")
_WORD_PART = re.compile(rf"[\w{_MARK}]")
_KEPT_AT_EDGES = frozenset("%€$£#@°")
_CLOSERS = {"(": ")", "[": "]", "“": "”", "«": "»", '"': '"'}


def word_extents(text: str) -> list[Extent]:
    """Each run of letters and digits, and each other visible character on its own."""
    return [match.span() for match in _WORD.finditer(text)]


def whole_words(text: str, start: int, end: int) -> Extent | None:
    """The extent without punctuation at its edges and with no word cut; None if nothing is left.

    A bracket or a quotation mark stays when its partner is inside.
    """
    in_word = _WORD_PART.match
    while start < end and not (in_word(text, start) or text[start] in _KEPT_AT_EDGES):
        start += 1
    while start < end and not (in_word(text, end - 1) or text[end - 1] in _KEPT_AT_EDGES):
        end -= 1
    if start == end:
        return None
    while start and in_word(text, start - 1) and in_word(text, start):
        start -= 1
    while in_word(text, end) and in_word(text, end - 1):
        end += 1
    before, after = text[start - 1 : start], text[end : end + 1]
    if before in _CLOSERS or after in _CLOSERS.values():
        for opener, closer in _CLOSERS.items():
            opened, closed = text.count(opener, start, end), text.count(closer, start, end)
            odd_quote = opener == closer and opened % 2 == 1
            if after == closer and (opened > closed or odd_quote):
                end += 1
            elif before == opener and (closed > opened or odd_quote):
                start -= 1
    return start, end
