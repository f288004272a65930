"""Findings as stored records."""

from sayso.files.documents import Documents
from sayso.files.writers import Layout

_SPAN = {"text": str, "start": int, "end": int}


def findings_layout(documents: Documents) -> Layout:
    """The fields of `Finding.to_dict` for findings from these documents."""
    return {
        "doc": documents.id_type,
        "file": str,
        "column": str,
        "kind": str,
        "type": str,
        **_SPAN,
        "cue": _SPAN,
        "claim": _SPAN,
        "sentence": _SPAN,
        "lang": str,
        "score": float,
        "evidence": str,
        "meta": documents.meta_types,
    }
