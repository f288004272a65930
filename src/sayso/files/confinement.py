"""Unpacking workbooks and Parquet in a process of their own.

A few bytes of either can ask for gigabytes, and a reader that is refused them ends the process.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress

from sayso.errors import SaysoError
from sayso.files import unpacker
from sayso.files.source import Source

MOST_MEMORY = 4_000_000_000
"""In bytes. A sheet of a million rows and twenty columns takes about half of it."""

_SECONDS_BETWEEN_LOOKS = 0.1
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


def unpack(sources: Sequence[Source], format: str) -> list[bytes]:
    """The lines that the unpacker writes for these files, if it ends within the limits."""
    settings = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "PYTHONUTF8": "1"}
    with tempfile.TemporaryFile("w+", prefix="sayso-") as jobs:
        # A name such as /dev/stdin would mean another file to the other process.
        json.dump([(str(each.plain_path.resolve()), each.most_unpacked) for each in sources], jobs)
        jobs.seek(0)
        with subprocess.Popen(
            [sys.executable, "-P", unpacker.__file__, format],
            stdin=jobs,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **settings, "RUST_BACKTRACE": "0"},
        ) as process:
            try:
                written, said, outgrew = _watch(process)
            finally:
                process.kill()
    lines = written.splitlines()
    if (finished := lines.count(b"")) == len(sources):
        return [*filter(None, lines)]
    status = unpacker.TOO_LARGE if outgrew else process.returncode
    raise _failure(sources[finished], format, status, said.decode(errors="replace"))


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
