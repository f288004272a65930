import itertools
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso import Document, Miner, SaysoError, read_documents

REVIEWS = [each.text for each in read_documents(Path(__file__).parents[2] / "examples/reviews.csv")]


@pytest.fixture(scope="module", params=["default", "accurate"])
def model(request):
    return request.param


@pytest.fixture(scope="module")
def miner(model):
    return Miner(model)


def brief(finding):
    return (
        finding.type,
        finding.text,
        *(span and span.text for span in (finding.cue, finding.claim)),
    )


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        (
            "It crashes when I rotate it.",
            "en",
            ("circumstance", "when I rotate it", "when", "It crashes"),
        ),
        ("Please add a dark mode.", "en", ("request", "add a dark mode", "Please", None)),
        ("PLEASE ADD A DARK MODE", "en", ("request", "ADD A DARK MODE", "PLEASE", None)),
        ("Deberían limpiar la piscina.", "es", ("request", "limpiar la piscina", "Deberían", None)),
        (
            "Je pars car le prix augmente.",
            "fr",
            ("cause", "car le prix augmente", "car", "Je pars"),
        ),
        (
            "Si blocca se apro la mappa.",
            "it",
            ("hypothetical", "se apro la mappa", "se", "Si blocca"),
        ),
    ],
)
def test_plain_cases_in_each_language(miner, text, lang, expected):
    (finding,) = miner(text)
    assert (finding.lang, brief(finding)) == (lang, expected)
    assert 0.5 < finding.score <= 1


def test_a_sentence_holds_several_findings_each_with_its_own_claim(miner):
    findings = miner("It freezes when I zoom in, and it restarts when I plug it in.")
    assert [(each.text, each.claim.text) for each in findings] == [
        ("when I zoom in", "It freezes"),
        ("when I plug it in", "it restarts"),
    ]


def test_plain_statements_and_blanks_hold_nothing(miner):
    assert [*miner.stream(["The room was clean.", "", " \n", None, float("nan"), 5])] == [[]] * 6


def test_findings_point_into_text_with_entities_and_emoji(miner):
    text = "😀 İyi!<br>It doesn&#39;t start when it&#39;s cold."
    (finding,) = miner(Document(text, lang="en"))
    assert text[finding.start : finding.end] == "when it&#39;s cold"


def test_an_unpunctuated_page_is_mined_to_its_end(miner):
    text = "the room was clean and the staff were kind " * 100 + "but it leaks when it rains"
    assert miner(text)[-1].end == len(text)


@pytest.mark.filterwarnings("ignore:text in")
def test_findings_do_not_depend_on_neighbours_or_workers(model, miner):
    texts = REVIEWS + [text.replace("a", "o") for text in REVIEWS]
    documents = [Document(text, number) for number, text in enumerate(texts)]
    alone = [miner(document) for document in documents]
    assert list(Miner(model, workers=1).stream(documents)) == alone
    assert list(Miner(model, workers=3).stream(documents[::-1] * 5)) == alone[::-1] * 5


PHRASES = st.sampled_from(
    ["if ", "please add ", " because ", "it breaks", ". ", "&amp;", "İß", "😀", "\ud83d"]
)


@settings(max_examples=40)
@given(st.lists(PHRASES | st.text(max_size=6), max_size=14).map("".join))
def test_every_span_slices_back_within_its_sentence(miner, text):
    for finding in miner(Document(text, lang="en")):
        for span in filter(None, (finding, finding.cue, finding.claim, finding.sentence)):
            assert text[span.start : span.end] == span.text != ""
            assert finding.sentence.start <= span.start < span.end <= finding.sentence.end


def test_a_stream_is_lazy_and_numbers_its_texts():
    stream = Miner().stream(itertools.repeat("Please add a dark mode."))
    assert [findings[0].doc for findings in itertools.islice(stream, 3)] == [1, 2, 3]


def test_another_language_is_reported_and_not_mined():
    with pytest.warns(UserWarning, match="'pt' was not mined"):
        assert Miner()("Não gostei porque o motorista demorou muito para chegar.") == []


def test_filters():
    text = "Please add a dark mode because my eyes hurt when I read."
    assert [each.kind for each in Miner(kinds=["reason"])(text)] == ["reason"]
    assert [each.type for each in Miner(types=["Request"])(text)] == ["request"]
    assert Miner(min_score=1)(text) == []


@pytest.mark.parametrize(
    "options",
    [
        {"model": "huge"},
        {"lang": "de"},
        {"kinds": ["wish"]},
        {"min_score": 50},
        {"workers": 0},
        {"model": "suggestion-rules", "types": ["request"]},
        {"model": "suggestion-rules", "lang": "es"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(SaysoError):
        Miner(**options)


@pytest.mark.parametrize(
    ("answer", "items"),
    [
        ("Better diffs", ["Better diffs"]),
        ("git, a debugger (step, watch); C++", ["git", "a debugger (step, watch)", "C++"]),
        ("- faster start\n- tabs", ["faster start", "tabs"]),
        ("Please add a dark mode.", ["add a dark mode"]),
        (
            "No way to compare two files, which my team does daily",
            ["No way to compare two files, which my team does daily"],
        ),
        *(
            (nothing, [])
            for nothing in ("Nothing.", "N/A", "none really", "-", "RAS", "Nada, gracias")
        ),
    ],
)
def test_survey_answers_become_requests(answer, items):
    findings = Miner(answers_are="request", types=["request"])(answer)
    assert [finding.text for finding in findings] == items


def test_a_finder_for_english_alone_counts_spanish_as_foreign():
    texts = ["Please add a dark mode.", "Deberían añadir un modo oscuro."]
    outcomes = Miner("suggestion-rules").outcomes(texts)
    assert [(len(each.findings), each.is_foreign) for each in outcomes] == [(1, False), (0, True)]
