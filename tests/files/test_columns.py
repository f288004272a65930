import pytest

from sayso import SaysoError
from sayso.files.columns import column_named, find_text_column


def table(**words_by_column):
    rows = [
        {name: f"{'some words ' * (words // 2)}{number}" for name, words in words_by_column.items()}
        for number in range(20)
    ]
    return list(words_by_column), rows, "a.csv"


@pytest.mark.parametrize(
    ("words_by_column", "expected"),
    [
        ({"content": 6, "replyContent": 60, "userName": 2}, "content"),
        ({"avis_en": 30, "avis": 28, "avis_cor": 30}, "avis"),
        ({"Review Title": 6, "Review Text": 14, "Product description": 90}, "Review Text"),
        ({"review": 10, "response": 50}, "review"),
        ({"user_review": 10, "owner_answer": 50}, "user_review"),
        ({"recensione": 10, "traduzione": 10}, "recensione"),
        ({"city": 2, "what they wrote": 24}, "what they wrote"),
        ({"stars": 0, "text": 0}, "text"),
    ],
)
def test_the_text_column_is_found_past_decoys(words_by_column, expected):
    assert find_text_column(*table(**words_by_column))[0] == expected


@pytest.mark.parametrize(
    "words_by_column", [{"pros": 10, "cons": 14}, {"What works?": 40, "What is missing?": 6}]
)
def test_equally_plausible_columns_are_listed(words_by_column):
    with pytest.raises(SaysoError, match="--text-column") as raised:
        find_text_column(*table(stars=0, **words_by_column))
    assert [line.strip() for line in str(raised.value).splitlines()[1:]] == list(words_by_column)


def test_a_name_matches_in_any_case_or_by_its_opening_words():
    columns = ["Review  Text", "What is missing, if anything?"]
    assert column_named("review text", columns, "a.csv") == columns[0]
    assert column_named("What is missing", columns, "a.csv") == columns[1]
    with pytest.raises(SaysoError, match="Did you mean 'Review  Text'"):
        column_named("Reveiw Text", columns, "a.csv")
