"""A text as its writer saw it: HTML entities decoded and inline tags gone, offsets kept."""

import html
import re
from dataclasses import dataclass

ENTITY = r"&(?:amp;)?(?:[a-zA-Z][a-zA-Z0-9]{1,9}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});"
_INLINE_TAG = r"</?(?i:a|b|i|u|em|strong|span|font)(?:\s+[\w-]+=[^<>]{0,500})?>"
# A lone surrogate can come out of JSON, and cannot be encoded for a tokenizer.
_UNREADABLE = re.compile(rf"{ENTITY}|{_INLINE_TAG}|[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Readable:
    text: str
    _source_offsets: list[int] | None = None

    def source_offset(self, offset: int) -> int:
        return offset if self._source_offsets is None else self._source_offsets[offset]


def readable(source: str) -> Readable:
    if not _UNREADABLE.search(source):
        return Readable(source)
    parts: list[str] = []
    offsets: list[int] = []
    position = 0
    for match in _UNREADABLE.finditer(source):
        # Exports often escape twice, as in "&amp;#39;".
        shown = html.unescape(html.unescape(match[0])) if match[0][0] == "&" else " "
        if len(shown) > 1:
            continue
        parts += source[position : match.start()], shown
        offsets += range(position, match.start() + len(shown))
        position = match.end()
    parts.append(source[position:])
    offsets += range(position, len(source) + 1)
    return Readable("".join(parts), offsets)
