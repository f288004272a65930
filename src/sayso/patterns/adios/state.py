"""The arrays that a learner works in.

A symbol is a number: a marker, a word or a pattern. An element is a symbol, or `~n` for class n.
Position 0, node 0 and link 0 stand for "none".
"""

import math
from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sayso.patterns.settings import AdiosSettings

Array = NDArray[Any]
Record = Any
"""One item of a structured array, whose fields compiled code reads as attributes."""

BEGIN, END, FIRST_WORD = 0, 1, 2
CLOSED = -1
"""The fan-out of a node whose places have not been dealt out to children yet."""


def _record(integers: str, reals: str = "", width: str = "i4") -> np.dtype[Any]:
    return np.dtype(
        [(name, width) for name in integers.split()] + [(name, "f8") for name in reals.split()]
    )


_NODE = _record("count parent symbol signature first fanout after before")
_ENTRY = _record("leaf after before")
_CHOICE = _record("changed checked link best shared")
_LINK = _record("member owner after")
_SYMBOL = _record("first_link last_link classes marks")
_PATH = _record("start length weight fruitless_at matched_at", width="i8")
_TALLY = _record(
    "window views fewest averages is_sensitive first_pattern "
    "nodes is_indexed clock patterns classes links elements swallowed visits fruitless",
    "eta omega log_alpha",
    width="i8",
)


class Index(NamedTuple):
    """Tries over the text. See `index.py`."""

    tally: Array
    text: Array
    weights: Array
    offsets: Array
    nodes: Array
    table: Array
    entries: Array
    choices: Array
    frontier: Array


class Classes(NamedTuple):
    """The stored classes, and rows that hold those of the window in hand. See `classes.py`."""

    starts: Array
    links: Array
    symbols: Array
    rows: Array
    sizes: Array


class Search(NamedTuple):
    """The search path and the counts of its runs. See `motifs.py`."""

    path: Array
    counts: Array
    reach: Array
    row_of: Array
    buckets: Array
    log_factorials: Array


class Corpus(NamedTuple):
    """Distinct paths, the order of visits, and what has been learned. See `rewiring.py`."""

    paths: Array
    order: Array
    path_at: Array
    match_at: Array
    touched: Array
    leader: Array
    elements: Array
    swallowed: Array


class State(NamedTuple):
    ix: Index
    classes: Classes
    search: Search
    corpus: Corpus


def new_state(
    weights: Mapping[tuple[int, ...], int], order: list[int], symbols: int, settings: AdiosSettings
) -> State:
    """`weights` counts each distinct sentence, and `order` lists them by number, as they came."""
    paths = np.zeros(len(weights), _PATH)
    paths["length"] = [len(words) + 2 for words in weights]
    paths["start"] = 1 + np.cumsum(paths["length"]) - paths["length"]
    paths["weight"] = list(weights.values())
    text = np.fromiter(chain([0], *((BEGIN, *words, END) for words in weights)), np.int32)
    path_at = np.concatenate(([0], np.repeat(np.arange(len(paths)), paths["length"])))
    size, longest = len(text), int(paths["length"].max())
    total = int(paths["length"] @ paths["weight"])
    views = max(1, settings.window - 1)

    def integers(*shape: int) -> Array:
        return np.zeros(shape, np.int64)

    # Each rewiring shortens the text, which bounds the patterns. Untouched pages cost nothing.
    return State(
        Index(
            _new_tally(settings, views, symbols, total),
            text,
            paths["weight"][path_at].astype(np.int32),
            _offsets(views, settings.window, longest),
            *_new_trie(size, views, capacity=(views + 2) * size),
            integers(2, size + 2 * longest),
        ),
        Classes(
            integers(views * size + 2),
            np.zeros(1, _LINK),
            np.zeros(symbols + size, _SYMBOL),
            integers(views, symbols + size),
            integers(views),
        ),
        Search(
            integers(longest),
            integers(2 * longest, longest),
            integers(2 * longest),
            integers(longest),
            integers(views),
            np.concatenate(([0.0], np.cumsum(np.log(np.arange(1, total + 1))))),
        ),
        Corpus(
            paths,
            np.array(order, np.int64),
            path_at,
            integers(size),
            integers(size),
            integers(longest),
            integers(4 * size),
            integers(3 * size),
        ),
    )


def with_larger_index(state: State) -> State:
    """The index is only a cache of the text, so a full one is replaced by an empty one."""
    index = state.ix
    nodes, table, entries, choices = _new_trie(
        len(index.text), len(index.offsets), capacity=2 * len(index.nodes)
    )
    index.tally["is_indexed"] = False
    return state._replace(
        ix=index._replace(nodes=nodes, table=table, entries=entries, choices=choices)
    )


def with_more_links(state: State) -> State:
    links = state.classes.links
    more = np.zeros(len(links) + 2 * state.classes.rows.size, _LINK)
    more[: state.ix.tally["links"][0]] = links[: state.ix.tally["links"][0]]
    return state._replace(classes=state.classes._replace(links=more))


def _new_trie(size: int, views: int, capacity: int) -> tuple[Array, Array, Array, Array]:
    return (
        np.zeros(capacity, _NODE),
        np.zeros(1 << (3 * capacity // 2).bit_length(), np.int32),
        np.zeros((size, views), _ENTRY),
        np.zeros(capacity, _CHOICE),
    )


def _offsets(views: int, window: int, longest: int) -> Array:
    offsets = np.tile(np.arange(max(longest, window) + 1), (views, 1))
    for slot in range(1, views):
        offsets[slot, :window] = 0, window - 1, *range(slot + 1, window - 1), *range(1, slot + 1)
    return offsets


def _new_tally(settings: AdiosSettings, views: int, symbols: int, total: int) -> Array:
    tally = np.zeros(1, _TALLY)
    averages = settings.pairing == "mean"
    for name, value in {
        "window": settings.window,
        "views": views,
        "fewest": _fewest_matches(settings.eta, settings.alpha * (1 + averages), total),
        "averages": averages,
        "is_sensitive": settings.mode == "b",
        "first_pattern": symbols,
        "clock": 1,
        "links": 1,
        "eta": settings.eta,
        "omega": settings.omega,
        "log_alpha": math.log(settings.alpha),
    }.items():
        tally[name] = value
    return tally


def _fewest_matches(eta: float, level: float, total: int) -> int:
    """A path continues its own run, so a rarer run cannot end in a significant drop."""
    return next(
        (m for m in range(2, total) if (1 - eta + m * eta) * (1 - eta) ** (m - 1) <= level), total
    )
