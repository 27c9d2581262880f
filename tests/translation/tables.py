"""The two tables that every case reads: NULLs, negatives, boundary dates and awkward strings."""

from typing import NamedTuple

N = None


class Column(NamedTuple):
    name: str
    kind: str
    values: list
    role: str = ""  # What forms call it, where that is narrower than its kind.


def words(text):
    return [None if word == "-" else word.replace("T", " ") for word in text.split()]


DATES = words(
    "2024-02-29 2023-12-31 2024-01-01 2021-01-03 2020-12-31 1969-12-31"
    " 1970-01-01 - 2000-02-29 1900-03-01 2024-01-31 2023-03-31"
)
FAR_DATES = words(
    "2025-02-28 2024-01-01 - 2024-12-30 1582-10-10 9999-12-31"
    " 0001-01-01 2016-01-02 2000-02-29 2100-02-28 2024-02-29 2023-04-30"
)
MOMENTS = words(
    "2024-02-29T23:59:59.999999 2023-12-31T00:00:00 2024-01-01T12:00:00 2021-01-03T00:59:00"
    " - 1969-12-31T23:59:59.5 1970-01-01T00:00:00 2024-03-10T02:30:00 2024-11-03T01:30:00"
    " 1950-06-15T13:05:09.12 2024-01-31T10:20:30.123456 2038-01-19T03:14:08"
)
OTHER_MOMENTS = words(
    "2024-03-01T00:00:00 2024-01-01T00:00:00 2023-01-01T12:00:00.001 2021-01-03T01:01:00"
    " 2020-05-17T08:00:00 1970-01-01T00:00:00.25 - 2024-03-31T01:30:00 1999-12-31T23:59:59"
    " 2000-01-01T00:00:00 2024-02-29T10:20:30 2024-07-04T18:45:00"
)
TEXTS = ["abc", "", "Hello World", "  pad  ", N, "a,b,,c", "héllo ñ", "it's 50%_\\x", "abcabc"]
TEXTS += ["x1 y22-z333", "日本語😀", "one\ntwo\tB"]
OTHER_TEXTS = ["b", "a", "o", " ", "x", ",", "", N, "abc", "22", "本", "ABC"]
NUMBERS = ["1", "-7", " 42 ", "2.5", "1e3", N, "abc", "", "007", "+3", "-0.5", "3000000000"]
DATE_TEXTS = ["2024-02-29", "2023-02-29", "2024-01-05 10:20:30", "2024-1-5", N, "junk"]
DATE_TEXTS += ["2024-01-05T10:20:30.5", " 1999-12-31 ", "1969-12-31 23:59:59", "", "2024-13-01"]
DATE_TEXTS += ["2024-06-01 00:30:00+02:00"]
DOCUMENTS = ['{"a":1,"b":"x"}', '{"a":{"b":[1,2,3]},"c":null}', "[1,2,3]", "[]", "{}", N, '"s"']
DOCUMENTS += ["2.5", "null", '[{"a":1},{"a":"two"},null]', '{"a":true,"b":[]}', '{"b":"é \\"q\\""}']
INTEGER_LISTS = [[1, 2, 3], [], N, [3, N, 1], [2, 2, 7], [-1], [N], [10, 20, 30, 40], [0, 1]]
INTEGER_LISTS += [[5, 4, 5, N, N], [7], [1, 1]]
TEXT_LISTS = [["a", "b"], ["b", "", "a"], [], N, ["x", N], ["abc"], ["é", "Z", "z"], [N]]
TEXT_LISTS += [["a", "a"], ["a,b", "c d"], ["本"], ["o", "b", "x"]]
MAPS = [{"a": 1, "b": 2}, {}, N, {"o": N}, {"x": -1}, {"b": 7, "a": 0, ",": 3}] * 2
BYTES = [b"abc", b"", N, b"\x00\x01", b"\xff\xfe", "é".encode(), b"Hello World", b"a", b"b"]
BYTES += [b"12345678", b"\x00\x00\x00\x07", b"abcabc"]

T = [
    Column("id", "int", list(range(1, 13)), "grouping"),
    Column("g", "int", [1, 1, 1, 2, 2, 2, 2, 3, 3, N, N, 4], "grouping"),
    Column("b1", "bool", [True, False, N, True, True, False, N, False, True, N, True, False]),
    Column("b2", "bool", [True, True, True, False, N, False, N, N, True, False, False, True]),
    Column("n1", "int", [0, 1, 2, 3, -1, -2, 5, N, 7, 10, -4, 1], "small"),
    Column("n2", "int", [2, 3, 1, N, 2, 4, 1, 2, 3, 1, 6, 12], "small"),
    Column("h1", "short", [0, 1, -1, 100, N, 32767, -32768, 12, 5, -5, 64, 255]),
    Column("i1", "int", [7, -7, 0, 1, -1, 100, N, 255, 12345, -360, 15, 7]),
    Column("i2", "int", [2, 2, 5, 0, -3, N, 1, 2**31 - 1, -(2**31), 25, -1, 65]),
    Column("l1", "big", [3_000_000_000, -5, 0, N, 1, 86400, 1_700_000_000, -1, 42, 9, 1000, -250]),
    Column("l2", "big", [3, 2**63 - 1, -(2**63), 4, N, -7, 2**53 + 1, 1, 0, 10, 64, 2]),
    Column("m1", "dec", words("2.5 -2.5 0 1.005 - 3.5 123456.789 -0.001 0.5 99.999 -17.25 10")),
    Column("m2", "dec", words("2 0.3 7 - 1.5 -3 0.125 0 -0.5 1000 4.445 10")),
    Column("r1", "real", words("1.5 -2.5 0 0.1 - 16777216 3.25 100 -0.75 2.5 1e10 7")),
    Column("f1", "double", words("2.5 -2.5 0 0.5 3.5 - 1.005 100 -0.1 12345.678 2 1e-5")),
    Column("f2", "double", words("2 NaN Infinity -Infinity 1e300 3 - -1.5 0 1e15 1e7 0.3")),
    Column("f3", "double", words("0.5 0.25 1 0.1 0.9 0.75 0.01 - 0.3 0.6 0.999 0.2")),
    Column("s1", "text", TEXTS),
    Column("s2", "text", OTHER_TEXTS),
    Column("sn", "text", NUMBERS, "numtext"),
    Column("sd", "text", DATE_TEXTS, "datetext"),
    Column("sj", "text", DOCUMENTS, "jsontext"),
    Column("y1", "binary", BYTES),
    Column("d1", "date", DATES),
    Column("d2", "date", FAR_DATES),
    Column("t1", "timestamp", MOMENTS),
    Column("t2", "timestamp", OTHER_MOMENTS),
    Column("z1", "timestamptz", MOMENTS[3:] + MOMENTS[:3]),
    Column("z2", "timestamptz", OTHER_MOMENTS[3:] + OTHER_MOMENTS[:3]),
    Column("c1", "time", words("00:00:00 23:59:59.999 12:00:00 - 01:02:03 13:30:00.5") * 2),
    Column("v1", "interval", [0, 1, -1, 3600, 86400, N, 90061, -129600, 59, 2592000, 60, 604800]),
    Column("j1", "json", DOCUMENTS),
    Column("j2", "jsonb", DOCUMENTS[5:] + DOCUMENTS[:5]),
    Column("a1", "int[]", INTEGER_LISTS),
    Column("a2", "int[]", INTEGER_LISTS[4:] + INTEGER_LISTS[:4]),
    Column("w1", "text[]", TEXT_LISTS),
    Column("p1", "map", MAPS),
]
U = [
    Column("uid", "int", [1, 2, 3, 4, 5, 6, 20]),
    Column("k", "int", [1, 1, 2, N, 5, 3, N]),
    Column("label", "text", ["abc", "B", N, "a", "", "abc", "é"]),
    Column("amount", "dec", words("1.5 - -2 10 0 1.5 7.125")),
]
TABLES = {"t": T, "u": U}
ROWS = len(T[0].values)
