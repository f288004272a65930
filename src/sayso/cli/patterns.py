"""`sayso patterns`."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sayso.cli import options
from sayso.cli import patterns_options as shared
from sayso.cli.terminal import counted, progress_bar, say, teller
from sayso.errors import SaysoError
from sayso.files.columns import column_named
from sayso.files.documents import Documents
from sayso.files.writers import write_records
from sayso.patterns.results import Survey
from sayso.patterns.settings import MANY_USES, Regime

if TYPE_CHECKING:
    from sayso.patterns.templates import Templates

_DEFAULT = Regime()
_SHOWN_ON_A_TERMINAL = 10
_IN_MUCH = f"or from {MANY_USES:,} uses of a term"


def patterns(
    inputs: options.Inputs = None,
    term: Annotated[
        list[str] | None, Option(help="A key term. Repeatable. Found by keyness if not given.")
    ] = None,
    output: options.Output = None,
    format: options.Format = None,
    key_terms: Annotated[int, Option(min=1, help="How many terms to find, without --term.")] = 8,
    top: Annotated[
        int | None, Option(min=1, help="Patterns a term.  [default: 10 on a terminal, else all]")
    ] = None,
    examples: Annotated[int, Option(min=0, help="Concordance lines a pattern.")] = 3,
    save: Annotated[Path | None, Option(help="Save the patterns to this JSON file.")] = None,
    apply: Annotated[
        Path | None, Option(help="Extract the matches of saved patterns, instead of learning.")
    ] = None,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Compare alternatives between its values.")
    ] = None,
    raw: Annotated[bool, Option("--raw", help="The selected H-groups, with no clean-up.")] = False,
    increment: Annotated[int, Option(help="Snippets grow by 2, 3 or 4 words a side.")] = 4,
    whole_clauses: Annotated[
        bool, Option("--whole-clauses", help="Learn from clauses instead of growing snippets.")
    ] = False,
    rounds: Annotated[int, Option(help="Selections from each snippet file.")] = _DEFAULT.rounds,
    window: Annotated[
        int | None, Option(help=f"{shared.WINDOW}  [default: 4, {_IN_MUCH} 5]")
    ] = None,
    alpha: Annotated[
        float | None, Option(help=f"{shared.ALPHA}  [default: 0.1, {_IN_MUCH} 0.01]")
    ] = None,
    eta: shared.Eta = _DEFAULT.eta,
    omega: shared.Omega = _DEFAULT.omega,
    mode: shared.Mode = _DEFAULT.mode,
    max_clauses: Annotated[
        int | None, Option(min=1, help="Learn from a sample of this many clauses a term.")
    ] = None,
    seed: shared.Seed = 0,
    text_column: options.TextColumns = None,
    id_column: options.IdColumn = None,
    lang: options.Lang = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    workers: options.Workers = None,
    quiet: options.Quiet = False,
) -> None:
    """Find the phrases that people keep using around key terms."""
    from sayso.patterns.templates import Templates

    format = options.record_format(output, format)
    options.check_outputs([output, save], [*(inputs or ()), apply])
    regime = Regime(
        increment=None if whole_clauses else increment,
        rounds=rounds,
        window=window,
        alpha=alpha,
        eta=eta,
        omega=omega,
        mode=mode,
    )
    templates = Templates.load(apply) if apply else None
    documents = options.open_inputs(
        inputs, text_column, id_column, input_format, encoding, quiet=quiet
    )
    by, tell = by and _segment_column(by, documents), teller(quiet)
    if templates is None:
        from sayso.patterns.survey import find_patterns

        with progress_bar("Learning", shown=not quiet) as advance:
            survey = find_patterns(
                documents,
                term or (),
                regime=regime,
                raw=raw,
                key_terms=key_terms,
                examples=examples,
                most_clauses=max_clauses,
                lang=lang,
                seed=seed,
                workers=workers,
                notify=tell,
                progress=advance,
            )
        templates = Templates.of(survey.best(top))
    elif term:
        templates = templates.for_terms(term)
    # Saved before anything is printed, since a closed pipe ends the run.
    if save and templates.templates:
        templates.save(save)
    if not apply:
        if not by:
            _write_patterns(survey, top, format, output)
        _say_found(survey, top or (None if format or by else _SHOWN_ON_A_TERMINAL), tell)
    if by:
        _write_contrasts(templates, documents, by, format, output, tell)
    elif apply:
        matches = _write_extractions(templates, documents, format, output)
        rows = counted(documents.rows, "row")
        tell(f"The saved patterns matched {counted(matches, 'time')} in {rows}.")
    if save and not templates.templates:
        raise SaysoError(f"there are no patterns to save, so {save} was not written.")
    shared.say_written([output, save], tell)


def _segment_column(name: str, documents: Documents) -> str:
    if not documents.meta_types:
        raise SaysoError("--by needs a column besides the text and its id, and the input has none.")
    return column_named(name, list(documents.meta_types), "the input")


def _write_patterns(
    survey: Survey, top: int | None, format: str | None, output: Path | None
) -> None:
    if format:
        layout = {"term": str, "lang": str, "pattern": str, "count": int, "score": float}
        records = (asdict(each) for term in survey.best(top).terms for each in term.patterns)
        write_records(records, layout | {"parts": str, "examples": str}, format, output)
    else:
        from sayso.cli.patterns_view import show_terms

        show_terms(survey.best(top or _SHOWN_ON_A_TERMINAL).terms)


def _say_found(survey: Survey, shown: int | None, tell: Callable[[str], None]) -> None:
    # An empty result is explained even when quiet.
    for note in survey.notes:
        (tell if survey.terms else say)(note)
    sizes = [len(term.patterns) for term in survey.terms]
    if sizes:
        tell(
            f"Found {counted(sum(sizes), 'pattern')} around {counted(len(sizes), 'term')} in "
            f"{counted(survey.documents, 'text')}."
            + (" Counts are of the sampled clauses." if survey.is_capped else "")
            + (
                f" Each term's best {shown} are given: see --top."
                if max(sizes) > (shown or max(sizes))
                else ""
            )
        )


def _write_extractions(
    templates: "Templates", documents: Documents, format: str | None, output: Path | None
) -> int:
    """Returns their number."""
    numbers = count()
    extractions = (each for each, _ in zip(templates.extract(documents), numbers, strict=False))
    if format:
        layout = {"doc": documents.id_type, "file": str, "column": str, "term": str, "lang": str}
        layout |= {"pattern": str, "text": str, "start": int, "end": int, "values": str}
        rest = {"slots": str, "meta": documents.meta_types}
        write_records((each.to_dict() for each in extractions), layout | rest, format, output)
    else:
        from sayso.cli.patterns_view import show_extractions

        show_extractions(extractions)
    return next(numbers)


def _write_contrasts(
    templates: "Templates",
    documents: Documents,
    by: str,
    format: str | None,
    output: Path | None,
    tell: Callable[[str], None],
) -> None:
    from sayso.cli.patterns_view import show_contrasts
    from sayso.patterns.contrasts import Contrast, compare_segments

    contrasts = compare_segments(templates.with_slots().extract(documents), by)
    if not contrasts:
        tell(f"No slot is filled often enough, under two values of '{by}', to compare them.")
    if format:
        write_records(map(asdict, contrasts), Contrast.__annotations__, format, output)
    elif contrasts:
        show_contrasts(contrasts)
