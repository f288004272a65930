"""Quotes as the page shows them: in context, and already cut at the edges of their marks.

Browsers count UTF-16 units and Python counts code points, so no offset reaches the page.
"""

import re
from itertools import pairwise

from sayso.analysis.results import Quote
from sayso.records import Extent
from sayso.text.markup import readable

SPAN, CUE, CLAIM, CONTEXT = 1, 2, 4, 8

_CONTEXT = 90
_LONGEST = 1400
_SPACE = re.compile(r"\s+")
_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)


def excerpt(quote: Quote) -> list[str | int]:
    """Pieces of text, each followed by the sum of the marks that it bears."""
    text, sentence, finding = quote.document.text, quote.sentence, quote.finding
    span = finding or quote
    marks: list[tuple[int, Extent]] = [(SPAN, (span.start, span.end))]
    for mark, part in ((CUE, finding.cue), (CLAIM, finding.claim)) if finding else ():
        if part:
            marks.append((mark, (part.start, part.end)))
    start, end = _with_context(text, sentence.start, min(sentence.end, sentence.start + _LONGEST))
    marks += [(CONTEXT, (start, sentence.start)), (CONTEXT, (sentence.end, end))]
    cuts = sorted({start, end, *(min(max(at, start), end) for _, both in marks for at in both)})
    pieces: list[str | int] = ["… ", CONTEXT] if text[:start].strip() else []
    for first, last in pairwise(cuts):
        borne = sum(mark for mark, (low, high) in marks if low <= first and last <= high)
        pieces += _SPACE.sub(" ", as_written(_BREAK_TAG.sub(" ", text[first:last]))), borne
    return pieces + ([" …", CONTEXT] if text[end:].strip() else [])


def as_written(text: str) -> str:
    """With the entities that an export added decoded. Tags are the writer's, and stay."""
    return "<".join(readable(part).text for part in text.split("<"))


def _with_context(text: str, start: int, end: int) -> Extent:
    first, last = max(start - _CONTEXT, 0), min(end + _CONTEXT, len(text))
    if first:
        first = text.find(" ", first, start) + 1 or start
    if last < len(text):
        last = max(text.rfind(" ", end, last), end)
    return first, last
