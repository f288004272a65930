"""Grammars and templates on disk: JSON, with its kind and a format version."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from sayso.errors import SaysoError
from sayso.files.atomic import check_writable, replacing
from sayso.files.source import Source

Loaded = TypeVar("Loaded")

FORMAT_VERSION = 1
_TOO_MANY = 10**12
_MOST_BYTES = {"grammar": 250_000_000, "patterns": 10_000_000}


def write_text(path: str | Path, text: str) -> None:
    check_writable(Path(path))
    with replacing(Path(path)) as draft:
        # A lone surrogate is written as JSON's escape for it.
        draft.write_text(text, "utf-8", "backslashreplace", newline="\n")


def save(path: str | Path, kind: str, content: Mapping[str, list[Any]]) -> None:
    """An item a line, so that people can read, prune and compare the file."""
    lists = (
        f'"{name}": [\n'
        + ",\n".join(json.dumps(item, ensure_ascii=False) for item in items)
        + "\n]"
        for name, items in content.items()
    )
    head = f'"kind": "{kind}", "format_version": {FORMAT_VERSION}'
    write_text(path, "{" + ",\n".join([head, *lists]) + "}\n")


def load(path: str | Path, kind: str, build: Callable[[Any], Loaded]) -> Loaded:
    """`build` raises ValueError, LookupError or TypeError for content that it cannot use."""
    if Path(path).is_dir():
        raise SaysoError(f"{path} is a folder. Give a file that `sayso {kind} --save` wrote.")
    text = Source(path).text(_MOST_BYTES[kind], "Save less in one file.")
    try:
        content = json.loads(text)
        if content["kind"] != kind:
            raise ValueError(f"it holds {content['kind']}")
        if count(content["format_version"]) > FORMAT_VERSION:
            raise SaysoError(
                f"{path} is in format {content['format_version']}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade sayso."
            )
        return build(content)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise SaysoError(
            f"{path} is damaged, or was not written by `sayso {kind} --save`: "
            f"{cause!s:.200}. Mend it or save it again."
        ) from error


def listed(value: Any) -> list[Any]:
    """Python would go through a string or an object as readily as through a list."""
    if not isinstance(value, list):
        raise TypeError(f"{json.dumps(value):.60} should be a list")
    return value


def count(value: Any) -> int:
    if type(value) is not int or not 0 <= value < _TOO_MANY:
        raise ValueError(f"{json.dumps(value):.60} is not a count")
    return value
