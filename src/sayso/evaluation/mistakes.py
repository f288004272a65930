"""Where a finder and the labels disagree, as records or as a page to browse."""

import json
from collections.abc import Iterable, Iterator, Sequence
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from sayso.errors import SaysoError
from sayso.evaluation.measures import match_spans
from sayso.evaluation.trials import Trial
from sayso.files.atomic import replacing
from sayso.files.writers import OUTPUT_FORMATS, output_format, write_records
from sayso.records import KINDS, Label, LabelledSentence, overlap

_SPAN = {"text": str, "start": int, "end": int, "type": str}
LAYOUT = dict.fromkeys(("model", "id", "kind", "lang", "error", "text"), str) | {
    "gold": _SPAN,
    "found": _SPAN | {"score": float},
}


class Mistake(NamedTuple):
    """`error` is one of these, of which only the first three cost span F1.

    missed: nothing was found there.
    spurious: nothing is labelled there.
    boundary: the two spans overlap, too little to pair.
    inexact: they pair, and their edges differ.
    type: they pair, and their types differ.
    """

    error: str
    gold: Label | None
    found: Label | None


def mistakes(sentence: LabelledSentence, found: Sequence[Label], kind: str) -> Iterator[Mistake]:
    found = [label for label in found if label.kind == kind]
    if kind in sentence.verdicts:
        if sentence.verdicts[kind] != bool(found):
            surest = max(found, key=lambda label: label.chance, default=None)
            yield Mistake("spurious" if found else "missed", None, surest)
        return
    gold = [label for label in sentence.labels if label.kind == kind]
    for one, other in match_spans(gold, found):
        gold.remove(one)
        found.remove(other)
        if _shared(one, other) < 1:
            yield Mistake("inexact", one, other)
        if one.type and other.type and one.type != other.type:
            yield Mistake("type", one, other)
    for one in gold:
        nearest = max(found, key=lambda label: _shared(one, label), default=None)
        if nearest and _shared(one, nearest):
            found.remove(nearest)
            yield Mistake("boundary", one, nearest)
        else:
            yield Mistake("missed", one, None)
    yield from (Mistake("spurious", None, label) for label in found)


def mistake_records(trial: Trial) -> Iterator[dict[str, Any]]:
    """Records in `LAYOUT`. Offsets point into `text`."""
    for sentence, found in zip(trial.sentences, trial.found, strict=True):
        for kind in KINDS:
            if kind not in sentence.complete and kind not in sentence.verdicts:
                continue
            for error, gold, wrong in mistakes(sentence, found, kind):
                yield {
                    "model": trial.model,
                    "id": sentence.id,
                    "kind": kind,
                    "lang": sentence.lang,
                    "error": error,
                    "text": sentence.text,
                    "gold": gold and _span(sentence, gold),
                    "found": wrong and _span(sentence, wrong) | {"score": wrong.chance},
                }


def mistakes_format(path: Path) -> str:
    """html, or the format of records that the file's name implies."""
    if path.suffix.lower() in (".html", ".htm"):
        return "html"
    try:
        return str(output_format(path, None))
    except SaysoError as error:
        raise SaysoError(
            f"cannot tell a format from the name {path}. End it in .html, "
            f".{', .'.join(OUTPUT_FORMATS)}."
        ) from error


def write_mistakes(trials: Iterable[Trial], path: Path) -> int:
    """Write every trial's mistakes in the format that the name implies, and give their number."""
    records = [record for trial in trials for record in mistake_records(trial)]
    if (format := mistakes_format(path)) != "html":
        write_records(records, LAYOUT, format, path)
        return len(records)
    page = (resources.files(__package__) / "mistakes.html").read_text("utf-8")
    # Without a "<", no text can end the element that holds it.
    data = json.dumps(records, separators=(",", ":")).replace("<", "\\u003c")
    with replacing(path) as draft:
        draft.write_text(page.replace("{{records}}", data), encoding="utf-8")
    return len(records)


def _span(sentence: LabelledSentence, label: Label) -> dict[str, Any]:
    text = sentence.text[label.start : label.end]
    return {"text": text, "start": label.start, "end": label.end, "type": label.type}


def _shared(one: Label, other: Label) -> float:
    return overlap((one.start, one.end), (other.start, other.end))
