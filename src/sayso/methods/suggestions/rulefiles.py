"""The lines of a lexicon or a rule file, each knowing where it came from."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sayso.errors import SaysoError
from sayso.files.source import Source
from sayso.methods.verdicts import plain

BUILT_IN = Path(__file__).parent / "data" / "en"
FORMAT_VERSION = 1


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
    for line in _joined(path):
        match line.text.split():
            case ["include", "built-in"]:
                yield from _joined(BUILT_IN / name)
            case ["format", version] if version != str(FORMAT_VERSION):
                raise line.bad(f"this release reads format {FORMAT_VERSION}. Upgrade sayso.")
            case _:
                yield line


def _joined(path: Path) -> list[Line]:
    lines: list[Line] = []
    for number, written in enumerate(Source(path).lines(), 1):
        text = plain(written)
        if not text or text.startswith("#") or text == f"format {FORMAT_VERSION}":
            continue
        if written[0].isspace() and lines:
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {text}")
        else:
            lines.append(Line(path, number, text))
    return lines
