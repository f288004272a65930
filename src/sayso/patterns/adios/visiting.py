"""The one compiled entry point: visit paths in order, and rewire each one's leader."""

import threading
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import event

from sayso.patterns.adios.compiling import OPTIONS, inlined
from sayso.patterns.adios.generalising import find_leader
from sayso.patterns.adios.index import ROOT, add_path
from sayso.patterns.adios.rewiring import rewire
from sayso.patterns.adios.state import CLOSED, Classes, Corpus, Index, Search, State
from sayso.patterns.jobs import Notify

_COMPILING = threading.Lock()


@inlined
def _build_index(index: Index, corpus: Corpus) -> None:
    tally = index.tally[0]
    tally.nodes = ROOT + tally.views
    for root in range(ROOT, tally.nodes):
        index.nodes[root].fanout = CLOSED
    for number in range(len(corpus.paths)):
        add_path(index, corpus.paths[number].start, corpus.paths[number].length)
    tally.is_indexed = True
    # A visit that filled the last index may have left marks.
    tally.clock += 1


def _entry_point(sources: int) -> Any:
    def visit(
        index: Index,
        classes: Classes,
        search: Search,
        corpus: Corpus,
        level: int,
        until: int,
        patience: int,
    ) -> int:
        """Stops at visit `until`, when patience runs out, or when the class links might."""
        tally = index.tally[0]
        if not tally.is_indexed:
            _build_index(index, corpus)
        room = len(classes.links) - classes.rows.size
        while tally.visits < until and tally.fruitless < patience and tally.links < room:
            path = corpus.paths[corpus.order[tally.visits % len(corpus.order)]]
            touched = 0
            # A repeated sentence need not be tried again until something has changed.
            if path.fruitless_at != tally.clock:
                start, end = find_leader(index, classes, search, path, level)
                touched = rewire(index, classes, search, corpus, start, end) if start else 0
                path.fruitless_at = tally.clock
            tally.visits += 1
            tally.fruitless = 0 if touched else tally.fruitless + 1
            for k in range(touched):
                changed = corpus.paths[corpus.touched[k]]
                add_path(index, changed.start, changed.length)
            tally.clock += touched > 0
        return sources

    compiled = numba.njit(nogil=True, **OPTIONS)(visit)
    # Where no folder may be written, as in a read-only container, each run compiles.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


@cache
def _visit() -> Any:
    # Numba's cache watches one file and a function's closure, so the closure covers the others.
    files = sorted(Path(__file__).parent.glob("*.py"))
    return _entry_point(zlib.crc32(b"".join(file.read_bytes() for file in files)))


class _Announcer(event.Listener):
    def __init__(self, notify: Notify | None) -> None:
        self._notify = notify

    def on_start(self, _: object) -> None:
        if self._notify:
            self._notify("Compiling the pattern learner. This happens once, and takes a moment.")
        self._notify = None

    def on_end(self, _: object) -> None:
        pass


def compiled_visit(state: State, notify: Notify | None) -> Any:
    """The entry point, loaded from Numba's cache, or compiled after telling `notify`."""
    with _COMPILING:
        visit = _visit()
        if not visit.signatures:
            # Compiled code works even if the disk has no room to keep it.
            with event.install_listener("numba:compile", _Announcer(notify)), suppress(OSError):
                visit(*state, 0, 0, 0)
    return visit
