"""`sayso mine`."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import sayso
from sayso.cli import options
from sayso.cli.terminal import say, say_summary, teller, with_progress
from sayso.files.atomic import progress_file, replacing
from sayso.files.findings import findings_layout
from sayso.files.writers import write_draft, write_records
from sayso.mining.finder import model_fingerprint
from sayso.mining.miner import Mined, Miner, Summary
from sayso.mining.resuming import Job, resumed_outcomes
from sayso.records import KINDS, TYPES, Finding

_TOO_MANY_TO_READ = 100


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
    settings: dict[str, Any] = {
        "lang": lang,
        "kinds": sorted(kind or ()),
        "types": sorted(type or ()),
        "min_score": min_score,
        "answers_are": answers_are,
    }
    fingerprint = model_fingerprint(model)
    miner = Miner(model, workers=workers, **settings)
    documents = options.open_inputs(
        inputs, text_column, id_column, input_format, encoding, output=output, quiet=quiet
    )
    summary, layout = Summary(), findings_layout(documents)

    def findings(outcomes: Iterable[Mined]) -> Iterator[Finding]:
        # A bar would tangle with findings that scroll down the same terminal.
        shown = not quiet and (output is not None or not sys.stdout.isatty())
        for outcome in with_progress(outcomes, len(documents), "Mining", shown=shown):
            summary.add(outcome)
            yield from outcome.findings

    if output and format:
        job = Job(documents, sayso.__version__, fingerprint, {**settings, "format": format})
        with replacing(output) as draft, _telling_how_to_resume(progress_file(draft)) as progress:
            outcomes = resumed_outcomes(miner, job, progress, notify=teller(quiet), warn=say)
            write_draft(map(Finding.to_dict, findings(outcomes)), layout, format, draft)
    elif format:
        records = map(Finding.to_dict, findings(miner.outcomes(documents)))
        write_records(records, layout, format, None)
    else:
        from sayso.cli.view import show_findings

        found = findings(miner.outcomes(documents))
        show_findings(found, with_source=documents.has_several_sources)
    if not quiet:
        say_summary(documents.rows, summary)
        if output:
            say(f"Wrote {output}.")
        elif not format and summary.found.total() > _TOO_MANY_TO_READ:
            say("To save them, add -o findings.xlsx. To group them into themes, run sayso report.")


@contextmanager
def _telling_how_to_resume(progress: Path | None) -> Iterator[Path | None]:
    try:
        yield progress
    except BaseException:
        if progress and progress.exists():
            say(f"Progress is saved in {progress.parent.name}. Run the same command to resume.")
        raise
