"""`sayso why`."""

from sayso.errors import SaysoError


def why() -> None:
    """Answer a why-question with quotes."""
    raise SaysoError("`sayso why` is not built yet.")
