import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso import Miner, SaysoError, analyse, frame_documents, mine_column, read_findings
from sayso.files.writers import write_records
from sayso.records import FINDING_FIELDS

TWO = "😀 It stalls when I zoom. Please add tabs."
ONE = "We left because the café shut."
TEXTS = [TWO, None, "Fine.", " ", ONE]
ROWS = [0, 0, 4]


def test_a_row_for_each_finding(miner):
    frame = mine_column(pd.Series(TEXTS), miner)
    assert frame["text"].tolist() == ["when I zoom", "add tabs", "because the café shut"]
    assert frame["row"].tolist() == ROWS
    assert frame["claim.end"].tolist() == [11, pd.NA, 7]
    assert frame["claim"].isna().tolist() == [False, True, False]


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(10, 0, -2, name="n"),
        pd.Index(list("aabba"), name="text"),
        pd.Index([1.5, np.nan, 2, 3, np.nan]),
        pd.CategoricalIndex(list("xyzzy")),
        pd.date_range("2024-03-30", periods=5, tz="Europe/Rome", name="day"),
        pd.MultiIndex.from_arrays([list("aabba"), [1, 1, 2, 2, None]], names=["shop", None]),
    ],
    ids=lambda index: type(index).__name__,
)
def test_the_index_is_kept_even_when_nothing_is_found(miner, index):
    column = pd.Series(TEXTS, index)
    full = mine_column(column, miner)
    pd.testing.assert_index_equal(full.index, index[ROWS])
    for empty in (column.iloc[:0], column.iloc[1:4]):
        pd.testing.assert_frame_equal(mine_column(empty, miner), full.iloc[:0], check_freq=False)


@pytest.mark.parametrize(
    "dtype",
    [
        object,
        "category",
        "string[python]",
        "string[pyarrow]",
        pd.ArrowDtype(pa.string()),
        pd.ArrowDtype(pa.large_string()),
        pd.ArrowDtype(pa.dictionary(pa.int8(), pa.string())),
        pd.SparseDtype(object),
    ],
    ids=str,
)
def test_every_string_dtype_gives_one_frame(miner, dtype):
    expected = mine_column(pd.Series(TEXTS), miner)
    pd.testing.assert_frame_equal(mine_column(pd.Series(TEXTS, dtype=dtype), miner), expected)


def test_missing_values_and_strays_in_an_object_column(miner):
    blanks = [None, np.nan, pd.NA, pd.NaT, np.float32("nan"), "", 5, np.int64(5), True]
    strays = [ONE.encode(), np.str_(ONE), ["Hi.", ONE], np.array(["Hi.", ONE])]
    frame = mine_column(pd.Series(blanks + strays, dtype=object), miner)
    assert frame["row"].tolist() == [9, 10, 11, 12]
    assert set(frame["text"]) == {"because the café shut"}


def test_a_column_with_no_text_at_all_is_read_as_floats(miner):
    assert mine_column(pd.Series([np.nan, np.nan]), miner).empty


def test_a_miner_streams_a_column_with_gaps(miner):
    found = miner.stream(pd.Series(TEXTS, dtype="string"))
    assert [*map(len, found)] == [2, 0, 0, 0, 1]


@pytest.mark.filterwarnings("ignore:.*not mined")
@given(st.lists(st.text(st.characters(exclude_characters=".")), max_size=3))
def test_offsets_slice_back_to_the_cell(miner, noise):
    column = pd.Series(
        [f"It stalls when I zoom in on the \ud83d {each}" for each in noise], dtype=object
    )
    frame = mine_column(column, miner)
    for _, row in frame.iterrows():
        cell = column[row["row"]]
        assert cell[row["start"] : row["end"]] == row["text"]
        assert cell[row["sentence.start"] : row["sentence.end"]] == row["sentence"]


def test_the_columns_are_those_of_a_csv_file(miner, tmp_path):
    write_records([], FINDING_FIELDS, "csv", tmp_path / "empty.csv")
    header = pd.read_csv(tmp_path / "empty.csv").columns
    assert list(mine_column(pd.Series([ONE]), miner)) == ["row", *header]


def test_a_saved_frame_is_read_as_findings(miner, tmp_path):
    mine_column(pd.Series([TWO], [1]), miner).to_csv(tmp_path / "found.csv", index_label="doc")
    assert read_findings(tmp_path / "found.csv") == next(miner.stream([TWO]))


def test_other_languages_give_one_warning(miner):
    german = "Die Karten sind übersichtlich und die Suche funktioniert meistens sehr gut."
    with pytest.warns(UserWarning, match=r"2 text.*\(de 2\), the first at position 1") as caught:
        frame = mine_column(pd.Series([ONE, german, german]), miner)
    assert (len(frame), len(caught)) == (1, 1)


def test_the_default_miner():
    assert mine_column(pd.Series([TWO]))["text"].tolist() == [f.text for f in Miner()(TWO)] != []


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (pd.DataFrame({"review": TEXTS}), "Give a Series"),
        (pd.Series([4, 5], name="stars"), "'stars' holds int64"),
        (pd.Series([ONE.encode("cp1252")]), "position 0 holds bytes"),
    ],
)
def test_what_is_not_a_column_of_text_is_refused(miner, column, message):
    with pytest.raises(SaysoError, match=message):
        mine_column(column, miner)


def test_a_frame_is_analysed_with_its_ratings_and_dates(miner):
    frame = pd.DataFrame(
        {
            "review": pd.array(["Please add tabs.", "Good.", None] * 40, "string"),
            "rating": [2, 5, np.nan] * 40,
            "date": pd.date_range("2024-01-01", periods=120, tz="UTC"),
        }
    )
    analysis = analyse(frame_documents(frame, "review"), miner=miner)
    (theme,) = [each for each in analysis.themes if each.section == "requests"]
    assert (theme.documents, theme.rating.mean) == (40, 2)
    assert "period" in {segment.role for segment in analysis.segments}
    assert {quote.document.id for quote in theme.quotes} == set(range(0, 120, 3))


def test_documents_of_several_columns():
    frame = pd.DataFrame({"good": ["Price", None], 7: ["Noise", "Heat"]}, index=["a", "b"])
    documents = frame_documents(frame, "good", 7)
    assert [(each.id, each.column, each.text) for each in documents] == [
        ("a", "good", "Price"),
        ("a", "7", "Noise"),
        ("b", "good", ""),
        ("b", "7", "Heat"),
    ]
    with pytest.raises(SaysoError, match="Its columns are: 'good', 7"):
        frame_documents(frame, "review")
