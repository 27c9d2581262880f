{% test has_rows(model, at_least) %}
{{ config(severity='warn') }}
select count(*) as found from {{ model }} having count(*) < {{ at_least }}
{% endtest %}
