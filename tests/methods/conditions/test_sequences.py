import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso import SaysoError
from sayso.methods.conditions.examples import learnable_languages, tagged
from sayso.methods.conditions.sequences import LENGTH, build, stemmed, windows
from sayso.records import Label, LabelledSentence

SPAN = Label("condition", 14, 26)


def test_words_become_stems_and_classes():
    text = "Batteries IMPROVED 3.5 times, see https://example.org/a?b=1, or ask jo.x@example.org."
    assert (
        " ".join(stemmed(text, "en").stems)
        == "batteri improv NUMBER time , see URL , or ask EMAIL ."
    )
    assert stemmed("Habitaciones number url", "es").stems == ["habit", "numb", "url"]


@given(st.text(st.characters(exclude_categories=["Cs"])), st.sampled_from(["en", "es", "fr", "it"]))
def test_words_cover_every_visible_character_once(text, lang):
    words = stemmed(text, lang)
    assert len(words.stems) == len(words.extents)
    assert "".join(text[start:end] for start, end in words.extents) == "".join(text.split())


@given(st.integers(0, 700))
def test_windows_keep_each_word_once_and_away_from_a_cut(size):
    words = list(range(size))
    cuts = list(windows(size))
    assert [word for cut in cuts for word in words[cut.read][cut.kept]] == words
    assert all(len(words[cut.read]) == min(size, LENGTH) for cut in cuts)
    assert all(cut.kept.start >= LENGTH // 4 for cut in cuts[1:])
    assert all(cut.kept.stop <= 3 * LENGTH // 4 for cut in cuts[:-1])


def test_the_builder_needs_a_b_and_at_least_one_i():
    assert build("BOIIOBIIBIOB") == [(5, 8), (8, 10)]


def row(lang="en", complete=("condition",), labels=(SPAN,)):
    text = "Odd. It leaks when  tipped."
    return LabelledSentence(
        id="1", text=text, lang=lang, labels=labels, complete=frozenset(complete)
    )


def test_a_partly_labelled_row_teaches_only_its_spans():
    assert [each.tags for each in tagged([row()], ["en"])] == ["OO", "OOBIO"]
    assert [each.tags for each in tagged([row(complete=())], ["en"])] == ["??", "??BI?"]


def test_a_language_needs_a_span_and_a_complete_row():
    with pytest.warns(UserWarning, match="'fr'.*--face-value"):
        assert learnable_languages([row(), row("fr", complete=())]) == ["en"]
    with pytest.raises(SaysoError, match="--face-value"):
        learnable_languages([row(complete=())])
    with pytest.raises(SaysoError, match="needs spans"):
        learnable_languages([row(labels=())])
