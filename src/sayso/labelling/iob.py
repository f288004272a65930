"""Labels as IOB: a word a line, then a tag for each kind, with a blank line between sentences."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from sayso.errors import SaysoError
from sayso.evaluation.measures import iob_tags, words_of
from sayso.files.source import Source
from sayso.records import KIND_BY_TYPE, KINDS, LANGUAGES, Label, LabelledSentence
from sayso.text.language import detect_language

_FIELD = re.compile(r"# ?(\w+) ?= ?(.*)")
_TAG = re.compile(r"[O_]|([BI])(?:-(.+))?")
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")


@dataclass
class _Block:
    fields: dict[str, str] = field(default_factory=dict)
    rows: list[tuple[int, str, list[str]]] = field(default_factory=list)


def iob_lines(sentences: Iterable[LabelledSentence], kinds: Sequence[str]) -> Iterator[str]:
    """Where a sentence is not fully labelled for a kind, `_` stands in place of `O`."""
    for sentence in sentences:
        fields = {
            "id": _quoted(sentence.id),
            "lang": sentence.lang,
            "split": sentence.split,
            "kinds": " ".join(kind for kind in KINDS if kind in sentence.complete) or "none",
            "text": _quoted(sentence.text),
        }
        yield from (f"# {name} = {value}\n" for name, value in fields.items() if value)
        words = words_of(replace(sentence, words=None))
        columns = [
            [
                f"{tag}-{kind}" if tag != "O" else "O" if kind in sentence.complete else "_"
                for tag in iob_tags(words, [each for each in sentence.labels if each.kind == kind])
            ]
            for kind in kinds
        ]
        for (start, end), *tags in zip(words, *columns, strict=True):
            yield "\t".join([sentence.text[start:end], *tags]) + "\n"
        yield "\n"


def read_iob(path: Path, kinds: Sequence[str] = KINDS) -> list[LabelledSentence]:
    """A bare B or I stands for the only one of `kinds`.

    Without a `# text` comment, a sentence is its words with spaces between them.
    """
    blocks = [block for block in _blocks(path) if block.rows]
    read = [_sentence(path, number, block, kinds) for number, block in enumerate(blocks, 1)]
    mentioned = frozenset(label.kind for each in read for label in each.labels) or frozenset(kinds)
    return [
        sentence if "kinds" in block.fields else replace(sentence, complete=mentioned)
        for block, sentence in zip(blocks, read, strict=True)
    ]


def _blocks(path: Path) -> Iterator[_Block]:
    block = _Block()
    for number, raw in enumerate(Source(path).lines(), 1):
        line = raw.rstrip()
        if not line or line.startswith("-DOCSTART-"):
            yield block
            block = _Block()
            continue
        word, *tags = (cell.strip() for cell in line.split("\t" if "\t" in line else None))
        if comment := _FIELD.fullmatch(line):
            block.fields[comment[1]] = _unquoted(comment[2])
        elif tags and all(map(_TAG.fullmatch, tags)):
            block.rows.append((number, word, tags))
        elif not line.startswith("#") or "\t" in line:
            raise SaysoError(
                f"{path}, line {number}: this is not IOB. Write a word, a tab, and a tag such as "
                "O, B-reason or I-reason."
            )
    yield block


def _sentence(path: Path, number: int, block: _Block, kinds: Sequence[str]) -> LabelledSentence:
    text = block.fields.get("text") or " ".join(word for _, word, _ in block.rows)
    labels: list[Label] = []
    # For each column, the name and the place in `labels` of the span that the last word was in.
    open_spans: dict[int, tuple[str, int]] = {}
    end = 0
    for line, word, tags in block.rows:
        if (start := text.find(word, end)) < 0:
            raise SaysoError(f"{path}, line {line}: '{word}' is not next in the `# text` above it.")
        end = start + len(word)
        earlier, open_spans = open_spans, {}
        for column, tag in enumerate(tags):
            if tag in "O_":
                continue
            name = tag[2:].lower() or (kinds[0] if len(kinds) == 1 else "")
            if name not in (*KINDS, *KIND_BY_TYPE):
                raise SaysoError(
                    f"{path}, line {line}: '{tag}' names no kind. Write B-{KINDS[0]} and so on, "
                    "or say what a bare B means with --kind."
                )
            earlier_name, place = earlier.get(column, ("", 0))
            if tag[0] == "I" and earlier_name == name:
                labels[place] = replace(labels[place], end=end)
            else:
                place, type_name = len(labels), name if name in KIND_BY_TYPE else None
                labels.append(Label(KIND_BY_TYPE.get(name, name), start, end, type_name))
            open_spans[column] = name, place
    lang = block.fields.get("lang", "").lower() or detect_language(text)
    return LabelledSentence(
        id=block.fields.get("id") or str(number),
        text=text,
        lang=lang if lang in LANGUAGES else LANGUAGES[0],
        labels=tuple(label for label in labels if label.start < label.end),
        complete=frozenset(block.fields.get("kinds", "").split()) & frozenset(KINDS),
        split=block.fields.get("split"),
    )


def _quoted(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return _LINE_BREAK.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)


def _unquoted(value: str) -> str:
    if value.startswith('"'):
        with suppress(ValueError):
            return json.loads(value)
    return value
