import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso import Document, Miner, SaysoError
from sayso.analysis import ThemeEdit, find_themes
from sayso.analysis.clauses import clause_extents
from sayso.analysis.edits import read_edits
from sayso.records import Span


def requests(*phrases, times=3):
    return [f"Please {phrase}." for phrase in phrases for _ in range(times)]


def test_wordings_and_languages_meet_in_one_theme(study, members):
    texts = [
        *requests("add dark mode", "a night theme"),
        Document("Por favor modo oscuro.", lang="es"),
    ]
    found = members(study([*texts, *requests("export to PDF")]), "requests")
    assert found == [{"add dark mode", "a night theme", "modo oscuro"}, {"export to PDF"}]


def test_words_on_no_list_meet_through_their_vectors(study, members):
    translated = [
        Document("Por favor añadid un calendario.", lang="es"),
        Document("Merci de ajouter un calendrier.", lang="fr"),
    ]
    texts = [*requests("add a calendar", "add a calculator"), *translated]
    assert members(study(texts), "requests") == [
        {"add a calendar", "añadid un calendario", "ajouter un calendrier"},
        {"add a calculator"},
    ]


@pytest.mark.parametrize(
    "one, other",
    [
        ("add ads", "remove ads"),
        ("show the banner", "don't show the banner"),
        ("remove the sidebar", "do not remove the sidebar"),
        ("make the font bigger", "make the font smaller"),
        ("order up", "order down"),
        ("raise the limit", "lower the limit"),
        ("more notifications", "fewer notifications"),
        ("enable autoplay", "disable autoplay"),
        ("add a dark mode", "add a light mode"),
        ("open the pool earlier", "close the pool earlier"),
    ],
)
def test_opposite_requests_never_merge(study, members, one, other):
    found = members(study(requests(one, other)), "requests")
    assert sorted(map(sorted, found)) == sorted([[one], [other]])


@pytest.mark.parametrize(
    "one, other",
    [
        ("The camera works", "The camera does not work"),
        ("The staff are rude", "The staff are not rude"),
        ("The sound is great", "The sound is terrible"),
        ("The sound is good", "The sound is not good"),
        ("The dress runs large", "The dress runs small"),
    ],
)
def test_opposite_claims_never_merge(study, members, one, other):
    texts = [f"{claim} when it rains." for claim in (one, other)] * 3
    assert sorted(map(sorted, members(study(texts), "claims"))) == sorted([[one], [other]])


def test_a_theme_is_named_by_a_typical_phrase_and_ranked_by_documents(study):
    texts = [*requests("add a dark mode", times=2), "Please ADD A DARK MODE FOR MY OLD TABLET."]
    texts += ["Please export to PDF. " * 2, "Please export to PDF. " * 2]
    themes = study(texts).themes
    assert [(each.name, each.documents) for each in themes] == [
        ("add a dark mode", 3),
        ("export to PDF", 2),
    ]


def test_noise_is_demoted_and_sorts_of_suggestion_stay_apart(study):
    texts = requests("fix it", "fix this", "solve the problem", "bring a towel")
    texts += ["Tip: bring a towel.", "I came in order to swim."] * 2
    texts += ["Verdict: I highly recommend it.", "Verdict: I can't recommend it enough."]
    texts += ["Verdict: I would not recommend it.", "Verdict: avoid.", "Verdict: save your money."]
    analysis = study(texts)
    found = [
        (t.section, t.documents, t.is_general) for t in analysis.themes if t.section != "problems"
    ]
    assert found == [
        ("requests", 3, False),
        ("requests", 9, True),
        ("advice", 2, False),
        ("uses", 2, False),
    ]
    assert [len(side) for side in analysis.recommendations[None]] == [2, 3]


def test_claims_have_their_conditions_and_reasons_beneath_them(study):
    texts = ["The driver demanded cash when we arrived."] * 3
    texts += ["The driver demanded cash because of tolls."] * 2
    themes = {theme.section: theme for theme in study(texts).themes}
    beneath = {k: [link[:2] for link in v] for k, v in themes["claims"].links.items()}
    assert beneath == {"When": [("when we arrived", 3)], "Why": [("because of tolls", 2)]}
    assert themes["reasons"].links["What it explains"][0].theme == themes["claims"].id


def test_what_goes_wrong_is_what_marks_low_ratings(study, members):
    rows = [("Support never answers.", {"rating": 1})] * 6 + [("Blue.", {"rating": 2})] * 2
    rows += [("The parking is expensive.", {"rating": r}) for r in (1, 2, 4, 4, 5, 5, 5, 5)]
    analysis = study([*rows, *[("Support answers quickly.", {"rating": 5})] * 6])
    (section,) = analysis.sections
    assert members(analysis, "problems") == [{"Support never answers"}]
    assert (section.covered, len(section.scope)) == (6, 10)


def test_long_copies_count_once_and_short_ones_are_different_people(study):
    long = "Please add a dark mode. I have been asking for this since the day it came out."
    texts = [long, long.upper(), long.replace(" ", "  "), *requests("add a dark mode")]
    analysis = study(texts)
    assert (analysis.themes[0].documents, analysis.corpus.counts.copies) == (4, 2)
    assert study(texts, keep_copies=True).themes[0].documents == 6


def test_the_order_of_rows_does_not_change_the_themes(study):
    texts = requests("add dark mode", "a night theme", "remove ads", "stop the adverts", "add ads")
    shuffled = random.Random(0).sample(texts, len(texts))
    first, second = ([(t.name, t.documents) for t in study(x).themes] for x in (texts, shuffled))
    assert first == second
    assert [documents for _, documents in first[-3:]] == [6, 6, 3]


def test_findings_of_single_texts_are_separate_documents(finder):
    miner = Miner(finder)
    findings = [f for text in requests("add dark mode", "a night theme") for f in miner(text)]
    assert [theme.documents for theme in find_themes(findings)] == [6]
    assert find_themes([]) == []


def test_edits_rename_merge_and_hide(study, tmp_path):
    (tmp_path / "themes.toml").write_text(
        '[[theme]]\nphrases = ["export to PDF", "print a copy"]\nname = "Paper"\n'
        '[[theme]]\nphrases = "no banners"\nhide = true\n'
        '[[theme]]\nphrases = ["modo oscuro por favor"]\nname = "Dark"\nsection = "Requests"\n'
        '[[theme]]\nphrases = ["teleport me"]\nname = "Nothing"\n'
    )
    texts = requests("export to PDF", "print a copy", "remove the banner", "add dark mode")
    analysis = study(texts, edits=tmp_path / "themes.toml")
    assert [(t.name, t.documents) for t in analysis.themes] == [("Paper", 6), ("Dark", 3)]
    assert "teleport me" in analysis.notes[0]
    assert "hides" in analysis.notes[1]


def test_an_edit_for_another_section_changes_nothing(study):
    edit = ThemeEdit(phrases=("remove ads",), hide=True, section="advice")
    assert study(requests("remove ads"), edits=[edit]).themes[-1].name == "remove ads"


@pytest.mark.parametrize(
    "content, cause",
    [
        ("[[theme]\n", "not valid TOML"),
        ("format_version = 2", "Upgrade"),
        ('[theme]\nname = "x"', r"\[\[theme\]\]"),
        ('[[theme]]\nname = "x"', "name its themes"),
        ('[[theme]]\nphrases = ["x"]\nhidden = true', "'hidden' is unknown"),
        ('[[theme]]\nphrases = ["x"]\nhide = "yes"', "true or false"),
        ('[[theme]]\nphrases = ["x"]\nsection = "wishes"', "no section 'wishes'"),
    ],
)
def test_a_bad_themes_file_says_what_is_wrong(tmp_path, content, cause):
    (tmp_path / "themes.toml").write_text(content)
    with pytest.raises(SaysoError, match=cause):
        read_edits(tmp_path / "themes.toml")


PIECES = ["not ", "but ", "and the ", "app crashes", ", ", "😀", "İ", "&amp;", "(", ")", "\0", ". "]
awkward = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=25).map("".join)


@given(awkward)
def test_clauses_lie_in_order_inside_their_sentence(text):
    ends = [at for extent in clause_extents(Span(7, 7 + len(text), text), "en") for at in extent]
    assert ends == sorted(ends)
    assert all(7 <= at <= 7 + len(text) for at in ends)


@settings(max_examples=25)
@given(st.lists(awkward, max_size=5))
def test_any_text_gives_quotes_from_that_text(study, texts):
    texts = [f"{text} Please {text}" for text in texts] * 2
    for section in study(texts, keep_copies=True).sections:
        for quote in (*section.rest, *(q for theme in section.themes for q in theme.quotes)):
            assert quote.text == texts[quote.row][quote.start : quote.end] != ""
