"""Choosing which labels to go by: of one kind, or taken at face value."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

from sayso.errors import SaysoError, check_choice
from sayso.evaluation.scoring import of_kinds
from sayso.files.labelled import read_labelled
from sayso.files.source import Input
from sayso.records import KINDS, LabelledSentence


def read_chosen(
    inputs: Input | Iterable[Input],
    *,
    kind: str | None = None,
    split: str | None = None,
    text_column: str | None = None,
    face_value: bool = False,
) -> list[LabelledSentence]:
    """As `read_labelled`, but `kind` also sets the labels of other kinds aside."""
    kind = kind and check_choice("kind", kind, KINDS)
    sentences = read_labelled(inputs, kind=kind, split=split, text_column=text_column)
    if face_value:
        sentences = at_face_value(sentences)
    if not kind:
        return sentences
    sentences = [of_kinds(sentence, [kind]) for sentence in sentences]
    if not any(each.labels or each.complete or each.verdicts for each in sentences):
        raise SaysoError(f"no sentence is labelled for the kind '{kind}'. Leave out --kind.")
    return sentences


def at_face_value(sentences: Sequence[LabelledSentence]) -> list[LabelledSentence]:
    """Each partly labelled sentence as complete, for every kind that such sentences mark."""
    partial = [not (each.complete or each.verdicts) for each in sentences]
    kinds = _marked(compress(sentences, partial)) or _marked(sentences)
    return [
        replace(each, complete=kinds) if is_partial else each
        for each, is_partial in zip(sentences, partial, strict=True)
    ]


def _marked(sentences: Iterable[LabelledSentence]) -> frozenset[str]:
    return frozenset(label.kind for sentence in sentences for label in sentence.labels)
