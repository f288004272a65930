"""Replacing the matches of the leading pattern with a new symbol.

`elements` grows by each pattern's length, number of replacements and elements. `swallowed` grows
by each replacement's weight and the symbols that it replaced.
"""

from sayso.patterns.adios.classes import store
from sayso.patterns.adios.compiling import inlined, kernel
from sayso.patterns.adios.generalising import load
from sayso.patterns.adios.index import ROOT, advance, remove_path
from sayso.patterns.adios.motifs import best_span, count_runs
from sayso.patterns.adios.state import CLOSED, Classes, Corpus, Index, Search


@inlined
def _find_matches(index: Index, classes: Classes, corpus: Corpus, length: int) -> int:
    """List the places that match the leader in `touched`, and return their number."""
    index.frontier[0, 0], size = ROOT, 1
    for depth in range(length):
        size, _ = advance(index, classes, 0, depth, size, corpus.leader[depth])
    stack, found = index.frontier[length & 1], 0
    while size:
        size -= 1
        node = index.nodes[stack[size]]
        item = node.first
        while item and node.fanout == CLOSED:
            corpus.touched[found] = item
            found, item = found + 1, index.entries[item, 0].after
        while item:
            stack[size] = item
            size, item = size + 1, index.nodes[item].after
    return found


@inlined
def _is_significant(
    index: Index, classes: Classes, search: Search, corpus: Corpus, place: int, length: int
) -> bool:
    path = corpus.paths[corpus.path_at[place]]
    start = place - path.start
    end = start + length - 1
    load(index, search, path, 0, path.length)
    for k in range(length):
        search.path[start + k] = corpus.leader[k]
    count_runs(index, classes, search, path, -1, path.length - 1, 0)
    return best_span(index, search, (start, start), (end, end), index.tally[0].log_alpha)[1] > 0


@inlined
def _rewrite(index: Index, corpus: Corpus, number: int, length: int) -> int:
    """Replace a path's marked matches, leftmost first, and return how many were replaced."""
    tally, text, path = index.tally[0], index.text, corpus.paths[number]
    read = written = path.start
    replaced = 0
    while read < path.start + path.length:
        if corpus.match_at[read] == tally.clock:
            corpus.swallowed[tally.swallowed] = path.weight
            for k in range(length):
                corpus.swallowed[tally.swallowed + 1 + k] = text[read + k]
            tally.swallowed += 1 + length
            text[written] = tally.first_pattern + tally.patterns
            read, replaced = read + length, replaced + 1
        else:
            text[written] = text[read]
            read += 1
        written += 1
    path.length = written - path.start
    return replaced


@kernel
def rewire(
    index: Index, classes: Classes, search: Search, corpus: Corpus, start: int, end: int
) -> int:
    """Store a span of the search path as a pattern, and rewrite the paths that match it.

    Returns their number. They are listed in `touched`, and are left out of the index.
    """
    tally, length = index.tally[0], end - start + 1
    for k in range(length):
        corpus.leader[k] = search.path[start + k]
    touched = 0
    for k in range(_find_matches(index, classes, corpus, length)):
        place = corpus.touched[k]
        if tally.is_sensitive and not _is_significant(
            index, classes, search, corpus, place, length
        ):
            continue
        corpus.match_at[place] = tally.clock
        number = corpus.path_at[place]
        if corpus.paths[number].matched_at != tally.clock:
            corpus.paths[number].matched_at = tally.clock
            corpus.touched[touched] = number
            touched += 1
    if not touched:
        return 0
    record = corpus.elements[tally.elements :]
    record[0] = length
    for k in range(length):
        element = corpus.leader[k]
        record[2 + k] = element if element >= 0 else ~store(index, classes, ~element)
    for k in range(touched):
        path = corpus.paths[corpus.touched[k]]
        remove_path(index, path.start, path.length)
        record[1] += _rewrite(index, corpus, corpus.touched[k], length)
    tally.elements += 2 + length
    tally.patterns += 1
    return touched
