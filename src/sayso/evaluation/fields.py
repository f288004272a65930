"""Labels as plain fields, for the files that keep them as JSON."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from sayso.records import Label


def label_fields(labels: Iterable[Label]) -> list[dict[str, Any]]:
    return [asdict(label) for label in labels]


def labels_from(fields: Iterable[Mapping[str, Any]]) -> tuple[Label, ...]:
    """The inverse of `label_fields`, after a trip through JSON."""
    return tuple(map(_label, fields))


def _label(fields: Mapping[str, Any]) -> Label:
    cue, claim = (tuple(fields[name] or ()) or None for name in ("cue", "claim"))
    return Label(**{**fields, "type": fields["type"] or None, "cue": cue, "claim": claim})
