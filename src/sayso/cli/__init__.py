"""The command line. Each command imports its machinery when it runs, so that all start quickly."""

import io
import os
import signal
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

import sayso
from sayso.cli.terminal import say
from sayso.errors import SaysoError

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
_INTERRUPTED = 130

app = typer.Typer(
    help="Find what people ask for, when things hold or break, and why.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version:
        print(f"sayso {sayso.__version__}")
        raise typer.Exit


def main() -> None:
    # As an exception, termination removes unfinished files on its way out.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: say(f"sayso: {message}")
    for name in [name for name in _COMMANDS if [name] == sys.argv[1:2]] or _COMMANDS:
        app.command()(getattr(import_module(f"sayso.cli.{name}"), name))
    try:
        app(prog_name="sayso")
    except SaysoError as error:
        _fail(str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}.")
    except MemoryError:
        _fail("there is not enough memory. Divide the input, or use fewer --workers.")
    except SystemExit as exit:
        if exit.code == _INTERRUPTED:
            say("Interrupted.")
        raise


def _fail(message: str) -> None:
    say(f"sayso: {message}")
    # Output that could not be written would fail again, noisily, when Python flushes it at exit.
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(1)
