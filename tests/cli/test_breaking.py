"""Every command against a full disk, a closed pipe, Ctrl-C, a read-only folder and a bad model."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from sayso.mining.folders import BUNDLED

EXAMPLE = Path(__file__).parents[2] / "examples/reviews.csv"
FOLDER = "mes résultats"
RULE = "--model", "chikersal"
# Each command, and the name of what it writes.
COMMANDS = {
    "mine": (["mine", EXAMPLE, *RULE], "été 1.xlsx"),
    "report": (["report", EXAMPLE, "--no-patterns", *RULE], "été 1.html"),
    "why": (["why", "why does the app crash?", EXAMPLE, *RULE], "été 1.csv"),
    "patterns": (["patterns", "doors.txt", "--term", "door"], "été 1.parquet"),
    "grammar": (["grammar", "doors.txt", "--generate", "3"], "été 1.jsonl.gz"),
    "evaluate": (["evaluate", "labels.jsonl", "--resamples", "0", *RULE], "été 1.csv"),
    "describe": (["describe", "labels.jsonl"], "été 1"),
    "label": (["label", "--import", "labels.jsonl", "--store", "é.db"], "été 1.jsonl"),
    "train": (["train", "labels.jsonl", "--method", "suggestion-odds"], "été 1"),
}
CTRL_C_AT_THE_DRAFT = """
def interrupt(event, details):
    if event == "open" and ".sayso/draft-" in str(details[0]) and not sent:
        sent.append(event)
        os.kill(os.getpid(), signal.SIGINT)
sent = []
sys.addaudithook(interrupt)
"""


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    (tmp_path / FOLDER).mkdir()
    lines = (f"Number {n} shut the {'oak' if n % 2 else 'red'} door at {n}\n" for n in range(60))
    (tmp_path / "doors.txt").write_text("".join(lines))
    with (tmp_path / "labels.jsonl").open("w") as file:
        for n in range(40):
            text = f"Please fix fan {n} if it stops" if n % 2 else f"Fan {n} is loud"
            spans = [(7, 14, "suggestion"), (len(text) - 11, len(text), "condition")] * (n % 2)
            spans = [dict(zip(("start", "end", "label"), span, strict=True)) for span in spans]
            print(json.dumps({"text": text, "lang": "en", "spans": spans}), file=file)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def write(start, tmp_path):
    def run(command, **how):
        arguments, name = COMMANDS[command]
        if command == "train":
            pytest.importorskip("en_core_web_sm")
        return start(*arguments, "-o", f"{FOLDER}/{name}", **how).ended()

    return run


# `describe` and `grammar` start slowly, and write by the same calls as `why` and `report`.
@pytest.mark.parametrize("command", sorted(COMMANDS.keys() - {"describe", "grammar"}))
def test_a_full_disk_and_ctrl_c_keep_the_earlier_output(write, tmp_path, command):
    status, said = write(command)
    assert status == 0, said
    assert [path.name for path in (tmp_path / FOLDER).iterdir()] == [COMMANDS[command][1]]
    earlier = contents(tmp_path / FOLDER)

    status, said = write(command, room=20)
    assert status == 1
    assert said.splitlines()[-1].startswith("sayso: cannot "), said
    assert contents(tmp_path / FOLDER) == earlier

    status, said = write(command, before=CTRL_C_AT_THE_DRAFT)
    assert (status, said.splitlines()[-1]) == (128 + signal.SIGINT, "Interrupted.")
    assert contents(tmp_path / FOLDER) == earlier


@pytest.mark.parametrize("command", COMMANDS)
def test_a_read_only_folder_is_refused_before_the_work(write, tmp_path, command):
    (tmp_path / FOLDER).chmod(0o555)
    status, said = write(command)
    assert status == 1
    assert said.endswith(f"{FOLDER} is read-only. Choose another folder.\n")


def test_a_read_only_file_is_not_replaced(write, tmp_path):
    output = tmp_path / FOLDER / COMMANDS["mine"][1]
    output.write_text("earlier")
    output.chmod(0o444)
    assert "it is read-only" in write("mine")[1]
    assert output.read_text() == "earlier"


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("command", sorted(COMMANDS.keys() - {"mine", "train"}))
def test_a_closed_pipe_ends_quietly(start, closed_pipe, command):
    status, said = start(*COMMANDS[command][0], "--format", "jsonl", stdout=closed_pipe).ended()
    assert status in (0, 1)
    assert "sayso:" not in said and "Broken" not in said


def test_a_closed_log_does_not_stop_the_work(start, closed_pipe, tmp_path):
    assert start(*COMMANDS["mine"][0], "-o", "a.csv", stderr=closed_pipe).wait() == 0
    assert "condition" in (tmp_path / "a.csv").read_text(encoding="utf-8")


def test_a_full_standard_output_is_an_error(start):
    with Path("/dev/full").open("wb") as full:
        status, said = start(*COMMANDS["mine"][0], stdout=full).ended()
    assert status == 1
    assert "No space left on device. Make room" in said


def test_ctrl_c_does_not_wait_for_the_batches_in_hand(start):
    never_ends = """from sayso.mining.miner import Miner
import threading
def stuck(*_):
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    threading.Event().wait()
Miner._mine_batch = stuck"""
    assert start(*COMMANDS["mine"][0], before=never_ends).ended()[0] == 128 + signal.SIGINT


@pytest.mark.parametrize(
    "arguments",
    [
        ["mine", EXAMPLE, "--model"],
        ["report", EXAMPLE, "--model"],
        ["why", "why does the app crash?", EXAMPLE, "--model"],
        ["evaluate", "labels.jsonl", "--model"],
        ["label", EXAMPLE, "--format", "jsonl", "--model"],
        ["train", "labels.jsonl", "-o", "new", "--from"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_damaged_model_is_named(start, tmp_path, arguments):
    model = shutil.copytree(BUNDLED["default"], tmp_path / "mon modèle")
    (model / "spans.onnx").write_bytes(b"cut short")
    status, said = start(*arguments, model.name).ended()
    assert status == 1
    assert "mon modèle/spans.onnx is missing or damaged" in said


def test_a_newer_model_asks_for_an_upgrade(start, tmp_path):
    (tmp_path / FOLDER / "model.json").write_text('{"format_version": 99}')
    status, said = start("mine", EXAMPLE, "--model", FOLDER).ended()
    assert status == 1
    assert said.endswith("Upgrade sayso.\n")
