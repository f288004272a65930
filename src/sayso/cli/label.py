"""`sayso label`."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sayso.cli import options
from sayso.cli.terminal import counted, printable, progress_bar, say
from sayso.errors import SaysoError, check_choice, require_extra
from sayso.files.writers import write_records
from sayso.labelling.plan import Plan
from sayso.records import KINDS

if TYPE_CHECKING:
    from sayso.labelling.server import Listener
    from sayso.labelling.store import Store

_STORE = Path("labels.db")


def label(
    inputs: options.Inputs = None,
    store: Annotated[Path, Option(help="The file that holds the tasks and labels.")] = _STORE,
    task: Annotated[
        str | None, Option(help="The name of a new task, or the one to assign, show or export.")
    ] = None,
    model: options.ModelName = Plan.model,
    kind: Annotated[
        list[str] | None, Option(help=f"Label only {', '.join(KINDS)}. Repeatable.")
    ] = None,
    size: Annotated[int, Option(help="Doubtful sentences to train on.")] = Plan.size,
    sample: Annotated[int, Option(help="Random sentences to evaluate on.")] = Plan.sample,
    blind: Annotated[bool, Option(help="Show no proposals on the random sample.")] = Plan.blind,
    labeller: Annotated[
        list[str] | None, Option(help="Give this person the task and a link. Repeatable.")
    ] = None,
    overlap: Annotated[
        int, Option(help="The percentage of a new task that every labeller gets.")
    ] = Plan.overlap,
    imports: Annotated[
        list[Path] | None, Option("--import", help="Add labels from JSON Lines or IOB, and stop.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Export to a .jsonl or .iob file.")
    ] = None,
    format: Annotated[str | None, Option(help="Export as jsonl or iob.")] = None,
    status: Annotated[bool, Option("--status", help="Show progress and agreement.")] = False,
    text_column: options.TextColumns = None,
    id_column: options.IdColumn = None,
    lang: options.Lang = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    host: Annotated[str, Option(help="Listen here. 0.0.0.0 admits other machines.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    url: Annotated[str | None, Option(help="The address that people use, behind a proxy.")] = None,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
) -> None:
    """Correct a model's findings in a browser, to train and evaluate on your own texts."""
    from sayso.labelling import exchange, tasks
    from sayso.labelling.store import Store

    plan = Plan(
        name=task,
        model=model,
        kinds=tuple(kind or KINDS),
        size=size,
        sample=sample,
        blind=blind,
        overlap=overlap,
        lang=lang,
        labellers=tuple(labeller or ()),
    )
    options.check_apart(output, [*map(str, [store, *(imports or ())]), *(inputs or ())])
    if misplaced := [name for name in inputs or () if name.endswith(_STORE.suffix)]:
        raise SaysoError(f"{misplaced[0]} is not texts. Open it with --store {misplaced[0]}.")
    exports = bool(output or format) and not status
    format = exchange.export_format(output, format) if exports else format
    serves = not (imports or status) and (not exports or bool(inputs and output))
    listener = _listen(host, port, url) if serves else None
    documents = (
        options.open_inputs(inputs, text_column, id_column, input_format, encoding)
        if inputs
        else None
    )
    imported = [(path, exchange.read_import(path, plan.kinds)) for path in imports or ()]
    opened = Store(store, create=bool(listener or inputs or imports))
    for path, rows in imported:
        _say_all(tasks.import_task(opened, path, rows, plan).notes)
    if documents is not None:
        with progress_bar("Choosing sentences") as advance:
            outcome = tasks.create_task(opened, documents, plan, advance)
        _say_all(outcome.notes)
    # With something to add, --task names the new task and selects nothing.
    selected = None if inputs or imports else task
    if not (inputs or imports):
        tasks.assign(opened, opened.tasks(selected), plan.labellers)
    if listener:
        _serve(opened, listener, model, output, browser=browser and sys.stderr.isatty())
    if status:
        _show_status(opened, selected, output, format)
    if exports:
        _say_all(exchange.export(opened, opened.tasks(selected), output, format))


def _listen(host: str, port: int, url: str | None) -> "Listener":
    require_extra("label", "flask", "waitress")
    from sayso.labelling.server import Listener

    return Listener(host, port, url)


def _say_all(notes: list[str]) -> None:
    for note in notes:
        say(note)


def _serve(
    store: "Store", listener: "Listener", model: str, output: Path | None, *, browser: bool
) -> None:
    if listener.site.is_exposed:
        say("Links and texts cross the network unencrypted. For HTTPS, use a proxy and --url.")
    then = f", which also writes {output}" if output else ""
    say(f"Labels are saved in {store.path} as you go. Stop with Ctrl+C{then}.")
    say("Each link is its owner's key:")
    for person in store.people():
        print(printable(f"{person.name}: {listener.site.link(person.secret)}"), flush=True)
    listener.serve(store, model, browser=browser)
    which = "" if store.path == _STORE else f" --store {shlex.quote(str(store.path))}"
    say("\nStopped." if output else f"\nStopped. Export with: sayso label{which} -o labels.jsonl")


def _show_status(store: "Store", name: str | None, output: Path | None, format: str | None) -> None:
    from sayso.cli.view import show_table
    from sayso.labelling.progress import task_progress

    reports = [task_progress(store, task) for task in store.tasks(name)]
    if output or format:
        write_records(reports, {}, check_choice("format", format or "jsonl", ["jsonl"]), output)
        return
    for report in reports:
        done = f"{report['labelled']:,} of {counted(report['sentences'], 'sentence')} labelled"
        print(printable(f"\n{report['name']}: {done}, {report['to_review']:,} to review."))
        show_table(report["labellers"])
        if report["agreement"]:
            print()
            show_table(report["agreement"])
