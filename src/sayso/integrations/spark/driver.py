"""A task's line back to the program that started it."""

import logging
import os
import sys
from dataclasses import dataclass
from typing import Self

from pyspark import Accumulator, AccumulatorParam, TaskContext
from pyspark.sql import DataFrame

import sayso
from sayso.errors import SaysoError

_LOG = logging.getLogger("sayso")


class _LoggedOnce(AccumulatorParam[set[str]]):
    """A set, so that a task which runs twice tells nothing twice."""

    def zero(self, value: set[str]) -> set[str]:
        return set()

    def addInPlace(self, value1: set[str], value2: set[str]) -> set[str]:
        # Not `warnings`: one turned into an error would end Spark's thread for all accumulators.
        if TaskContext.get() is None:
            for note in sorted(value2 - value1):
                _LOG.warning(note)
        return value1 | value2


@dataclass(frozen=True)
class Driver:
    """What is printed on an executor goes unseen, so notes travel back when their task ends."""

    version: str
    _notes: Accumulator[set[str]]

    @classmethod
    def of(cls, frame: DataFrame) -> Self:
        context = frame.sparkSession.sparkContext
        return cls(sayso.__version__, context.accumulator(set(), _LoggedOnce()))

    def tell(self, note: str) -> None:
        self._notes.add({note})

    def check_version(self) -> None:
        """Another release has other weights, so results would depend on where a row ran."""
        if sayso.__version__ != self.version:
            raise SaysoError(
                f"this executor has sayso {sayso.__version__}, and the driver has {self.version}. "
                "Install the same release on every machine."
            )


def log_in_worker(message: str) -> None:
    """Spark keeps a worker's standard error in the executor's log."""
    print(f"sayso, process {os.getpid()}: {message}", file=sys.stderr, flush=True)
