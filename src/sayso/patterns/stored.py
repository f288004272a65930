"""Grammars and templates on disk: JSON, with its kind and a format version."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from sayso.errors import SaysoError
from sayso.files.atomic import replacing
from sayso.files.source import Source

Loaded = TypeVar("Loaded")

FORMAT_VERSION = 1


def write_text(path: str | Path, text: str) -> None:
    check_writable(Path(path))
    with replacing(Path(path)) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def check_writable(path: Path) -> None:
    if path.is_dir():
        raise SaysoError(f"{path} is a folder. Give a file's name.")
    if not path.parent.is_dir():
        raise SaysoError(f"cannot write {path}: there is no such folder. Choose another.")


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
    try:
        content = json.loads("".join(Source(path).lines()))
        if content["kind"] != kind:
            raise ValueError(f"it holds {content['kind']}")
        if content["format_version"] > FORMAT_VERSION:
            raise SaysoError(
                f"{path} is in format {content['format_version']}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade sayso."
            )
        return build(content)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise SaysoError(
            f"{path} is damaged, or was not written by `sayso {kind} --save`: {cause}. "
            "Mend it or save it again."
        ) from error
