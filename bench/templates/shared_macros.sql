{% macro cents_to_dollars(column, scale=2) -%}
    {{ return(adapter.dispatch('cents_to_dollars', 'generated')(column, scale)) }}
{%- endmacro %}

{% macro default__cents_to_dollars(column, scale) -%}
    cast({{ column }} / 100.0 as numeric(16, {{ scale }}))
{%- endmacro %}

{% macro postgres__cents_to_dollars(column, scale) -%}
    round({{ column }}::numeric / 100, {{ scale }})
{%- endmacro %}

{% macro row_key(columns) -%}
    {{ return(adapter.dispatch('row_key', 'generated')(columns)) }}
{%- endmacro %}

{% macro default__row_key(columns) -%}
    {%- set parts = [] -%}
    {%- for column in columns -%}
        {%- do parts.append("coalesce(cast(" ~ column ~ " as " ~ dbt.type_string() ~ "), '')") -%}
        {%- if not loop.last %}{% do parts.append("'-'") %}{% endif -%}
    {%- endfor -%}
    {{ dbt.hash(dbt.concat(parts)) }}
{%- endmacro %}

{% macro sum_by(column, values, amount) -%}
    {%- for value in values %}
        sum(case when {{ column }} = '{{ value }}' then {{ amount }} else 0 end)
            as {{ value | lower | replace(' ', '_') }}_{{ amount }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{% macro qualified(alias, columns) -%}
    {% for column in columns %}{{ alias }}.{{ column }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}
