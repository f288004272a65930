import json

import pytest

from sayso.errors import SaysoError
from sayso.patterns import chart, grammar, matching, stored
from sayso.patterns.grammar import Grammar, bracketed
from sayso.patterns.rules import Rule
from sayso.patterns.templates import Template, Templates
from sayso.patterns.tokens import words_of

RULE = {"is_class": False, "parts": ["a"], "learner": 0, "count": 1, "uses": []}
GRAMMAR = {"kind": "grammar", "format_version": 1, "rules": [RULE], "paths": [[1, [0]]]}


def templates(*parts, lang="en"):
    return Templates([Template("t", lang, "p", parts)])


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(GRAMMAR)[:-9],
        "[" * 100_000,
        json.dumps(GRAMMAR | {"format_version": float("nan")}),
        json.dumps(GRAMMAR | {"paths": [[float("inf"), [0]]]}),
        json.dumps(GRAMMAR | {"paths": [[10**400, [0]]]}),
        json.dumps(GRAMMAR | {"rules": [RULE | {"parts": "word"}]}),
        json.dumps(GRAMMAR | {"rules": [RULE | {"is_class": "false"}]}),
        json.dumps(GRAMMAR | {"kind": "x" * 100_000}),
    ],
    ids=range(8),
)
def test_a_damaged_grammar_gets_a_short_message(tmp_path, content):
    (tmp_path / "g.json").write_text(content)
    with pytest.raises(SaysoError, match="damaged") as refusal:
        Grammar.load(tmp_path / "g.json")
    assert len(str(refusal.value)) < 500


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setitem(stored._MOST_BYTES, "patterns", 10)
    templates(("a",)).save(tmp_path / "t.json")
    with pytest.raises(SaysoError, match="is over"):
        Templates.load(tmp_path / "t.json")


def test_a_lone_surrogate_is_saved(tmp_path):
    Grammar([], {("\ud800",): 1}).save(tmp_path / "g.json")
    assert Grammar.load(tmp_path / "g.json").paths == {("\ud800",): 1}


def test_a_word_with_any_letter_in_it_reads_back_as_itself():
    letters = filter(str.isalnum, map(chr, range(0x10000)))
    words = words_of(" ".join(f"a{letter}a" for letter in letters), "en")
    assert words_of(" ".join(words), "en") == words


def test_rules_that_multiply_are_stopped(monkeypatch):
    monkeypatch.setattr(grammar, "_MOST_SYMBOLS_GENERATED", 1000)
    monkeypatch.setattr(grammar, "_MOST_CHARACTERS_WRITTEN", 1000)

    def doubling(is_class):
        rules = [Rule(is_class, (n - 1 if n else "a",) * 2) for n in range(60)]
        return Grammar([*rules, Rule(False, (59, "b"))], {(60,): 1})

    with pytest.raises(SaysoError, match="grew past"):
        next(doubling(False).generate(1))
    with pytest.raises(SaysoError, match="written out"):
        doubling(True).patterns()


def test_a_parse_is_stopped_if_too_ambiguous_or_too_long(monkeypatch):
    monkeypatch.setattr(chart, "_MOST_STEPS", 10_000)
    rules = [Rule(True, ("a",))]
    for n in range(0, 20, 2):
        rules += Rule(False, (n, n)), Rule(True, ("a", n + 1))
    ambiguous = Grammar(rules, {(20,): 1})
    assert ambiguous.accepts("a a a a a")
    with pytest.raises(SaysoError, match="200 words in too many ways"):
        ambiguous.parse("a " * 200)
    with pytest.raises(SaysoError, match="limit is 2,000"):
        ambiguous.parse("b " * 2001)


def test_a_deep_parse_is_written_out():
    rules = [Rule(False, (n - 1 if n else "a", "b")) for n in range(1500)]
    tree = Grammar(rules, {(1499,): 1}).parse("a" + " b" * 1500)
    assert bracketed(tree) == "(" * 1500 + "a" + " b)" * 1500


def test_alternatives_that_overlap_do_not_multiply(monkeypatch):
    overlapping = templates(*[("so", "so", "so so")] * 40, ("good",))
    (found,) = overlapping.extract(["so " * 60 + "good"])
    assert (found.start, found.end) == (0, 184)
    monkeypatch.setattr(matching, "_LEAST_WORK", 0)
    with pytest.raises(SaysoError, match="too many overlapping"):
        list(overlapping.extract(["so " * 60]))


@pytest.mark.parametrize(
    ("lang", "parts", "text"),
    [
        ("en", [["the kids'"], ["room"]], "the kids' room"),
        ("en", [["kids' room"]], "kids’ room"),
        ("fr", [["de l’"], ["eau"]], "de l'eau"),
    ],
)
def test_an_added_word_may_end_in_an_apostrophe(tmp_path, lang, parts, text):
    templates(*parts, lang=lang).save(tmp_path / "t.json")
    assert [each.text for each in Templates.load(tmp_path / "t.json").extract([text])] == [text]
