"""Seeded queries over the table `kinds`. They ignore types, so an engine refuses many of them."""

import random

COLUMNS = ["b", "i2", "i4", "i8", "n", "wide", "f4", "f8", "t", "v", "d", "ts", "tz", "iv", "ints"]
LITERALS = [
    "1", "-2", "300", "3000000000", "1.5", "0.25", "1e3", "'1'", "null", "true", "current_date",
    "now()", "date '2024-01-31'", "interval '1 day'",
]  # fmt: skip
TYPES = [
    "int", "bigint", "smallint", "numeric(12,4)", "numeric", "float", "real", "double precision",
    "text", "varchar(5)", "date", "timestamp", "timestamptz", "boolean",
]  # fmt: skip
FORMS = [
    "(_ + _)", "(_ - _)", "(_ * _)", "(_ / _)", "(_ % _)", "(_ || _)", "(- _)", "(_ = _)",
    "(_ < _)", "(_ is null)", "(_ in (_, _))", "(_ between _ and _)", "(_ and _)", "(not _)",
    "(_ like 'a%')", "coalesce(_, _)", "coalesce(_, _, _)", "nullif(_, _)", "greatest(_, _)",
    "least(_, _)", "case when b then _ else _ end", "case when b then _ end",
    "case when b then _ when not b then _ end", "cast(_ as #)", "abs(_)", "round(_)", "round(_, 1)",
    "floor(_)", "ceil(_)", "trunc(_)", "sign(_)", "sqrt(_)", "ln(_)", "power(_, _)", "mod(_, _)",
    "lower(_)", "length(_)", "trim(_)", "md5(_)", "concat(_, _)", "concat_ws('-', _, _)",
    "replace(_, 'a', 'b')", "substring(_, 1, 2)", "left(_, 1)", "split_part(_, ',', 1)",
    "date_trunc('month', _)", "extract(year from _)", "extract(epoch from _)",
    "date_part('day', _)", "(_ at time zone 'UTC')", "age(_, _)", "array[_, _]", "(select _)",
]  # fmt: skip
OUTER_FORMS = [
    "_", "_", "_", "_", "sum(_)", "avg(_)", "min(_)", "max(_)", "count(_)", "stddev(_)",
    "array_agg(_)", "bool_or(_)", "string_agg(_, ',')", "sum(_) over ()",
    "lag(_) over (order by i4)", "first_value(_) over ()",
    "percentile_cont(0.5) within group (order by _)", "_ from kinds union all select _",
]  # fmt: skip


def fill(form, chance, depth):
    pieces = form.replace("#", chance.choice(TYPES))
    text = ""
    for index, letter in enumerate(pieces):
        is_hole = letter == "_" and not pieces[max(index - 1, 0)].isalpha()
        text += expression(chance, depth) if is_hole else letter
    return text


def expression(chance, depth):
    if depth == 0 or chance.random() < 0.3:
        return chance.choice(COLUMNS if chance.random() < 0.7 else LITERALS)
    return fill(chance.choice(FORMS), chance, depth - 1)


def queries(seed, count):
    chance = random.Random(seed)
    items = [
        fill(chance.choice(OUTER_FORMS), chance, chance.choice([1, 1, 2])) for _ in range(count)
    ]
    return [f"select {item} as x from kinds" for item in items]
