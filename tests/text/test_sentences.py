import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.records import LANGUAGES
from sayso.text.sentences import LONGEST_SENTENCE, split_sentences


def texts_of(text, lang="en"):
    return [sentence.text for sentence in split_sentences(text, lang)]


@pytest.mark.parametrize(
    "marked",
    [
        "Nice overall.|Please add tabs.",
        "great app. |it crashes sometimes.|fix it",
        "great app.|it crashes",
        "WORST HOTEL EVER.|NEVER AGAIN!!!|AVOID",
        "Love it 😍 |Please add tabs",
        "Love it! 😍😍 |please add tabs",
        "So good :) |Will buy again",
        "Was it worth it? |no.",
        'He said "never." |We left.',
        "I give it a 5. |It works.",
        "Tea, coffee, etc. |The rest was fine.",
        "I waited... |Nobody came.",
    ],
)
def test_informal_endings_split(marked):
    assert texts_of(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Dr. Lee paid $3.50 for version 2.1.3 at 9 a.m. on the day."),
        ("en", "Book on Booking.com or at https://example.org/a.b?c=d if you can."),
        ("en", "Write to first.last@example.org about notes.txt please."),
        ("en", "Some things, e.g. the lid, etc. are weak."),
        ("en", "I waited... and waited."),
        ("en", "I ❤️ Paris in spring"),
        ("en", "The U.S. model calls view.refresh() twice."),
        ("en", "Fish &amp; chips, 5 (!) times."),
        ("es", "La Sra. de recepción cobra aprox. diez euros."),
        ("fr", "Mme. Untel répond en env. deux jours."),
        ("it", "Comprato su Amazon.it per ca. dieci euro."),
    ],
)
def test_inner_stops_do_not_split(lang, text):
    assert texts_of(text, lang) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "add tabs\nfix sync",
        "- add tabs\r\n- fix sync\r\n",
        "1. add tabs\n2. fix sync",
        "1) add tabs 2) fix sync",
        "• add tabs • fix sync",
        "add tabs<br />fix sync",
        "<ul><li>add tabs</li><li>fix sync</li></ul>",
        "add tabs&lt;br&gt;fix sync",
        "add tabs&#10;fix sync",
    ],
)
def test_lists_and_tags_give_bare_items(text):
    assert texts_of(text) == ["add tabs", "fix sync"]


def test_a_line_wrapped_by_a_mail_program_stays_whole():
    text = "The export stops half way through and shows no message at all\nwhen the disk is full."
    assert texts_of(text) == [text]


@pytest.mark.parametrize(
    "unit", ["word ", "a", "1.", "1) 2) ", ". ", "<br", "😍", "&amp", "- ", "a.b"]
)
def test_long_runs_are_divided_and_keep_their_last_word(unit):
    sentences = texts_of(unit * 20_000 + " end")
    assert sentences[-1].endswith("end")
    assert max(map(len, sentences)) <= LONGEST_SENTENCE


def test_a_long_run_of_escapes_before_a_word_is_read_once():
    assert texts_of("\\n" * 200_000 + "end")[-1].endswith("end")


FRAGMENTS = st.sampled_from([*".!?…\n\r -•()\"'😍İ", "1. ", "2) ", "Mr", "é", "e\u0301", "www."])


@given(st.lists(FRAGMENTS | st.text(max_size=5)).map("".join), st.sampled_from(LANGUAGES))
def test_sentences_slice_back_in_order_and_lose_no_letter(text, lang):
    position, between = 0, ""
    for sentence in split_sentences(text, lang):
        assert position <= sentence.start < sentence.end
        assert text[sentence.start : sentence.end] == sentence.text == sentence.text.strip()
        between += text[position : sentence.start]
        position = sentence.end
    assert not re.search(r"[^\W\d_]", re.sub(r"\\[rn]", "", between + text[position:]))
