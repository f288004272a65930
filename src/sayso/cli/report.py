"""`sayso report`."""

from sayso.errors import SaysoError


def report() -> None:
    """Write a page of themes, trends and quotes."""
    raise SaysoError("`sayso report` is not built yet.")
