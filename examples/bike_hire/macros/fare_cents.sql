{% macro fare_cents(minutes, free_minutes, cents_per_minute) -%}
    {{ var('unlock_fee_cents') }} + greatest({{ minutes }} - {{ free_minutes }}, 0) * {{ cents_per_minute }}
{%- endmacro %}
