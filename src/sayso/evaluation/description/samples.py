"""What is described: the sentences and spans of labelled sets or of saved findings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sayso.analysis.saved import findings_in
from sayso.errors import SaysoError, check_choice
from sayso.evaluation.labels import read_chosen
from sayso.evaluation.scoring import Cell, as_label
from sayso.files.columns import column_named, name_key
from sayso.files.documents import is_folder, read_documents
from sayso.files.source import Input, Source
from sayso.files.table import cell_text
from sayso.records import KINDS, Finding, Label, LabelledSentence


@dataclass
class Sample:
    """The sentences of one kind and language, each with the group that it is summed up in."""

    kind: str
    lang: str
    sentences: list[LabelledSentence] = field(default_factory=list)
    groups: list[str | None] = field(default_factory=list)

    @property
    def spans(self) -> list[tuple[LabelledSentence, Label]]:
        return [
            (sentence, label)
            for sentence in self.sentences
            for label in sentence.labels
            if label.kind == self.kind
        ]


def read_samples(
    inputs: Iterable[str | Path],
    *,
    kind: str | None = None,
    split: str | None = None,
    text_column: str | None = None,
    face_value: bool = False,
    by: str | None = None,
) -> list[Sample]:
    """A sample for each kind and language. `by` names the column that groups the summary.

    Saved findings quote only the sentences that hold one, so those count as partly labelled.
    """
    kind = kind and check_choice("kind", kind, KINDS)
    sources = [path if is_folder(path) else Source(path) for path in inputs]
    saved = [findings_in(each) if isinstance(each, Source) else None for each in sources]
    if any(found is not None for found in saved):
        if None in saved:
            raise SaysoError("the input mixes saved findings with labels. Describe each apart.")
        if split or face_value or text_column:
            raise SaysoError(
                "--split, --face-value and --text-column apply to labels, and these are saved "
                "findings. Leave them out."
            )
        findings = [each for found in saved for each in found or () if kind in (None, each.kind)]
        if not findings:
            raise SaysoError(
                f"the input holds no {kind or 'finding'}, so there is nothing to show."
            )
        return samples_of(*_quoted(findings, by))
    sentences = read_chosen(
        sources, kind=kind, split=split, text_column=text_column, face_value=face_value
    )
    return samples_of(sentences, _groups(sources, text_column, split, by) if by else None)


def samples_of(
    sentences: Sequence[LabelledSentence], groups: Sequence[str | None] | None = None
) -> list[Sample]:
    """A partly labelled sentence belongs to every kind that is marked in its language."""
    marked: dict[str, set[str]] = defaultdict(set)
    for sentence in sentences:
        marked[sentence.lang] |= {label.kind for label in sentence.labels}
    samples: dict[Cell, Sample] = {}
    for sentence, group in zip(sentences, groups or [None] * len(sentences), strict=True):
        judged = sentence.complete | sentence.verdicts.keys() or marked[sentence.lang]
        for kind in {*judged, *(label.kind for label in sentence.labels)}:
            sample = samples.setdefault((kind, sentence.lang), Sample(kind, sentence.lang))
            sample.sentences.append(sentence)
            sample.groups.append(group)
    if not samples:
        raise SaysoError("no sentence has a span or a verdict, so there is nothing to show.")
    return sorted(samples.values(), key=lambda each: (KINDS.index(each.kind), each.lang))


def _groups(
    inputs: Sequence[Input], text_column: str | None, split: str | None, by: str
) -> list[str | None]:
    """The cell of `by` for each row that `read_labelled` gives."""
    documents = read_documents(inputs, text_columns=text_column or ())
    column = column_named(by, list(documents.meta_types), "the input")
    rows = [row for row in documents if row.text.strip()]
    splits = (
        {name_key(name): cell for name, cell in row.meta.items()}.get("split") for row in rows
    )
    return [
        cell_text(row.meta.get(column))
        for row, named in zip(rows, splits, strict=True)
        if split in (None, cell_text(named).strip().lower())
    ]


def _quoted(
    findings: Sequence[Finding], by: str | None
) -> tuple[list[LabelledSentence], list[str | None]]:
    names = list(dict.fromkeys(name for finding in findings for name in finding.meta))
    column = by and column_named(by, names, "the input")
    by_sentence: dict[tuple[Any, ...], list[Finding]] = defaultdict(list)
    for finding in findings:
        by_sentence[finding.file, finding.column, finding.doc, finding.sentence].append(finding)
    sentences = [
        LabelledSentence(
            id=str(found[0].doc),
            text=found[0].sentence.text,
            lang=found[0].lang,
            labels=tuple(as_label(each, each.sentence.start) for each in found),
            complete=frozenset(),
        )
        for found in by_sentence.values()
    ]
    groups = [column and cell_text(found[0].meta.get(column)) for found in by_sentence.values()]
    return sentences, groups
