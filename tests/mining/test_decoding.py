import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.mining.decoding import WINDOW, Candidate, choose_spans, windows


def test_doubt_about_the_end_is_not_doubt_about_the_finding():
    candidates = [Candidate(1, 6, 0.3), Candidate(1, 7, 0.35), Candidate(10, 12, 0.2)]
    assert choose_spans(candidates, 0.5) == [Candidate(1, 7, pytest.approx(0.65))]


def test_a_short_span_may_nest_in_a_long_one():
    candidates = [Candidate(1, 12, 0.9), Candidate(9, 12, 0.8)]
    assert choose_spans(candidates, 0.5) == candidates


@given(st.integers(2, 700))
def test_windows_cover_every_piece_between_the_markers(length):
    seen = set()
    for shift, ids in windows(list(range(length))):
        assert len(ids) <= WINDOW
        assert ids == [0, *range(shift + 1, shift + len(ids) - 1), length - 1]
        seen.update(ids)
    assert seen == set(range(length))
