import csv
import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/reviews.csv"
COMMAND = [sys.executable, "-m", "sayso", "mine"]


@pytest.fixture
def long_file(tmp_path):
    (tmp_path / "long.txt").write_text("Please add a dark mode to the app.\n" * 200_000)
    return tmp_path / "long.txt"


def test_the_example_gives_records_that_slice_back_and_a_closing_count(sayso):
    run = sayso("mine", EXAMPLE, "--format", "jsonl")
    with EXAMPLE.open(encoding="utf-8") as file:
        rows = {row.pop("id"): row for row in csv.DictReader(file)}
    for record in run.records:
        row = dict(rows[record["doc"]])
        assert row.pop("review")[record["start"] : record["end"]] == record["text"]
        assert record["meta"] == row
    assert len({(record["kind"], record["lang"]) for record in run.records}) == 12
    assert "Read 20 rows. Mined 18 texts" in run.err
    assert "Skipped 1 blank and 1 in other languages (de 1)" in run.err
    assert f"Found {len(run.records)}:" in run.err


def test_every_format_holds_the_same_findings(sayso, tmp_path):
    records = sayso("mine", EXAMPLE).records
    for name in ("a.csv", "a.xlsx", "a.parquet"):
        assert sayso("mine", EXAMPLE, "-o", name).out == ""
    assert pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist() == records
    texts = [record["text"] for record in records]
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert [row["text"] for row in csv.DictReader(file)] == texts
    assert [
        cell.value for cell in openpyxl.load_workbook(tmp_path / "a.xlsx").active["F"][1:]
    ] == texts


def test_a_survey_on_standard_input(sayso):
    survey = b"who,What is missing?,What else?\nx,Better diffs,n/a\ny,,Tabs\n"
    columns = "--text-column", "What is missing?", "--text-column", "what else?"
    run = sayso(
        "mine", "-", *columns, "--id-column", "who", "--answers-are", "request", stdin=survey
    )
    assert [(each["doc"], each["column"], each["text"]) for each in run.records] == [
        ("x", "What is missing?", "Better diffs"),
        ("y", "What else?", "Tabs"),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv does not exist"),
        ([EXAMPLE, "--text-column", "reveiw"], "Did you mean 'review'"),
        ([EXAMPLE, "-o", "out.doc"], "cannot tell a format"),
        ([EXAMPLE, "-o", "absent/out.csv"], "cannot write"),
        ([EXAMPLE, "--format", "xlsx"], "needs a file"),
        ([EXAMPLE, "-o", "/dev/full", "--format", "jsonl"], "No space left"),
    ],
)
def test_mistakes_get_a_message(sayso, arguments, message):
    assert message in sayso("mine", *arguments, fails=True).err


def test_the_input_is_never_overwritten(sayso, tmp_path):
    (tmp_path / "a.csv").write_text("text\nPlease add tabs\n")
    assert "also an input" in sayso("mine", "a.csv", "-o", "./a.csv", fails=True).err
    assert (tmp_path / "a.csv").read_text() == "text\nPlease add tabs\n"


def test_a_run_stopped_from_outside_keeps_the_earlier_output(tmp_path, long_file):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    with subprocess.Popen([*COMMAND, long_file, "-o", output], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not list(tmp_path.glob(".out.jsonl.*/*")):
            time.sleep(0.02)
        process.terminate()
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 128 + signal.SIGTERM
    assert output.read_text() == "earlier"
    assert sorted(tmp_path.iterdir()) == [long_file, output]


def test_a_closed_pipe_ends_quietly(long_file):
    with subprocess.Popen(
        [*COMMAND, long_file], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert b"dark mode" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_terminal_gets_highlights_and_none_of_a_reviews_own_escapes():
    reader, terminal = pty.openpty()
    review = b"\x1b]0;title\x07 [red]It crashes when I rotate it."
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    subprocess.run(
        COMMAND, input=review, stdout=terminal, env=environment | {"TERM": "xterm"}, check=True
    )
    os.close(terminal)
    shown = os.read(reader, 10_000).decode()
    assert "\x1b[1;36mwhen" in shown
    assert "condition/circumstance" in shown
    assert "\x1b]" not in shown
    assert "red]" in shown


@pytest.mark.parametrize(("texts", "is_told"), [(1, False), (101, True)])
def test_a_terminal_full_of_findings_is_told_how_to_save_them(tmp_path, texts, is_told):
    (tmp_path / "a.txt").write_text("If it rains, it leaks.\n" * texts)
    reader, terminal = pty.openpty()
    command = [*COMMAND, tmp_path / "a.txt", "--model", "chikersal", "--lang", "en"]
    with subprocess.Popen(command, stdout=terminal, stderr=subprocess.PIPE) as process:
        os.close(terminal)
        with suppress(OSError):  # A terminal's end reads as an error.
            while os.read(reader, 10_000):
                pass
        assert (b"add -o findings.xlsx" in process.stderr.read()) == is_told
    assert process.returncode == 0


def test_the_list_of_commands_cuts_no_summary_short(sayso):
    listed = " ".join(sayso("--help").out.split())
    assert "reviews, tickets, surveys or posts. report Turn" in listed


def test_mining_imports_nothing_heavy():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], EXAMPLE],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "spacy", "numba", "pyarrow", "scipy", "sklearn"}
