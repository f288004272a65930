import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.text.language import detect_language


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Please add a dark mode", "en"),
        ("A fantastic company", "en"),
        ("Muy buen servicio", "es"),
        ("NO ME DEVUELVEN EL DINERO", "es"),
        ("À fuir", "fr"),
        ("Tr&egrave;s d&eacute;&ccedil;u", "fr"),
        ("Lo consiglio", "it"),
        ("Die App stürzt ab, wenn ich sie öffne.", "de"),
        ("Não gostei, o motorista demorou muito para chegar.", "pt"),
        ("De app werkt niet als ik probeer in te loggen.", "nl"),
        ("Приложение не работает после обновления", "ru"),
    ],
)
def test_language_of_short_reviews(text, lang):
    assert detect_language(text) == lang


@pytest.mark.parametrize(
    "text",
    [
        "OK",
        "5",
        "👍",
        "exllent",
        "N/A",
        "Texas",
        "Better git diffs",
        "Python code prototyping",
        "upload to github",
        "numpy, scipy, xml",
    ],
)
def test_text_too_short_to_tell_is_still_mined(text):
    assert detect_language(text) == "en"


@given(st.text(st.characters()))
def test_any_text_gets_a_code(text):
    assert 2 <= len(detect_language(text)) <= 3
