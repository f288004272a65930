"""`sayso grammar`."""

from sayso.errors import SaysoError


def grammar() -> None:
    """Not in this build."""
    raise SaysoError("this build has no `sayso grammar`.")
