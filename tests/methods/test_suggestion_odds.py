import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.methods.learning import Example, best_threshold
from sayso.methods.parsing import Parse, parser
from sayso.methods.suggestions.constituents import constituents
from sayso.methods.suggestions.features import FAMILIES, KnownFeatures, features
from sayso.methods.suggestions.odds import Odds, smoothed_odds


def parse_of(annotated):
    """From `word/tag/relation/head` for each token, so that spaCy's errors play no part."""
    words, tags, relations, heads = zip(
        *(each.split("/") for each in annotated.split()), strict=True
    )
    lemmas = [{"removed": "remove"}.get(word, word) for word in words]
    return Parse(" ".join(words), [*words], [*tags], lemmas, [*relations], [*map(int, heads)])


NICE = parse_of(
    "It/PRP/nsubj/2 would/MD/aux/2 be/VB/ROOT/2 nice/JJ/acomp/2 if/IN/mark/6 it/PRP/nsubj/6 "
    "sang/VBD/advcl/2 ././punct/2"
)
REMOVED = parse_of("Ads/NNS/nsubjpass/3 should/MD/aux/3 be/VB/auxpass/3 removed/VBN/ROOT/3")
QUESTION = parse_of("Could/MD/aux/2 you/PRP/nsubj/2 sing/VB/ROOT/2")


@pytest.mark.parametrize(
    ("parse", "family", "feature"),
    [
        (NICE, "characters", "##I"),
        (NICE, "characters", "It#would#"),
        (NICE, "token", "would"),
        (NICE, "token 2-gram", "# /PRP"),
        (NICE, "token 3-gram", "/MD be nice"),
        (NICE, "token 4-gram", "It would be GrpADJgoodJJ"),
        (NICE, "main clause", "SU MD VB CS A"),
        (NICE, "rewrite", "S > SU:NP V:VP CS:AJP A:SBAR"),
        (NICE, "rewrite", "ROOT > UTT:S(be) NOFUpunc:.(.)"),
        (NICE, "syntactic n-gram", "S > CS:AJP(nice) A:SBAR(if)"),
        (NICE, "syntactic n-gram", "S > CS:AJP A:SBAR"),
        (REMOVED, "syntactic n-gram", "VP > AVB:MD(should) MVB:VBN(GrpVadvise)"),
        (QUESTION, "rewrite", "S > AVB:MD SU:NP V:VP"),
    ],
)
def test_the_papers_features_are_made(parse, family, feature):
    assert feature in features(parse)[family]


def test_character_grams_run_from_three_to_nine():
    assert {len(gram) for gram in features(NICE)["characters"]} == set(range(3, 10))


def test_odds_are_smoothed_as_in_the_papers_example():
    assert smoothed_odds(60, 1, 1758 / 5339) == pytest.approx(45.89, abs=0.005)


def test_counts_skip_repeats_and_keep_odds_of_three():
    texts = {
        "Kindly mend mend this": True,
        "Kindly mend that": True,
        "Kindly oil it": True,
        "Kindly, oil it!": False,
        "We oil that": False,
        "Rain fell": False,
        "Snow fell": False,
    }
    odds = Odds.count([Example((text,), holds) for text, holds in texts.items()], ["token"])
    assert odds.by_family == {"token": {"Kindly": 4.0, "mend": 3.0}}
    assert odds.totals([Example(("Rain fell", "Kindly mend mend"), True)]) == [7.0]


SENTENCES = st.lists(
    st.sampled_from(["It", "would", "be", "nice", "very", "add", "#", "/MD", "😀", "."]), min_size=1
).map(" ".join)


@settings(max_examples=25)
@given(st.lists(SENTENCES, min_size=2, max_size=4))
def test_the_fast_look_up_finds_exactly_the_known_features(sentences):
    parses = list(parser(lemmas=True, dependencies=True)(sentences))
    known = {family: sorted(set(each))[::2] for family, each in features(parses[0]).items()}
    assert KnownFeatures(known).among(parses) == [
        {family: set(features(parse)[family]) & set(known[family]) for family in FAMILIES}
        for parse in parses
    ]


@given(st.data())
def test_every_token_is_one_leaf_of_the_tree(data):
    size = data.draw(st.integers(1, 12))
    order = data.draw(st.permutations(range(size)))
    heads = {token: data.draw(st.sampled_from(order[: n + 1])) for n, token in enumerate(order)}
    tags = st.sampled_from(["VB", "MD", "NN", "JJ", "IN", ".", "SYM"])
    relations = st.sampled_from(["aux", "nsubj", "advmod", "mark", "punct", "dep"])
    parse = parse_of(
        " ".join(f"w/{data.draw(tags)}/{data.draw(relations)}/{heads[n]}" for n in range(size))
    )
    nodes = [constituents(parse)]
    for node in nodes:
        nodes += node.daughters
    assert sorted(node.token for node in nodes if not node.daughters) == list(range(size))


@pytest.mark.parametrize(
    ("scores", "holds", "threshold"),
    [
        ([0, 2, 4, 10], [0, 0, 1, 1], 3),
        ([0, 0, 6], [1, 1, 1], 3),
        ([math.inf, 8, 2], [1, 0, 0], 9),
        ([math.inf, 8, 2], [1, 1, 0], 5),
    ],
)
def test_the_threshold_gives_the_best_f1(scores, holds, threshold):
    assert best_threshold(scores, holds) == threshold
