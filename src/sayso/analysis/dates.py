"""Dates as people write them, and the periods that suit their range."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache

import numpy as np

from sayso.analysis.lexicon import folded, in_any_language
from sayso.analysis.results import Segment
from sayso.analysis.vectors import Ints
from sayso.errors import SaysoError

DATE_ORDERS = ("dmy", "mdy")
NO_DATE = -1

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d{1,2})(?:[-/.](\d{1,2}))?|(\d\d)(\d\d))(?![\d/.-])")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d\d)(?![\d/-]|\.\d)")
_MONTH_AND_YEAR = re.compile(r"(\d{1,2})[-/](\d{4})")
_TIME = re.compile(r"\d{1,2}[:h]\d\d(?::\d\d)?(?:\.\d+)?(?:\s*(?:gmt|utc)?[+-]\d\d:?\d\d)?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_EPOCH = date(1970, 1, 1)
_EXCEL_EPOCH = date(1899, 12, 30)
_YEARS = range(1971, 2100)
_MOST_PERIODS = 32
_FEWEST_IN_A_PERIOD = 10
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class UnsettledOrder(SaysoError):
    """The cells do not show whether the day or the month comes first."""


def read_days(column: str, cells: Sequence[str], order: str | None = None) -> Ints:
    """Each cell's day, as `date.toordinal` numbers them, or NO_DATE. No time zone is applied."""
    bare = [_TIME.sub("", cell.lower()) if ":" in cell else cell.lower() for cell in cells]
    distinct = sorted(set(bare))
    order = order or _order(column, distinct)
    days = {cell: _day(cell.strip(), order) for cell in distinct}
    return np.array([days[cell] for cell in bare], np.int64)


def periods(column: str, days: Ints, *, has_times: bool) -> Segment:
    """The shortest periods that make a readable chart. Stray early or late dates are pooled."""
    known = np.sort(days[days != NO_DATE])
    first, last = (date.fromordinal(day) for day in known[[0, -1]].tolist())
    stray = len(known) // 100
    usual = date.fromordinal(known[stray]), date.fromordinal(known[-1 - stray])
    is_monthly = all(date.fromordinal(day).day == 1 for day in set(known.tolist()))
    most = np.clip(len(known) // _FEWEST_IN_A_PERIOD, 6, _MOST_PERIODS)
    units = [*(() if is_monthly else ("day", "week")), *_MONTHS_IN]
    unit = next((u for u in units if len(_starts(*usual, u, most)) <= most + 1), "year")
    starts = _starts(first, last, unit, most + 6)
    if len(starts) > most + 7:
        starts = _starts(*usual, unit, len(_YEARS))
    levels = [_label(start, unit) for start in starts[:-1]]
    bounds = [start.toordinal() for start in starts]
    # Dates that give only the month stand for all of it.
    reach = _next(last, "month") if is_monthly else last + timedelta(1)
    cut = [first > starts[0], reach < starts[-1]]
    cut = [True, True] if unit == "day" and has_times else cut
    if first < starts[0]:
        levels, bounds, cut[0] = ["Earlier", *levels], [0, *bounds], True
    if last >= starts[-1]:
        levels, cut[1] = [*levels, "Later"], True
    partial = frozenset(at for at, is_cut in zip((0, len(levels) - 1), cut, strict=True) if is_cut)
    codes = np.searchsorted(bounds, days, "right") - 1
    return Segment(column, "period", tuple(levels), codes, partial)


def _order(column: str, cells: list[str]) -> str:
    found = [m for cell in cells if not _YEAR_FIRST.match(cell) and (m := _YEAR_LAST.search(cell))]
    day_first = next((m[0] for m in found if 12 < int(m[1]) <= 31 >= 12 >= int(m[3])), None)
    month_first = next((m[0] for m in found if 12 < int(m[3]) <= 31 >= 12 >= int(m[1])), None)
    if day_first and month_first:
        raise UnsettledOrder(
            f"'{column}' has the day first in {day_first} and the month first in {month_first}, "
            "so trends are left out. Write the dates one way, such as 2024-12-24."
        )
    doubtful = next((m[0] for m in found if int(m[1]) != int(m[3])), None)
    if doubtful and not (day_first or month_first):
        raise UnsettledOrder(
            f"'{column}' does not show whether {doubtful} has the day or the month first, so "
            "trends are left out. Give --date-order dmy or --date-order mdy."
        )
    return "mdy" if month_first else "dmy"


def _day(text: str, order: str) -> int:
    try:
        found = _date(text, order)
    except (ValueError, OverflowError):
        return NO_DATE
    return found.toordinal() if found and found.year in _YEARS else NO_DATE


def _date(text: str, order: str) -> date | None:
    if _NUMBER.fullmatch(text) and len(text.partition(".")[0]) not in (4, 8):
        return _counted_date(text)
    if match := _YEAR_FIRST.match(text):
        return date(int(match[1]), int(match[2] or match[4]), int(match[3] or match[5] or 1))
    if match := _YEAR_LAST.search(text):
        day, month = (match[1], match[3]) if order == "dmy" else (match[3], match[1])
        return date(_year(match[4]), int(month), int(day))
    if match := _MONTH_AND_YEAR.fullmatch(text):
        return date(int(match[2]), int(match[1]), 1)
    # In "mar. 3 déc. 2024" the first month is a Tuesday.
    months = [_months()[w] for w in re.findall(r"[^\W\d]+", folded(text)) if w in _months()]
    numbers = re.findall(r"\d+", text)
    if not months or not numbers or len(numbers) > 2 or "ago" in text.split()[-1:]:
        return None
    *day_part, year = sorted(numbers, key=lambda number: len(number) == 4)
    if not day_part and len(year) != 4:
        return None
    return date(_year(year), months[-1], int(day_part[0]) if day_part else 1)


def _counted_date(text: str) -> date | None:
    """Excel counts days, and Unix time counts seconds or their thousandths or millionths."""
    whole = text.partition(".")[0]
    if len(whole) == 5 and 30_000 < int(whole) < 60_000:
        return _EXCEL_EPOCH + timedelta(int(whole))
    if len(whole) in (9, 10, 12, 13, 15, 16, 18, 19):
        return _EPOCH + timedelta(seconds=int(whole[: 9 + len(whole) % 3]))
    return None


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < 70 else 1900)


@cache
def _months() -> dict[str, int]:
    return {name: n for n in range(1, 13) for name in in_any_language("months", str(n))}


def _starts(first: date, last: date, unit: str, most: int) -> list[date]:
    """The start of each period and the end of the last, giving up once there are too many."""
    if unit in _MONTHS_IN:
        starts = [date(first.year, first.month - (first.month - 1) % _MONTHS_IN[unit], 1)]
    else:
        starts = [first - timedelta(first.weekday() if unit == "week" else 0)]
    while starts[-1] <= last and len(starts) <= most + 1:
        starts.append(_next(starts[-1], unit))
    return starts


def _next(start: date, unit: str) -> date:
    if unit not in _MONTHS_IN:
        return start + timedelta(7 if unit == "week" else 1)
    years, month = divmod(start.month - 1 + _MONTHS_IN[unit], 12)
    return date(start.year + years, month + 1, 1)


def _label(start: date, unit: str) -> str:
    day = f"{start.day} {start:%b %Y}"
    quarter = f"Q{(start.month + 2) // 3} {start.year}"
    labels = {"day": day, "week": f"Week of {day}", "month": f"{start:%b %Y}", "quarter": quarter}
    return labels.get(unit, str(start.year))
