"""Language knowledge kept as data: `<package>/data/<language>/<name>.txt`, an entry a line."""

from functools import cache
from importlib import resources


@cache
def word_list(package: str, lang: str, name: str) -> tuple[str, ...]:
    """The entries of one list, in order, without blank lines and `#` comments."""
    content = (resources.files(package) / "data" / lang / f"{name}.txt").read_text("utf-8")
    lines = (line.strip() for line in content.splitlines())
    return tuple(line for line in lines if line and not line.startswith("#"))
