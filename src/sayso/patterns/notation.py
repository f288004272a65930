"""Salway and Touileb's brackets: `(a b)` is a sequence, an H-group; `(a|b)` a choice, a V-group."""

import re
from collections.abc import Iterable

_SPECIAL = re.compile(r"[()|<\\]")


def word(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def sequence(parts: Iterable[str]) -> str:
    return _bracketed(" ", list(parts))


def choice(members: Iterable[str]) -> str:
    return _bracketed("|", list(members))


def _bracketed(separator: str, items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"({separator.join(items)})"
