"""The lines of a lexicon or a rule file, each knowing where it came from."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sayso.errors import SaysoError
from sayso.files.source import Source
from sayso.methods.verdicts import plain

BUILT_IN = Path(__file__).parent / "data" / "en"
FORMAT_VERSION = 1
_MOST_CHARACTERS = 2_000_000


class Line(NamedTuple):
    path: Path
    number: int
    text: str

    def bad(self, problem: str) -> SaysoError:
        return SaysoError(f"{self.path}, line {self.number}: {problem}")


def read_lines(folder: Path | None, name: str) -> Iterator[Line]:
    """The lines of the folder's file, or of the built-in one where the folder has none.

    Comments are left out, an indented line is joined to the one before, and the line
    `include built-in` stands for the built-in file.
    """
    path = folder / name if folder and (folder / name).exists() else BUILT_IN / name
    size = 0
    for line in _joined(path):
        lines = [line]
        match line.text.split():
            case ["include", "built-in"]:
                lines = _joined(BUILT_IN / name)
            case ["format", version] if version != str(FORMAT_VERSION):
                raise line.bad(f"this release reads format {FORMAT_VERSION}. Upgrade sayso.")
        _check_size(path, line.number, size := size + sum(len(each.text) for each in lines))
        yield from lines


def _joined(path: Path) -> list[Line]:
    pieces: list[tuple[int, list[str]]] = []
    size = 0
    for number, written in enumerate(Source(path).lines(), 1):
        _check_size(path, number, size := size + len(written))
        text = plain(written)
        if not text or text.startswith("#") or text == f"format {FORMAT_VERSION}":
            continue
        if written[0].isspace() and pieces:
            pieces[-1][1].append(text)
        else:
            pieces.append((number, [text]))
    return [Line(path, number, " ".join(texts)) for number, texts in pieces]


def _check_size(path: Path, number: int, characters: int) -> None:
    if characters > _MOST_CHARACTERS:
        raise Line(path, number, "").bad(
            f"with what it includes, the file has over {_MOST_CHARACTERS:,} characters. Shorten it."
        )
