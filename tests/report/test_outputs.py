import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso import Document, Span
from sayso.analysis import Quote
from sayso.report import content, write_report
from sayso.report.excerpts import SPAN, excerpt

REVIEWS = "rating,review\n" + "1,Support never answers.\n1,The lid leaks.\n5,Good.\n" * 3


@pytest.fixture
def reviews(tmp_path):
    (tmp_path / "reviews.csv").write_text(REVIEWS)


def test_no_options_give_a_page_with_every_part(sayso, tmp_path, reviews, embedded, visit):
    assert "Wrote report.html" in sayso("report", "reviews.csv").err
    data = embedded(tmp_path / "report.html")
    assert ["Model", "default"] in data["settings"]
    assert data["patterns"]["documents"] == 9
    assert "from all 9 texts" in visit("#patterns", tmp_path / "report.html").inner_text("main")


def test_a_themes_file_beside_the_input_applies_to_every_output(sayso, tmp_path, reviews, read_csv):
    (tmp_path / "themes.toml").write_text('[[theme]]\nphrases = ["the lid leaks"]\nname = "Leaks"')
    run = sayso("report", "reviews.csv", "-o", "t.csv", "-o", "t.xlsx")
    assert "themes.toml applied" in run.err
    rows = [(row["theme"], row["documents"], row["of"]) for row in read_csv(tmp_path / "t.csv")]
    assert rows == [("Leaks", "3", "9"), ("Support never answers", "3", "9")]
    assert openpyxl.load_workbook(tmp_path / "t.xlsx").active["C2"].value == "Leaks"


def test_the_closing_lines_name_the_columns_used_and_offer_others(sayso, tmp_path):
    rows = (
        f"{1 + n % 5},{'Lyon' if n % 3 else 'Rome'},{n % 2},guest {n},Good.\n" for n in range(30)
    )
    (tmp_path / "a.csv").write_text("".join(["stars,city,helpful,name,review\n", *rows]))
    said = sayso("report", "a.csv", "-o", "t.csv").err
    assert "Used 'stars' as rating.\nTo divide by 'city', add --segment" in said
    assert "no trends" in said and "rising" not in said
    said = sayso("report", "a.csv", "-o", "t.csv", "--segment", "city").err
    assert "'city' as segment" in said and "--segment" not in said


def test_a_forgotten_input_keeps_the_earlier_page(sayso, tmp_path):
    (tmp_path / "report.html").write_text("earlier")
    assert "nothing to read" in sayso("report", fails=True).err
    assert (tmp_path / "report.html").read_text() == "earlier"


def test_records_go_from_a_pipe_to_standard_output(sayso):
    run = sayso("report", "--format", "jsonl", "--table", "quotes", stdin=REVIEWS.encode())
    assert {(each["file"], each["text"]) for each in run.records} == {
        ("-", "Support never answers"),
        ("-", "The lid leaks"),
    }


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["-o", "report.pdf"], ".html for the page"),
        (["-o", "missing/report.html"], "there is no folder missing"),
        (["-o", "reviews.csv"], "is also an input"),
        (["--segment", "city"], "no column 'city'"),
    ],
)
def test_bad_requests_are_refused_and_lose_nothing(sayso, tmp_path, reviews, arguments, cause):
    assert cause in sayso("report", "reviews.csv", *arguments, fails=True).err
    assert [path.read_text() for path in tmp_path.iterdir()] == [REVIEWS]


def test_rates_have_denominators_and_mark_partial_periods(analysis, tmp_path, read_csv):
    write_report(analysis, tmp_path / "rates.csv", table="rates")
    rows = [r for r in read_csv(tmp_path / "rates.csv") if r["theme"] == "The lid leaks"]
    assert [(r["level"], r["documents"], r["of"]) for r in rows if r["segment"] == "rating"] == [
        ("1", "25", "28")
    ]
    by_period = [row["is_partial"] for row in rows if row["segment"] == "date"]
    assert (by_period[0], by_period[1], by_period[-1]) == ("True", "False", "True")


def test_quotes_give_way_to_the_size_limit_and_counts_do_not(analysis, monkeypatch):
    monkeypatch.setattr(content, "QUOTE_BYTES", 1000)
    themes = [theme for each in content.content(analysis)["sections"] for theme in each["themes"]]
    assert [len(theme["rows"]) for theme in themes] == [t.documents for t in analysis.themes]
    assert all(theme["quotes"] for theme in themes)
    assert len(content.to_json([theme["quotes"] for theme in themes]).encode()) < 1100


words = st.text(st.characters(exclude_categories=["Z", "C"], exclude_characters="&<"), min_size=1)


@given(words, words, words)
def test_the_marked_pieces_are_exactly_the_span(before, span, after):
    text = before + span + after
    extent = len(before), len(before + span)
    pieces = excerpt(Quote(Document(text), *extent, Span.of(text, 0, len(text)), "en", 0))
    assert pieces == [before, 0, span, SPAN, after, 0]
