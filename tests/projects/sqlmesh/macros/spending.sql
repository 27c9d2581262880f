{% macro spent_on(kind) %}SUM(CASE WHEN kind = '{{ kind }}' THEN amount ELSE 0 END){% endmacro %}
