"""Times as they are written. The order of day and month is decided for the whole column, or asked."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msa_core.data.numbers import is_gap, parse_number
from msa_core.data.options import DATE_ORDERS, AmbiguityError
from msa_core.errors import MsaError

_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "jst": 9, "kst": 9, "hkt": 8, "sgt": 8, "cet": 1, "cest": 2}
_ZONES |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?P<half>午前|午後|上午|下午|晚上) ?|(?<![\d:]))"
    r"(?P<hour>\d{1,2})(?:[:時时点](?P<minute>\d{1,2})分?(?::?(?P<second>\d\d)(?:[.,](?P<part>\d+))?秒?)?"
    r"|[時时点]|(?= ?[ap]m\b))"
    r" ?(?P<meridiem>[ap]\.?m\b\.?)?"
    rf" ?(?P<zone>(?:{'|'.join(_ZONES)})\b)? ?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?"
)
_WEEKDAY = re.compile(r"\(.*\)|星期.|周.|.曜日?|\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\.?|\bat\b|·")
_NUMERIC_DAY = re.compile(r"(\d{1,4}) ?([-/.年]) ?(\d{1,2}) ?[-/.月] ?(\d{1,4}) ?[日号.]?")
_SPREADSHEET_ZERO = dt.datetime(1899, 12, 30)
_UNIX_ZERO = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)


def parse_times(
    cells: Sequence[str], column: str, order: str | None = None, usual_order: str | None = None
) -> list[dt.datetime | None]:
    """A time for each cell, with an offset only where the cell has one; None where it is not a time.

    ``order`` is the user's word. ``usual_order`` is the export layout's, and yields to the evidence.
    """
    if order is not None and order not in DATE_ORDERS:
        raise MsaError(f"'{order}' is not a date order. Choose among {', '.join(DATE_ORDERS)}.")
    times: dict[str, dt.datetime | None] = {}
    spelled: dict[str, tuple[str, dt.time | None]] = {}
    for cell in dict.fromkeys(cells):
        times[cell] = _from_standard(cell.strip())
        if times[cell] is None and 0 < len(cell) < 80:
            spelled[cell] = _split(cell)
    days = dict.fromkeys(day for day, _ in spelled.values())
    order = _decide_order(days, column, order, usual_order)
    dates = {day: _date(day, order) for day in days}
    for cell, (day, clock) in spelled.items():
        if (date := dates[day]) and clock is not None:
            times[cell] = dt.datetime.combine(date, clock)
    return [time if (time := times[cell]) and 1900 <= time.year < 2200 else None for cell in cells]


def are_times(cells: Sequence[str], numbers: bool = False) -> bool:
    """Whether the first filled cells are all times, in some order. With ``numbers``, Unix times count."""

    def is_time(cell: str) -> bool:
        if (number := parse_number(cell)) is not None:
            return numbers and number > 5e8 and _from_standard(cell) is not None
        return bool(_from_standard(cell)) or any(_date(_split(cell)[0], each) for each in DATE_ORDERS)

    filled = [cell.strip() for cell in cells if not is_gap(cell)][:20]
    return bool(filled) and all(len(cell) < 80 and is_time(cell) for cell in filled)


def is_clock(cell: str) -> bool:
    """Whether a cell is a time of day and no more."""
    return bool(_CLOCK.fullmatch(cell.strip().lower()))


def _from_standard(cell: str) -> dt.datetime | None:
    """ISO 8601, a spreadsheet's day number, or Unix time in seconds or a finer unit."""
    try:
        if cell[4:5] == "-" or cell[8:9] == "T" or (len(cell) == 8 and cell.isdigit()):
            return dt.datetime.fromisoformat(cell)
        if len(cell) == 14 and cell[:2] in ("19", "20") and cell.isdigit():
            return dt.datetime.fromisoformat(f"{cell[:8]}T{cell[8:]}")
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    if 20_000 < number < 80_000:
        return _SPREADSHEET_ZERO + dt.timedelta(seconds=round(number * 86_400))
    unit = next((unit for unit in (1, 1e3, 1e6, 1e9) if 5e8 < number / unit < 5e9), None)
    return _UNIX_ZERO + dt.timedelta(seconds=number / unit) if unit else None


def _split(cell: str) -> tuple[str, dt.time | None]:
    """The date as written, and the time of day: midnight if there is none, None if it is impossible."""
    text = unicodedata.normalize("NFKC", cell).lower()
    found = _CLOCK.search(text)
    if found is None:
        return _bare_day(text), dt.time()
    day, hour = _bare_day(f"{text[: found.start()]} {text[found.end() :]}"), int(found["hour"])
    if (half := found["meridiem"] or found["half"]) and hour <= 12:
        hour = hour % 12 + (12 if half[0] == "p" or half in ("午後", "下午", "晚上") else 0)
    offset = dt.timedelta(hours=_ZONES[found["zone"]]) if found["zone"] else None
    if found["sign"]:
        offset = dt.timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        offset = -offset if found["sign"] == "-" else offset
    micro = int((found["part"] or "").ljust(6, "0")[:6])
    try:
        zone = None if offset is None else dt.timezone(offset)
        return day, dt.time(hour, int(found["minute"] or 0), int(found["second"] or 0), micro, zone)
    except ValueError:
        return day, None


@lru_cache(maxsize=4096)
def _bare_day(text: str) -> str:
    return " ".join(_WEEKDAY.sub(" ", text).replace(",", " ").split())


def _decide_order(days: Iterable[str], column: str, order: str | None, usual: str | None) -> str:
    readings = {
        day: {each: date for each in DATE_ORDERS if (date := _date(day, each))}
        for day in days
        if (found := _NUMERIC_DAY.fullmatch(day)) and len(found[1]) < 3 and found[2] != "年"
    }
    readings = {day: dates for day, dates in readings.items() if dates}
    if order:
        if misfit := next((day for day, dates in readings.items() if order not in dates), None):
            raise MsaError(
                f"The date {misfit} in column '{column}' cannot be {_ORDER_NAMES[order]}.",
                "Mend the date, or choose another date order.",
                flag="--date-order",
            )
        return order
    possible = [each for each in DATE_ORDERS if all(each in dates for dates in readings.values())]
    if not possible:
        first, second = (
            next(day for day in readings if each not in readings[day]) for each in ("mdy", "dmy")
        )
        raise MsaError(
            f"Column '{column}' mixes date orders, as in {first} and {second}.",
            "Write its dates one way, or leave the column out.",
            flag='--time-column ""',
        )
    if usual in possible:
        # Read the wrong way round, one month of two-digit years falls on one day of many years.
        years = {each: len({dates[each].year for dates in readings.values()}) for each in possible}
        return "ymd" if years.get("ymd") == 1 and years[usual] > 1 else usual
    for day, dates in readings.items():
        if len({dates[each] for each in possible}) > 1:
            meanings = " or ".join(f"{dates[each].day} {dates[each]:%B %Y}" for each in possible)
            question = f"The date order in column '{column}' is ambiguous: {day} could be {meanings}."
            flag = " or ".join(f"--date-order {each}" for each in possible)
            raise AmbiguityError(question, "Say which.", "date_order", possible, flag=flag)
    return possible[0]


def _date(day: str, order: str) -> dt.date | None:
    found = _NUMERIC_DAY.fullmatch(day)
    if found is None:
        return _named_date(day)
    year_first = len(found[1]) > 2 or found[2] == "年"
    parts = dict(zip("ymd" if year_first else order, found.group(1, 3, 4), strict=True))
    if len(parts["y"]) not in (2, 4):
        return None
    year = int(parts["y"])
    try:
        return dt.date(
            year + (0 if year > 99 else 2000 if year < 70 else 1900), int(parts["m"]), int(parts["d"])
        )
    except ValueError:
        return None


def _named_date(day: str) -> dt.date | None:
    """A date with its month's name. A date that lacks a part comes out differently for two defaults."""
    if not re.search(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", day):
        return None
    from dateutil import parser

    try:
        first, second = (
            parser.parse(day, dayfirst=True, ignoretz=True, default=dt.datetime(n, n, n)) for n in (1, 3)
        )
    except (ValueError, OverflowError):
        return None
    return first.date() if first == second else None
