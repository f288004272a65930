"""The eight variants of Gallego and Corchuelo's encoder-decoder."""

from itertools import product
from typing import NamedTuple


class Variant(NamedTuple):
    encoder: str
    decoder: str
    activation: str


VARIANTS = {
    f"condition-{'-'.join(parts)}": Variant(*parts)
    for parts in product(("gru", "bigru"), ("gru", "bigru"), ("softmax", "sigmoid"))
}
"""By the name that `--method` takes, such as `condition-gru-bigru-softmax`."""
