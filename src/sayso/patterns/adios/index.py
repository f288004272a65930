"""Counts of runs and contexts that stay exact while the text is rewired.

Every place in the text is filed in several tries, the views. View 0 reads on from the place, so
its nodes count runs. View s reads a window: first its two ends, then its interior, ending with
position s. The children of the last node but one are thus the fillers of slot s, and the children
of the two ends are all that stands at position s + 1 between them.

A node keeps its places in a list until a search needs its children, so the tries grow only where
searches go. A search with classes follows a frontier of nodes, and costs the number of distinct
runs that match, however often they occur.
"""

import numpy as np

from sayso.patterns.adios.compiling import inlined, kernel
from sayso.patterns.adios.state import CLOSED, Array, Classes, Index

ROOT = 1
"""Of view 0. The other views' roots follow."""
BUCKET_DEPTH = 2
"""A bucket holds the windows that have the same two ends."""

_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


class IndexFullError(Exception):
    pass


@inlined
def _cell(nodes: Array, table: Array, parent: int, symbol: int) -> int:
    mask = len(table) - 1
    cell = int(np.int64(np.uint64(parent * 1_000_003 + symbol) * _SPREAD >> _HALF)) & mask
    while table[cell] and (
        nodes[table[cell]].parent != parent or nodes[table[cell]].symbol != symbol
    ):
        cell = (cell + 1) & mask
    return cell


@inlined
def child_of(nodes: Array, table: Array, parent: int, symbol: int) -> int:
    """The child of an open node. Its count is 0 if the text has no such run."""
    if nodes[parent].signature >> (symbol & 31) & 1:
        return table[_cell(nodes, table, parent, symbol)]
    return 0


@kernel
def _file(index: Index, view: int, place: int, node: int, depth: int) -> None:
    """Count a place in the open nodes under `node`, and list it in the closed one that it meets."""
    nodes, tally = index.nodes, index.tally[0]
    while nodes[node].fanout != CLOSED:
        symbol = index.text[place + index.offsets[view, depth]] + 0
        cell = _cell(nodes, index.table, node, symbol)
        if not index.table[cell]:
            if tally.nodes == len(nodes):
                raise IndexFullError
            index.table[cell] = tally.nodes
            new = nodes[tally.nodes]
            new.parent, new.symbol, new.fanout = node, symbol, CLOSED
            tally.nodes += 1
        child, parent = index.table[cell], nodes[node]
        if not nodes[child].count:
            nodes[child].before, nodes[child].after = 0, parent.first
            nodes[parent.first].before = child
            parent.first = child
            parent.fanout += 1
            parent.signature |= 1 << (symbol & 31)
            if view and depth == BUCKET_DEPTH:
                index.choices[node].changed = tally.clock
        nodes[child].count += index.weights[place]
        node, depth = child, depth + 1
    entry = index.entries[place, view]
    entry.leaf, entry.before, entry.after = node, 0, nodes[node].first
    index.entries[entry.after, view].before = place
    nodes[node].first = place


@inlined
def _unfile(index: Index, view: int, place: int) -> None:
    nodes, entry = index.nodes, index.entries[place, view]
    node = entry.leaf
    index.entries[entry.after, view].before = entry.before
    if entry.before:
        index.entries[entry.before, view].after = entry.after
    else:
        nodes[node].first = entry.after
    while nodes[node].parent:
        gone = nodes[node]
        gone.count -= index.weights[place]
        if not gone.count:
            nodes[gone.after].before = gone.before
            if gone.before:
                nodes[gone.before].after = gone.after
            else:
                nodes[gone.parent].first = gone.after
            nodes[gone.parent].fanout -= 1
            if view:
                index.choices[gone.parent].changed = index.tally[0].clock
        node = gone.parent


@kernel
def add_path(index: Index, start: int, length: int) -> None:
    tally = index.tally[0]
    for view in range(tally.views):
        for place in range(start, start + length - (tally.window - 1 if view else 0)):
            _file(index, view, place, ROOT + view, 0)


@kernel
def remove_path(index: Index, start: int, length: int) -> None:
    tally = index.tally[0]
    for view in range(tally.views):
        for place in range(start, start + length - (tally.window - 1 if view else 0)):
            _unfile(index, view, place)


@kernel
def open_node(index: Index, view: int, node: int, depth: int) -> None:
    """Deal the places of a closed node out to its children."""
    place = index.nodes[node].first + 0
    index.nodes[node].first, index.nodes[node].fanout = 0, 0
    while place:
        following = index.entries[place, view].after
        _file(index, view, place, node, depth)
        place = following
    if view and depth == BUCKET_DEPTH:
        index.choices[node].changed = 0


@inlined
def advance(
    index: Index, classes: Classes, view: int, depth: int, size: int, element: int
) -> tuple[int, int]:
    """Extend the `size` nodes in `frontier[depth % 2]` by a symbol, or by the class in a row.

    Returns the size of the next frontier, and its number of places.
    """
    nodes, frontier, side = index.nodes, index.frontier, depth & 1
    choices = 1 if element >= 0 else classes.sizes[~element]
    found = total = 0
    for k in range(size):
        node = frontier[side, k]
        if nodes[node].fanout == CLOSED:
            open_node(index, view, node, depth)
        if element < 0 and nodes[node].fanout <= choices:
            child = nodes[node].first
            while child:
                if classes.symbols[nodes[child].symbol].marks >> ~element & 1:
                    frontier[1 - side, found] = child
                    found, total = found + 1, total + nodes[child].count
                child = nodes[child].after
            continue
        for m in range(choices):
            symbol = element if element >= 0 else classes.rows[~element, m]
            match = child_of(nodes, index.table, node, symbol)
            if nodes[match].count:
                frontier[1 - side, found] = match
                found, total = found + 1, total + nodes[match].count
    return found, total
