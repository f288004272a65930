"""Unpacking workbooks and Parquet in a process of their own.

A few bytes of either can ask for gigabytes, and a reader that is refused them ends the process.
"""

import os
import re
import subprocess
import sys
from contextlib import suppress

from sayso.errors import SaysoError
from sayso.files import unpacker
from sayso.files.source import Source

MOST_MEMORY = 4_000_000_000
"""In bytes. A sheet of a million rows and twenty columns takes about half of it."""

_SECONDS_BETWEEN_LOOKS = 0.1
_OUT_OF_ROOM = re.compile("memory allocation|Cell limit exceeded")
_STRAY_CELL_REMEDY = "Delete any stray cell far from the table (Ctrl+End goes to the last)"
_TOO_LARGE = {
    "xlsx": f"{_STRAY_CELL_REMEDY}, or save the sheet as CSV.",
    "parquet": "Export it again without its largest cells.",
}
_UNREADABLE = {
    "xlsx": "is not a readable workbook ({}). Save it again, with no password.",
    "parquet": "is not readable Parquet ({}). Export it again.",
}


def unpack(source: Source, format: str) -> bytes:
    """What the unpacker writes for this file, if it gets to the end within the limits."""
    command = [sys.executable, "-P", unpacker.__file__, format, str(source.most_unpacked)]
    settings = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "PYTHONUTF8": "1"}
    with (
        source.seekable() as file,
        subprocess.Popen(
            command,
            stdin=file,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **settings, "RUST_BACKTRACE": "0"},
        ) as process,
    ):
        try:
            outputs = _outputs_within_memory(process)
        finally:
            process.kill()
    if outputs and not process.returncode:
        return outputs[0]
    said = outputs[1].decode(errors="replace") if outputs else ""
    detail = said.strip().rpartition("\n")[2][:200]
    if not outputs or process.returncode == unpacker.TOO_LARGE or _OUT_OF_ROOM.search(said):
        raise SaysoError(f"{source} takes too much memory to open. {_TOO_LARGE[format]}")
    if process.returncode == unpacker.TOO_PACKED:
        raise source.too_packed()
    if process.returncode == unpacker.STRAY_CELL:
        raise SaysoError(
            f"{source}: the sheet '{detail}' is mostly empty columns. {_STRAY_CELL_REMEDY}."
        )
    raise unreadable(source, format, detail or "its reader stopped")


def unreadable(source: Source, format: str, cause: object) -> SaysoError:
    return SaysoError(f"{source} {_UNREADABLE[format].format(cause)}")


def _outputs_within_memory(process: subprocess.Popen[bytes]) -> tuple[bytes, bytes] | None:
    while True:
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=_SECONDS_BETWEEN_LOOKS)
        # Importing this takes longer than unpacking a small file.
        import psutil

        with suppress(psutil.NoSuchProcess):
            if psutil.Process(process.pid).memory_info().rss > MOST_MEMORY:
                return None
