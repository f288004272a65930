import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.text.markup import readable
from sayso.text.words import whole_words


def test_entities_read_as_their_characters_and_point_back():
    source = "It&amp;#39;s <b>caf&eacute;</b>"
    view = readable(source)
    assert view.text == "It's  café "
    start = view.text.index("café")
    assert source[view.source_offset(start) : view.source_offset(start + 4)] == "caf&eacute;"


@given(
    st.lists(st.sampled_from(["&amp;", "&#39;", "<b>", "&bad;", "&#1;"]) | st.text()).map("".join)
)
def test_readable_offsets_rise_to_the_end_of_the_source(source):
    view = readable(source)
    offsets = [view.source_offset(offset) for offset in range(len(view.text) + 1)]
    assert offsets == sorted(set(offsets))
    assert offsets[-1] == len(source)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("so[, add tabs!] ok", "add tabs"),
        ("re[start the ap]p now", "restart the app"),
        ("[add tabs (many]) now", "add tabs (many)"),
        ("costs [20%.]", "20%"),
        ("a [...] b", None),
    ],
)
def test_spans_cover_whole_words_without_edge_punctuation(marked, expected):
    text = marked.replace("[", "").replace("]", "")
    extent = whole_words(text, marked.index("["), marked.index("]") - 1)
    assert (extent and text[extent[0] : extent[1]]) == expected
