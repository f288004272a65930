"""The records that every part of sayso shares. Offsets are code points, end exclusive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, NamedTuple, Self, TypeVar

LANGUAGES = ("en", "es", "fr", "it")

TYPES_BY_KIND = {
    "condition": ("hypothetical", "circumstance", "scope"),
    "suggestion": ("request", "advice", "recommendation"),
    "reason": ("cause", "purpose"),
}
KINDS = tuple(TYPES_BY_KIND)
KIND_BY_TYPE = {name: kind for kind, names in TYPES_BY_KIND.items() for name in names}
TYPES = tuple(KIND_BY_TYPE)

_SPAN_FIELDS = {"text": str, "start": int, "end": int}
FINDING_FIELDS: Mapping[str, Any] = {
    "kind": str,
    "type": str,
    **_SPAN_FIELDS,
    "cue": _SPAN_FIELDS,
    "claim": _SPAN_FIELDS,
    "sentence": _SPAN_FIELDS,
    "lang": str,
    "score": float,
    "evidence": str,
}
"""What every table of findings holds, with its types. Each adds its own way to name the source."""


class FlatColumn(NamedTuple):
    """A column of a table without nesting: the field `outer`, or the field `inner` of that."""

    name: str
    outer: str
    inner: str | None
    type: type


def flat_columns(fields: Mapping[str, Any]) -> list[FlatColumn]:
    """A nested field is named `outer.inner`, and a span's text just `outer`."""
    return [
        FlatColumn(outer if is_whole else f"{outer}.{inner}", outer, inner, kind)
        for outer, nested in fields.items()
        for inner, kind in (nested.items() if isinstance(nested, Mapping) else [(None, nested)])
        for is_whole in [inner is None or (inner == "text" and outer != "meta")]
    ]


class Shown:
    """Drawn as highlighted HTML when it is the result of a notebook's cell."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        # Named as a string, as finders are, so that nothing loads outside a notebook.
        html: str = import_module("sayso.integrations.notebook").show(self).html
        return html


_Item = TypeVar("_Item")


class ShownList(list[_Item], Shown):
    """A list of findings or themes that a notebook highlights. So are its slices."""

    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return ShownList(found) if isinstance(index, slice) else found


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a source text, such that `source[start:end] == text`."""

    start: int
    end: int
    text: str

    @classmethod
    def of(cls, source: str, start: int, end: int) -> Self:
        return cls(start, end, source[start:end])

    def to_dict(self) -> dict[str, Any]:
        return {"start": self.start, "end": self.end, "text": self.text}


@dataclass(frozen=True, slots=True)
class Document:
    """One text to mine, and what travels with its findings. `lang` is detected when None."""

    text: str
    id: str | int | None = None
    lang: str | None = None
    file: str | None = None
    column: str | None = None
    meta: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class SplitDocument:
    """A document as a finder gets it: with its language and its sentences."""

    document: Document
    lang: str
    sentences: tuple[Span, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding(Shown):
    """A condition, suggestion or reason. Every offset points into the document's text."""

    doc: str | int | None = None
    file: str | None = None
    column: str | None = None
    kind: str
    type: str | None
    text: str
    start: int
    end: int
    cue: Span | None = None
    claim: Span | None = None
    sentence: Span
    lang: str
    score: float
    evidence: str | None = None
    meta: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @classmethod
    def within(cls, source: SplitDocument, start: int, end: int, **fields: Any) -> Self:
        """The finding at `start:end` of `source`, carrying that document's identity."""
        document = source.document
        return cls(
            doc=document.id,
            file=document.file,
            column=document.column,
            text=document.text[start:end],
            start=start,
            end=end,
            lang=source.lang,
            meta=document.meta,
            **fields,
        )

    def to_dict(self) -> dict[str, Any]:
        """The record as `sayso mine` writes it to JSON Lines."""
        return {
            "doc": self.doc,
            "file": self.file,
            "column": self.column,
            "kind": self.kind,
            "type": self.type,
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "cue": self.cue and self.cue.to_dict(),
            "claim": self.claim and self.claim.to_dict(),
            "sentence": self.sentence.to_dict(),
            "lang": self.lang,
            "score": self.score,
            "evidence": self.evidence,
            "meta": dict(self.meta),
        }


Extent = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Label:
    """A marked span of one sentence. A teacher model's labels have a `chance` below 1."""

    kind: str
    start: int
    end: int
    type: str | None = None
    cue: Extent | None = None
    claim: Extent | None = None
    chance: float = 1.0


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelledSentence:
    """A sentence to learn from or to score against.

    `complete` holds the kinds for which a missing label means that there is none.
    `verdicts` says, for sets that label whole sentences, whether a kind is present.
    `words` is the set's own division into words, where it has one.
    """

    id: str
    text: str
    lang: str
    labels: tuple[Label, ...] = ()
    complete: frozenset[str] = frozenset(KINDS)
    verdicts: Mapping[str, bool] = field(default_factory=dict, hash=False)
    words: tuple[str, ...] | None = None
    split: str | None = None
    fold: int | None = None


def overlap(first: Extent, second: Extent) -> float:
    """The shared part of two extents as a share of their union."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    if shared <= 0:
        return 0.0
    return shared / (max(first[1], second[1]) - min(first[0], second[0]))
