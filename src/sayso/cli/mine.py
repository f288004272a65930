"""`sayso mine`."""

import sys
from collections.abc import Iterator
from typing import Annotated

from typer import Option

from sayso.cli import options
from sayso.cli.terminal import say, say_summary, with_progress
from sayso.files.findings import findings_layout
from sayso.files.writers import write_records
from sayso.mining.miner import Miner, Summary
from sayso.records import KINDS, TYPES, Finding


def mine(
    inputs: options.Inputs = None,
    output: options.Output = None,
    format: options.Format = None,
    model: options.ModelName = "default",
    text_column: options.TextColumns = None,
    id_column: options.IdColumn = None,
    lang: options.Lang = None,
    answers_are: options.AnswersAre = None,
    kind: Annotated[
        list[str] | None, Option(help=f"Keep only {', '.join(KINDS)}. Repeatable.")
    ] = None,
    type: Annotated[
        list[str] | None, Option(help=f"Keep only {', '.join(TYPES)}. Repeatable.")
    ] = None,
    min_score: Annotated[
        float | None, Option(help="Keep findings that score this or more, from 0 to 1.")
    ] = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    workers: options.Workers = None,
    quiet: options.Quiet = False,
) -> None:
    """Find the conditions, suggestions and reasons in reviews, tickets, surveys or posts."""
    format = options.record_format(output, format)
    miner = Miner(
        model,
        lang=lang,
        kinds=kind or (),
        types=type or (),
        min_score=min_score,
        answers_are=answers_are,
        workers=workers,
    )
    documents = options.open_inputs(
        inputs, text_column, id_column, input_format, encoding, output=output, quiet=quiet
    )
    summary = Summary()

    def findings() -> Iterator[Finding]:
        # A bar would tangle with findings that scroll down the same terminal.
        shown = not quiet and (output is not None or not sys.stdout.isatty())
        for outcome in with_progress(
            miner.outcomes(documents), len(documents), "Mining", shown=shown
        ):
            summary.add(outcome)
            yield from outcome.findings

    if format:
        write_records(map(Finding.to_dict, findings()), findings_layout(documents), format, output)
    else:
        from sayso.cli.view import show_findings

        show_findings(findings(), with_source=documents.has_several_sources)
    if not quiet:
        say_summary(documents.rows, summary)
        if output:
            say(f"Wrote {output}.")
