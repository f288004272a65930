"""Finding a path's leading pattern, among its plain spans and those with classes."""

from sayso.patterns.adios.classes import (
    NO_CLASS,
    SLOT_ROW,
    add_to_row,
    best_overlap,
    clear_row,
    stored_as,
)
from sayso.patterns.adios.compiling import inlined, kernel
from sayso.patterns.adios.index import BUCKET_DEPTH, ROOT, advance, child_of, open_node
from sayso.patterns.adios.motifs import best_span, count_runs
from sayso.patterns.adios.state import CLOSED, Classes, Index, Record, Search

PLAIN, GENERALISE, BOOTSTRAP = range(3)


@inlined
def load(index: Index, search: Search, path: Record, start: int, end: int) -> None:
    """Make a stretch of the search path plain."""
    for i in range(start, end):
        search.path[i] = index.text[path.start + i]


@inlined
def _view_of(index: Index, position: int) -> int:
    """The view that reads this position of a window straight after its ends."""
    return position - 1 if position > 1 else index.tally[0].window - 2


@kernel
def _enter_window(
    index: Index, classes: Classes, search: Search, path: Record, at: int, level: int
) -> tuple[int, int]:
    """Find the window's bucket in each view, and put stored classes in its context.

    Returns the first and last position that got a class: an empty range if none did, and one
    that ends before the path if the window can give nothing.
    """
    nodes, tally = index.nodes, index.tally[0]
    low, high = path.length, 0
    for view in range(1, tally.views):
        node = ROOT + view
        for depth in range(BUCKET_DEPTH + 1):
            if nodes[node].fanout == CLOSED:
                open_node(index, view, node, depth)
            if depth < BUCKET_DEPTH:
                symbol = search.path[at + index.offsets[view, depth]]
                node = child_of(nodes, index.table, node, symbol)
                # One symbol covers at most half of a class.
                if nodes[node].count == path.weight and tally.omega >= 0.5:
                    return low, -1
        search.buckets[view] = node
    for row in range(1, tally.views if level == BOOTSTRAP else 1):
        bucket, symbol = search.buckets[_view_of(index, row)], search.path[at + row]
        if not classes.symbols[symbol].classes:
            continue
        chosen = best_overlap(index, classes, bucket, symbol)
        if chosen != NO_CLASS:
            clear_row(classes, row)
            for link in range(classes.starts[chosen], classes.starts[chosen + 1]):
                add_to_row(classes, row, classes.links[link].member + 0)
            search.path[at + row] = ~row
            low, high = min(low, at + row), at + row
    return low, high


@kernel
def _open_slot(index: Index, classes: Classes, search: Search, at: int, slot: int) -> bool:
    """Gather the slot's fillers, and put them on the path if there are several."""
    nodes, last = index.nodes, index.tally[0].window - 1
    index.frontier[0, 0], size = search.buckets[slot], 1
    for depth in range(BUCKET_DEPTH, last):
        element = search.path[at + index.offsets[slot, depth]]
        size, _ = advance(index, classes, slot, depth, size, element)
    clear_row(classes, SLOT_ROW)
    for k in range(size):
        node = index.frontier[last & 1, k]
        if nodes[node].fanout == CLOSED:
            open_node(index, slot, node, last)
        child = nodes[node].first
        while child:
            add_to_row(classes, SLOT_ROW, nodes[child].symbol + 0)
            child = nodes[child].after
    if classes.sizes[SLOT_ROW] > 1:
        search.path[at + slot] = ~SLOT_ROW
    return classes.sizes[SLOT_ROW] > 1


@inlined
def _try_window(
    index: Index, classes: Classes, search: Search, path: Record, at: int, level: int, score: float
) -> tuple[float, int, int, int]:
    """The score, slot, start and end of the window's best span, if that beats `score`."""
    low, high = _enter_window(index, classes, search, path, at, level)
    best_slot = best_start = best_end = 0
    is_context_untried = low <= high
    for slot in range(1, index.tally[0].views if high >= 0 else 1):
        position, first, last = at + slot, low, high
        element, is_new = search.path[position], False
        if _open_slot(index, classes, search, at, slot):
            first, last = min(low, position), max(high, position)
            is_new = stored_as(classes, SLOT_ROW) == NO_CLASS
        elif is_context_untried:
            is_context_untried = False
        else:
            continue
        # A new class must lie in the span. A stored one may also act from outside it.
        reached = position if is_new else first - 1
        counted = count_runs(index, classes, search, path, reached, last, path.length)
        furthest = position if is_new else max(last + 1, search.reach[search.row_of[last]])
        starts = counted, min(furthest, path.length - 3)
        ends = position if is_new else 0, path.length - 2
        score, start, end = best_span(index, search, starts, ends, score)
        if start:
            best_slot, best_start, best_end = slot, start, end
        search.path[position] = element
    load(index, search, path, at, at + index.tally[0].window)
    return score, best_slot, best_start, best_end


@inlined
def _narrow(index: Index, classes: Classes, search: Search, row: int) -> None:
    """Keep the members of a context class that stand at its position between the window's ends."""
    bucket, size = search.buckets[_view_of(index, row)], classes.sizes[row]
    clear_row(classes, row)
    for k in range(size):
        member = classes.rows[row, k]
        if index.nodes[child_of(index.nodes, index.table, bucket, member)].count:
            add_to_row(classes, row, member)


@kernel
def find_leader(
    index: Index, classes: Classes, search: Search, path: Record, level: int
) -> tuple[int, int]:
    """The first and last position of the leading pattern, which is left on the search path.

    Both are 0 if there is no candidate.
    """
    tally, last = index.tally[0], path.length - 1
    load(index, search, path, 0, path.length)
    count_runs(index, classes, search, path, -1, last, 0)
    score, start, end = best_span(index, search, (1, last - 2), (0, last - 1), tally.log_alpha)
    best_at = best_slot = 0
    if level != PLAIN and tally.views > 1:
        for at in range(path.length - tally.window + 1):
            score, slot, a, b = _try_window(index, classes, search, path, at, level, score)
            if slot:
                best_at, best_slot, start, end = at, slot, a, b
    if best_slot:
        _enter_window(index, classes, search, path, best_at, level)
        _open_slot(index, classes, search, best_at, best_slot)
        for position in range(start, end + 1):
            row = ~search.path[position]
            if row > SLOT_ROW:
                _narrow(index, classes, search, row)
                if classes.sizes[row] == 1:
                    search.path[position] = classes.rows[row, 0]
    return start, end
