import random
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso import Document, SaysoError
from sayso.analysis import Columns, analyse
from sayso.analysis.dates import NO_DATE, periods, read_days
from sayso.analysis.ratings import read_ratings
from sayso.analysis.segments import Divisions
from sayso.analysis.statistics import excess_chance, wilson_interval
from sayso.analysis.trends import find_rises

CHRISTMAS_EVE = date(2024, 12, 24).toordinal()


@pytest.mark.parametrize(
    "cell",
    [
        *("3", "3.0", "3,0", "3.0 out of 5 stars", "3/5", "Rated 3 out of 5", "3 étoiles"),
        *("3,0 su 5 stelle", "3,0 de 5 estrellas", "★★★☆☆", "⭐️⭐️⭐️", "Three stars", "3 - Fair"),
    ],
)
def test_ratings_as_people_write_them(cell):
    ratings = read_ratings("rating", [cell, "5", "", "1"])
    assert (ratings.values[0], ratings.top) == (3, 5)
    assert ratings.is_low.tolist() == [False, False, False, True]


def test_scales_and_placeholders():
    assert read_ratings("rating", ["9", "4", "5"]).is_low.tolist() == [False, True, False]
    assert read_ratings("NPS", ["9", "6", "0"]).is_low.tolist() == [False, True, True]
    assert read_ratings("rating", ["4/5", "4/5", "2/10"]).values.tolist() == [4, 4, 1]
    assert np.isnan(read_ratings("rating", ["0", "99", *"12345" * 20]).values[:2]).all()
    assert read_ratings("rating", ["good", "bad", "3"]) is None


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-12-24", "2024-12-24T23:59:59+01:00", "2024/12/24 08:00", "20241224", "24/12/2024"),
        *("12/24/24 0:36", "24.12.2024", "24-Dec-24", "December 24th, 2024", "24 décembre 2024"),
        *("24 de diciembre de 2024", "mar. 24 déc. 2024", "Tue, 24 Dec 2024 10:00:00 +0000"),
        *("Reviewed in the United States on December 24, 2024", "1735040000", "1735040000000"),
        *("45650", "45650.5", "24/12/2024 3:05 PM", "Tue Dec 24 10:00:00 +0000 2024"),
    ],
)
def test_dates_as_people_write_them(cell):
    assert read_days("date", [cell]).tolist() == [CHRISTMAS_EVE]


@given(st.lists(st.text("0123456789/-.: Tdecmar²", max_size=25), max_size=5))
def test_any_cell_is_a_plausible_date_or_none(cells):
    for day in read_days("date", cells, "dmy").tolist():
        assert day == NO_DATE or 1970 < date.fromordinal(day).year < 2100


def dated(cells):
    return [("Fine.", {"date": cell}) for cell in cells]


def test_an_unsettled_date_order_gets_a_message_and_no_guess(study):
    rows = dated(["01/02/2024", "03/04/2024"])
    unsettled = study(rows)
    assert unsettled.segments == ()
    assert "--date-order" in unsettled.notes[0]
    (settled,) = study(rows, columns=Columns(date_order="mdy")).segments
    assert settled.levels == ("Jan 2024", "Feb 2024", "Mar 2024")
    assert "one way" in study(dated(["13/02/2024", "02/13/2024"])).notes[0]


def test_trouble_with_a_column_is_told_before_mining():
    told = []

    def mine(_):
        raise InterruptedError

    documents = [Document("Fine.", meta={"date": "01/02/2024", "shop": "Leeds"})]
    with pytest.raises(InterruptedError):
        analyse(documents, miner=mine, notify=told.append)
    assert "--date-order" in told[0]
    with pytest.raises(SaysoError, match="does not hold ratings"):
        analyse(documents, miner=mine, columns=Columns(rating="shop"))


@pytest.mark.parametrize(
    "days, first, partial",
    [
        (10, "3 Jan 2024", set()),
        (100, "Week of 1 Jan 2024", {0, 14}),
        (364, "Jan 2024", {0}),
        (2000, "Q1 2024", {0, 21}),
        (6000, "2024", {0, 16}),
    ],
)
def test_the_period_fits_the_range(days, first, partial):
    segment = periods(
        "date", np.repeat(date(2024, 1, 3).toordinal() + np.arange(days), 10), has_times=False
    )
    assert (segment.levels[0], segment.partial) == (first, partial)


def test_a_stray_date_does_not_stretch_the_chart():
    days = np.array([date(1999, 1, 1).toordinal(), *np.repeat(CHRISTMAS_EVE + np.arange(7), 50)])
    segment = periods("date", days, has_times=False)
    assert segment.levels[:2] == ("Earlier", "24 Dec 2024")
    assert segment.codes[[0, 1, -1]].tolist() == [0, 1, 7]


def test_columns_are_recognised_by_name_and_others_only_when_named(study):
    def row(n):
        cells = {
            "thumbsUpCount": n,
            "score": 1 + n % 5,
            "repliedAt": "2024-01-01",
            "city": f"c{n % 2}",
        }
        more = {
            "at": f"2024-03-{1 + n:02}",
            "appVersion": f"4.{9 + n % 2}",
            "Product name": "ab"[n % 2],
        }
        return "Fine.", cells | more | {"userName": f"u{n % 2}"}

    rows = [*map(row, range(10))]
    found = {segment.role: segment for segment in study(rows).segments}
    assert {role: segment.name for role, segment in found.items()} == {
        "period": "at",
        "rating": "score",
        "version": "appVersion",
        "product": "Product name",
    }
    rows[0][1]["Product name"] = "A "
    assert study(rows).segments[3].levels == ("a", "b")
    assert found["version"].levels == ("4.9", "4.10")
    chosen = study(rows, columns=Columns(segments=["CITY"], rating="none")).segments
    assert [each.role for each in chosen] == ["period", "version", "product", "named"]
    with pytest.raises(SaysoError, match="Did you mean 'city'"):
        study(rows, columns=Columns(segments=["citty"]))


def test_a_version_is_never_taken_for_a_date(study):
    rows = [("Fine.", {"reviewCreatedVersion": version}) for version in ("14.5.10", "14.6.10")]
    assert [segment.role for segment in study(rows).segments] == ["version"]


def test_a_theme_is_rated_against_reviews_of_its_own_length(study):
    padding = " Sunflowers everywhere." * 2
    rows = [("Good.", {"rating": 5})] * 200 + [(f"Grey walls again.{padding}", {"rating": 3})] * 80
    rows += [(f"Please add a map.{padding}", {"rating": 3})] * 20
    (theme,) = study(rows).themes
    assert (theme.rating.mean, theme.rating.similar) == (3, 3)


def months(rate, product=lambda month, chooser: "a", size=1800):
    chooser, rows = random.Random(0), []
    for number in range(size):
        month = number * 6 // size
        item = product(month, chooser)
        text = "Please add a map." if chooser.random() < rate(month, item) else "Please add a pool."
        day = date(2024, 1, 1) + timedelta(number * 182 // size)
        rows.append((text, {"date": str(day), "product": item}))
    return rows


def test_a_real_rise_is_listed_with_its_rates(study):
    analysis = study(months(lambda month, _: 0.25 if month == 5 else 0.05))
    (theme,) = analysis.rising
    assert theme.name == "add a map"
    assert theme.rise.recent > 2 * theme.rise.expected
    rates = analysis.rates(theme, "period")
    assert sum(rate.total for rate in rates) == 1800
    assert sum(rate.documents for rate in rates) == theme.documents


def test_shuffled_dates_list_nothing(study):

    analysis = study(months(lambda month, _: 0.25 if month == 5 else 0.05))
    divisions = Divisions(list(analysis.segments))
    assert find_rises(analysis.themes, analysis.rows, divisions)
    for seed in range(50):
        np.random.default_rng(seed).shuffle(analysis.segments[0].codes)
        assert not find_rises(analysis.themes, analysis.rows, divisions)


def test_a_change_in_the_mix_of_products_is_not_a_trend(study):
    rows = months(
        lambda _, item: 0.3 if item == "b" else 0.02,
        lambda month, chooser: "b" if chooser.random() < (0.8 if month > 3 else 0.1) else "a",
    )
    assert study(rows).rising == []
    assert study(rows, columns=Columns(product="none")).rising[0].name == "add a map"


def test_a_rise_since_the_last_release_needs_no_dates(study):
    shares = {"1.9": 3, "1.10": 40}
    rows = [
        ("Please add a map." if number < share else "Fine.", {"version": version})
        for version, share in shares.items()
        for number in range(200)
    ]
    assert study(rows).rising[0].rise[:5] == ("since version 1.10", 40, 200, 3, 200)


def test_statistics_agree_with_values_worked_by_hand():
    assert wilson_interval(10, 100) == pytest.approx((0.0552, 0.1744), abs=1e-4)
    # Nine or ten heads in ten tosses.
    chance = excess_chance(*(np.array([each]) for each in (9, 10, 500, 1000)))
    assert chance == pytest.approx(11 / 1024)
