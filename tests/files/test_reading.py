import csv
import datetime
import gzip
import io
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso import SaysoError, read_documents
from sayso.files.source import Source

TEXTS = [
    "Però è già rotto; non lo consiglio, perché perde.",
    'She said "never", so we left.\nIt’s €5.',
    "NA",
    "",
    "42",
]
ROWS = [["rating", "review"], *([str(stars), text] for stars, text in enumerate(TEXTS, 1))]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def as_csv(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_documents(tmp_path / name, **options))

    return read


def texts(documents):
    return [document.text for document in documents]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_separators_and_encodings(read, separator, encoding):
    documents = read("a.csv", as_csv(ROWS, delimiter=separator).encode(encoding))
    assert texts(documents) == TEXTS
    assert [(each.id, each.meta) for each in documents][:2] == [
        (1, {"rating": "1"}),
        (2, {"rating": "2"}),
    ]


@pytest.mark.parametrize(
    "content",
    [
        as_csv(ROWS, lineterminator="\r", quoting=csv.QUOTE_ALL),
        as_csv(ROWS, lineterminator="\r\r\n"),
        "Reviews for March\n\n" + as_csv(ROWS),
        "Exported:,2026-03-01\n,\n" + as_csv(ROWS) + ",\n,\n",
        "sep=;\n" + as_csv(ROWS, delimiter=";"),
        as_csv([ROWS[0], ["", "Open-Ended Response"], *ROWS[1:]]),
        as_csv([ROWS[0], ["Stars?", "Why?"], ['{"ImportId":"a"}', '{"ImportId":"b"}'], *ROWS[1:]]),
        as_csv([["", *ROWS[0]], *([n, *row] for n, row in enumerate(ROWS[1:]))]),
        as_csv(ROWS[1:]),
        as_csv(ROWS, quoting=csv.QUOTE_ALL).replace('","', '", "'),
        as_csv(ROWS, escapechar="\\", doublequote=False, quoting=csv.QUOTE_ALL),
        as_csv([[text] for _, text in ROWS]),
    ],
)
def test_tables_as_people_save_them(read, content):
    documents = read("a.csv", content)
    assert texts(documents) == TEXTS
    assert [document.id for document in documents] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(RECORDS, indent=1)),
        ("a.json", json.dumps({"page": 1, "data": {"reviews": RECORDS}})),
        ("a.json", json.dumps({"review": dict(enumerate(TEXTS))})),
        ("a.json", json.dumps(TEXTS)),
        ("a.json", json.dumps({"columns": ROWS[0], "data": ROWS[1:]})),
        ("a.json", json.dumps({"columns": ROWS[0], "data": RECORDS})),
        ("a.json", json.dumps([{"item": {"body": text or None}} for text in TEXTS])),
        ("a.json", "\n".join(map(json.dumps, RECORDS))),
        ("a.jsonl", json.dumps(RECORDS)),
        ("a.jsonl", "\n\n".join(map(json.dumps, RECORDS))),
        ("export", "\n".join(map(json.dumps, RECORDS))),
        ("export", as_csv(ROWS)),
        ("a.txt", as_csv(ROWS, delimiter="\t").encode("utf-16")),
        ("A.CSV.GZ", gzip.compress(as_csv(ROWS).encode())),
    ],
)
def test_formats(read, name, content):
    assert texts(read(name, content)) == TEXTS


def test_parquet_keeps_types(tmp_path):
    columns = {"id": [7, 8], "stars": [1.5, float("nan")], "text": ["Fine so far", None]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    found = [(each.id, each.text, each.meta) for each in read_documents(tmp_path / "a.parquet")]
    assert found == [(7, "Fine so far", {"stars": 1.5}), (8, "", {"stars": None})]


def test_workbook_reads_alike_sheets_and_names_the_others(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "About"
    for row in (["key", "value"], ["pages", 2]):
        book.active.append(row)
    for month in ("March", "April"):
        sheet = book.create_sheet(month)
        for row in (["Export"], [], ["ID", "when", "Comment"]):
            sheet.append(row)
        sheet.append([12, datetime.date(2026, 3, 1), f"It broke in {month}"])
    book.save(tmp_path / "a.xlsx")
    documents = read_documents(tmp_path / "a.xlsx")
    assert [(each.id, each.text, each.meta) for each in documents] == [
        (12, "It broke in March", {"when": "2026-03-01"}),
        (12, "It broke in April", {"when": "2026-03-01"}),
    ]
    assert "'About'" in documents.notes[0]


def test_one_column_with_bare_commas_and_quotes_loses_nothing(read):
    lines = ["Nice app, but slow", '"Great" is a stretch, sadly', "Fine, I guess"]
    assert texts(read("a.csv", "\n".join(["review", *lines]))) == lines
    assert texts(read("a.csv", "\n".join(lines))) == lines


def test_plain_text_is_a_text_a_line_or_a_text_a_file(read):
    content = "Good, cheap\n\nBad, slow\n"
    assert texts(read("a.txt", content)) == ["Good, cheap", "", "Bad, slow"]
    assert texts(read("a.txt", content, format="document")) == [content]


@pytest.mark.parametrize(
    "content", ["Good; add tabs", "Good;add tabs", "Good; slow\nBad; fast", "Review"]
)
def test_prose_with_a_separator_in_it_is_not_taken_for_a_header(read, content):
    assert texts(read("piped", content)) == content.splitlines()


def test_a_legacy_letter_far_down_a_file_decodes(read):
    content = "id,text\n" + "1,plain words here\n" * 70_000 + "2,très bien\n"
    assert read("a.csv", content.encode("cp1252"))[-1].text == "très bien"


@pytest.mark.parametrize("padding", ["", "\0"])
def test_a_stray_byte_in_utf8_is_named_and_does_not_garble_the_rest(read, padding):
    with pytest.raises(SaysoError, match=r"line 3.*--encoding"):
        read("a.csv", f"id,text\n1,déjà très bien{padding}\n".encode() + b"2,caf\xe9\n")


def test_a_csv_file_is_parsed_once_before_it_is_used(tmp_path, monkeypatch):
    lines, given = Source.lines, []
    monkeypatch.setattr(Source, "lines", lambda self: (given.append(x) or x for x in lines(self)))
    (tmp_path / "a.csv").write_text("id,text\n" + "1,some words\n" * 500 + "2,the end\n")
    assert read_documents(tmp_path / "a.csv").rows == 501
    assert given.count("2,the end\n") == 1


def test_a_way_of_quoting_that_shows_only_far_down_is_found(read):
    content = "id,text\n" + "1,some words\n" * 500 + '2,"a \\"fine\\" day"\n'
    assert texts(read("a.csv", content))[-2:] == ["some words", 'a "fine" day']


def test_a_huge_cell_is_read_whole(read):
    cell = "word " * 100_000
    assert texts(read("a.csv", as_csv([["id", "text"], [1, cell]]))) == [cell]


def test_a_folder_is_read_in_order_and_other_files_are_reported(tmp_path):
    (tmp_path / "inner").mkdir()
    for name in ("b.txt", "a.txt", "inner/c.txt", "photo.png", ".hidden.txt"):
        (tmp_path / name).write_text(name)
    documents = read_documents(tmp_path)
    assert texts(documents) == ["a.txt", "b.txt", "inner/c.txt"]
    assert "photo.png" in documents.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            'id,text\n1,fine\n2,"never closed\n3,more\n',
            r"a\.csv, the row at line 3.*Close",
        ),
        ("a.csv", "id,text\n1,fine\n2,one, two\n3,ok\n", r"a\.csv, row 2.*quotes around"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', r"a\.jsonl, line 2.*Mend"),
        ("a.json", '[\n{"text": "a"},\n{"text" "b"}]', r"a\.json, line 3.*Mend"),
        ("a.json", "[" * 100_000, "deeply nested"),
        ("a.csv.gz", gzip.compress(b"text\nhello there\n" * 99)[:-12], "damaged gzip"),
        ("a.xlsx", b"PK\x03\x04 nothing more", "not a readable workbook"),
        ("a.parquet", b"PAR1 nothing more", "not readable Parquet"),
        ("a.csv", b"%PDF-1.7", "not text"),
        ("a.csv", "id,product\n1,kettle\n2,lamp\n", "no column of text"),
    ],
    ids=range(10),
)
def test_broken_files_name_the_place_and_the_remedy(read, name, content, message):
    with pytest.raises(SaysoError, match=message):
        read(name, content)


CELLS = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=30)


@given(st.lists(CELLS, min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_any_cells_survive_a_round_trip(tmp_path_factory, cells, separator):
    path = tmp_path_factory.mktemp("round") / "a.csv"
    path.write_bytes(as_csv([["id", "text"], *enumerate(cells)], delimiter=separator).encode())
    assert texts(read_documents(path)) == cells


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ({"review": "It leaks.", "photos": [{"url": "a.png"}, {"url": "b.png"}]}, "It leaks."),
        ({"comment": "Saved in May", "reviews": [{"body": "It leaks."}]}, "It leaks."),
        ({"source": "The shop's page", "reviews": [{"body": "Leaks"}]}, "Leaks"),
    ],
)
def test_one_review_is_told_from_a_wrapper_around_reviews(read, content, text):
    assert [document.text for document in read("a.json", json.dumps(content))] == [text]
