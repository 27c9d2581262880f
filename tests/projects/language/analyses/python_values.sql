{% set totals = namespace(sum=0) %}{% set seen = [] %}{% set lost = 0 %}
{% for n in range(10) if n is odd %}
    {%- if n == 3 %}{% continue %}{% elif n > 7 %}{% break %}{% endif -%}
    {%- set totals.sum = totals.sum + n %}{% set lost = n %}{{ seen.append(n) }} {{ loop.cycle('a', 'b') }}
{% endfor %}
{{ totals.sum }} {{ seen }} {{ lost }} {{ factorial(25) }} {{ spread(1, 2, 'x', b=none, a=true) }}
{{ -7 // 2 }} {{ -7 % 3 }} {{ 1 / 3 }} {{ 2 ** 70 }} {{ 1e16 }} {{ (1,) }} {{ {'a': [none, 1.0]} }}
{{ '%05.1f|%-4s|' % (3.14159, 'ab') }} {{ '{:>8,}|{name!r}'.format(1234567, name='x') }}
{{ 'a-b_c'.replace('-', ' ').title().split('_') }} {{ 'straße' | upper }} {{ 'abcdef'[::-2] }}
{{ [{'k': 2}, {'k': 1}, {}] | selectattr('k', 'defined') | map(attribute='k') | sort | list }}
{{ missing | default('fallback') }} {{ '12' | int + '1.5' | float }} {{ 'x\ny' | indent(2, true) }}
{{ tojson({'b': 1, 'a': ['é']}, sort_keys=true) }} {{ fromjson('{"a": [1, null]}') }}
{{ toyaml({'a': [1, 'no']}) }} {{ fromyaml('{a: NO, b: 0o7, c: 010, d: 1_000}') }}
{{ zip([1, 2], 'ab') | list }} {{ set([1, 1]) }} {{ local_md5('plait') }}
{{ diff_of_two_dicts({'select': ['a', 'b']}, {'SELECT': ['A']}) }}
{% set day = modules.datetime.datetime(2024, 3, 31, 1, 30) %}
{{ (day + modules.datetime.timedelta(days=1)).strftime('%a %d %b %Y') }} {{ day.isocalendar()[1] }}
{{ modules.pytz.utc.localize(day).astimezone(modules.pytz.timezone('Europe/Paris')) }}
{{ modules.re.sub('(?P<word>[a-z]+)(\\d)', '\\g<word>-\\2', 'ab1 CD2', flags=modules.re.I) }}
{{ modules.itertools.product([1, 2], 'ab') | list }}
{% call(loud) wrapped('inner') %}select '{{ loud }}'{% endcall %}
{% filter upper %}{% raw %}{{ kept }}{% endraw %}{% endfilter %}
