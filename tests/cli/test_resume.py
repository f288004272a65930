import csv
import os
import shutil
import signal
import time
import zlib
from pathlib import Path

import pytest

from sayso.files.writers import write_records
from sayso.mining.folders import BUNDLED

EXAMPLE = Path(__file__).parents[2] / "examples/reviews.csv"
ROWS = 200
RULE = "--model", "chikersal"
SAVE_OFTEN = """from sayso.mining import miner, resuming
resuming.SECONDS_BETWEEN_SAVES = 0
miner._FIRST_BATCH_CHARACTERS = miner._BATCH_CHARACTERS = 1
"""


def signal_after(saves, number=signal.SIGKILL):
    """Save after each text, and signal the process once that many lines are written."""
    return f"""{SAVE_OFTEN}
def add(journal, value, add=resuming.Journal.add, saved=[]):
    add(journal, value)
    saved.append(value)
    if len(saved) == {saves}:
        os.kill(os.getpid(), {int(number)})
resuming.Journal.add = add
"""


@pytest.fixture(autouse=True)
def reviews(tmp_path):
    """Four languages, a fifth, a blank, and conditions that no two rows share."""
    with EXAMPLE.open(encoding="utf-8") as file:
        texts = [row["review"] for row in csv.DictReader(file)]
    texts += ["😀 If it rains, the roof of room {} leaks."] * 10
    rows = ([f"r{n}", n % 5, texts[n % len(texts)].format(n)] for n in range(ROWS))
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", "rating", "review"], *rows])
    return tmp_path / "in.csv"


@pytest.fixture
def mine(start):
    def run(*options, output="out.jsonl", **how):
        return start("mine", "in.csv", "-o", output, *(options or RULE), **how).ended()

    return run


@pytest.fixture(scope="module")
def unbroken():
    """What each job says and writes when nothing stops it."""
    return {}


@pytest.fixture
def ends_as_unbroken(mine, tmp_path, reviews, unbroken):
    """Run to the end, compare with a run from nothing, and give what it said beyond that one."""

    def check(*options, output="out.jsonl", **how):
        status, said = mine(*options, output=output, **how)
        assert status == 0, said
        assert not list(tmp_path.glob(".*"))
        resumed = (tmp_path / output).read_bytes()
        if (job := (options, output, reviews.read_bytes())) not in unbroken:
            (tmp_path / output).unlink()
            usual = mine(*options, output=output)[1].splitlines()
            unbroken[job] = usual, (tmp_path / output).read_bytes()
        usual, expected = unbroken[job]
        assert resumed == expected
        lines = said.splitlines()
        assert [line for line in lines if line in usual] == usual
        assert not any("Found 0" in line for line in usual)
        (extra,) = set(lines) - set(usual)
        return extra

    return check


@pytest.fixture
def progress(tmp_path):
    return tmp_path / ".out.jsonl.sayso/progress"


@pytest.mark.parametrize("output", ["a.jsonl", "a.csv.gz", "été 1.xlsx", "a.parquet"])
def test_a_run_that_is_killed_twice_ends_as_an_unbroken_one(
    mine, ends_as_unbroken, tmp_path, output
):
    (tmp_path / output).write_text("earlier")
    for saves in (51, 70):
        assert mine(output=output, before=signal_after(saves))[0] == -signal.SIGKILL
        assert (tmp_path / output).read_text() == "earlier"
    assert ends_as_unbroken(output=output) == "Resuming: 120 of 200 texts were mined already."


def test_the_default_model_resumes_after_a_kill_from_outside(
    start, ends_as_unbroken, reviews, progress
):
    header, *rows = reviews.read_bytes().splitlines(keepends=True)
    reviews.write_bytes(b"".join([header, *rows * 5]))
    hold = "from sayso.cli import mine\nmine.write_draft = lambda *a, w=mine.write_draft: "
    hold += "(w(*a), signal.pause())"
    process = start("mine", "in.csv", "-o", "out.jsonl", before=SAVE_OFTEN + hold)
    while process.poll() is None and not (progress.exists() and progress.stat().st_size > 5000):
        time.sleep(0.002)
    process.kill()
    assert process.ended()[0] == -signal.SIGKILL
    assert ends_as_unbroken("--workers", "1").startswith("Resuming")


@pytest.mark.parametrize("source", ["in.xlsx", "in.parquet", "-"])
def test_other_inputs_resume_too(start, reviews, tmp_path, source):
    with reviews.open(encoding="utf-8", newline="") as file:
        rows = [*csv.DictReader(file)]
    if source != "-":
        write_records(rows, dict.fromkeys(rows[0], str), source[3:], tmp_path / source)

    def run(output, before):
        with reviews.open("rb") as piped:
            arguments = "mine", source, "-o", output, *RULE
            return start(*arguments, before=before, stdin=piped).ended()[1]

    run("resumed.csv", signal_after(41))
    assert "Resuming: 40 of 200" in run("resumed.csv", "")
    run("unbroken.csv", SAVE_OFTEN)
    assert (tmp_path / "resumed.csv").read_bytes() == (tmp_path / "unbroken.csv").read_bytes()


def test_saved_texts_are_not_mined_again(mine):
    mine(before=signal_after(151))
    count = """from sayso.mining import miner
def split(*given, split=miner.split_document):
    os.write(2, b"<mined>")
    return split(*given)
miner.split_document = split"""
    assert mine(before=count)[1].count("<mined>") == ROWS - 150


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_says_how_to_resume(mine, ends_as_unbroken, progress, number):
    status, said = mine(before=signal_after(31, number))
    assert status == 128 + number
    assert said.endswith("Run the same command to resume.\nInterrupted.\n")
    assert list(progress.parent.iterdir()) == [progress]
    assert ends_as_unbroken().startswith("Resuming: 30 of")


@pytest.mark.parametrize("output", ["a.jsonl", "a.xlsx"])
def test_a_run_resumes_after_a_full_disk(mine, ends_as_unbroken, output):
    status, said = mine(output=output, before=SAVE_OFTEN, room=3000)
    assert status == 1
    assert f"cannot write {output}: File too large. Make room" in said
    assert ends_as_unbroken(output=output).startswith("Resuming")


def test_a_changed_input_starts_afresh_even_at_the_same_size_and_time(
    mine, ends_as_unbroken, reviews
):
    mine(before=signal_after(20))
    stamp = reviews.stat().st_mtime_ns
    reviews.write_bytes(reviews.read_bytes().replace(b"r199,4", b"r199,1"))
    os.utime(reviews, ns=(stamp, stamp))
    assert ends_as_unbroken().endswith("but the input has changed.")


def test_changed_options_start_afresh_and_say_so_even_when_quiet(mine, ends_as_unbroken):
    mine(before=signal_after(20))
    assert ends_as_unbroken(*RULE, "--lang", "en", "-q").endswith("the options have changed.")


def test_another_version_starts_afresh(mine, ends_as_unbroken):
    mine(before=signal_after(20) + "import sayso\nsayso.__version__ = '0.0.1'")
    assert ends_as_unbroken().endswith("version has changed.")


def test_a_model_trained_again_starts_afresh(mine, ends_as_unbroken, tmp_path):
    manifest = shutil.copytree(BUNDLED["default"], tmp_path / "model") / "model.json"
    mine("--model", "model", before=signal_after(20))
    manifest.write_text(manifest.read_text().replace('"slope": ', '"slope": 1'))
    assert ends_as_unbroken("--model", "model").endswith("the model has changed.")


def newer(lines):
    header = b'{"format_version":2}'
    return [b"%08x %s\n" % (zlib.crc32(header), header), *lines[1:]]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda lines: [*lines[:-1], lines[-1][:-1]], "Resuming: 39 of"),
        (lambda lines: [*lines[:11], lines[11].replace(b"[[", b"[ ["), *lines[12:]], "g: 10 of"),
        (lambda lines: [*lines[:6], *lines[5:]], "Resuming: 5 of"),
        (lambda lines: [b"\0" * 100], "it is damaged."),
        (newer, "it is in another format."),
    ],
    ids=["cut", "altered", "doubled", "zeroed", "newer"],
)
def test_only_sound_progress_is_used(mine, ends_as_unbroken, progress, spoil, message):
    mine(before=signal_after(41))
    progress.write_bytes(b"".join(spoil(progress.read_bytes().splitlines(keepends=True))))
    assert message in ends_as_unbroken(before=SAVE_OFTEN)


def test_a_second_run_is_refused_and_the_first_is_unharmed(start, mine, tmp_path):
    first = start(
        "mine", "in.csv", "-o", "out.jsonl", *RULE, before=signal_after(20, signal.SIGSTOP)
    )
    os.waitpid(first.pid, os.WUNTRACED)
    status, said = mine(*RULE, "--lang", "es", output=tmp_path / "out.jsonl")
    assert status == 1
    assert "another run is writing" in said
    first.send_signal(signal.SIGCONT)
    assert first.ended()[0] == 0
    mine(output="alone.jsonl")
    assert (tmp_path / "out.jsonl").read_bytes() == (tmp_path / "alone.jsonl").read_bytes()


def test_what_is_kept_is_private_and_holds_no_review(mine, progress):
    mine(before="os.umask(0)\n" + signal_after(100))
    assert [each.stat().st_mode & 0o077 for each in (progress, progress.parent)] == [0, 0]
    assert b"rains" not in progress.read_bytes()


def test_a_short_run_saves_nothing_and_digests_nothing(mine):
    forbid = """from sayso.mining import resuming
resuming.SECONDS_BETWEEN_SAVES = 1000
resuming._digest = resuming.Journal.add = None"""
    assert mine(before=forbid)[0] == 0
