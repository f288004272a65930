"""Findings as a Doc's span groups, and back again.

Tokens may be coarser than a finding, so each one's exact record is kept too. It goes in a group's
`attrs`, which a DocBin saves, unlike `user_data`. That group is the one of cues and claims,
because users replace the main one when they filter it.
"""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, SpanGroup
from spacy.tokens import Span as Tokens

from sayso.errors import SaysoError
from sayso.records import Finding, ShownList, Span

FORMAT_VERSION = 1

_VERSION_KEY = "sayso_format"
_PLAIN_FIELDS = ("kind", "type", "text", "start", "end", "lang", "score", "evidence")


def annotate(doc: Doc, findings: Sequence[Finding], key: str) -> Doc:
    """Replace the groups `key` and `key_parts`. The spans of the Nth finding have the id key:N."""
    spans, parts = [], []
    for number, finding in enumerate(findings):
        identity = f"{key}:{number}"
        spans.append(_tokens(doc, finding, finding.kind, identity))
        for label, part in (("cue", finding.cue), ("claim", finding.claim)):
            if part:
                parts.append(_tokens(doc, part, label, identity))
    attrs = {_VERSION_KEY: FORMAT_VERSION, "findings": [*map(_record, findings)]}
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans)
    doc.spans[_parts(key)] = SpanGroup(doc, name=_parts(key), attrs=attrs, spans=parts)
    return doc


def findings_of(doc: Doc) -> list[Finding]:
    """What every sayso component found in the Doc, in text order."""
    findings = [_finding(record) for group in doc.spans.values() for record in _records(group)]
    return ShownList(sorted(findings, key=lambda each: (each.start, each.end)))


def finding_of(span: Tokens) -> Finding | None:
    """The finding that a span is, or is the cue or claim of. Any other span has None."""
    key, _, number = span.id_.rpartition(":")
    records = _records(span.doc.spans[_parts(key)]) if _parts(key) in span.doc.spans else []
    is_known = number.isdecimal() and int(number) < len(records)
    return _finding(records[int(number)]) if is_known else None


def _parts(key: str) -> str:
    return f"{key}_parts"


def _tokens(doc: Doc, span: Span | Finding, label: str, identity: str) -> Tokens:
    tokens = doc.char_span(span.start, span.end, label, alignment_mode="expand", span_id=identity)
    # Expanding fails only outside the text.
    assert tokens is not None
    return tokens


def _record(finding: Finding) -> dict[str, Any]:
    record = {name: getattr(finding, name) for name in _PLAIN_FIELDS}
    for name in ("cue", "claim", "sentence"):
        span = getattr(finding, name)
        record[name] = span and [span.start, span.end, span.text]
    return record


def _records(group: SpanGroup) -> list[dict[str, Any]]:
    version = group.attrs.get(_VERSION_KEY)
    if version and version > FORMAT_VERSION:
        raise SaysoError(
            f"this Doc's findings are in format {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade sayso."
        )
    return group.attrs["findings"] if version else []


def _finding(record: dict[str, Any]) -> Finding:
    spans = {name: record[name] and Span(*record[name]) for name in ("cue", "claim", "sentence")}
    fields: dict[str, Any] = record | spans
    return Finding(**fields)
