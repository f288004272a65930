"""Several readers of a file that has no name to open it by."""

import io
import threading
import weakref
from typing import IO, Any


class SharedFile:
    """Takes over an open file, and closes it when the last reader has gone."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._lock = file, threading.Lock()
        self.size = file.seek(0, io.SEEK_END)
        weakref.finalize(self, file.close)

    def open(self) -> io.BufferedReader:
        """A stream from the start, which keeps its place whatever the others read."""
        return io.BufferedReader(_Reader(self))

    def read_at(self, place: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(place)
            return self._file.read(size)


class _Reader(io.RawIOBase):
    def __init__(self, file: SharedFile) -> None:
        self._file, self._place = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._file.read_at(self._place, len(buffer))
        buffer[: len(block)] = block
        self._place += len(block)
        return len(block)
