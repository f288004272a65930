"""Writes that take effect only on success."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sayso.errors import SaysoError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write a file or a folder at; it becomes `path` if the block succeeds."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        # A device or a pipe, such as /dev/null, is written to and never replaced.
        yield path
        return
    target = path.resolve()
    try:
        workspace = Path(tempfile.mkdtemp(prefix=f".{target.name}.", dir=target.parent))
    except OSError as error:
        raise SaysoError(
            f"cannot write {path}: {error.strerror}. Choose another folder."
        ) from error
    draft, earlier = workspace / target.name, workspace / f"{target.name}.earlier"
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        if draft.is_file():
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
        elif target.is_dir():
            target.rename(earlier)
        draft.replace(target)
    finally:
        if earlier.exists() and not target.exists():
            earlier.rename(target)
        shutil.rmtree(workspace, ignore_errors=True)
