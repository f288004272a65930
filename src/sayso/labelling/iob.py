"""Labels as IOB: a word a line, then a tag for each kind, with a blank line between sentences."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from sayso.errors import SaysoError
from sayso.evaluation.measures import iob_tags, words_of
from sayso.files.labelled import language_of
from sayso.files.source import Source
from sayso.records import KIND_BY_TYPE, KINDS, Label, LabelledSentence

_FIELD = re.compile(r"# ?(\w+) ?= ?(.*)")
_TAG = re.compile(r"[O_]|([BI])(?:-(.+))?")
_WORD = re.compile(r"\w+")
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")
# Of one sentence's lines. Text with no blank line in it is stopped here, before it fills memory.
_MOST_CHARACTERS = 2_000_000


@dataclass
class _Block:
    first_line: int
    characters: int = 0
    fields: dict[str, str] = field(default_factory=dict)
    rows: list[tuple[int, str, list[str]]] = field(default_factory=list)


def iob_lines(sentences: Iterable[LabelledSentence], kinds: Sequence[str]) -> Iterator[str]:
    """Where a sentence is not fully labelled for a kind, `_` stands in place of `O`."""
    for sentence in sentences:
        fields = {
            "id": _quoted(sentence.id),
            "lang": sentence.lang,
            "split": sentence.split and _bare_or_quoted(sentence.split),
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


def read_iob(
    path: Path, kinds: Sequence[str] = KINDS, most: int | None = None
) -> list[LabelledSentence]:
    """The first `most` sentences, or all. A bare B or I stands for the only one of `kinds`.

    Without a `# text` comment, a sentence is its words with spaces between them.
    """
    read, lists_kinds = [], []
    for number, block in enumerate(islice(filter(_has_words, _blocks(path)), most), 1):
        read.append(_sentence(path, number, block, kinds))
        lists_kinds.append("kinds" in block.fields)
    mentioned = frozenset(label.kind for each in read for label in each.labels) or frozenset(kinds)
    return [
        sentence if is_listed else replace(sentence, complete=mentioned)
        for sentence, is_listed in zip(read, lists_kinds, strict=True)
    ]


def _has_words(block: _Block) -> bool:
    return bool(block.fields.get("text", "").strip()) or any(word for _, word, _ in block.rows)


def _blocks(path: Path) -> Iterator[_Block]:
    block = _Block(1)
    for number, raw in enumerate(Source(path).lines(), 1):
        line = raw.rstrip()
        if not line or line.startswith("-DOCSTART-"):
            yield block
            block = _Block(number + 1)
            continue
        block.characters += len(line)
        if block.characters > _MOST_CHARACTERS:
            raise SaysoError(
                f"{path}, line {block.first_line}: this sentence's lines have over "
                f"{_MOST_CHARACTERS:,} characters. Put a blank line after each sentence."
            )
        word, *tags = (cell.strip() for cell in line.split("\t" if "\t" in line else None))
        is_tagged = bool(tags) and all(map(_TAG.fullmatch, tags))
        # A word can look like a comment, as #a=b does.
        comment = None if is_tagged and "\t" in line and " " not in word else _FIELD.fullmatch(line)
        if comment:
            block.fields[comment[1]] = _unquoted(comment[2])
        elif is_tagged:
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
            raise SaysoError(f"{path}, line {line}: '{word:.60}' is not next in its `# text`.")
        end = start + len(word)
        earlier, open_spans = open_spans, {}
        for column, tag in enumerate(tags):
            if tag in "O_":
                continue
            name = tag[2:].lower() or (kinds[0] if len(kinds) == 1 else "")
            if name not in (*KINDS, *KIND_BY_TYPE):
                raise SaysoError(
                    f"{path}, line {line}: '{tag:.60}' names no kind. Write B-{KINDS[0]} and so "
                    "on, or say what a bare B means with --kind."
                )
            earlier_name, place = earlier.get(column, ("", 0))
            if tag[0] == "I" and earlier_name == name:
                labels[place] = replace(labels[place], end=end)
            else:
                place, type_name = len(labels), name if name in KIND_BY_TYPE else None
                labels.append(Label(KIND_BY_TYPE.get(name, name), start, end, type_name))
            open_spans[column] = name, place
    if untagged := _WORD.search(text, end):
        raise SaysoError(
            f"{path}, line {block.first_line}: the tags of this sentence stop before "
            f"'{untagged[0]:.60}'. If the file was cut short, get it again."
        )
    return LabelledSentence(
        id=block.fields.get("id") or str(number),
        text=text,
        lang=language_of(text, block.fields.get("lang", "")),
        labels=tuple(label for label in labels if label.start < label.end),
        complete=_listed_kinds(path, block),
        split=block.fields.get("split", "").strip().lower() or None,
    )


def _listed_kinds(path: Path, block: _Block) -> frozenset[str]:
    names = frozenset(block.fields.get("kinds", "").lower().replace(",", " ").split()) - {"none"}
    if unknown := names.difference(KINDS):
        raise SaysoError(
            f"{path}, line {block.first_line}: '{min(unknown):.60}' in this sentence's `# kinds` "
            f"is no kind. List any of {', '.join(KINDS)}, or write none."
        )
    return names


def _bare_or_quoted(text: str) -> str:
    return text if text.isalnum() else _quoted(text)


def _quoted(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return _LINE_BREAK.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)


def _unquoted(value: str) -> str:
    if value.startswith('"'):
        with suppress(ValueError):
            return json.loads(value)
    return value
