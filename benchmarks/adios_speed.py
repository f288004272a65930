"""The time of `sayso grammar`, whole process, on more and more lines of a file.

python benchmarks/adios_speed.py SNIPPETS.txt.gz [OPTION FOR SAYSO]...

The first run has an empty cache, and so includes compilation. madios is not run: its times were
taken on the same file, with the same settings and kind of processor.
"""

import gzip
import math
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

MADIOS_SECONDS = {2000: 2.5, 4000: 9.7, 8000: 42, 16000: 376}
SIZES = (2000, 4000, 8000, 16000, 32000, 48000)
RUNS = 3


def processor_seconds(lines: list[str], folder: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [sys.executable, "-m", "sayso", "grammar", "-", "--quiet", *sys.argv[2:]],
        input="".join(lines).encode(),
        stdout=subprocess.DEVNULL,
        env=os.environ | {"NUMBA_CACHE_DIR": folder},
        check=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(snippets: Path) -> None:
    with gzip.open(snippets, "rt", encoding="utf-8") as file:
        lines = list(file)
    with tempfile.TemporaryDirectory() as folder:
        print(f"First run: {processor_seconds(lines[:10], folder):.1f} s")
        start_up = median(processor_seconds(lines[:10], folder) for _ in range(RUNS))
        print(f"Start-up: {start_up:.2f} s\n| lines | sayso, s | madios, s | ratio |")
        times = {}
        for size in SIZES:
            times[size] = median(processor_seconds(lines[:size], folder) for _ in range(RUNS))
            other = MADIOS_SECONDS.get(size)
            rest = f"{other} | {other / times[size]:.0f}" if other else " | "
            print(f"| {size:,} | {times[size]:.2f} | {rest} |", flush=True)
    for name, fixed in (("whole process", 0), ("without start-up", start_up)):
        growth = math.log((times[48000] - fixed) / (times[8000] - fixed), 48000 / 8000)
        print(f"From 8,000 to 48,000 lines, {name}: n^{growth:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
