import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.mining.decoding import WINDOW, Candidate, choose_spans, windows
from sayso.records import overlap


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


EXTENTS = st.tuples(st.integers(1, 12), st.integers(1, 12)).map(sorted)


@given(EXTENTS, EXTENTS)
def test_candidates_support_each_other_exactly_when_they_would_match(one, other):
    (first, *_) = choose_spans([Candidate(*one, 0.5), Candidate(*other, 0.25)], 0.1)
    would_match = overlap((one[0], one[1] + 1), (other[0], other[1] + 1)) >= 0.5
    assert first.chance == (0.75 if would_match else 0.5)
