"""The hidden folder beside an output, which one run at a time may use."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sayso.errors import SaysoError

_LONGEST_NAME = 200
"""In bytes. With its marks, the folder's name must fit the usual limit of 255."""


def workspace_of(path: Path) -> Path:
    target = path.resolve()
    name = os.fsencode(target.name)
    label = target.name if len(name) <= _LONGEST_NAME else f"{zlib.crc32(name):08x}"
    return target.with_name(f".{label}.sayso")


@contextmanager
def holding_workspace(path: Path) -> Iterator[Path]:
    """Give the workspace of `path`, private and locked. It is removed afterwards if it is empty.

    The system drops the lock when its process dies, so a killed run never blocks the next.
    """
    folder = workspace_of(path)
    lock = folder / "lock"
    while (descriptor := _claim(lock, path)) is None:
        pass
    try:
        yield folder
    finally:
        # Windows cannot remove an open file. Elsewhere it must go while it is still locked.
        if sys.platform == "win32":
            os.close(descriptor)
        with suppress(OSError):
            lock.unlink()
            folder.rmdir()
        if sys.platform != "win32":
            os.close(descriptor)


def _claim(lock: Path, path: Path) -> int | None:
    """The locked file, or None if a run that was just ending took it away."""
    try:
        lock.parent.mkdir(0o700)
        is_new = True
    except FileExistsError:
        is_new = False
    try:
        if not is_new and not _is_own_folder(lock.parent):
            raise SaysoError(
                f"cannot write {path}: {lock.parent} is in the way, and is not this user's "
                "folder. Remove it, or choose another name."
            )
        descriptor = os.open(lock, os.O_RDWR | os.O_CREAT, 0o600)
    except FileNotFoundError:
        return None
    if _is_taken(descriptor):
        os.close(descriptor)
        raise SaysoError(f"another run is writing {path}. Wait for it, or choose another name.")
    with suppress(FileNotFoundError):
        if os.path.samestat(os.fstat(descriptor), lock.stat()):
            return descriptor
    os.close(descriptor)
    return None


def _is_own_folder(folder: Path) -> bool:
    """The name can be foreseen, so in a shared place someone else may have taken it."""
    owner = folder.lstat().st_uid
    is_own = sys.platform == "win32" or owner == os.geteuid()
    return is_own and not folder.is_symlink() and not folder.is_file()


def _is_taken(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Some network drives have no locks. There a second run makes the first fail instead.
        return isinstance(error, BlockingIOError | PermissionError)
    return False
