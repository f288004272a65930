"""Opening the inputs of `sayso report` and `sayso why`, which may be surveys or saved findings."""

import gc
import sys
from collections.abc import Sequence
from pathlib import Path

from sayso.analysis.inputs import Inputs, read_inputs
from sayso.cli.options import check_apart
from sayso.cli.terminal import say
from sayso.errors import SaysoError
from sayso.files.source import STANDARD_INPUT


def open_feedback(
    inputs: list[str] | None,
    text_columns: list[str] | None,
    id_column: str | None,
    input_format: str | None,
    encoding: str | None,
    *,
    outputs: Sequence[Path | None],
    quiet: bool,
) -> Inputs:
    if not inputs and sys.stdin.isatty():
        raise SaysoError("there is nothing to read. Give a file, such as reviews.csv.")
    # Everything read is kept to the end, so the collector would only walk it again and again.
    gc.set_threshold(1_000_000)
    read = read_inputs(
        inputs or [STANDARD_INPUT],
        text_columns=text_columns or (),
        id_column=id_column,
        format=input_format,
        encoding=encoding,
    )
    for output in outputs:
        # A page inside an input folder is never read back.
        is_page = output is not None and output.suffix == ".html"
        check_apart(output, [f for f in read.files if not (is_page and Path(f).is_dir())])
    for note in () if quiet else read.notes:
        say(note)
    return read
