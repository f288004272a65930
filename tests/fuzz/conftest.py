"""Random and damaged input for sayso's own parsers, a file of tests for each parser.

    SAYSO_FUZZ_SECONDS=120 python -m pytest -q -s tests/fuzz

That spends so many processor seconds on each parser, under a cap on memory and on each case's time,
and checks that time grows linearly. Without the variable, a few fixed cases run and none is timed.
A failure names its seed, which SAYSO_FUZZ_SEED=N runs alone.
"""

import json
import os
import random
import signal
import time
import traceback
from contextlib import contextmanager
from itertools import count

import pytest

SECONDS = float(os.environ.get("SAYSO_FUZZ_SECONDS", 0))
SEED = os.environ.get("SAYSO_FUZZ_SEED")
QUICK_CASES = 40
MOST_SECONDS_A_CASE = 10
MOST_MEMORY = 4 << 30

AWKWARD = [*" \t\n\r\"'#\\_-İßé😀\0\x85\u0301\u200b\u2028\ufeff²٣", "\r\n", "&amp;", "<b>"]
ODD_VALUES = [None, True, 0, -1, 1, 2, 0.5, 10**30, float("inf"), float("nan"), "", " ", "\ud800"]
ODD_VALUES += ["word", "1", [], [[]], [None], [0], ["a"], [0, 0], {}, {"a": 1}]


class Chance(random.Random):
    """Makes input, and breaks it."""

    def some(self, make, most, least=0):
        return [make() for _ in range(self.randint(least, most))]

    def text(self, fragments, most=12):
        """Mostly of `fragments`, with awkward and arbitrary characters among them."""

        def fragment():
            if self.random() < 0.03:
                return chr(self.randrange(self.choice([0x250, 0x3000, 0xD800])))
            return self.choice(AWKWARD if self.random() < 0.15 else fragments)

        return "".join(self.some(fragment, most, 1))

    def damaged(self, content, fragments):
        """A string or bytes, cut short or with a few stretches lost, doubled or replaced."""
        for _ in range(self.choice([1, 1, 2, 4])):
            start = self.randint(0, len(content))
            end = start + self.choice([0, 1, 1, 3, 20])
            put = self.choice([content[:0], content[start:end] * 2, *self.choices(fragments, k=3)])
            content = content[:start] + (put + content[end:] if self.random() < 0.95 else put)
        return content

    def damaged_json(self, value):
        """With one value somewhere inside it lost, doubled or replaced."""
        if not (value and isinstance(value, list | dict)) or self.random() < 0.1:
            return self.choice(ODD_VALUES)
        copy = json.loads(json.dumps(value))
        key = self.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        if self.random() < 0.1:
            del copy[key]
        elif isinstance(copy, list) and self.random() < 0.1:
            copy.append(copy[key])
        else:
            copy[key] = self.damaged_json(copy[key])
        return copy

    @staticmethod
    def check_linear(work, size):
        """Eight times the size may take three times as long as that would suggest, at the most."""

        def seconds(size):
            # While a timer runs, the process's clock moves only in steps of milliseconds.
            started = time.thread_time()
            work(size)
            return time.thread_time() - started

        if not SECONDS:
            return work(size)
        # Noise passes, and a fault is there each time.
        for _ in range(3):
            if (large := seconds(8 * size)) < 0.02 or large < 24 * (small := seconds(size)):
                return None
        raise AssertionError(f"{small:.3f} s at size {size}, and {large:.3f} s at eight times that")


@pytest.fixture
def fuzz(request):
    """Calls `case` with one `Chance` after another, and reports each different failure once."""

    def run(case):
        sharing = [each for each in request.session.items if each.path == request.path]
        failures, cases = {}, 0
        for seed in _seeds(SECONDS / len(sharing)):
            cases += 1
            try:
                with _capped():
                    case(Chance(seed))
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                told = "".join(traceback.format_exception(error, limit=-2, chain=False))[:1500]
                failures.setdefault((type(error), *place[:2]), f"seed {seed}: {told}")
        print(f"\n{request.node.name}: {cases:,} cases, {len(failures)} different failures")
        if failures:
            pytest.fail("\n".join(failures.values()).encode(errors="replace").decode(), False)

    return run


def _seeds(seconds):
    if SEED or not seconds:
        yield from [int(SEED)] if SEED else range(QUICK_CASES)
        return
    end = time.process_time() + seconds
    for seed in count(random.randrange(10**12)):
        if time.process_time() > end:
            return
        yield seed


@contextmanager
def _capped():
    if not SECONDS:
        yield
        return
    import resource

    def give_up(*_):
        # Not a TimeoutError, which the code under test could take for a failure of the disk.
        raise AssertionError(f"a case took over {MOST_SECONDS_A_CASE} s")

    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, limits[1]))
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS_A_CASE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        resource.setrlimit(resource.RLIMIT_AS, limits)
