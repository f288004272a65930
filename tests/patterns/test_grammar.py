import json
import random

import nltk
import pytest

from sayso.errors import SaysoError
from sayso.patterns.grammar import Grammar, bracketed
from sayso.patterns.induction import learn_grammar
from sayso.patterns.rules import Rule
from sayso.patterns.settings import AdiosSettings

CHOICES = [
    "ann bo cy di",
    "fed saw",
    "a",
    "red big old",
    "hen",
    "at",
    "dawn noon dusk",
    ") l'x \"y",
]


@pytest.fixture(scope="module")
def sentences():
    chooser = random.Random(0)
    return [" ".join(chooser.choice(each.split()) for each in CHOICES) for _ in range(120)]


@pytest.fixture(scope="module")
def grammar(sentences):
    return learn_grammar(sentences, AdiosSettings(window=4), learners=2)


def test_it_accepts_its_training_and_its_own_sentences_and_generalises(grammar, sentences):
    generated = list(grammar.generate(200, seed=1))
    assert all(map(grammar.accepts, sentences + generated))
    assert set(generated) - set(sentences)
    assert generated == list(grammar.generate(200, seed=1)) != list(grammar.generate(200, seed=2))
    assert not any(map(grammar.accepts, ["", "hen", f"{sentences[0]} hen", sentences[0][3:]]))


def test_nltk_reads_the_export_and_agrees_on_the_language(grammar, sentences):
    parser, chooser = nltk.ChartParser(nltk.CFG.fromstring(grammar.to_cfg())), random.Random(0)
    verdicts = set()
    for words in map(str.split, sentences[:30]):
        words[chooser.randrange(4)] = chooser.choice(" ".join(CHOICES[:4]).split())
        verdicts.add(accepted := grammar.accepts(words))
        assert accepted == (next(parser.parse(words), None) is not None)
    assert verdicts == {True, False}


def test_composed_and_decomposed_accents_are_one_word():
    grammar = learn_grammar(["un caf\u00e9", "un cafe\u0301"])
    assert grammar.paths == {("un", "caf\u00e9"): 2}
    assert grammar.accepts("un cafe\u0301")


def test_a_word_that_nltk_cannot_quote_is_refused():
    with pytest.raises(SaysoError, match="both kinds"):
        learn_grammar(["it's\"so"]).to_cfg()


def test_a_parse_that_greedy_replacement_would_miss():
    grammar = Grammar(
        [Rule(False, ("a", "b")), Rule(False, ("b", "c"))], {("a", 1): 1, (0, "d"): 1}
    )
    assert bracketed(grammar.parse("a b c")) == "(a (b c))"


def test_members_are_counted_where_they_stood(grammar):
    slots = [(each.count, slot) for each in grammar.patterns() for slot in each.slots]
    assert slots
    assert all(sum(member.count for member in slot) == count for count, slot in slots)


def test_deep_nesting_is_named_instead_of_written_out():
    rules = [Rule(False, ("(a", "b|"))] + [Rule(False, (n, n)) for n in range(60)]
    written = [each.pattern for each in Grammar(rules, {(0,): 1}).patterns()]
    assert written[0] == r"(\(a b\|)"
    assert "(<P7> <P7>)" in written
    assert max(map(len, written)) < 2010


def test_a_saved_grammar_comes_back_the_same(grammar, tmp_path):
    grammar.save(tmp_path / "g.json")
    loaded = Grammar.load(tmp_path / "g.json")
    assert (loaded.rules, loaded.paths) == (grammar.rules, grammar.paths)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "Upgrade"),
        ({"kind": "patterns"}, "it holds patterns"),
        ({"paths": []}, "paths are missing"),
        ({"paths": [[1, [9999]]]}, "does not precede"),
        ({"rules": [{"parts": [0]}]}, "does not precede"),
        ({"rules": 3}, "damaged"),
    ],
)
def test_a_damaged_file_is_refused(grammar, tmp_path, change, message):
    grammar.save(path := tmp_path / "g.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(SaysoError, match=message):
        Grammar.load(path)


def test_the_command_learns_saves_parses_and_generates(sayso, sentences, tmp_path):
    (tmp_path / "new.txt").write_text(f"{sentences[0]}\n\nhen hen\n")
    lines = "\r\n".join(sentences).encode()
    run = sayso("grammar", "-", "--window", 4, "--save", "g.json", "--cfg", "g.cfg", stdin=lines)
    expected = learn_grammar(sentences, AdiosSettings(window=4))
    assert [(r["pattern"], r["count"]) for r in run.records] == [
        (each.pattern, each.count) for each in expected.patterns()
    ]
    assert (tmp_path / "g.cfg").read_text() == expected.to_cfg()
    parses = sayso("grammar", "--load", "g.json", "--parse", "new.txt").records
    assert [(r["line"], r["accepted"]) for r in parses] == [(1, True), (3, False)]
    generated = sayso("grammar", "--load", "g.json", "--generate", 5, "--seed", 3).records
    assert [r["sentence"] for r in generated] == list(expected.generate(5, seed=3))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["empty.txt"], "no sentences"),
        (["empty.txt", "--save", "empty.txt"], "also an input"),
        (["empty.txt", "--save", "a", "--cfg", "a"], "same name"),
        ([], "either a file"),
    ],
)
def test_the_command_refuses(sayso, tmp_path, arguments, message):
    (tmp_path / "empty.txt").write_text(" \n")
    assert message in sayso("grammar", *arguments, fails=True).err
