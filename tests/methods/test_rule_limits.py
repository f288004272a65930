import pytest

from sayso.errors import SaysoError
from sayso.methods.suggestions import automaton
from sayso.methods.suggestions.rules import Rules


def load(folder, rules, lexicon="X: x"):
    (folder / "rules.txt").write_text(rules)
    (folder / "lexicon.txt").write_text(lexicon)
    return Rules(folder)


def lines(form, count):
    return "".join(f"{form.format(n=n, before=n - 1)}\n" for n in range(1, count + 1))


BIG_CHOICE = "define A: " + " | ".join(f"w{n}" for n in range(1000))
TOO_MUCH = {
    "over 2,000,000 characters": ["# a comment\n" * 170_000],
    "with what it includes": ["X: x", "include built-in\n" * 200],
    "over 5,000 rules": [lines("rule r{n} 1: a", 5001)],
    "over 50,000 words": [f"{BIG_CHOICE}\nrule r 1: (A{{1,30}}){{1,2}}"],
    "patterns so far": ["define A: a\n" + "define A: A | A\n" * 60],
    "over 2,000 items": ["define A: a\n" + "define A: A A\n" * 60],
    "over 500 deep": ["define A: a\n" + "define A: (((A{0,1} a)? a)? a)?\n" * 100],
    "over 1,000 names": ["rule r 1: a\n" + lines("except e{n} for r: a", 1001)],
    "first 10,000 characters": [f"rule r 1: a\nexcept e for {'*r' * 6000}: a"],
    "over 20 words": ["rule r 1: a", lines("v{n} = v{before} v{before}", 60)],
}


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_a_file_past_a_limit_is_refused_at_its_line(tmp_path, limit):
    with pytest.raises(SaysoError, match=rf"\.txt, line \d+: .*{limit}"):
        load(tmp_path, *TOO_MUCH[limit])


def test_an_option_of_an_option_adds_no_depth(tmp_path):
    rules = load(tmp_path, "define A: a\n" + "define A: A?\n" * 3000 + "rule r 1: A b")
    assert rules.judge("So a b").evidence == 'rule r: "a b"'


def test_a_pattern_that_would_make_a_backtracker_hang_is_matched(tmp_path):
    rules = load(tmp_path, "rule r 1: ((a | a a){1,30}){1,20} b")
    assert rules.judge("a " * 400) is None
    assert rules.judge("a " * 400 + "b").evidence.endswith('a a b"')


def test_rules_that_match_in_too_many_ways_are_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(automaton, "_MOST_STEPS", 1000)
    rules = load(tmp_path, "rule r 1: (ANY{1,30}){1,30}")
    assert rules.judge("a b")
    with pytest.raises(SaysoError, match="over 1,000 steps"):
        rules.judge("a " * 100)


def test_a_file_with_no_rule_is_pointed_out(tmp_path):
    with pytest.warns(UserWarning, match="has no rule"):
        assert load(tmp_path, "").judge("Please add tabs.") is None
