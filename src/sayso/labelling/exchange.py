"""Labels into and out of a store, as JSON Lines or IOB."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sayso.errors import SaysoError, check_choice
from sayso.files.documents import is_folder, read_documents
from sayso.files.labelled import labelled_record, read_labelled
from sayso.files.source import Source, format_suffix
from sayso.files.writers import output_stream, write_records
from sayso.labelling.agreement import settle
from sayso.labelling.entries import ADMINISTRATOR, Answer, Sentence, Task, storable
from sayso.labelling.iob import iob_lines, read_iob
from sayso.labelling.store import Store
from sayso.records import KINDS, LabelledSentence

FORMATS = ("jsonl", "iob")
_FORMAT_BY_SUFFIX = {"jsonl": "jsonl", "ndjson": "jsonl", "json": "jsonl"}
_FORMAT_BY_SUFFIX |= dict.fromkeys(("iob", "iob2", "bio", "conll", "tsv", "txt"), "iob")
_OWN_FIELDS = ("id", "text", "lang", "spans", "split", "kinds", "labels")
_MOST_IMPORTED = 200_000
_LONGEST_TEXT = 100_000
_MOST_SPANS = 1000
_LEFT_OUT = {
    "unsure": "Left out as unsure: {:,}. Review them on the overview page.",
    "disputed": "Disputed, so written with only what the labellers agree on: {:,}. Review them.",
    "replaced": "Left out because a later task labels the same sentence: {:,}.",
}

Row = tuple[LabelledSentence, Mapping[str, Any]]


def read_import(path: Path, kinds: Sequence[str] = KINDS) -> list[tuple[Sentence, Answer]]:
    """A file's sentences, with their labels as the administrator's answers."""
    if _FORMAT_BY_SUFFIX.get(format_suffix(path)) == "iob":
        rows: list[Row] = [(sentence, {}) for sentence in read_iob(path, kinds, _MOST_IMPORTED + 1)]
        _check_number(path, len(rows))
    else:
        source = path if is_folder(path) else Source(path)
        _check_number(path, len(read := read_documents(source)))
        documents = [document for document in read if document.text.strip()]
        if bare := [document for document in documents if "spans" not in document.meta]:
            raise SaysoError(
                f"{path}, row {bare[0].id}: it has no `spans` to import. "
                f"To label these texts, run: sayso label {path}"
            )
        sentences = read_labelled(source, kind=kinds[0] if len(kinds) == 1 else None)
        rows = [*zip(sentences, (document.meta for document in documents), strict=True)]
    if not rows:
        raise SaysoError(f"there are no labelled sentences in {path}.")
    for sentence, _ in rows:
        if len(sentence.text) > _LONGEST_TEXT or len(sentence.labels) > _MOST_SPANS:
            raise SaysoError(
                f"{path}, sentence {sentence.id:.60}: it has over {_LONGEST_TEXT:,} characters or "
                f"{_MOST_SPANS:,} spans. Divide it into sentences."
            )
    return [
        (
            Sentence(
                name=storable(sentence.id),
                text=storable(sentence.text),
                lang=sentence.lang,
                split=sentence.split and storable(sentence.split),
                extra={name: cell for name, cell in meta.items() if name not in _OWN_FIELDS},
            ),
            Answer(
                person=ADMINISTRATOR,
                labels=sentence.labels,
                complete=sentence.complete & frozenset(KINDS),
            ),
        )
        for sentence, meta in rows
    ]


def _check_number(path: Path, sentences: int) -> None:
    if sentences > _MOST_IMPORTED:
        raise SaysoError(f"{path} has over {_MOST_IMPORTED:,} sentences. Import it in parts.")


def export_format(path: Path | None, format: str | None) -> str:
    """The format asked for, or the one that the file's name implies."""
    format = format or _FORMAT_BY_SUFFIX.get(format_suffix(path or Path()))
    if format is None:
        raise SaysoError(f"cannot tell a format from the name {path}. End it in .jsonl or .iob.")
    return check_choice("format", format, FORMATS)


def export(store: Store, tasks: Sequence[Task], path: Path | None, format: str | None) -> list[str]:
    """Write a record a labelled sentence, to standard output if `path` is None. Returns notes."""
    format = export_format(path, format)
    rows, left_out = _settled_rows(store, tasks)
    notes = [_LEFT_OUT[reason].format(number) for reason, number in left_out.items() if number]
    if not rows:
        raise SaysoError(" ".join(["no sentence is labelled yet.", *notes]))
    if format == "jsonl":
        write_records((_record(*row) for row in rows), {}, format, path)
    else:
        kinds = [kind for kind in KINDS if any(kind in task.kinds for task in tasks)]
        with output_stream(path) as stream:
            stream.writelines(map(str.encode, iob_lines((each for each, _ in rows), kinds)))
        notes.append("IOB has no room for types, cues, claims or nested spans. JSON Lines has.")
    splits = Counter(sentence.split or "train" for sentence, _ in rows)
    listed = ", ".join(f"{number:,} {split}" for split, number in splits.most_common())
    return [*notes, f"Wrote {path or 'the labels'}: {listed}."]


def _settled_rows(store: Store, tasks: Sequence[Task]) -> tuple[list[Row], Counter[str]]:
    rows: list[Row] = []
    left_out: Counter[str] = Counter()
    for task in tasks:
        answers, newer = store.answers(task), []
        for sentence in store.sentences(task):
            if (settled := settle(answers.get(sentence.id, []))) is None:
                left_out["unsure"] += sentence.id in answers
                continue
            left_out["disputed"] += settled.disputed
            labelled = LabelledSentence(
                id=sentence.name,
                text=sentence.text,
                lang=sentence.lang,
                labels=settled.labels,
                complete=settled.complete,
                split=sentence.split,
            )
            newer.append((labelled, sentence.extra))
        covered = {each.text: each.complete for each, _ in newer}
        kept = [row for row in rows if not _is_covered(row[0], covered.get(row[0].text))]
        left_out["replaced"] += len(rows) - len(kept)
        rows = [*kept, *newer]
    return rows, left_out


def _is_covered(sentence: LabelledSentence, kinds: frozenset[str] | None) -> bool:
    """Whether labels for those `kinds` speak to everything that this sentence's labels do."""
    said = sentence.complete | {label.kind for label in sentence.labels}
    return kinds is not None and said <= kinds


def _record(sentence: LabelledSentence, extra: Mapping[str, Any]) -> dict[str, Any]:
    partial = {} if sentence.complete else {"labels": "partial"}
    return {**labelled_record(sentence), **partial, **extra}
