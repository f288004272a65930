"""`sayso describe`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sayso.cli import options
from sayso.cli.evaluate import FaceValue, Kind, Split
from sayso.cli.terminal import say
from sayso.errors import SaysoError, require_extra
from sayso.files.atomic import check_permitted
from sayso.files.writers import output_format, write_records


def describe(
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT...", help="Labelled sentences, or findings from `sayso mine`."),
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write all tables and figures in this folder.")
    ] = None,
    format: options.Format = None,
    by: Annotated[str | None, Option(help="Divide the summary by this column.")] = None,
    kind: Kind = None,
    split: Split = None,
    text_column: options.TextColumn = None,
    face_value: FaceValue = False,
    seed: Annotated[int, Option(min=0, help="For the sample of spans that is projected.")] = 0,
) -> None:
    """Describe a labelled set or saved findings: counts, lengths, connectives and similarity."""
    from sayso.cli.view import show_table
    from sayso.evaluation.description.counting import SUMMARY, summary
    from sayso.evaluation.description.samples import read_samples

    if output:
        require_extra("methods", "scipy", "sklearn", "matplotlib")
        check_permitted(output)
        from sayso.evaluation.description.analysis import Analysis
        from sayso.evaluation.description.folder import files_in, write_folder

        tables = str(output_format(output, format or "csv"))
        if output.exists() and not output.is_dir():
            raise SaysoError(f"{output} is a file. Give a folder for the tables and figures.")
        for path in files_in(output, tables):
            options.check_apart(path, inputs)
    else:
        format = options.record_format(None, format)
    samples = read_samples(
        inputs, kind=kind, split=split, text_column=text_column, face_value=face_value, by=by
    )
    rows = [
        {"kind": each.kind, "lang": each.lang} | row for each in samples for row in summary(each)
    ]
    if format and not output:
        write_records(rows, SUMMARY, format, None)
    elif sys.stdout.isatty():
        show_table(rows)
    if not output:
        say("For lengths, connectives, fits and similarity, with figures, give -o FOLDER.")
        return
    analyses = [Analysis.of(sample, seed) for sample in samples]
    for note in (note for analysis in analyses for note in analysis.notes):
        say(note)
    write_folder(analyses, output, tables)
    say(f"Wrote the tables and figures in {output}.")
