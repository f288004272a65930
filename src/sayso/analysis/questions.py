"""Survey columns: which hold open answers, and which ask the same question."""

import re
from collections.abc import Collection
from itertools import islice

from sayso.analysis.lexicon import folded, in_any_language, words_of
from sayso.files.columns import is_text_name, name_words
from sayso.files.table import Table, cell_text

_SLOT = re.compile(r"\s*#\s*\d+|(?:\s+-\s+|[\s_.]+)[(\[]?\d{1,2}[)\].]?$|\s*\(column \d+\)$")
_LABEL = re.compile(r"^[^:?]{0,40}#\s*\d+\s*:\s*(?=.*\w)")
_WORDS_IN_A_QUESTION = 6
_ROWS_SAMPLED = 5000


def question_of(column: str | None, siblings: Collection[str | None]) -> str | None:
    """The question that a column answers, or None if it is a review's text or title.

    "Need #1: What…?" and "Need #2: What…?" answer one question. `siblings` holds all the text
    columns of the file, so that "pros" and "cons" stay apart.
    """
    if column is None:
        return None
    question = " ".join(_SLOT.sub("", _LABEL.sub("", column.strip())).split())
    if is_open_question(column):
        return question
    words = set(name_words(question))
    is_review = is_text_name(question) or words & in_any_language("columns", "title")
    return question if len(siblings) > 1 and not is_review else None


def is_open_question(column: str) -> bool:
    return "?" in column or "#" in column or len(column.split()) >= _WORDS_IN_A_QUESTION


def open_answer_columns(table: Table) -> list[str]:
    """The columns in which respondents answer in their own words, and not about who they are."""
    answers: dict[str, list[str]] = {}
    for row in islice(table.rows(), _ROWS_SAMPLED):
        for column, cell in row.items():
            if answer := cell_text(cell).strip():
                answers.setdefault(column, []).append(answer)
    pooled: dict[str | None, list[str]] = {}
    for column, given in answers.items():
        pooled.setdefault(question_of(column, answers), []).extend(given)
    return [
        column
        for column in answers
        if is_open_question(column)
        and not _asks_who(column)
        and _are_free(pooled[question_of(column, answers)])
    ]


def _asks_who(column: str) -> bool:
    asked = f" {folded(' '.join(words_of(column)))} "
    return any(f" {phrase} " in asked for phrase in in_any_language("columns", "respondent"))


def _are_free(answers: list[str]) -> bool:
    """Choices from a list repeat, and names, dates and addresses have few words."""
    distinct = set(answers)
    words = sum(word.isalpha() for answer in distinct for word in answer.split())
    is_varied = len(distinct) > min(0.3 * len(answers), 30)
    return is_varied and words > 2.2 * len(distinct)
