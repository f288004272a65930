"""Writes that take effect only on success."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sayso.errors import SaysoError
from sayso.files.workspace import holding_workspace

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

_DRAFT, _EARLIER, _PROGRESS = "draft-", "earlier", "progress"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write a file or a folder at; it becomes `path` if the block succeeds.

    A second writer of `path` is refused, and a draft that a killed one left is removed.
    """
    with ExitStack() as stack:
        stack.enter_context(_naming_a_full_disk(path))
        if _is_device(path):
            yield path
            return
        target = path.resolve()
        try:
            workspace = stack.enter_context(holding_workspace(path))
            stack.callback(_tidy, workspace, target)
            _tidy(workspace, target)
            draft = Path(tempfile.mkdtemp(prefix=_DRAFT, dir=workspace), path.name or target.name)
        except OSError as error:
            raise _cannot_write(path, error) from error
        yield draft
        if draft.is_file():
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        if draft.is_dir() and target.is_dir():
            target.rename(workspace / _EARLIER)
        draft.replace(target)
        (workspace / _PROGRESS).unlink(missing_ok=True)


def progress_file(draft: Path) -> Path | None:
    """Where the writer of a draft may keep what outlives a failure. A device has no such place."""
    return None if _is_device(draft) else draft.parent.with_name(_PROGRESS)


def check_writable(path: Path) -> None:
    """Refuse, before any work is spent, a file that could not be written."""
    if path.is_dir():
        raise SaysoError(f"{path} is a folder. Give a file's name.")
    if not _is_device(path) and not path.resolve().parent.is_dir():
        raise SaysoError(
            f"cannot write {path}: there is no folder {path.parent}. Make it, or choose another."
        )
    check_permitted(path)


def check_permitted(path: Path) -> None:
    """Refuse a file or folder that is read-only, or that would be made in a read-only folder."""
    if _is_device(path):
        return
    target = path.resolve()
    folder = next((each for each in target.parents if each.exists()), target)
    if target.exists() and not os.access(target, os.W_OK):
        raise SaysoError(f"cannot write {path}: it is read-only. Choose another name or folder.")
    if not os.access(folder, os.W_OK):
        raise SaysoError(f"cannot write {path}: {folder} is read-only. Choose another folder.")


def _is_device(path: Path) -> bool:
    """A device or a pipe, such as /dev/null, is written to and never replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


def _tidy(workspace: Path, target: Path) -> None:
    # A folder is replaced in two steps, and a run may have ended between them.
    earlier = workspace / _EARLIER
    if earlier.exists() and not target.exists():
        earlier.rename(target)
    for folder in (earlier, *workspace.glob(f"{_DRAFT}*")):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _naming_a_full_disk(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        raise _cannot_write(path, error) from error


def _cannot_write(path: Path, error: OSError) -> SaysoError:
    remedy = "Make room, or choose" if error.errno in NO_ROOM else "Choose"
    return SaysoError(f"cannot write {path}: {error.strerror}. {remedy} another folder.")
