import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso import Miner, SaysoError
from sayso.methods.conditions import mausam
from sayso.methods.parsing import Parse


@pytest.mark.parametrize(
    ("lang", "text", "conditions"),
    [
        ("en", "If you tip it, it leaks.", ["If you tip it"]),
        ("en", "Unless it rains then we walk.", ["Unless it rains"]),
        ("en", "Pack a coat in  case it snows, and boots.", ["in  case it snows"]),
        ("en", "If it costs 1,500 euros, no; until then, yes.", ["If it costs 1,500 euros"]),
        ("en", "If it fits, keep it, and if not, send it back.", ["If it fits", "if not"]),
        ("en", "It leaks if you tip it.", []),
        ("en", "A stiff lid, nothing more.", []),
        ("en", "Fine. If Tom &amp; I <b>agree</b>, we go.", ["If Tom &amp; I <b>agree"]),
        ("es", "A menos que llueva entonces salimos.", ["A menos que llueva"]),
        ("fr", "S’il pleut, la tente fuit.", ["S’il pleut"]),
        ("fr", "À moins qu'il gèle alors ça tient.", ["À moins qu'il gèle"]),
        ("it", "Finche\u0301 dura la pila, va bene.", ["Finche\u0301 dura la pila"]),
        ("it", "Se piove allora entra acqua.", ["Se piove"]),
    ],
)
def test_chikersal_runs_from_a_connective_to_then_or_a_comma(lang, text, conditions):
    assert [each.text for each in Miner("chikersal", lang=lang)(text)] == conditions


PIECES = ["if ", "Si ", "s'il ", "se ", ", ", " then ", "İ", "😀", "&amp;", "<b>", "é", ". ", "a b"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)), st.sampled_from([*mausam.MODELS]))
def test_chikersal_offsets_slice_back(pieces, lang):
    text = "".join(pieces)
    for finding in Miner("chikersal", lang=lang)(text):
        assert text[finding.start : finding.end] == finding.text
        assert finding.sentence.start <= finding.start <= finding.cue.start < finding.cue.end
        assert finding.cue.end < finding.end <= finding.sentence.end


def test_each_document_of_a_batch_gets_its_own_languages_rule(sayso):
    lines = "If the lid is loose, the water runs out.\nSi la tapa está floja, el agua se sale.\n"
    records = sayso("mine", "-", "--model", "chikersal", stdin=lines.encode()).records
    assert [(each["doc"], each["lang"], each["cue"]["text"]) for each in records] == [
        (1, "en", "If"),
        (2, "es", "Si"),
    ]


def parse(text, tokens):
    """From `word/relation/head` for each token."""
    words, relations, heads = zip(*(token.split("/") for token in tokens.split()), strict=True)
    blank = [""] * len(words)
    return Parse(text, list(words), blank, blank, list(relations), [*map(int, heads)])


@pytest.mark.parametrize(
    ("lang", "text", "tokens", "conditions"),
    [
        (
            "es",
            "Falla una vez que arranca.",
            "Falla/ROOT/0 una/mark/4 vez/fixed/1 que/fixed/1 arranca/advcl/0 ./punct/0",
            ["una vez que arranca"],
        ),
        ("es", "Vine para verlo", "Vine/ROOT/0 para/mark/2 verlo/advcl/0", []),
        ("es", "Pregunta si abre", "Pregunta/ROOT/0 si/mark/2 abre/ccomp/0", []),
        (
            "fr",
            "Lorsqu'il pleut, ça fuit",
            "Lorsqu'/mark/2 il/nsubj/2 pleut/advcl/5 ,/punct/2 ça/nsubj/5 fuit/ROOT/5",
            ["Lorsqu'il pleut"],
        ),
        (
            "it",
            "Cade, se corri quando piove",
            "Cade/ROOT/0 ,/punct/3 se/mark/3 corri/advcl/0 quando/mark/5 piove/advcl/3",
            ["se corri quando piove", "quando piove"],
        ),
    ],
)
def test_mausam_takes_adverbial_clauses_that_open_with_a_connective(lang, text, tokens, conditions):
    clauses = mausam.conditions_in(parse(text, tokens), lang)
    assert [text[slice(*each.extent)] for each in clauses] == conditions


def test_mausam_parses_english():
    pytest.importorskip("en_core_web_sm")
    with warnings.catch_warnings(action="ignore"):
        miner = Miner("mausam", lang="en")
    text = "I asked a friend. The fan rattles when the motor starts. I came to buy a lamp."
    (finding,) = miner(text)
    assert (finding.text, finding.cue.text) == ("when the motor starts", "when")
    assert text[finding.start : finding.end] == finding.text


def test_mausam_names_the_models_that_it_lacks(monkeypatch):
    monkeypatch.setattr(mausam, "MODELS", {"en": "json", "it": "no_such_model"})
    with pytest.warns(UserWarning, match="skip any text in it.*no_such_model"):
        assert mausam.load(None, None).languages == ("en",)
    monkeypatch.setattr(mausam, "MODELS", {"it": "no_such_model"})
    with pytest.raises(SaysoError, match="spacy download"):
        mausam.load(None, None)
