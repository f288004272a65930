"""Talking to the person at the terminal, on standard error."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from sayso.mining.miner import Summary
from sayso.records import KINDS

Item = TypeVar("Item")

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text, at the same length, with nothing that a terminal would take as a command."""
    return _CONTROL.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def say(message: str) -> None:
    """A log that is closed or full is no reason to give up the work that it tells of."""
    with suppress(OSError):
        print(printable(message), file=sys.stderr)


def teller(quiet: bool) -> Callable[[str], None]:
    """`say`, or under --quiet a function that says nothing."""
    return (lambda message: None) if quiet else say


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress_bar(action: str, *, shown: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Give a function to call with the work done and the work in all."""
    if not (shown and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    columns = *progress.Progress.get_default_columns(), progress.MofNCompleteColumn()
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(action, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def with_progress(
    items: Iterable[Item], total: int, action: str, *, shown: bool = True
) -> Iterator[Item]:
    with progress_bar(action, shown=shown) as advance:
        advance(0, total)
        for done, item in enumerate(items, 1):
            yield item
            if done % 50 == 0:
                advance(done, total)


def say_summary(rows: int, summary: Summary) -> None:
    def by_language(counts: Counter[str]) -> str:
        listed = ", ".join(f"{lang} {number:,}" for lang, number in counts.most_common())
        return f" ({listed})" if counts else ""

    say(
        f"Read {counted(rows, 'row')}. Mined {counted(summary.mined.total(), 'text')}"
        f"{by_language(summary.mined)}. Skipped {summary.blank:,} blank and "
        f"{summary.foreign.total():,} in other languages{by_language(summary.foreign)}."
    )
    kinds = ", ".join(counted(summary.found[kind], kind) for kind in KINDS)
    say(f"Found {summary.found.total():,}: {kinds}.")
