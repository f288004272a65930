"""Finding columns: by the name that the user gave, or the one that holds what people wrote."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from sayso.errors import SaysoError
from sayso.files.table import Row, cell_text
from sayso.records import LANGUAGES
from sayso.text.wordlists import word_list

_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}(?![\w@/=]|\.\w)")
_LONGEST_PLAIN_NAME = 4
_CHARACTERS_READ = 2000
_CLEAR_LEAD = 3
_WORDS_IN_PROSE = 4


def name_key(name: str) -> str:
    """What two spellings of one column's name have in common."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def name_words(name: str) -> list[str]:
    """`reviewText` and `Review_text` both give review and text. Accents are dropped."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return [word.lower() for word in _NAME_WORD.findall(plain)]


def is_text_name(name: str) -> bool:
    """Whether the name says nothing but that the column holds text."""
    words = name_words(name[:_CHARACTERS_READ])
    return 0 < len(words) <= 2 and _names("text-names").issuperset(words)


def column_named(name: str, columns: Sequence[str], file: str) -> str:
    """The column with this name in any case and spacing, or the only one that begins so."""
    keys = {column: name_key(column) for column in columns}
    same = [column for column, key in keys.items() if key == name_key(name)]
    longer = [c for c, key in keys.items() if " " in name and key.startswith(name_key(name))]
    if name in columns:
        return name
    if len(same or longer) == 1:
        return (same or longer)[0]
    near = difflib.get_close_matches(name, columns, 1)
    hint = f" Did you mean '{near[0]}'?" if near else ""
    raise SaysoError(f"{file} has no column '{name}'.{hint} Its columns:{_listed(columns)}")


def find_text_column(
    columns: Sequence[str], sample: Sequence[Row], file: str
) -> tuple[str, list[str]]:
    """The column that holds what people wrote, and any others that hold prose."""
    if len(columns) == 1:
        return columns[0], []
    if {"text", "spans"} <= {*columns}:
        # These are labels, whose offsets count into `text` however much else a row holds.
        return "text", []
    # Repeated cells are choices from a list, so only distinct ones count.
    cells = {
        c: {cell_text(row.get(c))[:_CHARACTERS_READ] for row in sample} - {""} for c in columns
    }
    words = {c: sum(len(_WORD.findall(cell)) for cell in cells[c]) for c in columns}
    prose = [c for c in columns if words[c] >= max(1, _WORDS_IN_PROSE * len(cells[c]))]
    candidates = [c for c in columns if words[c] > len(cells[c]) or (is_text_name(c) and cells[c])]
    candidates = candidates or [c for c in columns if is_text_name(c) or words[c]]
    candidates = [c for c in candidates if c in prose or not _is_decoy(c, (), ())]
    if not candidates:
        raise SaysoError(
            f"{file} has no column of text. Name one with --text-column:{_listed(columns)}"
        )
    most = max(words[c] for c in candidates)
    substantial = [c for c in candidates if 20 * words[c] >= most or is_text_name(c)]
    own = [c for c in substantial if not _is_decoy(c, substantial, prose)] or substantial
    most = max(words[c] for c in own)
    named = [c for c in own if _suggests_text(c) and 5 * words[c] >= most]
    rivals = sorted(named or own, key=lambda c: -words[c])
    best = rivals[0]
    close = [c for c in rivals if _CLEAR_LEAD * words[c] > words[best] or c == best]
    questions = [c for c in rivals if "?" in c and len(cells[c]) > 10]
    if len(close) > 1 or len(questions) > 1:
        plausible = [c for c in columns if c in close or c in questions]
        raise SaysoError(
            f"{file} has several columns of text. Choose with --text-column, which may be "
            f"repeated:{_listed(plausible)}"
        )
    return best, [c for c in prose if c != best and c in substantial]


def _suggests_text(column: str) -> bool:
    words = name_words(column)
    return len(words) <= _LONGEST_PLAIN_NAME and not _names("text-names").isdisjoint(words)


def _is_decoy(column: str, others: Sequence[str], prose: Sequence[str]) -> bool:
    words = name_words(column)
    if len(words) > _LONGEST_PLAIN_NAME or "?" in column:
        return False
    # `review_en` and `review_fixed` are made from `review`; `review_2` and `review_text` are not.
    is_derived = any(
        other in prose
        and words[: len(stem := name_words(other))] == stem
        and any(w.isalpha() and w not in _names("text-names") for w in words[len(stem) :])
        for other in others
    )
    if is_text_name(column):
        # A lone "response" is a survey's answer. Beside a review, it is the firm's.
        rivals = [other for other in others if _suggests_text(other) and other != column]
        return bool(rivals) and not _names("decoy-names").isdisjoint(words)
    return is_derived or not _names("decoy-names").isdisjoint(
        words[-1:] if _is_by_writer(words) else words
    )


def _is_by_writer(words: list[str]) -> bool:
    """`user_review` and `product_review` are reviews, though `user` and `product` are not."""
    return words[:1] in (["user"], ["product"]) and "description" not in words


@cache
def _names(name: str) -> frozenset[str]:
    return frozenset(word for lang in LANGUAGES for word in word_list(__package__, lang, name))


def _listed(columns: Sequence[str]) -> str:
    return "".join(f"\n  {column}" for column in columns)
