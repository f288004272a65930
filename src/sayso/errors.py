"""Failures that the user can mend."""

import importlib.util


class SaysoError(Exception):
    """Bad input or a bad request. The message names the cause and, where there is one, the remedy."""


def require_extra(extra: str, *modules: str) -> None:
    """Raise, with the install command, unless every one of `modules` is installed."""
    missing = [name for name in modules if importlib.util.find_spec(name) is None]
    if missing:
        raise SaysoError(
            f"this needs the '{extra}' extra ({', '.join(missing)} not installed). "
            f'In a clone of sayso, run: pip install ".[{extra}]"'
        )
