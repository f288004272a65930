"""The time and peak memory of `sayso mine` on as many sentences as the condition paper's corpus.

    python benchmarks/scale.py DATA [--sentences 4700000] [--keep FOLDER] [--kill]

The input is one CSV of every corpus in DATA/corpora, repeated with each sentence altered. It is
dropped from the system's file cache before it is mined. Run it on an idle machine.
"""

import argparse
import contextlib
import csv
import filecmp
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from corpora import Row, endless, rows_of
from mining import run

from sayso.files.atomic import replacing
from sayso.files.workspace import workspace_of
from sayso.mining.miner import usable_cores
from sayso.text.sentences import split_sentences


def mixed(data: Path) -> Iterator[Row]:
    """Each corpus in step with its rows, so that any part of the input is like the whole."""
    files = sorted((data / "corpora").glob("*.jsonl.gz"))
    if not files:
        raise SystemExit(f"{data} has no corpora.")
    readers = {rows_of([path]): sum(1 for _ in rows_of([path])) for path in files}
    chooser = random.Random(0)
    while readers:
        (reader,) = chooser.choices([*readers], [*readers.values()])
        if (row := next(reader, None)) is None:
            del readers[reader]
        else:
            yield row


def write_input(data: Path, path: Path, sentences: int) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "rating", "text"])
        for number, row in enumerate(endless(lambda: mixed(data)), 1):
            writer.writerow([number, row.get("rating"), row["text"]])
            if (sentences := sentences - len(split_sentences(row["text"], row["lang"]))) <= 0:
                return


def uncache(path: Path) -> None:
    if hasattr(os, "posix_fadvise"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def kill_and_resume(command: list[object], unbroken: Path, seconds: float) -> None:
    output = unbroken.with_name(f"resumed-{unbroken.name}")
    with contextlib.suppress(subprocess.TimeoutExpired):
        subprocess.run([sys.executable, *map(str, command), "-q", "-o", output], timeout=seconds)
    progress = workspace_of(output) / "progress"
    if not progress.exists():
        raise SystemExit("The run was too short to be killed with progress saved.")
    print(f"Killed after {seconds:.1f} s, with {progress.stat().st_size / 1e6:.1f} MB of progress.")
    seconds, megabytes = run(*command, "-o", output)
    if not filecmp.cmp(output, unbroken, shallow=False):
        raise SystemExit("The resumed run's output differs.")
    print(f"Resumed in {seconds:.1f} s, with {megabytes:.0f} MB at most. The output is identical.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=4_700_000)
    parser.add_argument("--model", default="default")
    parser.add_argument("--format", default="jsonl")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the input and the output")
    parser.add_argument("--build", action="store_true", help="only build the input, in --keep")
    parser.add_argument("--kill", action="store_true", help="then kill a run half way, and resume")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        source, output = folder / f"{options.sentences}.csv", folder / f"found.{options.format}"
        if not source.exists():
            write_input(options.data, source, options.sentences)
        if options.build:
            return
        # Progress left by an interrupted benchmark would shorten this run.
        (workspace_of(output) / "progress").unlink(missing_ok=True)
        uncache(source)
        command = ["-m", "sayso", "mine", source, "--model", options.model]
        seconds, megabytes = run(*command, "-o", output)
        print(
            f"{options.sentences:,} sentences ({source.stat().st_size / 1e6:,.0f} MB) on "
            f"{usable_cores()} cores: {seconds:,.1f} s, {options.sentences / seconds:,.0f} a "
            f"second, {megabytes:.0f} MB at most. Output: {output.stat().st_size / 1e6:,.0f} MB.",
            flush=True,
        )
        if options.kill:
            kill_and_resume(command, output, seconds / 2)


if __name__ == "__main__":
    main()
