"""An input file's bytes and text, whether it is plain, gzipped or standard input."""

import codecs
import gzip
import io
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from sayso.errors import SaysoError

STANDARD_INPUT = "-"
LONGEST_LINE = 50_000_000
"""In characters. It also bounds a cell."""

_GZIP_MAGIC = b"\x1f\x8b"
_BLOCK = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


class Source:
    """Can be read any number of times, so that a file is checked whole before it is mined."""

    def __init__(self, path: str | Path, encoding: str | None = None) -> None:
        self.name = str(path)
        self.path = Path(path)
        self._given_encoding = encoding
        if self.name == STANDARD_INPUT:
            self._keep_copy(sys.stdin.buffer)
        elif not self.path.exists():
            raise SaysoError(f"{path} does not exist. Check the path.")
        elif not self.path.is_file():
            with self.path.open("rb") as pipe:
                self._keep_copy(pipe)

    def __str__(self) -> str:
        return "standard input" if self.name == STANDARD_INPUT else self.name

    @property
    def suffix(self) -> str:
        return format_suffix(Path(self.name))

    @contextmanager
    def binary(self) -> Iterator[Any]:
        with self.path.open("rb") as raw:
            try:
                yield gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == _GZIP_MAGIC else raw
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise SaysoError(f"{self} is a damaged gzip file. Get it again.") from error

    def head(self) -> bytes:
        with self.binary() as stream:
            return bytes(stream.read(4096))

    def lines(self) -> Iterator[str]:
        """Lines with their endings, which may be LF, CRLF or a bare CR."""
        with self.binary() as stream:
            text = io.TextIOWrapper(stream, self._encoding, "surrogateescape", newline="")
            try:
                for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
                    self._check(line, number)
                    yield line.removeprefix("\ufeff")
            except UnicodeError as error:
                raise self._undecodable("its end") from error

    def _check(self, line: str, number: int) -> None:
        if len(line) == LONGEST_LINE:
            raise SaysoError(
                f"{self}, line {number}: it is over {LONGEST_LINE:,} characters long. "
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
                return codecs.lookup(self._given_encoding).name
            except LookupError as error:
                raise SaysoError(f"{error}. Try utf-8, cp1252 or utf-16.") from error
        block = self._telling_block()
        matches = charset_normalizer.from_bytes(
            block,
            cp_isolation=["utf_8"] if _is_mostly_utf8(block) else _ENCODINGS,
            threshold=10,
            preemptive_behaviour=False,
        )
        # Text that is valid UTF-8 is never meant as anything else, however odd it looks.
        return (
            min(matches, key=lambda match: match.encoding != "utf_8").encoding
            if matches
            else "utf_8"
        )

    def _telling_block(self) -> bytes:
        """The first block with more than ASCII in it, ending on a whole character."""
        with self.binary() as stream:
            while (block := stream.read(_BLOCK)) and block.isascii() and b"\0" not in block:
                pass
            while block and block[-1] > 127 and (more := stream.read(2)):
                block += more
        return bytes(block)

    def _keep_copy(self, stream: IO[bytes]) -> None:
        with tempfile.NamedTemporaryFile(prefix="sayso-", delete=False) as copy:
            self.path = Path(copy.name)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(stream, copy)


def _is_mostly_utf8(block: bytes) -> bool:
    """One stray byte must be an error at its line, and not turn every accent into mojibake."""
    valid = block.decode(errors="ignore")
    accents = len(valid) - len(valid.encode("ascii", "ignore"))
    return b"\0" not in block and accents > len(block) - len(valid.encode())


def format_suffix(path: Path) -> str:
    """The ending that tells a file's format, without its dot and past any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
