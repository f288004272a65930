"""Splitting informal text into sentences, in linear time and without moving any offset."""

import re
from collections.abc import Iterator
from functools import cache

from sayso.records import Extent, Span
from sayso.text.markup import ENTITY
from sayso.text.wordlists import word_list

LONGEST_SENTENCE = 1000
"""A longer run without an ending is divided at its last clause or word break before this."""

_SHORTEST_WRAPPED_LINE = 55
_LOOK_AROUND = 60

_EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b50\u2b55"
_BULLETS = "•◦▪▫●■‣⁃►▶➢➤"
_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
_BLOCK_TAG = r"/?(?i:br|p|div|li|ul|ol|tr|h[1-6]|hr|blockquote)(?:\s[^<>&]{0,200})?/?"
_CANDIDATE = re.compile(
    rf"(?=[.!?…<&\\:;{_LINE_ENDS}{_BULLETS}{_EMOJI}])(?:"
    rf"(?P<stop>[.!?…]++(?: [.!?…]++)*+(?:[\"'”’)\]]| ?»|&quot;)*+)"
    rf"|(?P<line>[{_LINE_ENDS}]\s*+)"
    rf"|(?P<gap><{_BLOCK_TAG}>|&lt;{_BLOCK_TAG}&gt;|&#(?:10|13|x[aAdD]);|[{_BULLETS}]"
    r"|(?<!\\[rn])(?:\\[rn])++(?![a-z]))"
    rf"|(?P<face>(?:[{_EMOJI}][\ufe0f\u200d]*+ ?)++|(?<= )[:;]-?[()DP]++(?= ))"
    rf"|{ENTITY})"
)
_ITEM_NUMBER = re.compile(r"(?<![^\s:;.>])\(?([0-9]{1,2})(?:\.\)|[.)]| ?-(?= ))(?![0-9])")
_LEADING = re.compile(
    rf"(?:[\s\ufeff\u200b]|&nbsp;|[-–—*+·>]{{1,{LONGEST_SENTENCE}}}+(?=\s)|[-–—*·](?=[^\W\d])"
    r"|[0-9]{1,2}[.)](?=\s+\S))*+"
)
_TRAILING_FACES = re.compile(rf"(?: ?[{_EMOJI}][\ufe0f\u200d]*+)*+")
_NEXT_CHARACTER = re.compile(r"[\s\"'“«(¿¡]{0,20}+(.?)")
_LAST_WORD = re.compile(r"(?<![\w.-])[\w.-]+\Z")
_LETTERS = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"://|www\.|@|=", re.IGNORECASE)
_NAME_ENDING = re.compile(
    r"(?:com|net|org|gov|gouv|edu|io|co|uk|eu|fr|js|py|exe|dll|apk|pdf|txt|csv|json|xml|html?|php"
    r"|zip|png|jpe?g|gif|docx?|xlsx?|ipynb|ssa|ra|uu)\b|(?:it|es|de|ca|in|us|tv|me)(?![\w'’ ])",
    re.IGNORECASE,
)
# These endings are also common words, so they count only after something like a firm's name.
_COUNTRY_SITE = re.compile(r"(?:[A-Z][a-z]+|amazon|ebay|google)\.(?:it|es|de|ca)\b")
_WORD_CHARACTER = re.compile(r"[^\W_]")


def split_sentences(text: str, lang: str) -> tuple[Span, ...]:
    """The sentences of `text`. Between them lie only space, block tags and list markers."""
    sentences = []
    start = 0
    gaps = [*_endings(text, _abbreviations(lang)), *_item_numbers(text)]
    for gap_start, gap_end in [*sorted(gaps), (len(text), len(text))]:
        if gap_start > start:
            sentences += [Span.of(text, *extent) for extent in _trimmed(text, start, gap_start)]
        start = max(start, gap_end)
    return tuple(sentences)


@cache
def _abbreviations(lang: str) -> frozenset[str]:
    return frozenset(word_list(__package__, lang, "abbreviations"))


def _endings(text: str, abbreviations: frozenset[str]) -> Iterator[Extent]:
    """Each gap between two sentences. It is empty where they touch."""
    line_start = 0
    for match in _CANDIDATE.finditer(text):
        start, end = match.span()
        if match.lastgroup == "stop":
            if _stop_ends_sentence(text, start, end, abbreviations):
                end = _skip(_TRAILING_FACES, text, end, len(text))
                yield end, end
        elif match.lastgroup == "line":
            if not _is_wrapped(text, line_start, match):
                yield start, end
            line_start = end
        elif match.lastgroup == "gap":
            yield start, end
        elif match.lastgroup == "face" and _face_ends_sentence(text, start, end):
            yield end, end


def _stop_ends_sentence(text: str, start: int, end: int, abbreviations: frozenset[str]) -> bool:
    if end == len(text):
        return False
    marks, following = text[start:end], _next_character(text, end)
    if following in ",;:" or text[start - 1 : start] == "(":
        return False
    trails_off = marks.startswith(("..", "…", ". .")) or marks[-1] not in ".!?…"
    if trails_off and (following.islower() or following.isdigit()):
        return False
    if not text[end].isspace() and not _joins_two_sentences(text, start, end):
        return False
    if marks != ".":
        return True
    last = _LAST_WORD.search(text, max(0, start - 12), start)
    if last is None:
        return True
    word = last[0]
    if word.lower() in abbreviations or (len(word) == 1 and word.isupper() and word != "I"):
        return False
    if word.lower() in ("no", "n", "nr", "art") and following.isdigit():
        return False
    may_end = word.lower() in ("etc", "ecc", "min", "max", "oz", "lbs") or word[-2:-1] == "."
    return not may_end or following.isupper()


def _joins_two_sentences(text: str, start: int, end: int) -> bool:
    """Whether marks with no space after them end a sentence, as in "overall.Please"."""
    before = text[max(0, start - _LOOK_AROUND) : start].rpartition(" ")[2]
    after = text[end : end + _LOOK_AROUND].partition(" ")[0]
    if _ADDRESS.search(before + text[start] + after):
        return False
    word = _LETTERS.match(text, end, end + _LOOK_AROUND)
    if word is None:
        return not after[:1].isdigit() and after[:1] not in "/\\-_*"
    if text[start:end] != ".":
        return True
    if _NAME_ENDING.match(text, end) or _COUNTRY_SITE.match(f"{before}.{after}"):
        return False
    is_code = after[len(word[0]) :].startswith(("(", "_")) or "." in before[-12:]
    is_initial = len(before) == 1 or (len(word[0]) == 1 and after[1:2] == ".")
    return not is_code and not is_initial


def _face_ends_sentence(text: str, start: int, end: int) -> bool:
    # In "I ❤️ Paris" the emoji is a word of the sentence.
    before = text[max(0, start - 4) : start].split()
    return _next_character(text, end).isupper() and before[-1:] not in (["I"], ["i"], ["We"])


def _is_wrapped(text: str, line_start: int, line_break: re.Match[str]) -> bool:
    """Whether a mail program, and not the writer, broke this line."""
    start, end = line_break.span()
    return (
        start - line_start >= _SHORTEST_WRAPPED_LINE
        and line_break[0] in ("\n", "\r\n", "\r")
        and text[end : end + 1].islower()
    )


def _item_numbers(text: str) -> list[Extent]:
    """The numbers of a list that runs 1, 2 and so on, even within one line."""
    if "2" not in text:
        return []
    found: list[Extent] = []
    run: list[re.Match[str]] = []
    for match in _ITEM_NUMBER.finditer(text):
        if match[1] == "1":
            run = [match]
        elif run and int(match[1]) == len(run) + 1 and match[0][-1] == run[0][0][-1]:
            run.append(match)
            found += [each.span() for each in run[-2:]]
    return found


def _trimmed(text: str, start: int, end: int) -> Iterator[Extent]:
    while (start := _skip(_LEADING, text, start, end)) < end:
        stop = end if end - start <= LONGEST_SENTENCE else _last_break(text, start)
        if _WORD_CHARACTER.search(text, start, stop):
            yield start, start + len(text[start:stop].rstrip())
        start = stop


def _last_break(text: str, start: int) -> int:
    limit = start + LONGEST_SENTENCE
    for mark in ("; ", ", ", " "):
        if (position := text.rfind(mark, start + LONGEST_SENTENCE // 2, limit)) >= 0:
            return position + len(mark)
    return limit


def _next_character(text: str, position: int) -> str:
    match = _NEXT_CHARACTER.match(text, position)
    return match[1] or " " if match else " "


def _skip(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    match = pattern.match(text, start, end)
    return match.end() if match else start
