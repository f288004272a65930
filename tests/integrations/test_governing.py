import re
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sayso import Finding, SaysoError, Span, governing

MIXED = "The lens is sharp, but the focus hunts when the light fades. The grip is fine."
CHAIN = "I sold it because the focus hunts when the light fades."


def span(text, part):
    return Span.of(text, text.index(part), text.index(part) + len(part))


def found(text, kind, part, claim=None):
    sentence = span(text, text[: text.index(".") + 1])
    fields = {"kind": kind, "type": None, "sentence": sentence, "lang": "en", "score": 1.0}
    return Finding(**span(text, part).to_dict(), claim=claim and span(text, claim), **fields)


def outcome(text, part, *findings):
    (governed,) = governing(text, [span(text, part)], findings)
    assert governed.span.text == part
    return governed.conditions, governed.reasons, governed.within


FADES = found(MIXED, "condition", "when the light fades", "the focus hunts")


@pytest.mark.parametrize(
    ("part", "is_governed", "is_within"),
    [
        ("the focus hunts", True, False),
        ("focus", True, False),
        ("but the focus hunts when the light fades.", True, False),
        (MIXED, True, False),
        ("The lens is sharp", False, False),
        ("The lens is sharp, but the", False, False),
        ("The grip is fine", False, False),
        ("the light fades", False, True),
        (" when the light fades.", False, True),
    ],
)
def test_a_condition_governs_only_its_claim(part, is_governed, is_within):
    assert outcome(MIXED, part, FADES) == ((FADES,) * is_governed, (), (FADES,) * is_within)


def test_each_link_of_a_chain_has_its_own_governor():
    why = found(CHAIN, "reason", "because the focus hunts when the light fades", "I sold it")
    when = found(CHAIN, "condition", "when the light fades", "the focus hunts")
    assert outcome(CHAIN, "I sold it", when, why) == ((), (why,), ())
    assert outcome(CHAIN, "the focus hunts", when, why) == ((when,), (), (why,))
    assert outcome(CHAIN, "light", when, why) == ((), (), (why, when))


def test_a_finding_with_no_claim_governs_the_rest_of_its_sentence():
    bare = replace(FADES, claim=None)
    assert outcome(MIXED, "lens", bare) == ((bare,), (), ())
    assert outcome(MIXED, ". The grip is fine", bare) == ((), (), ())


def test_a_suggestion_holds_spans_and_governs_none():
    text = "I wish it had pockets."
    wish = found(text, "suggestion", "it had pockets")
    assert outcome(text, "had pockets", wish) == ((), (), (wish,))
    assert outcome(text, "I wish", wish) == ((), (), ())


def test_many_sentences_and_spans_in_any_order(miner):
    text = " ".join(f"Unit {n} stalls when dial {n} turns. It is fine." for n in range(50))
    matches = list(re.finditer(r"Unit (\d+)", text))[::-1]
    results = governing(text, matches, miner(text))
    assert [[each.text for each in result.conditions] for result in results] == [
        [f"when dial {match[1]} turns"] for match in matches
    ]


def test_every_way_to_give_a_span():
    focus = span(MIXED, "focus")
    pair = focus.start, focus.end
    ways = [pair, [*pair], np.array(pair), focus, focus.to_dict(), re.search("focus", MIXED)]
    assert {(each.span, each.conditions) for each in governing(MIXED, ways, [FADES])} == {
        (focus, (FADES,))
    }
    assert governing("", [], []) == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("focus", "not a span"),
        (4, "not a span"),
        ((1.5, 4), "not a span"),
        ({"begin": 1, "end": 4}, "not a span"),
        ((4, 4), "empty or outside"),
        ((-3, 4), "empty or outside"),
        ((4, 999), "empty or outside"),
        ({"start": 1, "end": 2, "text": "lens"}, "not in tokens"),
    ],
)
def test_a_bad_span_is_refused(given, message):
    with pytest.raises(SaysoError, match=message):
        governing(MIXED, [given], [FADES])


def test_findings_of_another_text_are_refused():
    with pytest.raises(SaysoError, match="same text"):
        governing(CHAIN, [(0, 1)], [FADES])


def test_the_example_runs(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "governing.py"))
    assert "sharp\nthe autofocus is slow\n    condition: when the" in capsys.readouterr().out
