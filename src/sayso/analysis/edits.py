"""The user's own names, merges and hidden themes, kept in a small TOML file."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sayso.analysis.results import SECTION_TITLES
from sayso.errors import SaysoError
from sayso.files.documents import is_folder
from sayso.files.source import Source

FORMAT_VERSION = 1
USUAL_NAME = "themes.toml"

_LARGEST_FILE = 5_000_000
_FIELDS = {"phrases": list, "name": str, "hide": bool, "section": str, "question": str}


@dataclass(frozen=True, kw_only=True)
class ThemeEdit:
    """Merge the themes that hold or would hold `phrases`, then rename or hide the result.

    It applies in every section and question unless one is named; of a question, any part will do.
    """

    phrases: tuple[str, ...]
    name: str | None = None
    hide: bool = False
    section: str | None = None
    question: str | None = None

    def applies_to(self, section: str, question: str | None) -> bool:
        is_asked = (self.question or "").casefold() in (question or "").casefold()
        return is_asked and self.section in (None, section)


def edits_beside(inputs: Sequence[str | Path]) -> Path | None:
    """The themes file in the first input's folder, if there is one."""
    folders = [Path(each) if is_folder(each) else Path(each).parent for each in inputs[:1]]
    files = (each / USUAL_NAME for each in folders)
    return next(filter(os.path.isfile, files), None)


def read_edits(path: str | Path) -> list[ThemeEdit]:
    text = Source(path).text(_LARGEST_FILE, "Give a themes file, with a [[theme]] for each change.")
    try:
        content = tomllib.loads(text)
    except RecursionError as error:
        raise SaysoError(f"{path} is too deeply nested. Give each theme plain values.") from error
    except ValueError as error:
        raise SaysoError(f"{path} is not valid TOML: {error}. Mend that line.") from error
    version, entries = content.pop("format_version", FORMAT_VERSION), content.pop("theme", [])
    if type(version) is not int or version < 1:
        raise SaysoError(f"{path}: its format_version is damaged. Set it to {FORMAT_VERSION}.")
    if version > FORMAT_VERSION:
        raise SaysoError(
            f"{path} has format_version {version}, and this release reads {FORMAT_VERSION}. "
            "Upgrade sayso."
        )
    if content or not isinstance(entries, list) or not all(isinstance(e, dict) for e in entries):
        raise SaysoError(f"{path}: start each entry with a line that reads [[theme]].")
    return [_edit(entry, f"{path}, theme {at}") for at, entry in enumerate(entries, 1)]


def _edit(entry: Mapping[str, Any], place: str) -> ThemeEdit:
    phrases = entry.get("phrases")
    phrases = [phrases] if isinstance(phrases, str) else phrases
    for key, value in {**entry, "phrases": phrases}.items():
        if key not in _FIELDS:
            raise SaysoError(f"{place}: '{key}' is unknown. Use {', '.join(_FIELDS)}.")
        if key != "phrases" and not isinstance(value, _FIELDS[key]):
            wanted = "true or false" if key == "hide" else "text in quotation marks"
            raise SaysoError(f"{place}: '{key}' must be {wanted}.")
    if not (isinstance(phrases, list) and phrases and all(isinstance(p, str) for p in phrases)):
        raise SaysoError(f'{place}: name its themes, as in phrases = ["add dark mode"].')
    section = entry.get("section")
    if section is not None:
        names = {title.lower(): name for name, title in SECTION_TITLES.items()}
        section = names.get(section.lower(), section.lower())
        if section not in SECTION_TITLES:
            raise SaysoError(
                f"{place}: there is no section '{section}'. Use {', '.join(SECTION_TITLES)}."
            )
    return ThemeEdit(**{**entry, "phrases": tuple(phrases), "section": section})
