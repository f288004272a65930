"""The conditions and reasons that govern the facts or opinions of another extractor."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from operator import index
from typing import Any

from sayso.errors import SaysoError
from sayso.records import Extent, Finding, Span
from sayso.text.words import whole_words


@dataclass(frozen=True, slots=True)
class Governed:
    """A span, when it holds, and why. Each tuple is in text order.

    `within` has the findings that the span is part of. The writer may not assert such a span:
    "the battery dies" is no fact in "if the battery dies".
    """

    span: Span
    conditions: tuple[Finding, ...]
    reasons: tuple[Finding, ...]
    within: tuple[Finding, ...]


def governing(text: str, spans: Iterable[Any], findings: Iterable[Finding]) -> list[Governed]:
    """For each of the `spans` of `text`, in order, which of the text's `findings` govern it.

    A span is a pair of code point offsets, a spaCy span, or a mapping or an object with `start`
    and `end`. A finding governs a span that is not part of it if the span and the finding's claim
    share half of the shorter one. For a finding with no claim, the rest of its sentence serves.
    """
    nearby = _Sentences(text, findings)
    checked = (_checked(text, given) for given in spans)
    return [_governed(text, span, nearby.touching(span)) for span in checked]


def _governed(text: str, span: Span, findings: list[Finding]) -> Governed:
    if not findings:
        return Governed(span, (), (), ())
    # Findings leave out the punctuation at their edges, and other extractors may not.
    start, end = whole_words(text, span.start, span.end) or (span.start, span.end)
    start, end = max(start, span.start), min(end, span.end)
    conditions, reasons, within = [], [], []
    for finding in findings:
        if finding.start <= start and end <= finding.end:
            within.append(finding)
        elif finding.kind == "condition" and _is_claimed(span, finding):
            conditions.append(finding)
        elif finding.kind == "reason" and _is_claimed(span, finding):
            reasons.append(finding)
    return Governed(span, tuple(conditions), tuple(reasons), tuple(within))


class _Sentences:
    """Findings by sentence, so that a long text costs no more for each span than a short one."""

    def __init__(self, text: str, findings: Iterable[Finding]) -> None:
        self._findings = sorted(findings, key=lambda each: (each.sentence.start, each.start))
        for finding in self._findings:
            if text[finding.start : finding.end] != finding.text:
                raise SaysoError(
                    f"the finding {finding.text[:60]!r} is not at {finding.start}:{finding.end} "
                    "of this text. Give the findings of the same text, as in miner(text)."
                )
        self._starts = [each.sentence.start for each in self._findings]
        self._ends = list(accumulate((each.sentence.end for each in self._findings), max))

    def touching(self, span: Span) -> list[Finding]:
        first, last = bisect_right(self._ends, span.start), bisect_left(self._starts, span.end)
        return self._findings[first:last]


def _is_claimed(span: Span, finding: Finding) -> bool:
    return any(
        2 * (min(span.end, end) - max(span.start, start)) >= min(span.end - span.start, end - start)
        for start, end in _claimed(finding)
    )


def _claimed(finding: Finding) -> Iterator[Extent]:
    if finding.claim:
        yield finding.claim.start, finding.claim.end
        return
    sentence = finding.sentence
    for start, end in ((sentence.start, finding.start), (finding.end, sentence.end)):
        if words := whole_words(sentence.text, start - sentence.start, end - sentence.start):
            yield sentence.start + words[0], sentence.start + words[1]


def _checked(text: str, given: Any) -> Span:
    try:
        start, end = map(index, _offsets(given))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise SaysoError(
            f"{given!r:.80} is not a span. Give a list of (start, end) pairs of whole numbers, "
            "of spaCy spans, or of things with a start and an end."
        ) from error
    if not 0 <= start < end <= len(text):
        raise SaysoError(
            f"the span {start}:{end} is empty or outside a text of {len(text):,} characters. "
            "Give offsets in code points, with the end left out."
        )
    span = Span.of(text, start, end)
    quoted = given.get("text") if isinstance(given, Mapping) else getattr(given, "text", None)
    # Some extractors give the whole source as their `text`.
    if isinstance(quoted, str) and quoted not in (span.text, text):
        raise SaysoError(
            f"the span {start}:{end} says {quoted[:60]!r}, but the text there is "
            f"{span.text[:60]!r}. Give offsets in code points, not in tokens, bytes or UTF-16."
        )
    return span


def _offsets(given: Any) -> Iterable[Any]:
    if isinstance(given, Mapping):
        return given["start"], given["end"]
    # The `start` and `end` of a spaCy span count tokens.
    if hasattr(given, "start_char"):
        return given.start_char, given.end_char
    if hasattr(given, "start"):
        return given.span() if callable(given.start) else (given.start, given.end)
    pair: Iterable[Any] = given
    return pair
