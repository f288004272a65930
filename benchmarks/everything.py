"""Time every feature, through the command line and through Python, beside a peer or a baseline.

    python benchmarks/everything.py DATA [--size N]... [--part P]... [--only NAME]... [--keep DIR]

The parts: `features` reads a CSV in four languages; `inputs` and `outputs` vary the format, which
every command reads and writes with the same code; `languages` gives each feature the quarter of
the input that is in one language. Size 1 is one sentence. `evaluate` and `describe` take that many
labelled sentences.

A command's time is that of its whole process. A Python time is that of the call alone, after one
call on one sentence. Each ratio is a time over the baseline's, or over mining's, taken in the same
way: under 1 is faster. A peer's time marked ~ is scaled up from a sample.

With --keep, the same command resumes. It needs spaCy with en_core_web_sm, transformers, pandas,
PyArrow and the `methods` extra. Run it on an idle machine.
"""

import argparse
import json
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from everything_calls import QUESTIONS, processor_seconds
from mining import run

from sayso.files.atomic import replacing
from sayso.files.workspace import workspace_of
from sayso.records import LANGUAGES

HERE = Path(__file__).parent
PARTS = ("features", "inputs", "outputs", "languages")
INPUTS = ("csv", "csv.gz", "tsv", "xlsx", "json", "jsonl", "parquet", "txt")
OUTPUTS = ("jsonl", "jsonl.gz", "csv", "xlsx", "parquet")
FORMAT_VERSION = 1

Job = tuple[str, ...]
"""`sayso` and its arguments, with @ for the folder of inputs; or a call's name and argument."""


class Case(NamedTuple):
    name: str
    job: Job
    baseline: Job
    baseline_name: str
    set: str = "all"

    @property
    def via(self) -> str:
        return "command" if self.job[0] == "sayso" else "python"


def mining(source: str = "reviews.csv", ending: str = "jsonl", model: str = "default") -> Job:
    is_usual = (source, model) == ("reviews.csv", "default")
    output = f"@/{'out' if is_usual else 'other'}.{ending}"
    return "sayso", "mine", f"@/{source}", "-q", "--model", model, "-o", output


MINING = {"command": mining(), "python": ("mine", "default")}


def features(set: str) -> Iterator[Case]:
    def both(name: str, command: Job, call: Job, baseline: Job | None, called: str) -> list[Case]:
        usual = MINING if "labels" not in command[2] else on_labels
        jobs = {"command": command, "python": call}
        return [Case(name, jobs[via], baseline or usual[via], called, set) for via in jobs]

    def command(name: str, source: str, output: str, *more: str) -> Job:
        return "sayso", name, f"@/{source}", *more, "-o", f"@/{output}"

    on_labels = {"command": mining("labels.jsonl"), "python": ("mine_labels", "")}
    parser = ("spacy_parse", ""), "spaCy's parser"
    yield from both("mine", *MINING.values(), *parser)
    accurate = mining(model="accurate"), ("mine", "accurate")
    yield from both("accurate", *accurate, ("minilm", ""), "MiniLM-L12")
    question = "sayso", "why", QUESTIONS[set], "@/reviews.csv", "-q", "-o", "@/other.jsonl"
    yield from both("why", question, ("why", ""), ("bm25", ""), "BM25")
    for name, *rest in (
        ("report", "reviews.csv", "out.html", "-q"),
        ("patterns", "reviews.csv", "other.jsonl", "-q"),
        ("grammar", "reviews.txt", "other.jsonl", "-q"),
        ("evaluate", "labels.jsonl", "other.jsonl"),
        ("describe", "labels.jsonl", "out"),
    ):
        yield from both(name, command(name, *rest), (name, ""), None, "mining the same")
    yield Case("pandas", ("pandas_column", ""), MINING["python"], "mining the same", set)
    yield Case("spacy", ("spacy_pipe", ""), *parser, set)


def cases(part: str) -> Iterator[Case]:
    if part in ("features", "languages"):
        for set in ("all",) if part == "features" else LANGUAGES:
            yield from features(set)
        return
    verb, endings = ("read", INPUTS) if part == "inputs" else ("write", OUTPUTS)
    for ending in endings:
        command = mining(f"reviews.{ending}") if part == "inputs" else mining(ending=ending)
        yield Case(ending, command, mining(), "CSV to JSON Lines")
        yield Case(ending, (verb, ending), (f"pandas_{verb}", ending), "pandas")


class Times:
    """Measures each job once, and keeps what it measured in the folder."""

    def __init__(self, data: Path, folder: Path, runs: int) -> None:
        self._data, self._folder, self._runs = data, folder, runs
        self._file = folder / "times.json"
        saved = json.loads(self._file.read_text()) if self._file.exists() else {}
        self._times = saved["times"] if saved.get("format_version") == FORMAT_VERSION else {}
        self._is_warm = False

    def of(self, job: Job, size: int, set: str, *, again: bool = False) -> dict:
        key = " ".join([str(size), set, *job])
        if again or key not in self._times:
            self._warm_up()
            runs = [self._measure(job, self._inputs(size) / set) for _ in range(self._runs)]
            self._times[key] = {
                name: statistics.median(each[name] for each in runs) for name in runs[0]
            }
            with replacing(self._file) as draft:
                content = {"format_version": FORMAT_VERSION, "times": self._times}
                draft.write_text(json.dumps(content, indent=1))
        return self._times[key]

    def _inputs(self, size: int) -> Path:
        if not (folder := self._folder / str(size)).exists():
            # In another process, or its memory would count in the peak of every later one.
            run(HERE / "everything_inputs.py", self._data, folder, size)
        return folder

    def _warm_up(self) -> None:
        """The first grammar on a machine pays for compilation."""
        if not self._is_warm:
            run("-m", "sayso", "grammar", self._inputs(1) / "all/reviews.txt", "-q")
            self._is_warm = True

    def _measure(self, job: Job, folder: Path) -> dict[str, float]:
        if is_command := job[0] == "sayso":
            arguments = ["-m", *(each.replace("@", str(folder)) for each in job)]
            # An interrupted benchmark may have left progress, which would shorten this run.
            (workspace_of(Path(arguments[-1])) / "progress").unlink(missing_ok=True)
        else:
            arguments = ["-W", "ignore", HERE / "everything_calls.py", *job, folder]
        before = processor_seconds()
        wall, megabytes = run(*arguments)
        cpu = processor_seconds() - before
        call_wall, call_cpu, factor = (
            (0, 0, 1) if is_command else json.loads((folder / "call.json").read_text())
        )
        return {
            "command wall": wall + call_wall * (factor - 1),
            "command cpu": cpu + call_cpu * (factor - 1),
            "python wall": call_wall * factor,
            "python cpu": call_cpu * factor,
            "megabytes": megabytes,
            "factor": factor,
        }


def row(case: Case, size: int, times: Times, clock: str, again: bool) -> str:
    ours = times.of(case.job, size, case.set, again=again)
    theirs, mined = (times.of(job, size, case.set) for job in (case.baseline, MINING[case.via]))
    seconds, baseline, usual = (each[f"{case.via} {clock}"] for each in (ours, theirs, mined))
    name = case.name if case.set == "all" else f"{case.name}, {case.set}"
    digits, mark = 4 if size == 1 and case.via == "python" else 2, "~" * (theirs["factor"] > 1)
    return (
        f"| {name:<13}| {case.via:<8}|{seconds:9.{digits}f} |{ours['megabytes']:6.0f} "
        f"| {case.baseline_name:<18}|{f'{mark}{baseline:.{digits}f}':>9} "
        f"|{seconds / baseline:8.2f} |{seconds / usual:8.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = [*dict.fromkeys(case.name for part in PARTS for case in cases(part))]
    parser.add_argument("data", type=Path)
    parser.add_argument("--size", type=int, action="append", help="1, 2000 and 200000 if not given")
    parser.add_argument("--part", choices=PARTS, action="append")
    parser.add_argument("--only", choices=names, action="append", help="a feature or a format")
    parser.add_argument("--skip", choices=names, action="append", default=[])
    parser.add_argument("--via", choices=MINING)
    parser.add_argument("--keep", type=Path, help="a folder for the inputs and the times so far")
    parser.add_argument("--again", action="store_true", help="time the chosen rows afresh")
    parser.add_argument("--runs", type=int, default=1, help="take the median of this many")
    parser.add_argument("--clock", choices=("wall", "cpu"), default="wall", help="the one to show")
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        times = Times(options.data, folder, options.runs)
        for size in options.size or (1, 2000, 200_000):
            for part in options.part or PARTS:
                chosen = [
                    case
                    for case in cases(part)
                    if case.name in {*(options.only or names)} - {*options.skip}
                    and options.via in (None, case.via)
                ]
                if chosen:
                    print(f"\n| {part}, {size:,} | via | s | MB | baseline | s | ratio ", end="")
                    print("| to mining |\n|---|---|--:|--:|---|--:|--:|--:|", flush=True)
                for case in chosen:
                    try:
                        print(row(case, size, times, options.clock, options.again), flush=True)
                    except SystemExit as failure:
                        print(f"| {case.name} | {case.via} | {failure} |", flush=True)
                        failures += 1
    sys.exit(f"{failures} failed." if failures else 0)


if __name__ == "__main__":
    main()
