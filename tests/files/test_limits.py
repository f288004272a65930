"""Input that is past a limit or cannot be opened. Some limits are lowered, to keep these quick."""

import errno
import gzip
import json
import os
import random
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sayso import SaysoError, read_documents
from sayso.files import confinement, source, structured, workbook
from sayso.files.source import LONGEST_LINE

TEXT = "It broke on the first day"


@pytest.fixture
def little_unpacked(monkeypatch):
    monkeypatch.setattr(source, "ALWAYS_UNPACKED", 100_000)


def refusal(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(SaysoError) as raised:
        read_documents(path, **options)
    assert path.name in str(raised.value)
    return str(raised.value)


def save_workbook(path, **cells):
    book = openpyxl.Workbook()
    for place, cell in ({"A1": "text", "A2": TEXT} | cells).items():
        book.active[place] = cell
    book.save(path)
    return path


def test_gzip_that_unpacks_to_gigabytes(tmp_path):
    packed = gzip.compress(b"a\n" * 5_000_000)
    assert "200 times its size" in refusal(tmp_path / "a.csv.gz", packed * 300)


def test_an_ordinary_file_may_unpack_to_any_size(tmp_path, little_unpacked):
    chooser = random.Random(0)
    texts = [f"{TEXT} {chooser.random()}" for _ in range(20_000)]
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress("\n".join(texts).encode()))
    pq.write_table(pa.table({"text": texts}), tmp_path / "a.parquet", compression="zstd")
    assert read_documents(tmp_path).rows == 40_000


@pytest.mark.parametrize(
    "column",
    [
        pa.array(["a" * 5_000_000]),
        pa.array(["a" * 1000] * 20_000),
        pa.array(["a" * 1000] * 20_000).dictionary_encode(),
        pa.nulls(1_000_000),
    ],
    ids=["one cell", "repeats", "categories", "nulls"],
)
def test_parquet_that_unpacks_too_far(tmp_path, little_unpacked, column):
    pq.write_table(pa.table({"text": column}), tmp_path / "a.parquet", compression="zstd")
    assert "200 times its size" in refusal(tmp_path / "a.parquet")


def test_a_workbook_that_unpacks_too_far(tmp_path, little_unpacked, monkeypatch):
    path = save_workbook(tmp_path / "a.xlsx")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet2.xml", b" " * 10_000_000)
    assert "200 times its size" in refusal(path)
    monkeypatch.setattr(workbook, "LARGEST_READ_WHOLE", 5_000_000)
    assert "Save it as CSV" in refusal(path)


@pytest.mark.parametrize("place", ["XFD1048576", "XFD1", "XFD300", "ZZ100000"])
def test_a_stray_cell_far_from_the_table(tmp_path, monkeypatch, capfd, place):
    monkeypatch.setattr(confinement, "MOST_MEMORY", 200_000_000)
    assert "stray cell" in refusal(save_workbook(tmp_path / "a.xlsx", **{place: "x"}))
    assert capfd.readouterr().err == ""


def test_a_cell_in_the_last_row_is_read(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", B1="stars", A1048576="The last word")
    assert [each.text for each in read_documents(path)] == [TEXT, "The last word"]


@pytest.mark.parametrize("depth", [100, 900, 100_000])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_deep_json(tmp_path, name, opening, closing, depth):
    content = f'{{"text": "{TEXT}", "more": {opening * depth}1{closing * depth}}}'
    assert "100 levels" in refusal(tmp_path / name, content)


def test_json_as_deep_as_the_limit_is_read(tmp_path):
    (tmp_path / "a.jsonl").write_text(f'{{"text": "{TEXT}", "more": {"[" * 99}{"]" * 99}}}')
    assert [each.text for each in read_documents(tmp_path / "a.jsonl")] == [TEXT]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.txt"])
def test_one_enormous_line(tmp_path, name):
    assert "50,000,000 characters" in refusal(tmp_path / name, b"a" * LONGEST_LINE)


def test_a_long_run_without_ascii_is_read(tmp_path):
    (tmp_path / "a.txt").write_text("é" * 3_000_000, encoding="utf-8")
    assert [each.text for each in read_documents(tmp_path / "a.txt")] == ["é" * 3_000_000]


def test_json_on_one_line_is_limited_only_as_a_file(tmp_path, monkeypatch):
    path = tmp_path / "export"
    path.write_text(f"[{json.dumps({'text': TEXT})}{' ' * LONGEST_LINE}]")
    assert [each.text for each in read_documents(path)] == [TEXT]
    monkeypatch.setattr(structured, "LARGEST_READ_WHOLE", 5_000_000)
    assert "Save it as JSON Lines" in refusal(path)


def test_too_many_columns(tmp_path):
    assert "20,000 columns" in refusal(tmp_path / "a.csv", "a," * 100_000 + "\n1,2")
    records = (json.dumps({"text": TEXT, "votes": {f"user {n}": 1}}) for n in range(30_000))
    assert "20,000 columns" in refusal(tmp_path / "a.jsonl", "\n".join(records))


def test_odd_paths_name_only_themselves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = Path("-mes données [1]")
    folder.mkdir()
    stems = ["avis d'été #1 100%", "[ab]", "a", "{a,b}"] + ["*", "?"] * (os.name == "posix")
    for stem in stems:
        (folder / f"{stem}.csv").write_text(f'text\n"From {stem}"', encoding="utf-8")
    for stem in stems:
        assert [each.text for each in read_documents(folder / f"{stem}.csv")] == [f"From {stem}"]
    save_workbook(folder / "[ab] é.xlsx")
    pq.write_table(pa.table({"text": [TEXT]}), folder / "[ab] é.parquet")
    assert read_documents(folder).rows == len(stems) + 2


def test_paths_that_lead_nowhere(tmp_path):
    assert "does not exist" in refusal(tmp_path / "a.csv")
    assert "too long" in refusal(tmp_path / ("a" * 300))
    (tmp_path / "gone.csv").symlink_to(tmp_path / "a.csv")
    assert "gone.csv does not exist" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("owner", "call", "name"), [(Path, "open", "a.csv"), (os, "scandir", "inner")]
)
def test_what_may_not_be_read_is_never_passed_over(tmp_path, monkeypatch, owner, call, name):
    (tmp_path / "inner").mkdir()
    (tmp_path / "a.csv").write_text(f"text\n{TEXT}")
    allowed = getattr(owner, call)

    # Permissions would not stop a test that runs as root.
    def guarded(path, *arguments):
        if Path(path).name == name:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return allowed(path, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(owner, call, guarded)
        assert f"{name}: Permission denied. Check its permissions" in refusal(tmp_path)
