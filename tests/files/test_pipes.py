"""Input that can be read only once, or only from start to end."""

import gzip
import io
import json
import os
import sys
import tempfile
import threading

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from sayso import SaysoError, read_documents
from sayso.analysis.inputs import read_inputs
from sayso.evaluation.description.samples import read_samples
from sayso.files import confinement, workbook
from sayso.labelling.exchange import read_import

TEXTS = [f"It broke on day {day} of the trip" for day in range(2000)]
LABELLED = {"text": "It leaks if tipped", "spans": [{"start": 9, "end": 18, "label": "condition"}]}


def saved_as(format):
    file = io.BytesIO()
    if format == "xlsx":
        book = openpyxl.Workbook()
        for number, text in enumerate(["review", *TEXTS]):
            book.active.append([number or "id", text])
        book.save(file)
    elif format == "parquet":
        pyarrow.parquet.write_table(pyarrow.table({"review": TEXTS}), file)
    else:
        file.write("\n".join(["stars,review", *(f"1,{text}" for text in TEXTS)]).encode())
    return file.getvalue()


@pytest.fixture
def piped(monkeypatch):
    def pipe(content):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        return "-"

    return pipe


@pytest.mark.skipif(os.name != "posix", reason="Windows lists an open temporary file")
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_a_copy_has_no_name_that_a_kill_could_leave(piped, tmp_path, monkeypatch, format, pack):
    content = pack(saved_as(format))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    documents = iter(read_documents(piped(content)))
    first = next(documents)
    assert not [*tmp_path.iterdir()]
    assert [each.text for each in (first, *documents)] == TEXTS


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_two_passes_over_a_pipe_keep_their_own_places(piped, format):
    documents = read_documents(piped(saved_as(format)))
    pairs = [(one.text, other.text) for one, other in zip(documents, documents, strict=True)]
    assert pairs == [(text, text) for text in TEXTS]


@pytest.mark.parametrize("read", [read_documents, read_inputs])
def test_notes_and_errors_name_standard_input(piped, read):
    assert read([piped(saved_as("csv"))]).notes == ["standard input: reading the column 'review'."]
    with pytest.raises(SaysoError, match=r"^standard input has no column 'reply'"):
        read([piped(saved_as("csv"))], text_columns=["reply"])


def test_piped_labels_are_described_and_their_errors_name_the_pipe(piped):
    (sample,) = read_samples([piped(json.dumps(LABELLED).encode())])
    assert [each.text for each in sample.sentences] == [LABELLED["text"]]
    with pytest.raises(SaysoError, match=r"^standard input, row 1: 9:18 is not in its text"):
        read_samples([piped(json.dumps(LABELLED | {"text": "It leaks"}).encode())])


@pytest.mark.skipif(os.name != "posix", reason="Windows has no named pipes among its files")
def test_labels_are_imported_from_a_named_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "labels.jsonl")
    threading.Thread(target=path.write_text, args=[json.dumps(LABELLED)], daemon=True).start()
    assert [sentence.text for sentence, _ in read_import(path)] == [LABELLED["text"]]


def test_a_report_unpacks_a_workbook_once(tmp_path, monkeypatch):
    unpacked = []
    monkeypatch.setattr(workbook, "unpack", lambda *a: unpacked.append(a) or confinement.unpack(*a))
    (tmp_path / "a.xlsx").write_bytes(saved_as("xlsx"))
    assert [each.text for each in read_inputs([tmp_path / "a.xlsx"]).documents] == TEXTS
    assert len(unpacked) == 1


def test_a_damaged_part_among_many_is_the_one_named(tmp_path):
    content = saved_as("parquet")
    for number in range(120):
        (tmp_path / f"{number:03}.parquet").write_bytes(content[:-30] if number == 110 else content)
    with pytest.raises(SaysoError, match=r"110\.parquet is not readable Parquet"):
        read_documents(tmp_path)
