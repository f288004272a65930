"""`sayso why`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sayso.cli import options
from sayso.cli.terminal import counted, printable, say
from sayso.errors import SaysoError
from sayso.files.source import Source
from sayso.files.writers import write_records

if TYPE_CHECKING:
    from sayso.analysis.why.answers import Answer

_ANSWERS_GROUPED = 200
_FURTHER_SOURCES = 4


def why(
    arguments: Annotated[
        list[str] | None,
        Argument(
            metavar="[QUESTION] INPUT...",
            help="The question in quotation marks, then the files to answer it from.",
            show_default=False,
        ),
    ] = None,
    questions: Annotated[
        Path | None, Option(help="A file with one question a line, in place of QUESTION.")
    ] = None,
    top: Annotated[int, Option(min=1, help="The most answers to give to each question.")] = 10,
    output: options.Output = None,
    format: options.Format = None,
    model: options.ModelName = "default",
    text_column: options.TextColumns = None,
    id_column: options.IdColumn = None,
    lang: options.Lang = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    quiet: options.Quiet = False,
) -> None:
    """Answer a why-question with ranked quotes from reviews, tickets, surveys or posts."""
    from sayso.analysis.why.answers import Answerer, answer_layout
    from sayso.analysis.why.repeats import group_answers
    from sayso.cli.feedback import open_feedback

    format = options.record_format(output, format)
    asked, paths = _questions_and_inputs(arguments or [], questions)
    options.check_apart(output, [str(questions)] if questions else [])
    inputs = open_feedback(
        paths, text_column, id_column, input_format, encoding, outputs=[output], quiet=quiet
    )
    documents = inputs.texts()
    answerer = Answerer(documents, model=model, lang=lang)

    def answers(question: str, most: int) -> "list[Answer]":
        if not (found := answerer(question, most)):
            say(f'Nothing in {counted(len(documents), "text")} answers "{question}"')
        return found

    def records() -> Iterator[dict[str, object]]:
        return (answer.to_dict() for question in asked for answer in answers(question, top))

    if format:
        id_type = int if all(isinstance(each.id, int) for each in documents) else str
        write_records(records(), answer_layout(id_type), format, output)
        if output and not quiet:
            say(f"Wrote {output}.")
        return
    with_source = len({(each.file, each.column) for each in documents}) > 1
    for question in asked:
        if found := answers(question, max(top, _ANSWERS_GROUPED)):
            _show(group_answers(found)[:top], len(found), with_source)


def _questions_and_inputs(arguments: list[str], file: Path | None) -> tuple[list[str], list[str]]:
    if file:
        asked = [line.strip() for line in Source(file).lines() if line.strip()]
        if not asked:
            raise SaysoError(f"{file} has no questions. Write one on each line.")
        return asked, arguments
    question = arguments[0].strip() if arguments else ""
    if len(question.split()) < 2 and (not question or Path(question[:200]).suffix[1:].isalnum()):
        raise SaysoError(
            'give the question first, as in: sayso why "why do people cancel?" reviews.csv'
        )
    following = Path(arguments[1] if len(arguments) > 1 else "-")
    if " " not in question and not (
        following.suffix or following.exists() or following.name == "-"
    ):
        raise SaysoError("put quotation marks around the question.")
    return [question], arguments[1:]


def _show(groups: "Sequence[Sequence[Answer]]", weighed: int, with_source: bool) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def one_line(text: str) -> str:
        return printable(text).replace("\n", " ")

    def place(answer: "Answer") -> str:
        source = f"{answer.file} › {answer.column} › " if with_source else ""
        return one_line(f"{source}{answer.doc}")

    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for best, *others in groups:
        quote = Text(one_line(best.text))
        if best.reason:
            quote.stylize("magenta", best.reason.start - best.start, best.reason.end - best.start)
        sources = ", ".join(map(place, [best, *others[: 0 if with_source else _FURTHER_SOURCES]]))
        unlisted = len(others) - (0 if with_source else _FURTHER_SOURCES)
        quote.append(f"\ndoc {sources}" + (f" and {unlisted} more" if unlisted > 0 else ""), "dim")
        table.add_row(f"{1 + len(others)}×", quote)
    console = Console()
    console.print(Text(one_line(groups[0][0].question), "bold"), table)
    console.print(Text(f"Counts are of the {counted(weighed, 'sentence')} that fit best.\n", "dim"))
