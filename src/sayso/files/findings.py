"""Findings as stored records."""

from sayso.files.documents import Documents
from sayso.files.writers import Layout
from sayso.records import FINDING_FIELDS


def findings_layout(documents: Documents) -> Layout:
    """The fields of `Finding.to_dict` for findings from these documents."""
    return {
        "doc": documents.id_type,
        "file": str,
        "column": str,
        **FINDING_FIELDS,
        "meta": documents.meta_types,
    }
