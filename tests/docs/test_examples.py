"""Each page's commands and Python run in order, in a folder that has the files that they name.

Commands run in this process, since starting each would take longer than its work.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sayso import Miner, read_documents
from sayso.analysis.edits import read_edits
from sayso.mining.folders import BUNDLED

EXAMPLES = Path(__file__).parents[2] / "examples"
SHELLS = ("", "sh", "console")
# These serve a page, train, have a placeholder such as DATA, or need a model trained earlier. Only
# their options are checked.
NOT_RUN = re.compile(r"^sayso (label|train)\b|--folds|\b[A-Z]{4,}\b|--model (odds|why)/")
CLOSING_LINE = re.compile(r"(Read|Found|Used|Wrote) |\S+: reading ")
LOOPBACK_SPARK = (
    "--master local[1] --driver-java-options -XX:TieredStopAtLevel=1 --conf spark.ui.enabled=false "
    "--conf spark.sql.shuffle.partitions=1 pyspark-shell"
)


def commands_in(block):
    """Each command, with the output that is shown under it."""
    is_console = block.info == "console"
    for entry in block.content.split("$ ")[1:] if is_console else block.content.splitlines():
        line, *shown = entry.splitlines() or [""]
        if line.startswith(("sayso ", "python examples/")):
            yield line, shown


def wants(page):
    has_commands = any(any(commands_in(block)) for block in page.blocks(*SHELLS))
    return page.path.stem != "spark" and (has_commands or page.blocks("python"))


def labelled(findings):
    sentence = findings[0].sentence
    spans = [
        {"start": each.start - sentence.start, "end": each.end - sentence.start, "label": each.kind}
        for each in findings
        if each.sentence == sentence
    ]
    return {"text": sentence.text, "lang": findings[0].lang, "split": "test", "spans": spans}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Invented stand-ins for the files that the pages name."""
    reviews = (EXAMPLES / "reviews.csv").read_text(encoding="utf-8")
    found = filter(None, Miner().stream(read_documents(EXAMPLES / "reviews.csv")))
    opinions = [
        f"{opening} the {adjective} effects of {term} {ending}"
        for opening in ("we fear", "nobody doubts", "few study", "papers list", "maps show")
        for adjective in ("worst", "first", "likely")
        for term in ("climate change", "global warming")
        for ending in ("here", "today", "on farms", "at sea", "in towns")
    ]
    posts = "station,rating,text\n" + "".join(
        f"{'AB'[n % 2]},{1 + n % 5},{text}\n" for n, text in enumerate(opinions)
    )
    contents = {
        **dict.fromkeys(("reviews.csv", "tickets/a.csv"), reviews),
        **dict.fromkeys(("posts.csv", "posts/a.csv", "january.csv", "february.csv"), posts),
        **dict.fromkeys(("sentences.txt", "new.txt"), "\n".join(opinions)),
        "survey.csv": "id,What is missing?\n1,Better diffs\n2,nothing\n",
        "questions.txt": "why does the app crash?\n",
        "labels.jsonl": "\n".join(json.dumps(labelled(each)) for each in found),
    }
    folder = tmp_path_factory.mktemp("files")
    for name, content in contents.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    shutil.copytree(EXAMPLES, folder / "examples")
    return folder


@pytest.fixture
def folder(files, tmp_path, monkeypatch, program):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    shutil.copytree(BUNDLED["default"], tmp_path / "my-model")
    monkeypatch.chdir(tmp_path)
    program.main(["mine", "reviews.csv", "-qo", "findings.jsonl"], standalone_mode=False)


def run(program, line):
    name, *arguments = shlex.split(line, comments=True)
    if name == "python":
        return subprocess.run([sys.executable, *arguments], timeout=300).returncode
    if NOT_RUN.search(line):
        program.commands[arguments[0]].make_context(arguments[0], arguments[1:])
        return 0
    return program.main(arguments, standalone_mode=False) or 0


def without_counts(lines):
    return {re.sub(r"\d+(,\d{3})*", "N", line) for line in lines if CLOSING_LINE.match(line)}


@pytest.mark.filterwarnings("ignore:.*not mined", "ignore:mausam will skip")
def test_a_pages_examples_run(page, folder, program, capsys):
    names = {}
    for block in page.blocks(*SHELLS, "python"):
        if block.info == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, page.path, "exec"), names)
            continue
        for line, shown in commands_in(block):
            assert run(program, line) == 0, line
            assert without_counts(shown) <= without_counts(capsys.readouterr().err.splitlines())


def test_the_spark_examples_run(pages, folder):
    """In a process of their own, so that their Java is not shared with the tests on a cluster."""
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java 17 or later")
    code = "\n".join(block.content for block in pages["docs/spark.md"].blocks("python"))
    settings = {
        "PYSPARK_SUBMIT_ARGS": LOOPBACK_SPARK,
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
    }
    command = [sys.executable, "-c", code]
    shown = subprocess.check_output(command, env=os.environ | settings, text=True, timeout=300)
    assert "kettle" in shown and "pattern" in shown


def test_the_themes_file_is_read(pages, tmp_path):
    (block,) = pages["docs/themes.md"].blocks("toml")
    (tmp_path / "themes.toml").write_text(block.content, encoding="utf-8")
    assert [edit.hide for edit in read_edits(tmp_path / "themes.toml")] == [False, True]


def test_the_governing_script_prints_each_opinion():
    shown = subprocess.check_output([sys.executable, EXAMPLES / "governing.py"], timeout=300)
    opinions = [line for line in shown.decode().splitlines() if not line.startswith(" ")]
    assert {"The lens is sharp", "the autofocus is slow"} <= set(opinions)
