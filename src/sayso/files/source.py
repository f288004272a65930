"""An input file's bytes and text, whether it is plain, gzipped or standard input."""

import codecs
import gzip
import io
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from sayso.errors import SaysoError
from sayso.files.sharing import SharedFile

STANDARD_INPUT = "-"
LONGEST_LINE = 50_000_000
"""In characters. It also bounds a cell."""
LARGEST_READ_WHOLE = 2_000_000_000
"""In bytes, for the formats that cannot be streamed."""
ALWAYS_UNPACKED = 250_000_000
"""In bytes. Past it, a file may unpack to only so many times its size."""

# Real exports unpack to between 3 and 30 times their size.
_MOST_TIMES_ITS_SIZE = 200
_GZIP_MAGIC = b"\x1f\x8b"
_BLOCK = 1 << 20
_OTHER_ENCODINGS = ["utf_16", "cp1252", "latin_1"]


class Source:
    """Can be read any number of times, so that a file is checked whole before it is mined."""

    def __init__(self, path: str | Path, encoding: str | None = None) -> None:
        self.name = str(path)
        self.path = Path(path)
        self._given_encoding = encoding
        self._piped: SharedFile | None = None
        with self._reading():
            if self.name == STANDARD_INPUT:
                self._piped = SharedFile(self._copy_of(sys.stdin.buffer))
            elif not self.path.is_file():
                with self.path.open("rb") as pipe:
                    self._piped = SharedFile(self._copy_of(pipe))

    def __str__(self) -> str:
        return shown_name(self.name)

    @property
    def suffix(self) -> str:
        return format_suffix(Path(self.name))

    @cached_property
    def most_unpacked(self) -> int:
        """The bytes that it may unpack to."""
        return max(ALWAYS_UNPACKED, _MOST_TIMES_ITS_SIZE * self._stored_size)

    @cached_property
    def _stored_size(self) -> int:
        with self._reading():
            return self._piped.size if self._piped else self.path.stat().st_size

    def too_packed(self) -> SaysoError:
        return SaysoError(
            f"{self} unpacks to over {_MOST_TIMES_ITS_SIZE} times its size, which exports do not. "
            "If it is sound, give its rows as plain CSV or JSON Lines."
        )

    @cached_property
    def size(self) -> int:
        """In bytes, after any gzip. Asking refuses a gzip file that is damaged or too packed."""
        with self._opened() as stream:
            if not isinstance(stream, gzip.GzipFile):
                return self._stored_size
            while stream.read(_BLOCK):
                if stream.tell() > self.most_unpacked:
                    raise self.too_packed()
            return stream.tell()

    @contextmanager
    def binary(self) -> Iterator[Any]:
        # Measuring refuses a bomb in a second, where parsing it would take hours.
        _ = self.size
        with self._opened() as stream:
            yield stream

    @cached_property
    def is_plain(self) -> bool:
        """Whether `path` holds its bytes, as that of a pipe or a gzip file does not."""
        with self._opened() as stream:
            return not (self._piped or isinstance(stream, gzip.GzipFile))

    @contextmanager
    def plain_file(self) -> Iterator[IO[bytes]]:
        """The bytes after any gzip, for readers that jump about or run in another process."""
        with self.binary() as stream, stream if self.is_plain else self._copy_of(stream) as file:
            yield file

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        with self._reading(), self._piped.open() if self._piped else self.path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == _GZIP_MAGIC else file

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise SaysoError(f"{self} is a damaged gzip file. Get it again.") from error
        except OSError as error:
            raise cannot_read(self, error) from error

    def head(self) -> bytes:
        with self.binary() as stream:
            return bytes(stream.read(4096))

    def text(self, most_bytes: int, remedy: str) -> str:
        """All of it, however long its lines. `remedy` is for a file of over `most_bytes`."""
        if self.size > most_bytes:
            raise SaysoError(f"{self} is over {most_bytes / 1e6:,.0f} MB. {remedy}")
        return "".join(self.lines(most_bytes + 1))

    def lines(self, longest: int = LONGEST_LINE) -> Iterator[str]:
        """Lines with their endings, which may be LF, CRLF or a bare CR."""
        with self.binary() as stream:
            text = io.TextIOWrapper(stream, self._encoding, "surrogateescape", newline="")
            try:
                for number, line in enumerate(iter(lambda: text.readline(longest), ""), 1):
                    self._check(line, number, longest)
                    yield line.removeprefix("\ufeff")
            except UnicodeError as error:
                raise self._undecodable("its end") from error

    def _check(self, line: str, number: int, longest: int) -> None:
        if len(line) == longest:
            raise SaysoError(
                f"{self}, line {number}: it is over {longest:,} characters long. "
                "Divide it, or save the file as JSON Lines."
            )
        if "\0" in line and 4 * line.count("\0") > len(line):
            raise SaysoError(
                f"{self}, line {number}: this is not text, or is UTF-16 without its mark. "
                "Export the file again, or name its encoding with --encoding."
            )
        try:
            line.encode()
        except UnicodeEncodeError as error:
            raise self._undecodable(f"line {number}") from error

    def _undecodable(self, place: str) -> SaysoError:
        return SaysoError(
            f"{self}, {place}: this is not {self._encoding} text. "
            "Save the file as UTF-8, or name its encoding with --encoding."
        )

    @cached_property
    def _encoding(self) -> str:
        if self._given_encoding:
            try:
                # Unlike a look-up, this also refuses a codec that is not for text, such as hex.
                "a".encode(self._given_encoding)
            except LookupError as error:
                raise SaysoError(
                    f"unknown encoding: {self._given_encoding}. Try utf-8, cp1252 or utf-16."
                ) from error
            return codecs.lookup(self._given_encoding).name
        block = self._telling_block()
        if _is_mostly_utf8(block):
            return "utf_8"
        match = charset_normalizer.from_bytes(
            block, cp_isolation=_OTHER_ENCODINGS, threshold=10, preemptive_behaviour=False
        ).best()
        return match.encoding if match else "utf_8"

    def _telling_block(self) -> bytes:
        """The first block with more than ASCII in it, ending on a whole character."""
        with self.binary() as stream:
            while (block := stream.read(_BLOCK)) and block.isascii():
                pass
            block = bytearray(block)
            while (
                _BLOCK <= len(block) < 2 * _BLOCK and block[-1] > 127 and (more := stream.read(2))
            ):
                block += more
        return bytes(block)

    def _copy_of(self, stream: Any) -> IO[bytes]:
        """An open temporary file. It has no name, so not even a kill leaves it behind."""
        try:
            with ExitStack() as on_failure:
                copy = on_failure.enter_context(tempfile.TemporaryFile(prefix="sayso-"))
                shutil.copyfileobj(stream, copy)
                copy.seek(0)
                on_failure.pop_all()
        except OSError as error:
            raise SaysoError(
                f"cannot copy {self} to {tempfile.gettempdir()}: {error.strerror}. Give a plain "
                "file, or set TMPDIR to a folder with room."
            ) from error
        return copy


Input = str | Path | Source
"""A caller that reads a file twice passes its `Source`, since a pipe can be read only once."""


def shown_name(name: str) -> str:
    """The name of a file, or of a sheet in it, as messages give it."""
    file, *sheet = name.partition("#")
    return "".join(["standard input", *sheet]) if file == STANDARD_INPUT else name


def cannot_read(name: object, error: OSError) -> SaysoError:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return SaysoError(f"{name} does not exist. Check the path.")
    if isinstance(error, IsADirectoryError):
        return SaysoError(f"{name} is a folder. Give a file.")
    remedy = "Check its permissions, and close any program that has it open."
    remedy = remedy if isinstance(error, PermissionError) else "Check the path and its disk."
    return SaysoError(f"cannot read {name}: {error.strerror}. {remedy}")


def _is_mostly_utf8(block: bytes) -> bool:
    """One stray byte must be an error at its line, and not turn every accent into mojibake."""
    valid = block.decode(errors="ignore")
    accents = len(valid) - len(valid.encode("ascii", "ignore"))
    strays = len(block) - len(valid.encode())
    return not strays or accents > strays


def format_suffix(path: Path) -> str:
    """The ending that tells a file's format, without its dot and past any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
