"""One ADIOS learner, over sentences of numbered words."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from sayso.patterns.adios.generalising import BOOTSTRAP, GENERALISE, PLAIN
from sayso.patterns.adios.index import IndexFullError
from sayso.patterns.adios.state import Array, State, new_state, with_larger_index, with_more_links
from sayso.patterns.adios.visiting import compiled_visit
from sayso.patterns.jobs import Watch
from sayso.patterns.settings import AdiosSettings

# Compiled code cannot be interrupted, so it hands back control this often.
_VISITS_AT_A_TIME = 1000
_ENDLESS = 1 << 62

Part = int | tuple[int, ...]
"""A symbol, or the members of a class in ascending order."""


@dataclass(frozen=True, slots=True)
class Rewiring:
    """A pattern as it was learned. `swallowed` has a row for each replacement: the number of
    sentences that the path stands for, then the symbols that were replaced."""

    parts: tuple[Part, ...]
    swallowed: Array

    @property
    def count(self) -> int:
        return int(self.swallowed[:, 0].sum())


@dataclass(frozen=True, slots=True)
class Learned:
    """Pattern n is the symbol `symbols + n`. `paths()` gives final paths with their weights."""

    patterns: list[Rewiring]
    paths: Callable[[], Iterator[tuple[list[int], int]]]


def learn(
    sentences: Sequence[tuple[int, ...]], symbols: int, settings: AdiosSettings, watch: Watch
) -> Learned:
    """Words are numbered from `FIRST_WORD` to below `symbols`. There is at least one sentence."""
    weights = Counter(sentences)
    numbers = {sentence: number for number, sentence in enumerate(weights)}
    state = new_state(weights, [numbers[sentence] for sentence in sentences], symbols, settings)
    paths = len(sentences)
    if settings.schedule == "phased":
        state = _visit_until(state, PLAIN, paths, _ENDLESS, watch)
        state = _visit_until(state, GENERALISE, 2 * paths, _ENDLESS, watch)
    # As many fruitless visits in a row as there are paths make a fruitless pass certain.
    patience = min(paths, settings.patience or paths)
    state = _visit_until(state, BOOTSTRAP, _ENDLESS, patience, watch)
    text, final = state.ix.text, state.corpus.paths[["start", "length", "weight"]]
    return Learned(
        list(_rewirings(state)),
        lambda: (
            (text[start + 1 : start + length - 1].tolist(), weight)
            for start, length, weight in final.tolist()
        ),
    )


def _visit_until(state: State, level: int, end: int, patience: int, watch: Watch) -> State:
    visit, tally = compiled_visit(state, watch.notify), state.ix.tally[0]
    tally["fruitless"] = 0
    tally["clock"] += 1
    while tally["visits"] < end and tally["fruitless"] < patience:
        watch.check()
        if tally["links"] >= len(state.classes.links) - state.classes.rows.size:
            state = with_more_links(state)
        try:
            visit(*state, level, min(end, int(tally["visits"]) + _VISITS_AT_A_TIME), patience)
        except IndexFullError:
            state = with_larger_index(state)
    return state


def _rewirings(state: State) -> Iterator[Rewiring]:
    starts, members = state.classes.starts, state.classes.links["member"]
    elements = iter(state.corpus.elements[: state.ix.tally["elements"][0]].tolist())
    read = 0
    for length in elements:
        size = next(elements) * (1 + length)
        parts = tuple(
            each
            if each >= 0
            else tuple(sorted(members[starts[~each] : starts[~each + 1]].tolist()))
            for each in islice(elements, length)
        )
        yield Rewiring(parts, state.corpus.swallowed[read : read + size].reshape(-1, 1 + length))
        read += size
