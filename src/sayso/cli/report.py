"""`sayso report`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sayso.cli import options
from sayso.cli.terminal import counted, say, with_progress
from sayso.errors import SaysoError
from sayso.mining.miner import Mined, Miner
from sayso.records import Document

if TYPE_CHECKING:
    from sayso.analysis.study import Analysis

_COLUMNS_OFFERED = 5
_ROLES = {
    "rating": "rating",
    "period": "date",
    "version": "version",
    "product": "product",
    "named": "segment",
}


def _column(role: str) -> object:
    return Option(help=f"The {role} column, or none. Found by its name if not given.")


def report(
    inputs: options.Inputs = None,
    output: Annotated[
        list[Path] | None,
        Option(
            "--output",
            "-o",
            help="The page, as .html; or a table, as .csv, .xlsx, .jsonl or .parquet. "
            "Repeatable. report.html if not given.",
        ),
    ] = None,
    format: Annotated[
        str | None, Option(help="jsonl or csv: write the table to standard output.")
    ] = None,
    table: Annotated[str, Option(help="The table to write: themes, quotes or rates.")] = "themes",
    themes: Annotated[
        Path | None,
        Option(help="Renames, merges and hides themes. themes.toml beside the input if not given."),
    ] = None,
    segment: Annotated[
        list[str] | None, Option(help="A further column to divide and filter by. Repeatable.")
    ] = None,
    rating_column: Annotated[str | None, _column("rating")] = None,
    date_column: Annotated[str | None, _column("date")] = None,
    version_column: Annotated[str | None, _column("version")] = None,
    product_column: Annotated[str | None, _column("product")] = None,
    date_order: Annotated[
        str | None, Option(help="dmy or mdy, for dates such as 01/02/2024.")
    ] = None,
    keep_copies: Annotated[
        bool, Option("--keep-copies", help="Count every copy of a long text.")
    ] = False,
    patterns: Annotated[bool, Option(help="Put recurring wordings on the page.")] = True,
    title: Annotated[str | None, Option(help="The page's. The input's name if not given.")] = None,
    model: options.ModelName = "default",
    text_column: options.TextColumns = None,
    id_column: options.IdColumn = None,
    lang: options.Lang = None,
    answers_are: options.AnswersAre = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    workers: options.Workers = None,
    quiet: options.Quiet = False,
) -> None:
    """Turn reviews, a survey or saved findings into themes, trends and quotes on one page."""
    from sayso.analysis.edits import edits_beside, read_edits
    from sayso.analysis.segments import Columns
    from sayso.analysis.study import analyse
    from sayso.cli.feedback import open_feedback
    from sayso.report.outputs import check_output, write_report

    targets: list[Path | None] = [*output] if output else [None if format else Path("report.html")]
    for target in targets:
        check_output(target, format, table)
    themes = themes or edits_beside(inputs or [])
    edits = read_edits(themes) if themes else []
    read = open_feedback(
        inputs, text_column, id_column, input_format, encoding, outputs=targets, quiet=quiet
    )
    if read.findings is not None and (model != "default" or answers_are):
        raise SaysoError("these findings are mined already. Give their source alone to mine again.")

    def mine(documents: list[Document]) -> Iterable[Mined]:
        miner = Miner(model, lang=lang, answers_are=answers_are, workers=workers)
        return with_progress(miner.outcomes(documents), len(documents), "Mining", shown=not quiet)

    # Each note is said once, and as early as it is known.
    note_once = cache(say)
    columns = Columns(
        rating=rating_column,
        date=date_column,
        version=version_column,
        product=product_column,
        segments=segment or (),
        date_order=date_order,
    )
    analysis = analyse(
        read.documents,
        findings=read.findings,
        miner=mine,
        columns=columns,
        edits=edits,
        keep_copies=keep_copies,
        notify=note_once,
    )
    settings = {
        "Input": ", ".join(Path(file).name for file in read.files),
        "Model": model if read.findings is None else "That of the saved findings",
        "Language": lang or "Detected for each text",
        "Answers are": answers_are,
        "Themes file": themes and themes.name,
    }
    for target in targets:
        write_report(
            analysis,
            target,
            format=format,
            table=table,
            title=title or Path(read.files[-1]).resolve().name.strip("-") or "Feedback",
            settings={name: value for name, value in settings.items() if value},
            patterns=patterns,
            notify=None if quiet else say,
        )
    for note in analysis.notes:
        note_once(note)
    if not quiet:
        say(analysis.corpus.counts.summary())
        if not analysis.is_partial:
            _say_columns(analysis)
        _say_themes(analysis, themes)
        if written := ", ".join(str(target) for target in targets if target):
            say(f"Wrote {written}.")


def _say_columns(analysis: "Analysis") -> None:
    from sayso.analysis.segments import unused_segments

    known = [each for each in analysis.segments if each.role in _ROLES]
    if used := [f"'{each.name}' as {_ROLES[each.role]}" for each in known]:
        say(f"Used {', '.join(used)}.")
    if unused := unused_segments(analysis.corpus.rows, analysis.segments)[:_COLUMNS_OFFERED]:
        say(f"To divide by {' or '.join(map(repr, unused))}, add --segment and the column's name.")


def _say_themes(analysis: "Analysis", edits: Path | None) -> None:
    themes = counted(len(analysis.themes), "theme")
    applied = f", with {edits} applied" if edits else ""
    if any(each.role in ("period", "version") for each in analysis.segments):
        say(f"{themes}, {len(analysis.rising)} rising{applied}.")
    else:
        say(f"{themes}{applied}. There are no periods or versions to compare, so no trends.")
