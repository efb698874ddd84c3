"""The span of time that a run covers."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone

from .errors import UsageError

# Python 3.10 reads few of the forms that ISO 8601 allows, and no version reads months or ordinal days.
ISO_8601 = re.compile(
    r"""(?P<year>\d{4})
    (?: -?W(?P<week>\d\d)(?:-?(?P<weekday>\d))? | -?(?P<month>\d\d)-?(?P<day>\d\d) | -?(?P<ordinal>\d{3})
      | -(?P<whole_month>\d\d) )?
    (?: [T\ ](?P<hour>\d\d)(?::?(?P<minute>[0-5]\d)(?::?(?P<second>[0-5]\d))?)?(?:[.,](?P<fraction>\d+))?
        (?: Z | (?P<sign>[+-])(?P<zone_hour>[01]\d|2[0-3])(?::?(?P<zone_minute>[0-5]\d))? )? )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Interval:
    """From `start` up to, but without, `end`. Both are in UTC."""

    start: datetime
    end: datetime

    @property
    def env(self) -> dict[str, str]:
        return {"DPB_INTERVAL_START": self.start.isoformat(), "DPB_INTERVAL_END": self.end.isoformat()}


def parse_interval(start: str | None, end: str | None) -> Interval | None:
    if start is None and end is None:
        return None
    if start is None or end is None:
        raise UsageError("an interval needs both a start and an end")
    interval = Interval(parse_time(start), parse_time(end))
    if interval.start >= interval.end:
        raise UsageError(f"the start, {start}, must come before the end, {end}, which is not part of the interval")
    return interval


def parse_time(text: str) -> datetime:
    try:
        if match := ISO_8601.fullmatch(text.strip()):
            return datetime.combine(_day(match), datetime.min.time(), timezone.utc) + _clock(match) - _offset(match)
    except (ValueError, OverflowError):
        pass
    raise UsageError(f"{text!r} is no ISO 8601 date or time; write it like 2027-01-05 or 2027-01-05T06:30+01:00")


def _day(parts: re.Match[str]) -> date:
    year = int(parts["year"])
    if parts["week"]:
        return date.fromisocalendar(year, int(parts["week"]), int(parts["weekday"] or 1))
    if not parts["ordinal"]:
        return date(year, int(parts["month"] or parts["whole_month"] or 1), int(parts["day"] or 1))
    day = date(year, 1, 1) + timedelta(int(parts["ordinal"]) - 1)
    if day.year != year:
        raise ValueError
    return day


def _clock(parts: re.Match[str]) -> timedelta:
    units = {f"{unit}s": float(parts[unit]) for unit in ("hour", "minute", "second") if parts[unit]}
    if parts["fraction"]:
        units[list(units)[-1]] += float(f"0.{parts['fraction']}")
    if timedelta(**units) > timedelta(days=1):
        raise ValueError
    return timedelta(**units)


def _offset(parts: re.Match[str]) -> timedelta:
    offset = timedelta(hours=int(parts["zone_hour"] or 0), minutes=int(parts["zone_minute"] or 0))
    return -offset if parts["sign"] == "-" else offset
