"""Unpacking workbooks and Parquet in a process of their own.

A few bytes of either can ask for gigabytes, and a reader that is refused them ends the process.
"""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from sayso.errors import SaysoError
from sayso.files import unpacker
from sayso.files.source import Source

MOST_MEMORY = 4_000_000_000
"""In bytes. A sheet of a million rows and twenty columns takes about half of it."""

_SECONDS_BETWEEN_LOOKS = 0.1
# Their paths must fit on a command line, which on Windows has 32,767 characters.
_FILES_IN_A_PROCESS = 100
_OUT_OF_ROOM = re.compile("memory allocation|Cell limit exceeded|Offset overflow")
_STRAY_CELL_REMEDY = "Delete any stray cell far from the table (Ctrl+End goes to the last)"
_TOO_LARGE = {
    "xlsx": f"{_STRAY_CELL_REMEDY}, or save the sheet as CSV.",
    "parquet": "Export it again without its largest cells.",
}
_UNREADABLE = {
    "xlsx": "is not a readable workbook ({}). Save it again, with no password.",
    "parquet": "is not readable Parquet ({}). Export it again.",
}


def unpack(source: Source, format: str) -> list[bytes]:
    """The lines that the unpacker writes for this file, if it ends within the limits."""
    with source.plain_file() as file:
        return _run([(unpacker.STANDARD_INPUT, source)], format, file)


def check_together(sources: Sequence[Source], format: str) -> None:
    """Raise unless each of these plain files unpacks within the limits."""
    # A name such as /dev/stdin would mean another file to the other process.
    jobs = [(str(each.path.resolve()), each) for each in sources]
    for first in range(0, len(jobs), _FILES_IN_A_PROCESS):
        _run(jobs[first : first + _FILES_IN_A_PROCESS], format, subprocess.DEVNULL)


def _run(jobs: list[tuple[str, Source]], format: str, stdin: IO[bytes] | int) -> list[bytes]:
    settings = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "PYTHONUTF8": "1"}
    arguments = (each for path, source in jobs for each in (path, str(source.most_unpacked)))
    with subprocess.Popen(
        [sys.executable, "-P", unpacker.__file__, format, *arguments],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, **settings, "RUST_BACKTRACE": "0"},
    ) as process:
        try:
            written, said, outgrew = _watch(process)
        finally:
            process.kill()
    lines = written.splitlines()
    if (finished := lines.count(b"")) == len(jobs):
        return [*filter(None, lines)]
    status = unpacker.TOO_LARGE if outgrew else process.returncode
    raise _failure(jobs[finished][1], format, status, said.decode(errors="replace"))


def unreadable(source: Source, format: str, cause: object) -> SaysoError:
    return SaysoError(f"{source} {_UNREADABLE[format].format(cause)}")


def _watch(process: subprocess.Popen[bytes]) -> tuple[bytes, bytes, bool]:
    """Its output, its errors, and whether it was ended for taking too much memory."""
    while True:
        with suppress(subprocess.TimeoutExpired):
            return *process.communicate(timeout=_SECONDS_BETWEEN_LOOKS), False
        # Importing this takes longer than unpacking a small file.
        import psutil

        with suppress(psutil.NoSuchProcess):
            if psutil.Process(process.pid).memory_info().rss > MOST_MEMORY:
                process.kill()
                return *process.communicate(), True


def _failure(source: Source, format: str, status: int, said: str) -> SaysoError:
    detail = said.strip().rpartition("\n")[2][:200]
    if status == unpacker.TOO_LARGE or _OUT_OF_ROOM.search(said):
        return SaysoError(f"{source} takes too much memory to open. {_TOO_LARGE[format]}")
    if status == unpacker.TOO_PACKED:
        return source.too_packed()
    if status == unpacker.STRAY_CELL:
        return SaysoError(
            f"{source}: the sheet '{detail}' is mostly empty columns. {_STRAY_CELL_REMEDY}."
        )
    return unreadable(source, format, detail or "its reader stopped")
