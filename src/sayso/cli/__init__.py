"""The command line. Each command imports its machinery when it runs, so that all start quickly."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Annotated, NoReturn, TextIO

import typer

import sayso
from sayso.cli.terminal import say
from sayso.errors import SaysoError
from sayso.files.atomic import NO_ROOM

# Each is a function of that name in a module of that name.
_COMMANDS = (
    "mine",
    "report",
    "why",
    "patterns",
    "grammar",
    "label",
    "train",
    "evaluate",
    "describe",
)
_WHERE_ROOM_IS_NEEDED = " Make room for the output, and in the folder for temporary files."


def command_line(names: Sequence[str] = _COMMANDS) -> typer.Typer:
    """The program, with only these commands loaded."""
    app = typer.Typer(
        help="Find what people ask for, when things hold or break, and why.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_options)
    for name in names:
        command = getattr(import_module(f"sayso.cli.{name}"), name)
        # Unless it is given, the summary is cut to fit one line.
        app.command(short_help=command.__doc__)(command)
    return app


def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version:
        print(f"sayso {sayso.__version__}")
        raise typer.Exit


def main() -> None:
    _prepare_streams()
    warnings.showwarning = lambda message, *_, **__: say(f"sayso: {message}")
    stops, status = _stop_by_exception(), 0
    try:
        _run()
    except BaseException as error:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if stops:
            # A library may have turned the exception that the signal raised into one of its own.
            say("Interrupted.")
        status = 128 + stops[0] if stops else _explain(error)
        # Half-written files would complain of the same failure as they are dropped.
        sys.unraisablehook = lambda _: None
    if status or not _flush(sys.stderr):
        _leave(status)


def _run() -> None:
    app = command_line([name for name in _COMMANDS if [name] == sys.argv[1:2]] or _COMMANDS)
    try:
        app(prog_name="sayso")
    except SystemExit as exit:
        if exit.code:
            raise
    sys.stdout.flush()


def _prepare_streams() -> None:
    # A scheduler may start a command with any of these closed.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _stop_by_exception() -> list[int]:
    """So that unfinished files are removed on the way out. The list gets each signal's number."""
    stops: list[int] = []

    def stop(number: int, _: object) -> None:
        stops.append(number)
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, stop)
    return stops


def _explain(error: BaseException) -> int:
    """Say what went wrong, and give the exit status. A fault of sayso's own is raised again."""
    match error:
        case SystemExit(code=int(status)):
            return status
        case BrokenPipeError():
            pass  # The reader, such as `head`, has all that it wants.
        case SaysoError():
            say(f"sayso: {error}")
        case OSError():
            place = f"{error.filename}: " if error.filename else ""
            remedy = _WHERE_ROOM_IS_NEEDED if error.errno in NO_ROOM else ""
            say(f"sayso: {place}{error.strerror or error}.{remedy}")
        case MemoryError():
            say("sayso: there is not enough memory. Divide the input, or use fewer --workers.")
        case _:
            raise error
    return 1


def _flush(stream: TextIO) -> bool:
    try:
        stream.flush()
    except OSError:
        return False
    return True


def _leave(status: int) -> NoReturn:
    """Python's own exit would wait for the batches in hand, and fail again on a broken stream."""
    gc.collect()  # An abandoned progress bar gives the cursor back.
    atexit._run_exitfuncs()
    _flush(sys.stdout)
    _flush(sys.stderr)
    os._exit(status)
