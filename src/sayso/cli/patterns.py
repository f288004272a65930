"""`sayso patterns`."""

from sayso.errors import SaysoError


def patterns() -> None:
    """Not in this build."""
    raise SaysoError("this build has no `sayso patterns`.")
