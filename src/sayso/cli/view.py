"""Findings as a person reads them: each sentence highlighted, with its findings beneath."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sayso.cli.terminal import printable
from sayso.records import Finding, Span

_WIDEST_TABLE = 160
_COLOURS = {"condition": "cyan", "suggestion": "green", "reason": "magenta"}


def show_findings(findings: Iterable[Finding], *, with_source: bool) -> None:
    """`with_source` names the file and the column too, for when there are several."""
    console = Console(soft_wrap=True)
    for _, group in groupby(
        findings, lambda each: (each.file, each.column, each.doc, each.sentence)
    ):
        console.print(_sentence_view(list(group), with_source))


def _sentence_view(findings: list[Finding], with_source: bool) -> Text:
    first = findings[0]
    sentence = Text(_one_line(first.sentence.text))

    def mark(span: Span | Finding | None, style: str) -> None:
        if span:
            sentence.stylize(
                style, span.start - first.sentence.start, span.end - first.sentence.start
            )

    place = f"{first.file} › {first.column} › {first.doc}" if with_source else str(first.doc)
    details = Text()
    for finding in findings:
        colour = _COLOURS[finding.kind]
        mark(finding.claim, "underline")
        mark(finding, colour)
        mark(finding.cue, "bold")
        label = f"{finding.kind}/{finding.type}" if finding.type else finding.kind
        details.append(f"    {label:<26}", colour).append(f"{finding.score:.2f}  ", "dim")
        details.append(_one_line(finding.text))
        if finding.claim:
            details.append(f"  → {_one_line(finding.claim.text)}", "dim")
        if finding.evidence:
            details.append(f"  [{_one_line(finding.evidence)}]", "dim")
        details.append("\n")
    details.rstrip()
    return Text.assemble((f"{_one_line(place)}  ", "dim"), sentence, "\n", details)


def _one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def show_table(rows: Sequence[Mapping[str, Any]]) -> None:
    """Records as a table, without the columns that are None throughout."""
    names = [
        name for name in (rows[0] if rows else ()) if any(row[name] is not None for row in rows)
    ]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, padding=0, show_edge=False)
    for name in names:
        is_text = any(isinstance(row[name], str) for row in rows)
        heading = name.replace("precision", "P").replace("recall", "R").replace("f1", "F1")
        table.add_column(heading.replace("_", "\n"), justify="left" if is_text else "right")
    for row in rows:
        table.add_row(*(Text(_cell(row[name])) for name in names))
    # Narrower than its figures, a table would hide some of them.
    needed = Console(width=_WIDEST_TABLE).measure(table).maximum
    Console(width=needed).print(table)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else _one_line(str(value))
