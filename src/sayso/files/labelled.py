"""Labelled sentences: spans as JSON Lines, or a table of texts with a 0 or 1 each."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from sayso.errors import SaysoError, check_choice
from sayso.files.columns import name_key
from sayso.files.documents import read_documents
from sayso.files.source import Input, shown_name
from sayso.files.table import cell_text
from sayso.records import (
    KIND_BY_TYPE,
    KINDS,
    LANGUAGES,
    Document,
    Extent,
    Label,
    LabelledSentence,
)
from sayso.text.language import detect_language

_VERDICT_COLUMNS = ("label", "class", "target", "gold")
_VERDICTS = {"1": True, "1.0": True, "true": True, "yes": True}
_VERDICTS |= {"0": False, "0.0": False, "false": False, "no": False}
# Corpora of causal language mark the parts of a relation. The cause or purpose is our reason.
_KIND_BY_NAME = {**{kind: kind for kind in KINDS}, **KIND_BY_TYPE}
_OTHER_PARTS = ("effect", "signal")
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,18})(?:\.0)?")


def read_labelled(
    inputs: Input | Iterable[Input],
    *,
    kind: str | None = None,
    split: str | None = None,
    text_column: str | None = None,
) -> list[LabelledSentence]:
    """The sentences of files or folders, or only those of one `split`.

    A file labels the kinds that its spans mention, unless a row's `kinds` lists them. A row with
    `"labels": "partial"` says nothing outside its spans. `kind` names what a 0 or 1 stands for.
    """
    kind = kind and check_choice("kind", kind, KINDS)
    by_file: dict[str | None, list[Document]] = {}
    for document in read_documents(inputs, text_columns=text_column or ()):
        by_file.setdefault(document.file, []).append(document)
    sentences = [each for rows in by_file.values() for each in _sentences_of_file(rows, kind)]
    chosen = [each for each in sentences if split in (None, each.split)]
    if not chosen:
        splits = sorted({each.split for each in sentences if each.split})
        raise SaysoError(
            f"no sentence is in the split '{split}'. There are: {', '.join(splits) or 'none'}."
            if sentences
            else "there are no labelled sentences in the input."
        )
    return chosen


def labelled_record(sentence: LabelledSentence) -> dict[str, Any]:
    """The record that `read_labelled` reads back as this sentence, if it has span labels."""
    spans = [
        {"start": label.start, "end": label.end, "label": label.kind}
        | {name: value for name in ("type", "cue", "claim") if (value := getattr(label, name))}
        for label in sentence.labels
    ]
    record = {"id": sentence.id, "lang": sentence.lang, "text": sentence.text, "spans": spans}
    kinds = [kind for kind in KINDS if kind in sentence.complete]
    return record | {"kinds": kinds} | ({"split": sentence.split} if sentence.split else {})


def language_of(text: str, stated: str) -> str:
    """The language that a tag such as es-MX states, else the one detected, else English."""
    lang = re.split("[-_]", stated.strip().lower())[0]
    lang = lang if lang in LANGUAGES else detect_language(text)
    return lang if lang in LANGUAGES else LANGUAGES[0]


def _sentences_of_file(rows: list[Document], kind: str | None) -> Iterator[LabelledSentence]:
    labels = [_labels(row) for row in rows]
    mentioned = frozenset(label.kind for each in labels for label in each)
    for row, row_labels in zip(rows, labels, strict=True):
        if not row.text.strip():
            continue
        cells = _cells(row)
        if "spans" in cells:
            listed = _kinds(row, cells.get("kinds"), mentioned or ([kind] if kind else KINDS))
            complete, verdicts = () if cells.get("labels") == "partial" else listed, {}
        else:
            complete, verdicts = (), _verdict(row, cells, kind)
        yield LabelledSentence(
            id=str(row.id),
            text=row.text,
            lang=language_of(row.text, cell_text(cells.get("lang"))),
            labels=row_labels,
            complete=frozenset(complete),
            verdicts=verdicts,
            words=_words(row, cells.get("words")),
            split=cell_text(cells.get("split")).strip().lower() or None,
            fold=_whole_number(cells.get("fold")),
        )


def _cells(row: Document) -> dict[str, Any]:
    return {name_key(name): cell for name, cell in row.meta.items()}


def _whole_number(cell: Any) -> int | None:
    """CSV holds it as text, and pandas may add a decimal point."""
    match = _WHOLE_NUMBER.fullmatch(cell_text(cell).strip())
    return int(match[1]) if match else None


def _kinds(row: Document, listed: Any, usual: Iterable[str]) -> Iterable[str]:
    if listed is None:
        return usual
    names = cell_text(listed).lower().replace(",", " ").split()
    if not {*names} <= {*KINDS} or (isinstance(listed, list) and len(names) != len(listed)):
        raise _bad(row, f"its `kinds` is {listed!r:.60}. List any of {', '.join(KINDS)}.")
    return names


def _words(row: Document, words: Any) -> tuple[str, ...] | None:
    # In a table, a column of this name may just count them.
    if not isinstance(words, list):
        return None
    if not all(isinstance(word, str) for word in words):
        raise _bad(row, "its `words` are not all text. Put each in quotation marks.")
    return tuple(words)


def _verdict(row: Document, cells: dict[str, Any], kind: str | None) -> dict[str, bool]:
    columns = {name: name for name in KINDS if name in cells}
    if not columns:
        column = next((name for name in _VERDICT_COLUMNS if name in cells), None)
        if column is None:
            raise _bad(row, "it has no `spans` and no `label`. Add a column `label` of 0 and 1.")
        if kind is None:
            raise SaysoError(
                f"{_file(row)} labels whole sentences. Say what a 1 means with --kind: "
                f"{', '.join(KINDS)}."
            )
        columns = {kind: column}
    verdicts = {}
    for name, column in columns.items():
        if (written := cell_text(cells[column]).strip().lower()) not in _VERDICTS:
            raise _bad(row, f"its `{column}` is '{written}'. Write 0 or 1.")
        verdicts[name] = _VERDICTS[written]
    return verdicts


def _labels(row: Document) -> tuple[Label, ...]:
    if (spans := _cells(row).get("spans")) in (None, ""):
        return ()
    try:
        return tuple(_label(row, span) for span in spans if span["label"] not in _OTHER_PARTS)
    except (KeyError, TypeError, ValueError) as error:
        raise _bad(
            row,
            'a span is malformed. Write {"start": 0, "end": 9, "label": "reason"}, with any cue '
            "or claim as [start, end].",
        ) from error


def _label(row: Document, span: dict[str, Any]) -> Label:
    def extent(start: int, end: int) -> Extent:
        if not (type(start) is type(end) is int and 0 <= start < end <= len(row.text)):
            raise _bad(row, f"{start}:{end} is not in its text. Count code points, end exclusive.")
        return start, end

    if span["label"] not in _KIND_BY_NAME:
        raise _bad(row, f"'{span['label']}' is not a kind. Use {', '.join(KINDS)}.")
    kind, type_name = _KIND_BY_NAME[span["label"]], span.get("type") or None
    if type_name and KIND_BY_TYPE.get(type_name) != kind:
        raise _bad(row, f"'{type_name}' is not a type of {kind}. Mend or remove it.")
    cue, claim = (extent(*span[name]) if span.get(name) else None for name in ("cue", "claim"))
    return Label(kind, *extent(span["start"], span["end"]), type_name, cue, claim)


def _bad(row: Document, problem: str) -> SaysoError:
    return SaysoError(f"{_file(row)}, row {row.id}: {problem}")


def _file(row: Document) -> str:
    return shown_name(row.file or "")
