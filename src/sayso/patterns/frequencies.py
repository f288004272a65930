"""How often a language at large uses each word. `data/NOTICE.md` credits the lists.

The lists are bundled because the package that they come from installs 78 MB to give them.
"""

import gzip
from functools import cache
from importlib import resources

import msgpack


@cache
def general_frequencies(lang: str) -> dict[str, float]:
    """Each word's share of running text, down to one in a million."""
    packed = resources.files(__package__) / "data" / lang / "frequencies.msgpack.gz"
    # After a header, each band of words is a hundredth of a power of ten rarer than the last.
    _, *bands = msgpack.unpackb(gzip.decompress(packed.read_bytes()))
    return {word: 10 ** (-rank / 100) for rank, band in enumerate(bands) for word in band}
