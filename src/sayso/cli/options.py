"""Options that several commands share, and what they open."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Protocol, TypeVar

from typer import Argument, Option

from sayso.cli.terminal import say
from sayso.errors import SaysoError
from sayso.files.atomic import check_permitted, check_writable
from sayso.files.documents import Documents, read_documents
from sayso.files.source import STANDARD_INPUT
from sayso.files.writers import output_format

NOTHING_TO_READ = "there is nothing to read. Give a file, such as reviews.csv."

Inputs = Annotated[
    list[str] | None,
    Argument(
        metavar="INPUT...",
        help="CSV, TSV, XLSX, JSON, JSON Lines, Parquet or text files, gzipped or not; "
        "folders of them; or - for standard input.",
        show_default=False,
    ),
]
Labels = Annotated[
    list[str],
    Argument(
        metavar="LABELS...",
        help="Files or folders of labelled sentences: spans as JSON Lines, or texts with a 0 or 1.",
    ),
]
LabelKind = Annotated[
    str | None, Option("--kind", help="The kind that a label of 1 stands for, such as suggestion.")
]
TextColumn = Annotated[str | None, Option("--text-column", help="Found unaided if not given.")]
Output = Annotated[
    Path | None, Option("--output", "-o", help="Write to this file. Its ending sets the format.")
]
Format = Annotated[str | None, Option("--format", help="jsonl, csv, xlsx or parquet.")]
ModelName = Annotated[
    str, Option("--model", help="default, accurate, a method, or a folder from `sayso train`.")
]
TextColumns = Annotated[
    list[str] | None,
    Option("--text-column", help="The column to read. Repeatable. Found unaided if not given."),
]
IdColumn = Annotated[
    str | None, Option("--id-column", help="The column that identifies a row, if not `id`.")
]
Lang = Annotated[
    str | None, Option("--lang", help="en, es, fr or it. Detected for each text if not given.")
]
AnswersAre = Annotated[
    str | None,
    Option("--answers-are", help="request or reason: every item of a survey answer is one."),
]
InputFormat = Annotated[
    str | None,
    Option(
        "--input-format",
        help="csv, xlsx, json, jsonl, parquet, lines (a text a line) or document (a text a file).",
    ),
]
Encoding = Annotated[str | None, Option("--encoding", help="The input's, if detection errs.")]
Workers = Annotated[int | None, Option("--workers", help="Cores to use. All if not given.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="No progress bar, notes or closing count.")]


class _Noted(Protocol):
    @property
    def notes(self) -> list[str]: ...


_Opened = TypeVar("_Opened", bound=_Noted)


def open_inputs(
    inputs: list[str] | None,
    text_columns: list[str] | None = None,
    id_column: str | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    *,
    output: Path | None = None,
    quiet: bool = False,
) -> Documents:
    """The documents of the inputs, after telling the user what was chosen or left out."""
    check_outputs([output], inputs or [])
    return read_with(
        read_documents, inputs, text_columns, id_column, input_format, encoding, quiet=quiet
    )


def read_with(
    reader: Callable[..., _Opened],
    inputs: list[str] | None,
    text_columns: list[str] | None,
    id_column: str | None,
    input_format: str | None,
    encoding: str | None,
    *,
    quiet: bool,
) -> _Opened:
    """Call a reader such as `read_documents`, on standard input if no file is given."""
    if not inputs and sys.stdin.isatty():
        raise SaysoError(NOTHING_TO_READ)
    opened = reader(
        inputs or [STANDARD_INPUT],
        text_columns=text_columns or (),
        id_column=id_column,
        format=input_format,
        encoding=encoding,
    )
    for note in () if quiet else opened.notes:
        say(note)
    return opened


def record_format(output: Path | None, format: str | None) -> str | None:
    """The format to write records in, or None for the readable view on a terminal."""
    return output_format(output, format) or (None if sys.stdout.isatty() else "jsonl")


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[str | Path | None]) -> None:
    """Fail before any work is spent, and never write over an input or another output."""
    given = [each for each in outputs if each]
    if len({each.resolve() for each in given}) < len(given):
        raise SaysoError("two outputs have the same name. Give each a file of its own.")
    for output in given:
        check_writable(output)
        check_apart(output, [str(each) for each in inputs if each])


def check_apart(output: Path | None, inputs: list[str]) -> None:
    """Refuse to write over something that is being read, or where writing is not permitted."""
    if output and output.exists() and any(_is_among(output, Path(each)) for each in inputs):
        raise SaysoError(f"{output} is also an input. Choose another place for the output.")
    if output:
        check_permitted(output)


def _is_among(output: Path, given: Path) -> bool:
    if given.is_dir():
        return output.resolve().is_relative_to(given.resolve())
    return given.exists() and output.samefile(given)
