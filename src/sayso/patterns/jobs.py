"""Running terms and learners side by side. The compiled learner releases the interpreter lock."""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event, Lock
from typing import TypeVar

from sayso.errors import SaysoError
from sayso.mining.miner import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

Notify = Callable[[str], None]
Progress = Callable[[int, int], None]
"""Takes the work done and the work in all."""


@dataclass
class Watch:
    """The line between long work and whoever waits for it."""

    notify: Notify | None = None
    progress: Progress | None = None
    steps: int = 0
    _done: int = 0
    _lock: Lock = field(default_factory=Lock)
    _abandoned: Event = field(default_factory=Event)

    def advance(self, steps: int = 1) -> None:
        with self._lock:
            self._done += steps
            if self.progress:
                self.progress(self._done, self.steps)

    def check(self) -> None:
        """End a worker whose result nobody waits for, as after an interrupt."""
        if self._abandoned.is_set():
            raise CancelledError

    def each(
        self, work: Callable[[Item], Result], items: Iterable[Item], workers: int | None
    ) -> list[Result]:
        """The results in order, which the number of workers never changes."""
        if workers is not None and workers < 1:
            raise SaysoError(f"the number of workers is {workers}. Give 1 or more.")
        with ThreadPoolExecutor(workers or usable_cores()) as pool:
            try:
                return list(pool.map(work, items))
            except BaseException:
                self._abandoned.set()
                raise
