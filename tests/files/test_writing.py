import csv
import gzip
import json

import openpyxl
import pyarrow.parquet
import pytest

from sayso import SaysoError
from sayso.files.writers import OUTPUT_FORMATS, write_records

LAYOUT = {"text": str, "score": float, "cue": {"text": str, "start": int}, "meta": {"text": str}}
FORMULAS = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", "\t=1", " =1", "{=1}", "<r>a&b</r>"]


def record(text):
    return {"text": text, "score": 0.5, "cue": None, "meta": {"text": text}}


def written(tmp_path, name, texts):
    path = tmp_path / name
    write_records(map(record, texts), LAYOUT, name.split(".")[1], path)
    return path


def test_csv_opens_in_excel_with_accents_and_no_formulas(tmp_path):
    path = written(tmp_path, "a.csv", [*FORMULAS[:6], "-5", "déjà, vu"])
    assert path.read_bytes().startswith(b"\xef\xbb\xbftext,score,cue,cue.start,meta.text\r\n")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    expected = [*(f"'{text}" for text in FORMULAS[:6]), "-5", "déjà, vu"]
    assert [row["text"] for row in rows] == [row["meta.text"] for row in rows] == expected


def test_xlsx_keeps_text_as_text(tmp_path):
    sheet = openpyxl.load_workbook(written(tmp_path, "a.xlsx", FORMULAS)).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(f, "s") for f in FORMULAS]
    assert sheet["B2"].value == 0.5


def test_xlsx_refuses_a_cell_that_it_would_cut(tmp_path):
    with pytest.raises(SaysoError, match="more than Excel holds"):
        written(tmp_path, "a.xlsx", ["a" * 40_000])


@pytest.mark.parametrize("texts", [[], ["é😀"]])
def test_parquet_has_the_same_fields_with_or_without_records(tmp_path, texts):
    table = pyarrow.parquet.read_table(written(tmp_path, "a.parquet", texts))
    assert table.column_names == list(LAYOUT)
    assert table.to_pylist() == [*map(record, texts)]


def test_a_json_line_is_one_line_for_every_reader(tmp_path):
    text = "a\u2028b\x85c\nd\ud83d"
    (line,) = (
        gzip.decompress(written(tmp_path, "a.jsonl.gz", [text]).read_bytes()).decode().splitlines()
    )
    assert json.loads(line) == record(text)


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_an_interrupted_write_leaves_the_earlier_file_and_nothing_else(tmp_path, format):
    def records():
        yield record("first")
        raise KeyboardInterrupt

    path = tmp_path / "out"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_records(records(), LAYOUT, format, path)
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]
