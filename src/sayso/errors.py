"""Failures that the user can mend."""

import importlib.util
from collections.abc import Collection


class SaysoError(Exception):
    """Bad input or a bad request. The message names the cause and any remedy."""


def require_extra(extra: str, *modules: str) -> None:
    """Raise, with the install command, unless every one of `modules` is installed."""
    missing = [name for name in modules if importlib.util.find_spec(name) is None]
    if missing:
        raise SaysoError(
            f"this needs the '{extra}' extra ({', '.join(missing)} not installed). "
            f'In a clone of sayso, run: pip install ".[{extra}]"'
        )


def check_choice(what: str, name: str, choices: Collection[str]) -> str:
    """The one of `choices` that `name` spells, in any case."""
    if name.lower() not in choices:
        raise SaysoError(f"there is no {what} '{name}'. Choose from: {', '.join(choices)}.")
    return name.lower()
