"""One form for every engine's values, and when two of them are the same.

A shape is a kind's name, ("array", shape), ("map", shape, shape) or ("struct", shape...).
"""

import json
import math
import re
import struct
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple
from zoneinfo import ZoneInfo

DAY = 86_400_000_000
DAYS_IN_400_YEARS = 146_097
MOMENT = re.compile(r"([-+]?\d+)-(\d\d)-(\d\d)( \(BC\))?(?:[ T]([\d:.]+))? ??(.*?)( BC)?")
CLOCK = re.compile(r"([-+]?)(\d+):(\d\d)(?::([\d.]+))?")


class Tagged(NamedTuple):
    """A date, time, interval or JSON value: equal only to one of its own kind."""

    kind: str
    value: object

    def __repr__(self):
        if self.kind not in ("date", "timestamp"):
            return f"{self.kind} {self.value!r}"
        days, micros = divmod(self.value, DAY)
        cycles, days = divmod(days - 1, DAYS_IN_400_YEARS)
        day = date.fromordinal(days + 1)
        text = f"{day.year + 400 * cycles:04}-{day:%m-%d}"
        clock = f" {micros // 3_600_000_000:02}:{micros // 60_000_000 % 60:02}"
        return text if self.kind == "date" else f"{text}{clock}:{micros % 60_000_000 / 1e6:09.6f}"


class Single(float):
    """A 32-bit float, which has fewer digits to agree on."""


def clock_micros(text):
    sign, hours, minutes, seconds = CLOCK.search(text).groups()
    micros = int((int(hours) * 3600 + int(minutes) * 60 + Decimal(seconds or 0)) * 1_000_000)
    return -micros if sign == "-" else micros


def read_moment(text):
    found = MOMENT.fullmatch(text)
    if not found:
        return Tagged("endless", text)
    year, month, day, before, clock, zone, before_at_end = found.groups()
    cycles, year_in_cycle = divmod(1 - int(year) if before or before_at_end else int(year), 400)
    days = date(year_in_cycle + 2000, int(month), int(day)).toordinal()
    micros = (days + (cycles - 5) * DAYS_IN_400_YEARS) * DAY
    if clock is None:
        return Tagged("date", micros)
    micros += clock_micros(clock)
    if zone.strip()[:1] in ("+", "-"):
        micros -= clock_micros(zone if ":" in zone else f"{zone}:00")
    elif (zone := zone.strip()) not in ("", "Z", "UTC"):
        near = datetime(
            min(max(int(year), 2), 9998), int(month), int(day), *map(int, clock[:5].split(":"))
        )
        micros -= int(ZoneInfo(zone).utcoffset(near).total_seconds()) * 1_000_000
    return Tagged("timestamp", micros)


def read_interval(text):
    """Months and microseconds: some engines keep no days apart from hours."""
    if found := re.fullmatch(r"(-?)(\d+)-(\d+)", text):
        months = int(found[2]) * 12 + int(found[3])
        return Tagged("interval", (-months if found[1] else months, 0))
    if found := re.fullmatch(r"(-?)(\d+) ([\d:.]+)", text):
        micros = int(found[2]) * DAY + clock_micros(found[3])
        return Tagged("interval", (0, -micros if found[1] else micros))
    parts = {unit: int(n) for n, unit in re.findall(r"([-+]?\d+) (year|mon|day|micro)", text)}
    micros = parts.get("day", 0) * DAY + parts.get("micro", 0)
    micros += clock_micros(text) if ":" in text else 0
    return Tagged("interval", (parts.get("year", 0) * 12 + parts.get("mon", 0), micros))


def read_json(text):
    try:
        return Tagged("json", json.loads(text, parse_float=Decimal, parse_constant=str))
    except ValueError:
        return text


def read_single(raw):
    return Single(struct.unpack("f", struct.pack("f", float(raw)))[0])


READERS = {
    "bool": lambda raw: raw in (True, "t", "true"),
    "short": int,
    "int": int,
    "big": int,
    "dec": Decimal,
    "real": read_single,
    "double": float,
    "text": str,
    "binary": bytes,
    "date": read_moment,
    "timestamp": read_moment,
    "timestamptz": read_moment,
    "time": lambda text: Tagged("time", clock_micros(text)),
    "interval": read_interval,
    "json": read_json,
    "jsonb": read_json,
}


def read(raw, shape, read_binary=bytes):
    if raw is None:
        return None
    if isinstance(shape, str):
        if isinstance(raw, list):  # PostgreSQL's array types do not tell their depth.
            return [read(each, shape, read_binary) for each in raw]
        return read_binary(raw) if shape == "binary" else READERS.get(shape, str)(raw)
    if shape[0] == "array":
        return [read(each, shape[1], read_binary) for each in raw]
    if shape[0] == "map":
        pairs = raw.items() if isinstance(raw, dict) else raw
        entries = [read(pair, ("struct", *shape[1:]), read_binary) for pair in pairs]
        return Tagged("map", sorted(entries, key=sort_key))
    fields = raw.values() if isinstance(raw, dict) else raw
    return tuple(
        read(each, part, read_binary) for each, part in zip(fields, shape[1:], strict=True)
    )


def is_number(value):
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def sort_key(value):
    if is_number(value):
        return f"{float(value) + 0.0:.5e}"
    if isinstance(value, list | tuple) and not isinstance(value, Tagged):
        return str([sort_key(each) for each in value])
    return repr(value)


def same_number(expected, got, slack):
    if not isinstance(expected, float) and not slack:
        # A float that prints as the exact number has kept all of it.
        return expected == (Decimal(repr(got)) if isinstance(got, float) else got) or (
            expected != expected and got != got
        )
    if math.isnan(expected) or math.isnan(got):
        return math.isnan(expected) and math.isnan(got)
    if isinstance(expected, Single):
        return math.isclose(expected, got, rel_tol=1e-6)
    if isinstance(expected, float):
        return math.isclose(expected, got, rel_tol=1e-10, abs_tol=1e-13)
    return expected == got or (
        not isinstance(expected, int) and math.isclose(expected, got, rel_tol=slack, abs_tol=1e-16)
    )


def same(expected, got, slack=0.0):
    """Floats may differ in their last digits; decimals only by `slack`, a ratio."""
    if is_number(expected) and is_number(got):
        return same_number(expected, got, slack)
    if isinstance(expected, Tagged) and expected.kind == "json" and isinstance(got, str):
        got = read_json(got)
    if type(expected) is not type(got):
        return False
    if isinstance(expected, dict):
        return expected.keys() == got.keys() and all(same(expected[k], got[k], slack) for k in got)
    if isinstance(expected, list | tuple):
        pairs = zip(expected, got, strict=False)
        return len(expected) == len(got) and all(same(a, b, slack) for a, b in pairs)
    return expected == got
