{% macro ${domain}_size_band(column, bands={'small': 50, 'medium': 300}) -%}
    case
    {%- for name, limit in bands.items() %}
        when {{ column }} < {{ limit }} then '{{ name }}'
    {%- endfor %}
        else 'large'
    end
{%- endmacro %}

{% macro ${domain}_is_current(column) -%}
    {{ column }} >= cast('{{ var("earliest_date") }}' as date)
{%- endmacro %}
