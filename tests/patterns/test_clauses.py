import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.patterns.clauses import Clauses
from sayso.patterns.matching import Text
from sayso.patterns.tokens import Collection, words_of
from sayso.records import LANGUAGES, Document
from sayso.text.markup import readable

AWKWARD = [
    *"aİßé'’-_.,:\n 1🙂",
    "e\u0301",
    "&amp;",
    "&#39;",
    "<b>",
    "<br>",
    "www.",
    "2024",
    "\ud800",
]


def collection_of(*texts, lang="en"):
    collection = Collection(lang)
    for text in texts:
        collection.add(Document(text))
    return collection


def spelled(clauses, text):
    return [" ".join(clauses.words[n] for n in each) for each in text.sentences()]


@pytest.mark.parametrize(
    ("lang", "text", "clause"),
    [
        (
            "en",
            "Well, in 2019 Carbon  Tax rose 3.5% to $1,200!",
            "in YEAR carbon_tax rose NUMBER % to $ NUMBER",
        ),
        ("en", "A man-made carbon-tax isn’t CO2 - really", "a man made carbon_tax isn't co2"),
        (
            "en",
            "Q&amp;A on the <b>carbon</b> tax https://example.org/a now",
            "q & a on the carbon_tax",
        ),
        ("en", "Pros\nThe 'carbon tax' works<br>Cons", "the carbon_tax works"),
        (
            "fr",
            "Oui; l’idée d'une carbon tax de\u0301plai\u0302t",
            "l' idée d' une carbon_tax déplaît",
        ),
    ],
)
def test_a_clause_is_the_words_between_punctuation(lang, text, clause):
    clauses = Clauses.around(collection_of(text, "no term", lang=lang), ("carbon", "tax"))
    assert spelled(clauses, clauses.text) == [clause]


def test_other_terms_are_joined_but_never_hide_this_one():
    collection = collection_of("room service and the front desk in my room")
    clauses = Clauses.around(collection, ("room",), [("front", "desk"), ("room", "service")])
    assert spelled(clauses, clauses.text) == ["room service and the front_desk in my room"]


@given(st.lists(st.sampled_from(AWKWARD), max_size=25).map("".join), st.sampled_from(LANGUAGES))
def test_every_word_points_at_its_source(text, lang):
    collection = collection_of("first one", text, lang=lang)
    for place in np.flatnonzero(collection.text).tolist():
        document, (start, end) = collection.locate(place, place + 1)
        word = collection.words[collection.text[place]]
        assert (
            words_of(readable(document.text[start:end]).text + "x" * word.endswith("'"), lang)[0]
            == word
        )


def test_snippet_files_have_the_papers_ranges():
    texts = ["x", "a b x c", "a b c d e x f", "x " + " ".join("abcdefghijklmn")]
    clauses = Clauses.around(collection_of(*texts), ("x",))
    assert [spelled(clauses, file) for file in clauses.snippet_files(4)] == [
        ["x", "a b x c", "b c d e x f", "x a b c d"],
        ["a b c d e x f", "x a b c d e f g h"],
        ["x a b c d e f g h i j k l"],
    ]
    assert [len(file.sentences()) for file in clauses.snippet_files(2)] == [4, 2, 2, 1, 1, 1]
    assert [len(file.sentences()) for file in clauses.snippet_files(3)] == [4, 2, 1, 1]
    assert spelled(clauses, next(clauses.snippet_files(None))) == texts


def test_only_long_clauses_count_as_copies():
    long = "x one two three four five six seven"
    clauses = Clauses.around(collection_of(long, "good x", long, "good x"), ("x",)).without_copies()
    assert spelled(clauses, clauses.text) == [long, "good x", "good x"]


RUNS = st.lists(st.integers(2, 4), min_size=1, max_size=2).map(tuple)


@given(
    st.lists(st.sampled_from([0, 2, 3, 4]), max_size=30),
    st.lists(st.lists(RUNS, min_size=1, max_size=3, unique=True), min_size=1, max_size=3),
)
def test_substitution_takes_the_leftmost_longest_match(symbols, parts):
    wordings = {()}
    for runs in parts:
        wordings = {wording + run for wording in wordings for run in runs}
    rest, expected = (0, *symbols, 0), []
    while rest:
        length = max((len(each) for each in wordings if rest[: len(each)] == each), default=0)
        expected.append(9 if length else rest[0])
        rest = rest[length or 1 :]
    text, _ = Text(np.array([0, *symbols, 0])).substituted(parts, 9)
    assert text.symbols.tolist() == expected
