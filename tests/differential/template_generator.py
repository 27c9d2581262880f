"""Random Jinja templates: statements, scopes, macros, whitespace control and damaged text."""

import re

from tests.differential.expression_generator import VARIABLES, Expressions
from tests.differential.renderers import Case

NAMES = ["a", "b", "c", "n"]  # `n` is a global too.
TEXTS = ["x", " ", "\n", "  y\n  ", "\r\n", "\r", " é\u00a0", "\t", "{ ", "} ", "%", "#", "\u2003"]

# `<body>` is more statements, `<pass>` the same in a loop and `<own>` in a function of its own.
# fmt: off
SIMPLE = [
    "{{ <name> }}", "{{ <name> }}", "{{ <name> }}", "{{ <value> }}", "{{ <name>, <name> }}",
    "{% set <name> = <value> %}", "{% set <name> = <value> %}", "{% set <name> = <name> ~ 1 %}",
    "{% set <name>, <name> = <value>, <value> %}", "{% set (<name>, <name>), c = 'xy', 3 %}",
    "{% set space.a = <value> %}", "{% set space.a, <name> = 1, 2 %}", "{{ space.a }}",
    "{% do log.append(<name> ~ '') %}", "{{ log }}", "{{ turn.next() }}{{ turn.current }}",
    "{{ comma() }}", "{{ once|first }}", "{{ once|list }}", "{{ 2 in once }}",
    "{% print <value>, <name> %}", "{# {{ note }} #}", "{% raw %} {{ r }} {% if %} {% endraw %}",
    "{{ <name> is defined }}",
]
COMPOUND = [
    "{% if <condition> %}<body>{% endif %}",
    "{% if <condition> %}<body>{% else %}<body>{% endif %}",
    "{% if <condition>: %}<body>{% elif <condition> %}<body>{% else %}<body>{% endif %}",
    "{% if z %}{{ 1|nope }}{{ 1 is nope }}{% include 'a' ignore missing %}{% endif %}",
    "{% for <name> in <iterable> %}<pass>{% endfor %}",
    "{% for <name> in <iterable> %}<pass>{% else %}<body>{% endfor %}",
    "{% for <name> in <iterable> if <condition> %}<pass>{% else %}<body>{% endfor %}",
    "{% for a in ns if a|string not in log %}{% do log.append(a|string) %}<pass>{% endfor %}",
    "{% for a, b in <pairs> %}<pass>{% endfor %}",
    "{% for a, b in [[1, 2], 'xy', [3, 4]] if <condition> %}<pass>{% endfor %}",
    "{% for t in tree recursive %}{{ t.v }}<pass>{{ loop(t.kids) }}{% else %}<own>{% endfor %}",
    "{% for t in tree if t.v != 4 recursive %}({{ loop(t.kids) }})<pass>{% endfor %}",
    "{% set <name> %}<body>{% endset %}",
    "{% set <name> | trim | upper %}<body>{% endset %}",
    "{% set space.a %}<body>{% endset %}",
    "{% filter upper %}<body>{% endfilter %}",
    "{% filter replace('x', <name>) | trim %}<body>{% endfilter %}",
    "{% with %}<body>{% endwith %}",
    "{% with <name> = <value>, <name> = <name> %}<body>{% endwith %}",
    "{% autoescape false %}<body>{% endautoescape %}",
    "{% macro local(<parameters>) %}<own>{% endmacro %}<body>{{ dbt_macro__local(<arguments>) }}",
    "{% macro local(<parameters>) %}<own>{{ caller(<value>) }}{% endmacro %}"
    "{% call(<name>) dbt_macro__local(<arguments>) %}<own>{% endcall %}",
    "{% test t(a: List[str] = 1) %}<own>{% endtest %}{{ dbt_macro__test_t() }}{{ test_t }}",
]
IN_LOOP = [
    "{{ loop.index }}", "{{ loop.index0 }}{{ loop.first }}", "{{ ',' if not loop.last }}",
    "{{ loop.length }}", "{{ loop.revindex }}{{ loop.revindex0 }}", "{{ loop.previtem }}",
    "{{ loop.nextitem }}", "{{ loop.cycle('p', 'q') }}", "{{ loop.changed(<name>) }}", "{{ loop }}",
    "{{ loop.depth }}{{ loop.depth0 }}", "{% if <condition> %}{% break %}{% endif %}",
    "{% if <condition> %}{% continue %}{% endif %}",
]
IN_FUNCTION = [
    "{{ varargs }}", "{{ kwargs }}", "{% set kwargs = 1 %}", "{{ caller is defined }}",
    "{{ caller() if caller }}",
]
IN_PROJECT_MACRO = [
    "{{ return(<value>) }}", "{% if <condition> %}{% do return(<value>) %}{% endif %}",
    "{% for a in ns if a == 2 and return(a) %}{% endfor %}",
]
PROJECT_CALLS = [
    "{{ <macro>(<arguments>) }}", "{{ <macro>(<arguments>) }}", "{{ <macro>(<arguments>)|pprint }}",
    "{% set <name> = <macro>(<arguments>) %}", "{% call <macro>(<arguments>) %}<own>{% endcall %}",
    "{% call(a, b=<value>) twice() %}<own>{% endcall %}", "{{ {'m': <macro>}.m(<arguments>) }}",
    "{{ <macro>.get_macro().arguments }}{{ <macro>.get_macro().catch_kwargs }}",
]
PARAMETERS = ["", "a", "a, b", "a, b", "a, b=2", "a=b, b=n", "a, b=a, c=[]", "n=n",
              "a, caller=none"]
ARGUMENTS = [
    "", "", "", "<value>", "<value>", "<value>,", "a=<value>", "<value>, <value>", "1, b=<value>",
    "*[<value>]", "**{'a': <value>}", "1, *[2, 3], k=4", "1, a=2",
]
DEBRIS = [
    "{{", "}}", "{%", "%}", "{#", "#}", "-", "+", "'", '"', "(", ")", "[", "]", "{", "}", ",", ":",
    ".", "|", "=", " ", "\n", "\\", "1", "_", "é", "!", "?", " not ", " is ", " if ", " in ",
    "{% endif %}", "{% else %}", "{% endfor %}", "{% raw %}", "{% endraw %}", "{% break %}",
]
LITERALS = [
    "True", "true", "None", "1", " 1", "-1", "- 1", "+1.5", "007", "0", "1_0",
    ".5", "5.", "1e3", "0x1f",
    "1 2", "1,", "[1, 'a']", "[1,\\n2,]", "(1)", "()", "{1: [None]}", "{}", "{1}",
    "\\'a\\'", "a", "",
    "1 # c", "[1", "1 + 2", "2024-01-01", "1.2.3", "1\\n", "--1", "[a]",
]
# fmt: on

PREAMBLE = (
    "{% set space = namespace(a=0) %}{% set log = [] %}{% set turn = cycler('u', 'v') %}"
    "{% set comma = joiner() %}{% set once = ns|select %}"
)
TWICE = "{% macro twice() %}[{{ caller(1) }}{{ caller(2, 3) }}]{% endmacro %}"
PART = re.compile(r"<([a-z]{3,})>")


class Templates:
    def __init__(self, random):
        self.random = random
        self.expressions = Expressions(random, misfit_rate=0.005)
        self.expressions.names = NAMES
        self.macros = []
        self.everywhere = []

    def body(self, depth, extra=()):
        return "".join(self.statement(depth, extra) for _ in range(self.random.randint(1, 4)))

    def statement(self, depth, extra):
        choose = self.random.choice
        groups = [TEXTS, SIMPLE, SIMPLE, extra or TEXTS, self.everywhere or SIMPLE]
        if depth > 0:
            groups += [COMPOUND, COMPOUND, COMPOUND] + [PROJECT_CALLS] * bool(self.macros)
        form = re.sub(r"\{[{%#]|[}%#]\}", self.with_sign, choose(choose(groups)))
        return PART.sub(lambda match: self.part(match[1], depth - 1, extra), form)

    def with_sign(self, match):
        if match[0][0] == "{":
            return match[0] + self.random.choice(["", "", "", "-", "+"])
        return self.random.choice(["", "", "", "-"]) + match[0]

    def part(self, kind, depth, extra):
        choose = self.random.choice
        if kind in ("body", "pass", "own"):
            return self.body(depth, {"body": extra, "pass": IN_LOOP, "own": IN_FUNCTION}[kind])
        if kind == "arguments":
            return PART.sub(lambda _: self.part("value", depth, extra), choose(ARGUMENTS))
        forms = {
            "name": NAMES,
            "macro": self.macros,
            "parameters": PARAMETERS,
            "value": [*NAMES, "1", "'v'", "[a, b]", "a ~ b", "n == 7", "<any>"],
            "condition": [
                *NAMES,
                "yes",
                "z",
                "a == 1",
                "b is defined",
                "log|length is odd",
                "<bool>",
            ],
            "iterable": ["ns", "range(2)", "'pq'", "empty", "once", "d", "1, 2", "nope", "<ints>"],
            "pairs": ["d.items()", "d|items", "<pairs>"],
        }
        return self.expressions.fill(choose(forms[kind]), 1)

    def macro_file(self):
        blocks = [TWICE]
        self.everywhere = IN_PROJECT_MACRO + SIMPLE
        for name in ("m1", "m2"):
            body = self.flat_body()
            signature = self.random.choice(PARAMETERS)
            blocks.append(f"{{% macro {name}({signature}) %}}{PREAMBLE}{body}{{% endmacro %}}")
            self.macros.append(name)
        self.everywhere = []
        return "\n".join(blocks)

    def flat_body(self):
        """dbt refuses a macro file that has one macro inside another."""
        while True:
            body = self.body(2, IN_FUNCTION)
            if "endmacro" not in body and "endtest" not in body:
                return body


def any_mode(random):
    return random.choice(["text", "text", "parse"])


def expression_case(random):
    text = Expressions(random).make("any", random.randint(1, 4))
    form = random.choice(["{{ # }}", "{{ [#] }}", "{% set v = # %}{{ v }}"])
    return Case(form.replace("#", text), VARIABLES, mode=any_mode(random))


def precedence_case(random):
    return Case(f"{{{{ {Expressions(random).unbracketed(random.randint(2, 6))} }}}}", VARIABLES)


def native_case(random):
    literal = '"' + random.choice(LITERALS) + '"'
    text = random.choice([literal, Expressions(random).make("any", random.randint(0, 2))])
    marker = random.choice(["", "", "|as_native", "|as_bool", "|as_number", "|as_text"])
    form = random.choice(["@", "@", "@", "@\n", " @", "@@", "{% if n %}@{% endif %}", "{# c #}@"])
    return Case(form.replace("@", f"{{{{ ({text}){marker} }}}}"), VARIABLES, mode="native")


def statement_case(random):
    templates = Templates(random)
    block = random.choice([""] * 9 + ["{% block k %}{{ a }}{% set a = 1 %}{{ a }}{% endblock k %}"])
    text = PREAMBLE + templates.body(3) + block + templates.body(1)
    return Case(text, VARIABLES, mode=any_mode(random))


def macro_case(random):
    templates = Templates(random)
    macros = templates.macro_file()
    call = templates.statement(1, PROJECT_CALLS)
    return Case(PREAMBLE + templates.body(2, PROJECT_CALLS[:1]) + call, VARIABLES, macros)


def damaged_case(random):
    text = Templates(random).body(1)
    for _ in range(random.randint(1, 2)):
        at = random.randint(0, len(text))
        text = text[:at] + random.choice([*DEBRIS, "", ""]) + text[at + random.randint(0, 2) :]
    return Case(PREAMBLE + text, VARIABLES)


GENERATORS = {
    "expressions": expression_case,
    "precedence": precedence_case,
    "native": native_case,
    "statements": statement_case,
    "macros": macro_case,
    "damaged": damaged_case,
}
