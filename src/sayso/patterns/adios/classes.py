"""Equivalence classes: those stored, and those on trial in the window in hand.

A class on trial lies in a row: row t for position t of the window, and row 0 for the open slot.
Bit t of a symbol's `marks` says that it is in row t. A stored class is a stretch of `links`, and
each symbol's links are chained from its oldest class to its newest.
"""

from sayso.patterns.adios.compiling import inlined, kernel
from sayso.patterns.adios.index import child_of
from sayso.patterns.adios.state import Classes, Index

SLOT_ROW = 0
NO_CLASS = 0


@inlined
def clear_row(classes: Classes, row: int) -> None:
    for k in range(classes.sizes[row]):
        classes.symbols[classes.rows[row, k]].marks &= ~(1 << row)
    classes.sizes[row] = 0


@inlined
def add_to_row(classes: Classes, row: int, symbol: int) -> None:
    if not classes.symbols[symbol].marks >> row & 1:
        classes.symbols[symbol].marks |= 1 << row
        classes.rows[row, classes.sizes[row]] = symbol
        classes.sizes[row] += 1


@kernel
def stored_as(classes: Classes, row: int) -> int:
    """The stored class that equals a row, or NO_CLASS."""
    size, rarest = classes.sizes[row], classes.symbols[classes.rows[row, 0]]
    for k in range(size):
        symbol = classes.symbols[classes.rows[row, k]]
        if not symbol.classes:
            return NO_CLASS
        if symbol.classes < rarest.classes:
            rarest = symbol
    link = rarest.first_link
    while link:
        owner = classes.links[link].owner
        at, end = classes.starts[owner], classes.starts[owner + 1]
        if end - at == size:
            while at < end and classes.symbols[classes.links[at].member].marks >> row & 1:
                at += 1
            if at == end:
                return owner
        link = classes.links[link].after
    return NO_CLASS


@inlined
def store(index: Index, classes: Classes, row: int) -> int:
    """The number of the row's class, which is stored if it is new."""
    known = stored_as(classes, row)
    if known != NO_CLASS:
        return known
    tally = index.tally[0]
    tally.classes += 1
    classes.starts[tally.classes] = tally.links
    for k in range(classes.sizes[row]):
        link, symbol = classes.links[tally.links], classes.symbols[classes.rows[row, k]]
        link.member, link.owner = classes.rows[row, k], tally.classes
        if symbol.classes:
            classes.links[symbol.last_link].after = tally.links
        else:
            symbol.first_link = tally.links
        symbol.last_link = tally.links
        symbol.classes += 1
        tally.links += 1
    classes.starts[tally.classes + 1] = tally.links
    return tally.classes


@inlined
def best_overlap(index: Index, classes: Classes, bucket: int, symbol: int) -> int:
    """Of the classes that hold `symbol`, the one that the children of `bucket` cover best.

    The answer is kept. While the children stay the same, only newer classes can change it.
    """
    nodes, starts, tally = index.nodes, classes.starts, index.tally[0]
    choice = index.choices[child_of(nodes, index.table, bucket, symbol)]
    if choice.checked <= index.choices[bucket].changed:
        choice.link, choice.best = 0, NO_CLASS
    choice.checked = tally.clock
    to_beat = tally.omega
    if choice.best != NO_CLASS:
        to_beat = choice.shared / (starts[choice.best + 1] - starts[choice.best])
    link = classes.links[choice.link].after if choice.link else classes.symbols[symbol].first_link
    while link and to_beat < 1:
        owner = classes.links[link].owner
        at, end = starts[owner], starts[owner + 1]
        shared = size = end - at
        if nodes[bucket].fanout / size > to_beat:
            while at < end and shared / size > to_beat:
                member = classes.links[at].member + 0
                shared -= not nodes[child_of(nodes, index.table, bucket, member)].count
                at += 1
            if shared / size > to_beat:
                choice.best, choice.shared, to_beat = owner, shared, shared / size
        choice.link, link = link, classes.links[link].after
    return choice.best
