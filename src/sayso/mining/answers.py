"""Survey answers, which are requests or reasons because of the question that was asked."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from sayso.errors import check_choice
from sayso.mining.finder import Finder
from sayso.records import KIND_BY_TYPE, LANGUAGES, Extent, Finding, Span, SplitDocument
from sayso.text.markup import ENTITY
from sayso.text.wordlists import word_list
from sayso.text.words import whole_words

_TYPE_BY_QUESTION = {"request": "request", "reason": "cause"}
_LONGEST_LISTED_ITEM = 5
_SEPARATOR = re.compile(rf"\([^()]{{0,200}}\)|{ENTITY}|(;|,(?!\d))")
_WORD = re.compile(r"[^\W_]+")


class AnswerFinder:
    """Makes each item of an answer a finding, beside those that another finder sees in it."""

    def __init__(self, finder: Finder, answers_are: str) -> None:
        self._finder = finder
        self._type = _TYPE_BY_QUESTION[
            check_choice("sort of answer", answers_are, _TYPE_BY_QUESTION)
        ]

    def find(self, batch: Sequence[SplitDocument]) -> list[list[Finding]]:
        return [
            self._with_items(*pair) for pair in zip(batch, self._finder.find(batch), strict=True)
        ]

    def _with_items(self, source: SplitDocument, found: list[Finding]) -> list[Finding]:
        kind = KIND_BY_TYPE[self._type]
        by_sentence: dict[int, list[Finding]] = {}
        for finding in found:
            by_sentence.setdefault(finding.sentence.start, []).append(finding)
        findings = []
        for sentence in source.sentences:
            seen = by_sentence.get(sentence.start, [])
            findings += [finding for finding in seen if finding.kind != kind]
            for start, end in _items(sentence):
                # Where the item has framing words, the finder's span leaves them out.
                framed = [
                    each
                    for each in seen
                    if each.type == self._type
                    and each.cue
                    and start <= each.start < each.end <= end
                ]
                fields = {"kind": kind, "type": self._type, "evidence": "an answer to the question"}
                findings += framed or [
                    Finding.within(source, start, end, sentence=sentence, score=1.0, **fields)
                ]
        return sorted(findings, key=lambda finding: (finding.start, finding.end, finding.kind))


def _items(sentence: Span) -> Iterator[Extent]:
    text = sentence.text
    for clause in _divided(text, 0, len(text), ";"):
        listed = _divided(text, *clause, ",")
        is_list = all(len(text[start:end].split()) <= _LONGEST_LISTED_ITEM for start, end in listed)
        for start, end in listed if is_list else [clause]:
            if _says_something(text[start:end]) and (extent := whole_words(text, start, end)):
                start, end = extent
                end += 2 * text.startswith("++", end)
                yield sentence.start + start, sentence.start + end


def _divided(text: str, start: int, end: int, separator: str) -> list[Extent]:
    cuts = [
        match.start() for match in _SEPARATOR.finditer(text, start, end) if match[1] == separator
    ]
    return list(zip([start, *(cut + 1 for cut in cuts)], [*cuts, end], strict=True))


def _says_something(item: str) -> bool:
    return _non_answer().fullmatch(" ".join(_WORD.findall(item.lower())) + " ") is None


@cache
def _non_answer() -> re.Pattern[str]:
    """Any short run of phrases that say nothing. Such short texts hide their language."""
    phrases = {each for lang in LANGUAGES for each in word_list(__package__, lang, "non-answers")}
    return re.compile(rf"(?:(?:{'|'.join(map(re.escape, sorted(phrases)))}) ){{1,5}}| ")
