"""Seeded generators of Jinja expressions that exercise Python's values, modules, JSON and YAML.

Each takes a Random and gives an expression, with the variables that it reads.
"""

import datetime
import json

import yaml

LETTERS = [*"aAbBzZ019 _-.,:'\"\\\t\n", "\r\n", "  ", "ab", *"éÉßİǅΣσ²½٣中😀ﬁ\xa0\u2028\x1c\x85"]
INTEGERS = [0, 1, -1, 2, 3, -7, 10, 255, 1000, 1234567, 2**53 + 1, 2**63 - 1, -(2**63), 10**25 + 7]
ENCODING_ERRORS = ["ignore", "replace", "strict", "xmlcharrefreplace"]
FLOATS = [
    0.0,
    -0.0,
    0.5,
    1.5,
    2.5,
    -2.675,
    0.1,
    1e-5,
    1e-4,
    123456.789,
    1e15,
    1e16,
    1.5e300,
    99.995,
]
DECIMALS = [
    "0",
    "-0.00",
    "1",
    "1.10",
    "2.5",
    "-3.75",
    "1E+3",
    "0.0000001",
    "999.995",
    "1" * 30,
    "7",
]
ZONES = ["UTC", "US/Eastern", "Europe/London", "Asia/Kolkata", "Australia/Lord_Howe", "Etc/GMT+5"]
DATETIME = "modules.datetime.datetime"


def text(rng, letters=LETTERS, most=8):
    return "".join(rng.choices(letters, k=rng.randint(0, most)))


def small(rng):
    return rng.randint(-4, 6)


def number(rng):
    kind = rng.randrange(7)
    if kind == 0:
        return f"decimal('{rng.choice(DECIMALS)}')"
    if kind == 1:
        return f"({rng.uniform(-1, 1) * 10 ** rng.randint(-8, 18)!r})"
    return f"({rng.choice([INTEGERS, INTEGERS, FLOATS, FLOATS, [True, False]][kind - 2])!r})"


def string_methods(rng):
    span = rng.choice(["", f", {small(rng)}", f", {small(rng)}, {small(rng)}", ", none, -1"])
    words = (
        "lower upper casefold capitalize title swapcase "
        "isalpha isalnum isdecimal isdigit isnumeric "
        "isspace islower isupper istitle isidentifier "
        "isprintable isascii strip lstrip rstrip split "
        "rsplit splitlines encode expandtabs"
    )
    with_part = (
        "strip lstrip rstrip split rsplit partition rpartition removeprefix removesuffix join"
    )
    searches = "find rfind index rindex count startswith endswith"
    call = rng.choice(
        [
            *[f"{rng.choice(words.split())}()"] * 5,
            *[f"{rng.choice(with_part.split())}(p)"] * 2,
            *[f"{rng.choice(searches.split())}(p{span})"] * 2,
            f"{rng.choice(['', 'r'])}split({rng.choice(['p', 'none'])}, maxsplit={small(rng)})",
            f"replace(p, q, {small(rng)})",
            f"{rng.choice(['center', 'ljust', 'rjust'])}({rng.randint(0, 12)}, 'é')",
            f"zfill({rng.randint(0, 12)})",
            f"expandtabs({small(rng)})",
            "splitlines(keepends=true)",
            "endswith((p, q))",
            "translate(''.maketrans('aé', 'xy', p))",
            "translate(''.maketrans({'a': q, 'b': none}))",
            f"encode('ascii', '{rng.choice(ENCODING_ERRORS)}')",
            f"encode()[:{small(rng)}].decode('utf-8', '{rng.choice(['ignore', 'replace'])}')",
            "encode().hex()",
        ]
    )
    return f"s.{call}", {"s": text(rng), "p": text(rng, most=1), "q": text(rng, most=2)}


def arithmetic(rng):
    a, b = number(rng), number(rng)
    return rng.choice(
        [
            *[f"{a} {rng.choice(['+', '-', '*', '/', '//', '%', '<', '==', '>='])} {b}"] * 6,
            f"[{a}][0] ** {small(rng)}",
            f"{a}|round({small(rng)})",
            f"{a}|abs",
            f"{a}|int",
            f"{a}|float",
            f"-{a}",
            f"{{{a}: 1, {b}: 2}}",
            f"({rng.choice(FLOATS)}).{rng.choice(['hex', 'is_integer', 'as_integer_ratio'])}()",
            f"({rng.choice(INTEGERS)}).{rng.choice(['bit_length', 'bit_count'])}()",
            f"decimal('{rng.choice(DECIMALS)}').normalize().as_tuple()",
            f"decimal('{rng.choice(DECIMALS)}').quantize(decimal('0.01'), 'ROUND_HALF_UP')",
            "s|int('no')",
            f"s|int('no', {rng.choice([0, 2, 16])})",
            "s|float('no')",
        ]
    ), {"s": text(rng, [*"0011 _-+.e", "0x", "0b", "٣", "nan"], 5)}


def formatting(rng):
    def maybe(*choices):
        return rng.choice(choices) if rng.random() < 0.4 else ""

    value = rng.choice([number(rng), number(rng), number(rng), "s", "none", "[s]"])
    width, precision = maybe("1", "8", "13"), maybe(".0", ".1", ".3", ".12")
    if rng.random() < 0.3:
        spec = text(rng, "-+ #0", 2) + width + precision + rng.choice("srdixXoeEfFgGa")
        return rng.choice([f"'%{spec}|' % ({value},)", f"'%(k){spec}%%' % {{'k': {value}}}"]), {
            "s": text(rng)
        }
    # Python's C and Python decimal modules disagree about these flags.
    flags = "" if "decimal" in value else maybe("z") + maybe("#")
    grouping = maybe(",") if "decimal" in value else maybe(",", "_")
    align = maybe("<", ">", "^", "*^", "é>", "0=") or ""
    zero = "" if align else maybe("0")
    spec = align + maybe("+", " ") + flags + (zero if width else "") + width + grouping + precision
    spec += rng.choice(["", "", "", *"sdbxXoeEfffgG%"])
    pattern = rng.choice(
        [
            *[f"'{{:{spec}}}'.format({value})"] * 4,
            f"'{{v!r:{align}{width}}} {{{{}}}} {{0[0]:{{w}}}}'.format([s], v={value}, w=7)",
            "f.format('a', [1], k={'x': 2})",
        ]
    )
    return pattern, {"s": text(rng), "f": text(rng, ["{", "}", "{}", "{1[0]}", "{k.x}", " "], 4)}


def containers(rng):
    def item():
        return rng.choice(["1", "1.0", "true", "2", "'a'", "none", "(1, 2)", "[1]", "3", "-1"])

    def items():
        return f"[{', '.join(item() for _ in range(rng.randint(0, 4)))}]"

    a, b, i, j = item(), item(), small(rng), small(rng)
    change = rng.choice(
        [
            *[f"xs.{name}({a})" for name in ("append", "remove", "count", "index")],
            *[f"d.{name}({a})" for name in ("get", "pop", "setdefault")],
            *[f"d.{name}({a}, {b})" for name in ("get", "pop", "setdefault")],
            *[f"d.{name}()" for name in ("keys", "values", "items", "popitem", "copy", "clear")],
            *[f"xs.{name}()" for name in ("pop", "reverse", "copy", "clear")],
            f"xs.insert({i}, {a})",
            f"xs.pop({i})",
            f"xs.index({a}, {i}, {j})",
            f"xs.extend({items()})",
            f"xs[{i}:{j}:{small(rng)}]",
            f"ns.sort(reverse={i > 0})",
            "xs.append(xs)",
            "d.update(me=d)",
            f"d.update([({a}, {b})], z=1)",
            f"d.fromkeys({items()}, 0)",
            f"{a} in d.keys(), {a} in d.values(), ({a}, {b}) in d.items()",
            "d.keys() == {2: 0, 'a': 0, 1: 0}.keys()",
            f"(d.keys() - {items()})|length",
            f"{items()} < {items()}",
        ]
    )
    names = f"xs = {items()}, d = {{1: 'x', 'a': 1, 2: none}}, ns = {rng.sample(range(9), 5)}"
    return f"{{% with {names} %}}{{{{ [{change}, xs, d, ns] }}}}{{% endwith %}}", {}


def sets(rng):
    a, b = (rng.sample(range(6), rng.randint(0, 4)) for _ in range(2))
    combine = rng.choice(["union", "intersection", "difference", "symmetric_difference"])
    return rng.choice(
        [
            f"set({a}).{combine}({b})|sort",
            f"set({a}).{rng.choice(['issubset', 'issuperset', 'isdisjoint'])}({b})",
            f"(set({a}) - set({b}))|sort",
            f"set({a}) {rng.choice(['<', '<=', '==', '>'])} set({b})",
        ]
    ), {}


def moment(rng):
    # Days on which clocks change, and others.
    day = rng.choice([(2024, 3, 10), (2024, 11, 3), (2021, 10, 31), (2020, 2, 29), (1999, 12, 31)])
    if rng.random() < 0.4:
        day = (rng.randint(1950, 2060), rng.randint(1, 12), rng.randint(1, 28))
    clock = rng.randint(0, 3), rng.choice([0, 30]), rng.choice([0, 59]), rng.choice([0, 120000, 7])
    return datetime.datetime(*day, *clock)


def dates(rng):
    def zone():
        return f"modules.pytz.timezone('{rng.choice(ZONES)}')"

    def naive():
        return f"modules.{moment(rng)!r}"

    def stamp():
        aware = f"{zone()}.localize({naive()}, is_dst={rng.choice([True, False, None])})"
        return rng.choice([naive(), naive(), aware, aware, f"{naive()}.date()"])

    def delta():
        unit = rng.choice(["days", "seconds", "hours", "weeks", "microseconds", "minutes"])
        return f"modules.datetime.timedelta({unit}={rng.choice([small(rng), 1.5, -0.1, 400])})"

    queries = (
        "isoformat weekday isoweekday isocalendar toordinal "
        "ctime timetuple utcoffset dst tzname date "
        "time timetz timestamp astimezone"
    )
    directives = [f"%{letter}" for letter in [*"aAbBcdeFfGHIjmMpSTuUVwWxXyYzZ%", "-d"]]
    expression = rng.choice(
        [
            stamp(),
            f"{stamp()}|string",
            *[f"{stamp()}.{rng.choice(queries.split())}()"] * 3,
            f"{stamp()}.strftime('{text(rng, [*directives, ' ', 'é'], 5)}')",
            f"'{{:%Y/%m}}'.format({stamp()})",
            f"{stamp()}.replace({rng.choice(['month=2', 'day=31', 'tzinfo=none', 'hour=5'])})",
            f"{stamp()}.astimezone({zone()})",
            f"{naive()}.replace(tzinfo={zone()})|string",
            f"{naive()}.isoformat(' ', '{rng.choice(['hours', 'seconds', 'milliseconds'])}')",
            f"{zone()}.normalize({stamp()} + {delta()})",
            f"{zone()}.{rng.choice(['utcoffset', 'dst', 'tzname'])}({naive()})",
            f"{stamp()} {rng.choice(['-', '<', '=='])} {stamp()}",
            f"{stamp()} {rng.choice('+-')} {delta()}",
            f"{delta()} {rng.choice(['+', '-', '/', '//', '%', '<'])} {delta()}",
            f"({delta()} {rng.choice(['*', '/', '//'])} {rng.choice([3, -2, 0.3, 0])})|string",
            f"{delta()}.total_seconds()",
            f"{DATETIME}.fromtimestamp({rng.uniform(-1e9, 2e9)}, {zone()})",
            f"{DATETIME}.combine({stamp()}, {naive()}.time())",
            f"{DATETIME}.strftime({naive()}, '%F')",
            f"modules.datetime.date.fromordinal({rng.randint(-5, 900000)})",
            f"modules.datetime.date.fromisocalendar(2020, {rng.randint(0, 54)}, {small(rng)})",
        ]
    )
    return expression, {}


def date_parsing(rng):
    when = moment(rng).replace(
        tzinfo=datetime.timezone(datetime.timedelta(minutes=small(rng) * 30))
    )
    day = [
        "%Y-%m-%d",
        "%d/%m/%y",
        "%Y%m%d",
        "%b %d, %Y",
        "%A %B %Y",
        "%Y %j",
        "%G-%V-%u",
        "%Y %U %w",
    ]
    clock = ["", " %H:%M", "T%H:%M:%S.%f", " %I%p", " %X%z", " %H%M%S"]
    form = rng.choice(day) + rng.choice(clock)
    written = when.strftime(form)
    if rng.random() < 0.2:
        written = written.replace("0", "", 1)
    if rng.random() < 0.5:
        return f"{DATETIME}.strptime(s, f)", {"s": written, "f": form}
    written = when.strftime(
        rng.choice(["%F", "%Y%m%d", "%G-W%V-%u", "%Y-%m"])
        + rng.choice(["", "T%H", " %H:%M", "T%T.%f", "T%T%z", " %TZ", "T%T-03:30", "T25:00"])
    )
    return f"modules.datetime.{rng.choice(['date', 'datetime'])}.fromisoformat(s)", {"s": written}


def regular_expressions(rng):
    atoms = [
        *"ab.é",
        r"\d",
        r"\w",
        r"\s",
        r"\W",
        "[ab]",
        "[^a1]",
        r"[\w.-]",
        r"\.",
        r"\u00e9",
        "[[a]",
    ]

    def piece():
        atom = rng.choice([*atoms, "(a)", "(a|b1)", r"(\d+)", "(?:a|)"])
        return atom + rng.choice(["", "", "", "*", "+", "?", "*?", "{2}", "{,2}"])

    places = ["", "", "", "", "^", "$", r"\b", r"\Z", "(?=a)", "(?<!b)", "(?P<n>b)", "|"]
    start = rng.choice(["", "", "", "(?i)", "(?a)", "(?sm)"])
    pattern = start + piece() + rng.choice(places) + (piece() if rng.random() < 0.6 else "")
    flags = rng.choice(["", "", ", flags=re.I", ", flags=re.M + re.S"])
    found = rng.choice(["match", "search", "fullmatch"])
    detail = [
        "group()",
        "groups('-')",
        "groupdict()",
        "span()",
        "lastindex",
        "start(1)",
        "expand(r)",
    ]
    expression = rng.choice(
        [
            f"re.{found}(p, s{flags})",
            f"re.search(pattern=p, string=s{flags}).{rng.choice(detail)}",
            f"re.compile(p{flags}).{found}(s, {rng.randint(0, 2)}, {rng.randint(2, 6)})",
            f"re.findall(p, s{flags})",
            f"re.finditer(p, s{flags})|list",
            f"re.split(p, s, maxsplit={rng.randint(0, 2)}{flags})",
            f"re.{rng.choice(['sub', 'subn'])}(p, r, s, count={rng.randint(0, 2)}{flags})",
            "re.sub(p, '<{0[0]}>'.format, s)",
            f"re.compile(p{flags})",
            "re.escape(s ~ p)",
        ]
    )
    replacement = text(rng, ["x", r"\1", r"\g<0>", r"\g<n>", r"\n", r"\\", r"\.", r"\q", "$1"], 2)
    variables = {"p": pattern, "s": text(rng, "aabb1A .\né"), "r": replacement}
    return expression.replace("re.", "modules.re."), variables


def iteration(rng):
    xs, ys, n = rng.sample(range(5), rng.randint(0, 4)), repr(text(rng, "ab", 3)), rng.randint(0, 3)
    call = rng.choice(
        [
            f"count({small(rng)}, {rng.choice([2, 0.5])})",
            f"cycle({xs})",
            f"repeat({ys}{rng.choice(['', ', 2', ', -1'])})",
            f"accumulate({xs}, initial={rng.choice([None, 10])})",
            f"chain({xs}, {ys})",
            f"compress({ys}, {xs})",
            f"islice({xs}, {n}, {rng.choice([None, 3])}, {rng.randint(1, 2)})",
            f"starmap('{{}}{{}}'.format, [{xs}, {ys}])",
            f"tee({xs})[1]",
            f"zip_longest({xs}, {ys}, fillvalue=0)",
            f"product({xs}, {ys}, repeat={n})",
            f"permutations({xs}, {rng.choice([None, n])})",
            f"combinations({xs}, {n})",
            f"combinations_with_replacement({ys}, {n})",
        ]
    )
    return f"modules.itertools.islice(modules.itertools.{call}, 30)|list", {}


def data(rng, depth=0):
    kind = rng.randrange(8 if depth < 3 else 6)
    if kind == 6:
        return [data(rng, depth + 1) for _ in range(rng.randint(0, 3))]
    if kind == 7:
        return {data_text(rng): data(rng, depth + 1) for _ in range(rng.randint(0, 3))}
    return rng.choice([*INTEGERS, *FLOATS, None, True]) if kind < 2 else data_text(rng)


def data_text(rng):
    words = ["word ", "longer words ", "it's ", "x"]
    return rng.choice(
        [
            text(rng),
            text(rng, words, 3),
            text(rng, [*words * 4, rng.choice(["\n", "é", ": ", "\n\n", "x"])], 30),
            text(rng, [*"-?:#[,{&*!|>%@`~= a1.", "no", "---", "<<"], 3),
        ]
    )


def json_text(rng):
    value = data(rng)
    if rng.random() < 0.5:
        return f"tojson(v, sort_keys={rng.choice([True, False])})", {"v": value}
    written = json.dumps(value, indent=rng.choice([None, 2]), ensure_ascii=rng.random() < 0.5)
    return "fromjson(s)", {"s": written[: rng.choice([None, None, None, -1])]}


def yaml_writing(rng):
    shape = rng.choice(["v", "v", "[v, {'k': v}]", "{'a': [[v]], 1: (v,)}"])
    return f"toyaml({shape}, sort_keys={rng.choice([True, False])})", {"v": data(rng)}


def yaml_reading(rng):
    pieces = [*"0011789_.:-+", "e+", "0x", "0b", "F", ".inf", "59", "no", "On", "~", "NULL", "y"]
    stamp = [
        rng.choice(["2024-02-29", "2023-02-29", "2024-1-5"]),
        rng.choice(["", "T1:02:03", " 10:00:00.25", "t10:00"]),
        rng.choice(["", "", "Z", " -5", "+05:30"]),
    ]
    # One merge key, since releases of PyYAML disagree about several.
    merge = rng.choice(["<<: *a", "<<: [*a, *b]", "<<: [*b, *a]"])
    entries = [merge, *rng.choices(["x: 3", "z: *b", "w: !!str 1", "'<<': 1"], k=2)]
    written = rng.choice(
        [
            *[f"k: {text(rng, pieces, 4)}"] * 3,
            f"k: {''.join(stamp)}",
            "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  " + "\n  ".join(rng.sample(entries, 3)),
            yaml.safe_dump(
                data(rng), default_flow_style=rng.random() < 0.3, allow_unicode=rng.random() < 0.5
            ),
        ]
    )
    return "fromyaml(s)", {"s": written}


GENERATORS = [
    string_methods,
    arithmetic,
    formatting,
    containers,
    sets,
    dates,
    date_parsing,
    regular_expressions,
    iteration,
    json_text,
    yaml_writing,
    yaml_reading,
]
