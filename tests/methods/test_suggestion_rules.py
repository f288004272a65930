import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso import Document, Miner, SaysoError
from sayso.methods.suggestions.automaton import Automaton
from sayso.methods.suggestions.lexicon import Lexicon
from sayso.methods.suggestions.notation import read_rules
from sayso.methods.suggestions.rulefiles import Line
from sayso.methods.suggestions.rules import Rules
from sayso.mining.finder import load_finder
from sayso.mining.miner import split_document

MINER = Miner("suggestion-rules", lang="en")


def evidence(text, miner=MINER):
    return [finding.evidence for finding in miner(text)]


def own(folder, **files):
    for name, content in files.items():
        (folder / f"{name}.txt").write_text(content, encoding="utf-8")
    return Miner(folder, lang="en")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pls fix the login screen", 'please-verb: "Pls fix"'),
        ("It’d be really awesome to sync.", 'would-be-good: "\'d be really awesome"'),
        ("It&#39;d be nice to sync.", 'would-be-good: "\'d be nice"'),
        (
            "The tool should at the very least export.",
            'should-verb: "should at the very least export"',
        ),
        ("Ask for a room at the back.", 'imperative-first: "Ask"'),
        ("Map the keys to the arrows.", 'imperative-first-object: "Map the"'),
        ("Just dont forget a towel", 'imperative-negative: "Just dont forget"'),
        ("Do n't forget a towel .", 'imperative-negative: "Do n\'t forget"'),
        ("It is dear; skip the spa.", 'imperative-after-break: "; skip the"'),
    ],
)
def test_a_finding_names_its_rule_and_the_words_matched(text, expected):
    assert evidence(text) == [f"rule {expected}"]


@pytest.mark.parametrize(
    "text",
    [
        "Map control is slow.",
        "Phone calls drop.",
        "Support for tabs is poor.",
        "Check out was quick.",
        "Don't they open on Sundays?",
        "It should be fine for most.",
        "I would like to thank the staff.",
        "The concierge recommended a bistro.",
    ],
)
def test_look_alikes_are_not_suggestions(text):
    assert evidence(text) == []


def test_a_later_but_undoes_a_match_and_an_earlier_one_does_not():
    assert evidence("The picker should allow contacts.")
    assert not evidence("The picker should allow contacts but it takes typed names.")
    assert evidence("It takes typed names but the picker should allow contacts.")


def test_min_score_reaches_weaker_rules_and_drops_them():
    text = "The control would allow a picker."
    assert not evidence(text)
    assert evidence(text, Miner("suggestion-rules", min_score=0.4))
    assert not evidence("Add tabs.", Miner("suggestion-rules", min_score=0.9))


def test_the_span_is_the_sentence():
    (finding,) = MINER("Nice 😀 app. Please add tabs. Thanks")
    assert (finding.text, finding.start, finding.type) == ("Please add tabs.", 12, None)


@given(st.lists(st.text(max_size=8) | st.sampled_from(["please add", "İ", "dont", "&amp;", "?"])))
def test_any_text_gives_spans_that_slice_back(parts):
    text = " ".join(parts)
    for finding in MINER(text):
        assert text[finding.start : finding.end] == finding.text == finding.sentence.text


def test_other_languages_are_reported_and_never_read_as_english(sayso):
    spanish = "Por favor, please add un modo oscuro porque la pantalla es muy brillante de noche."
    run = sayso(
        "mine", "--model", "suggestion-rules", stdin=f"Please add tabs.\n{spanish}".encode()
    )
    assert [record["text"] for record in run.records] == ["Please add tabs."]
    assert "1 in other languages (es 1)" in run.err
    with pytest.raises(SaysoError, match="only English"):
        load_finder("suggestion-rules").find([split_document(Document(spanish, lang="es"))])


def test_users_extend_both_files(tmp_path):
    miner = own(
        tmp_path,
        lexicon="include built-in\nVERB: frobnicate\nCRAVE: crave, pine for\ncrayve = crave",
        rules="include built-in\nrule crave 0.8: WRITER\n  CRAVE\ndrop why-not\n"
        "except quoted for please-*: please hold",
    )
    assert evidence("We pine for tabs.", miner) == ['rule crave: "We pine for"']
    assert evidence("I crayve tabs.", miner) == ['rule crave: "I crayve"']
    assert evidence("Frobnicate widgets.", miner) == ['rule imperative-first: "Frobnicate"']
    for text in ("Why not add tabs?", "It says please hold the line."):
        assert evidence(text)
        assert not evidence(text, miner)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_replaces_the_built_in_one_however_it_was_saved(tmp_path, encoding):
    rules = "# The café’s rule\r\nrule only 1: STATEMENT don’t ANY{1,2} café\r\n"
    (tmp_path / "rules.txt").write_bytes(rules.encode(encoding))
    found = evidence("Please add tabs. Dont miss the café.", Miner(tmp_path, lang="en"))
    assert found == ['rule only: "Dont miss the café"']


def test_an_accent_matches_whether_composed_or_not(tmp_path):
    miner = own(tmp_path, rules="rule only 1: cafe\u0301")
    assert len(miner("The café. The cafe\u0301. The cafe.")) == 2


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("rules", "rule a 0.5: NOPE", "no class NOPE"),
        ("rules", "rule a 7: please", "score from 0 to 1"),
        ("rules", "rule a 0.5: (please", "never closed"),
        ("rules", "rule a 0.5: please)", "has no ("),
        ("rules", "rule a 0.5: please |", "empty"),
        ("rules", "rule a 0.5: please?", "optional"),
        ("rules", "rule a 0.5: ANY*", "out of place"),
        ("rules", "rule a 0.5: ANY{3,1}", "repeat"),
        ("rules", "rule a 0.5: !(why not)", "! goes before"),
        ("rules", "rule a 0.5: ((ANY{1,30}){1,30}){1,30}", "Divide it"),
        ("rules", f"rule a 0.5: {'(' * 5000}", "deep"),
        ("rules", "except a for missing: please", "no earlier rule"),
        ("rules", "drop missing", "no earlier rule"),
        ("rules", "format 2", "Upgrade"),
        ("lexicon", "good: nice", "capitals"),
        ("lexicon", "GOOD: nice # a remark", "its entries"),
        ("lexicon", "END: stop", "cannot be added to"),
        ("lexicon", "two words = one", "single words"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_gets_its_number(tmp_path, name, line, cause):
    with pytest.raises(SaysoError, match=rf"{name}\.txt, line 4: .*{re.escape(cause)}"):
        own(tmp_path, **{name: f"include built-in\n\n# A comment\n{line}\n"})


def test_the_built_in_lexicon_is_at_least_the_papers_size():
    assert len(Rules().lexicon) >= 1256


# Each pattern beside a regular expression that means the same, over one-letter words.
ITEMS = [("a", "a"), ("b", "b"), ("X", "(?:a|bc|cab)"), ("!X", "[bc]"), ("ANY", ".")]
PATTERNS = st.recursive(
    st.sampled_from(ITEMS),
    lambda inner: st.builds(
        lambda form, one, other: (
            form[0].format(one[0], other[0]),
            form[1].format(one[1], other[1]),
        ),
        st.sampled_from(
            [
                ("({} {})", "(?:{}{})"),
                ("({} | {})", "(?:{}|{})"),
                ("({}? {})", "(?:{}?{})"),
                ("({} {}{{0,2}})", "(?:{}{}{{0,2}})"),
                ("({}{{2,3}} {}?)", "(?:{}{{2,3}}{}?)"),
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)


@given(st.lists(PATTERNS, min_size=1, max_size=3), st.text("abc", max_size=10))
def test_the_automaton_agrees_with_regular_expressions(patterns, text):
    lexicon = Lexicon([Line(None, 1, "X: a, b c, c a b")])
    lines = [Line(None, n, f"rule r{n} 1: {ours}") for n, (ours, _) in enumerate(patterns)]
    rules = read_rules(lines, lexicon).rules.values()
    matches = Automaton([rule.pattern for rule in rules], lexicon).matches(tuple(text))
    expected = {
        (number, start, end)
        for number, (_, expression) in enumerate(patterns)
        for end in range(len(text) + 1)
        for start in range(end)
        if re.fullmatch(expression, text[start:end])
    }
    assert set(matches) <= expected
    assert {(m.pattern, m.end) for m in matches} == {(number, end) for number, _, end in expected}
