"""Opening the inputs of `sayso report` and `sayso why`, which may be surveys or saved findings."""

import gc
from collections.abc import Sequence
from pathlib import Path

from sayso.analysis.inputs import Inputs, read_inputs
from sayso.cli.options import NOTHING_TO_READ, check_apart, check_outputs, read_with
from sayso.errors import SaysoError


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
    check_outputs(outputs, [])
    # Everything read is kept to the end, so the collector would only walk it again and again.
    gc.set_threshold(1_000_000)
    read = read_with(
        read_inputs, inputs, text_columns, id_column, input_format, encoding, quiet=quiet
    )
    # In a script, a forgotten input would otherwise replace the last report with an empty one.
    if not (inputs or read.documents or read.findings):
        raise SaysoError(NOTHING_TO_READ)
    for output in outputs:
        # A page inside an input folder is never read back.
        is_page = output is not None and output.suffix == ".html"
        check_apart(output, [f for f in read.files if not (is_page and Path(f).is_dir())])
    return read
