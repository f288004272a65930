"""What `sayso patterns` and `sayso grammar` share."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from sayso.errors import SaysoError
from sayso.files.source import Source

ALPHA = "The level at which a drop is significant."
WINDOW = "Words in a slot's context, itself included. Fewer give more classes."

Eta = Annotated[float, Option(help="A fall below this share of the last step's chance is a drop.")]
Omega = Annotated[float, Option(help="The overlap at which a known class is reused as context.")]
Mode = Annotated[str, Option(help="a rewires every match; b only those significant in context.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]

_TABLES = ("csv", "tsv", "json", "jsonl", "ndjson", "xlsx", "xls", "parquet")


def lines(file: str, encoding: str | None) -> Iterator[str]:
    source = Source(file, encoding)
    if source.suffix in _TABLES:
        raise SaysoError(
            f"{file} is not plain text with a sentence a line. For exports, use `sayso patterns`."
        )
    return source.lines()


def say_written(outputs: Sequence[Path | None], tell: Callable[[str], None]) -> None:
    if given := [str(each) for each in outputs if each]:
        tell(f"Wrote {', '.join(given)}.")
