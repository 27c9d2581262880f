"""Random Jinja expressions. They are built by type, so that most have a value; some are not."""

import re

VARIABLES = {
    "n": 7,
    "z": 0,
    "neg": -3,
    "f": 2.5,
    "s": "Hello, wörld",
    "e": "",
    "html": "<b>a &amp; b</b> <!-- c --> 'q' \"d\" &#65;",
    "prose": "A well-known long-winded text -- see www.example.com, (http://a.org/x_(y)) or "
    "me@example.net.\n\n  Second   paragraph with anextraordinarilylongword in it\n",
    "yes": True,
    "nil": None,
    "ns": [3, 1, 2, 1],
    "ss": ["b", "A", "a", "Ab"],
    "empty": [],
    "d": {"b": 2, "a": 1, "items": 3, "C": 0, "_p": 4},
    "rows": [
        {"id": 2, "name": "b", "tags": ["x"], "on": True},
        {"id": 1, "name": "B", "tags": [], "on": False, "meta": {"k": 1}},
        {"id": 3, "name": "a", "tags": ["y", "x"], "on": None},
    ],
    "tree": [{"v": 1, "kids": [{"v": 2, "kids": [{"v": 3}]}, {"v": 4, "kids": []}]}, {"v": 5}],
}

# `<type>` stands for an expression of that type. The first list of each has no parts.
# fmt: off
GRAMMAR = {
    "int": (
        ["0", "1", "2", "3", "10", "-1", "-2", "n", "z", "neg", "1_000", "0x1F",
         "0b11", "0o17", "00",
         "9223372036854775807", "123456789012345678901234567890", "d.a", "d['b']", "d._p", "ns.0",
         "ns[-1]", "rows.1.meta.k", "d['items']"],
        ["<int> + <int>", "<int> - <int>", "<int> * <int>", "<int> // <int>", "<int> % <int>",
         "<small> ** <small>", "-<int>", "+<int>", "+<bool>", "<int>|abs", "<sized>|length",
         "<sized>|count", "<any>|int", "<str>|int(<int>)", "<str>|int(base=16)", "<float>|int",
         "<str>|int(default=<int>, base=<small>)", "<ints>|sum", "<ints>|sum(start=<int>)",
         "<rows>|sum(attribute='id')", "<ints>|min", "<ints>|max", "<ints>|first", "<intlist>|last",
         "<intlist>[<small>]", "<str>|wordcount", "<int>|round(<small>)",
         "<dict>.get(<key>, <int>)",
         "<range>[<small>]", "<range>.start", "<range>.count(<small>)", "<range>.index(<small>)",
         "[<int>]|random"],
    ),
    "small": (["0", "1", "2", "3", "-1", "-2", "5", "z", "n", "neg", "true"], []),
    "width": (["1", "4", "7", "12", "25", "40"], []),
    "float": (
        ["0.0", "1.5", "-0.5", "2.675", "1e3", "1E-7", "1_0.2_5", "1e22", "f", "123456.789"],
        ["<number> / <number>", "<float> + <number>", "<float> * <number>", "<float> // <number>",
         "<float> % <number>", "<float> - <number>", "-<float>", "+<float>", "<any>|float",
         "<str>|float(<float>)", "<float>|abs", "<float>|round", "<float>|round(<small>)",
         "<number>|round(<small>, 'floor')", "<number>|round(method='ceil')"],
    ),
    "number": ([], ["<int>", "<float>"]),
    "key": (["'a'", "'b'", "'C'", "'items'", "'id'", "'name'", "'nope'", "'_p'", "1", "none"], []),
    "field": (["'id'", "'name'", "'on'", "'tags'", "'tags.0'", "'meta.k'", "'nope'", "0"], []),
    "str": (
        ["''", "'a'", '"it\'s"', "'a b  c'", "' pad '", "'12'", "'-1.5'", "'1e2'", "' 7 '", "'ff'",
         "'nan'", "'inf'", "'True'", "'é ß ǆ'", "'a-b (c) [d]'",
         "'x\\ny\\r\\n\\nz'", "'%}'", "'}}'",
         "'\\t\\x41\\101\\u00e9\\d\\\\\\''", "'\\é'", "'a\\\nb'", "'a\r\nb'", "'a' \"b\"", "'<&>'",
         "'a/b c?'", "s", "e", "html", "prose", "rows[0].name", "ss.1"],
        ["<any> ~ <any>", "<str> ~ <str> ~ <int>", "<str> + <str>", "<str> * <small>",
         "<str>[<small>]", "<str>[<slice>]", "'%s-%s' % (<any>, <any>)", "'%d%%' % <number>",
         "('%s'|safe) % <str>", "'{} {x}'.format(<any>, x=<any>)", "'%s'|format(<any>)",
         "'%(a)s'|format(a=<any>)", "<any>|string", "<any>|upper", "<any>|lower", "<any>|title",
         "<any>|capitalize", "<any>|trim", "<str>|trim(<str>)", "<str>|center(<width>)",
         "<any>|replace(<any>, <any>)", "<str>|replace('a', <str>, <small>)", "<str>|indent",
         "<str>|indent(<small>, <bool>, <bool>)", "<str>|indent(width='> ', first=true)",
         "<str>|truncate(<width>)", "<str>|truncate(<width>, <bool>, <str>, <small>)",
         "<str>|wordwrap(<width>)", "<str>|wordwrap(<width>, <bool>, '|', <bool>)", "<str>|reverse",
         "<str>|first", "<str>|last", "<items>|join", "<items>|join(<any>)",
         "<rows>|join(', ', attribute=<field>)", "<strs>|min", "<strs>|max(case_sensitive=<bool>)",
         "<any>|tojson", "<any>|tojson(indent=<small>)", "<any>|pprint", "<any>|e", "<any>|safe",
         "<any>|escape", "<any>|forceescape", "<str>|striptags", "<any>|urlencode", "<str>|urlize",
         "<str>|urlize(<width>, <bool>, target=<str>, rel='a b')", "<dict>|xmlattr",
         "<dict>|xmlattr(<bool>)", "<number>|filesizeformat(<bool>)", "<str>.strip()",
         "<str>.upper()", "<str>.replace('a', <str>)", "<str>.join(<strs>)", "<str>['lower']()",
         "(<str>|attr('title'))()"],
    ),
    "slice": (["1:", ":2", "::-1", ":", "::", "1:-1"],
                  ["<small>:<small>", "<small>:<small>:<small>"]),
    "bool": (
        ["true", "false", "True", "False", "yes"],
        ["not <any>", "not <iterator>", "<any> == <any>", "<any> != <any>", "<number> < <number>",
         "<number> <= <number> < <number>", "<str> >= <str>", "<intlist> > <intlist>",
         "<small> == <small> != <small> in <ints>", "<any> in <items>", "<any> not in <items>",
         "<str> in <str>", "<key> in <dict>", "<any> in [1, 'a', none]", "<any> not in (2.0, '')",
         "<any> is <test>", "<any> is not <test>", "<opaque> is <kind>", "<any> is <kind>",
         "<int> is divisibleby <small>", "<int> is divisibleby(num=<small>)", "<any> is eq(<any>)",
         "<any> is in(<items>)", "<number> is <order>(<number>)", "<any> is sameas none",
         "<any> is sameas true", "ns is sameas ns", "<any>|is_list", "'upper' is filter",
         "'odd' is test", "<range> == <range>"],
    ),
    "order": (["lt", "le", "gt", "ge", "ne", "equalto", "lessthan", "greaterthan"], []),
    "test": (["odd", "even", "lower", "upper", "filter", "test"], ["<kind>"]),
    "kind": (
        ["defined", "undefined", "none", "boolean", "true", "false", "integer", "float", "number",
         "string", "mapping", "sequence", "iterable", "callable", "escaped"], [],
    ),
    "range": (
        ["range(3)", "range(0)", "range(1, 8, 3)"],
        ["range(<small>)", "range(<small>, <small>)", "range(<small>, <small>, <small>)",
         "<range>[<slice>]"],
    ),
    "intlist": (
        ["[]", "[1, 2, 3]", "[2,]", "(1, 2)", "(3,)", "()", "ns", "empty"],
        ["[<int>, <int>]", "<ints>|list", "<ints>|sort", "<ints>|sort(reverse=<bool>)",
         "<intlist> + <intlist>", "<intlist> * <small>", "<intlist>[<slice>]"],
    ),
    "ints": ([], ["<intlist>", "<intlist>", "<range>", "<intiterator>"]),
    "intiterator": (
        [],
        ["<ints>|select", "<ints>|select('odd')", "<ints>|reject('>', <small>)", "<ints>|unique",
         "<ints>|select('in', <intlist>)", "<intlist>|reverse", "<range>|reverse",
         "<ints>|map('abs')",
         "<strs>|map('length')", "<rows>|map(attribute='id')", "<strs>|map('int', default=<int>)"],
    ),
    "strlist": (
        ["['b', 'a', 'B']", "ss"],
        ["[<str>, <str>]", "<str>.split()", "<str>.partition(' ')", "<strs>|list", "<strs>|sort",
         "<strs>|sort(<bool>, <bool>)", "<str>|list"],
    ),
    "strs": ([], ["<strlist>", "<strlist>", "<striterator>"]),
    "striterator": (
        [],
        ["<items>|map('string')", "<strs>|map('replace', 'a', <str>)", "<strs>|unique(<bool>)",
         "<strs>|reject('equalto', <str>)", "<rows>|map(attribute='name')", "d|reverse"],
    ),
    "rowlist": (
        ["rows"],
        ["<rows>|list", "<rows>|sort(attribute=<field>)", "<rows>|sort(attribute='name,id')",
         "<rows>|sort(<bool>, <bool>, 'name')", "[<dict>, <dict>]"],
    ),
    "rows": ([], ["<rowlist>", "<rowlist>", "<rowiterator>"]),
    "rowiterator": (
        [],
        ["<rows>|selectattr(<field>)", "<rows>|rejectattr(<field>)",
         "<rows>|unique(attribute=<field>)",
         "<rows>|selectattr(<field>, 'defined')", "<rows>|selectattr(<field>, '==', <any>)",
         "<rows>|rejectattr('id', 'ge', <small>)"],
    ),
    "pairs": (
        ["d|dictsort", "[(1, 'a'), (2, 'b')]"],
        ["<dict>|dictsort(<bool>)", "<dict>|dictsort(by='value', reverse=<bool>)",
         "<dict>|items|list",
         "<rows>|groupby(<field>)", "<rows>|groupby('name', case_sensitive=<bool>)",
         "<rows>|groupby('meta.k', default=<small>)"],
    ),
    "dict": (
        ["{}", "{'a': 1, 'a': 2,}", "d", "rows[0]", "{'a': {'b': 1}}", "{1: 'x', 1.0: 'y'}"],
        ["{<key>: <any>, <str>: <any>}", "dict(a=<any>, b=<any>)", "dict(<pairs>)",
         "dict(<dict>, z=<any>)", "dict(**<dict>)", "<rows>|max(attribute=<field>)"],
    ),
    "iterator": (
        [],
        ["<intiterator>", "<striterator>", "<rowiterator>", "<dict>|items",
         "<items>|select('nope')",
         "<items>|batch(<small>)", "<items>|batch(<small>, <any>)", "<items>|slice(<small>)",
         "<items>|slice(<small>, fill_with=<any>)", "<items>|map('nope')", "<items>|map",
         "<rows>|map(attribute=<field>, default=<any>)", "<items>|select(<str>)",
         "<pairs>|map(attribute='grouper')", "<pairs>|map(attribute='list')",
         "<pairs>|map('first')"],
    ),
    "list": (
        [], ["<intlist>", "<strlist>", "<rowlist>", "<pairs>", "[<any>, <any>]", "(<any>, <any>)",
             "<iterator>|list", "<iterator>|list", "<items>|reverse|list"],
    ),
    "sized": ([], ["<list>", "<str>", "<dict>", "<range>", "<undefined>", "<dict>.values()"]),
    "items": ([], ["<sized>", "<list>", "<iterator>"]),
    "undefined": (
        ["nope", "d.nope", "ns[9]", "nil.x", "s.__class__", "(1 if z)", "nope.a", "nope.a.name",
         "nope['a']", "nope(1)", "nope.name", "d.nope.name", "nope[1:]", "empty|first"],
        ["<undefined>.a", "<undefined>|attr('a')", "<dict>[<any>]", "<dict>|attr('a')"],
    ),
    # Their text holds a memory address, so they go only where that text cannot show.
    "opaque": (
        ["range", "s.upper", "d.items", "joiner()", "cycler(1)", "namespace()", "d.keys()"],
        ["<iterator>"],
    ),
    "any": (
        ["none", "None", "nil"],
        ["<int>", "<int>", "<float>", "<str>", "<str>", "<str>", "<bool>", "<bool>", "<list>",
         "<list>", "<dict>", "<range>", "<undefined>", "<any> and <any>", "<any> or <any>",
         "<any> if <any> else <any>", "<any> if <bool>", "<any>|default(<any>)", "<any>|d",
         "<any>|default(<any>, <bool>)", "<items>|first", "<sized>|last", "<items>|max",
         "<any>|as_text", "<any>|as_native", "<any>|as_bool", "<any>|as_number",
         "namespace(a=<any>)"],
    ),
}
# fmt: on

# Parts that are not whole expressions.
SYNTAX = {"slice", "order", "test", "kind"}
# Where a value of any size could take Python minutes, it is one of these instead.
MISFITS_FOR_SMALL = ["none", "1.5", "'a'", "nope", "[1]"]
PART = re.compile(r"<([a-z]{3,})>")


class Expressions:
    def __init__(self, random, misfit_rate=0.04):
        self.random = random
        self.misfit_rate = misfit_rate
        self.names = []  # Local variables, which may stand for any value.

    def make(self, kind, depth):
        if kind not in SYNTAX and self.random.random() < self.misfit_rate:
            if kind in ("small", "width"):
                return self.random.choice(MISFITS_FOR_SMALL)
            kind = "any"
        if self.names and kind == "any" and self.random.random() < 0.5:
            return self.random.choice(self.names)
        leaves, forms = GRAMMAR[kind]
        if not forms or (leaves and self.random.random() < self.leaf_chance(kind, depth)):
            return self.random.choice(leaves)
        form = self.random.choice(forms if depth > -3 else forms[:1])
        if PART.fullmatch(form):
            return self.make(form[1:-1], depth)
        return self.fill(form, depth - 1)

    @staticmethod
    def leaf_chance(kind, depth):
        if kind == "any":
            return 0.04
        return 1 if depth <= 0 else 0.2

    def fill(self, form, depth):
        return PART.sub(lambda match: self.part(match[1], depth), form)

    def part(self, kind, depth):
        text = self.make(kind, depth)
        if kind in SYNTAX or re.fullmatch(r"[a-z_]+|'\w*'", text):
            return text
        return f"({text})"

    def unbracketed(self, length):
        """Operators in a row, to test their precedence."""
        operands = ["1", "2", "3", "n", "z", "f", "neg", "ns[0]", "ns|length", "'4'|int", "yes"]
        operators = ["+", "-", "*", "/", "//", "%", "~", "<", "==", ">=", "!=", "and", "or"]
        operators += ["and not", "if", "if z else", "is odd and", "in ns or", "|abs +"]
        words = []
        for _ in range(length):
            operand = self.random.choice(["", "", "", "-", "+", "- -"]) + self.random.choice(
                operands
            )
            power = self.random.choice([""] * 6 + [" ** 2", "**z", " ** -1"])
            words += [operand + power, self.random.choice(operators)]
        return " ".join(words[:-1])
