{# These need Databricks Runtime 10.4 or later. #}

{% macro databricks__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {{ plait_call('timestampadd', [datepart, interval, from_date_or_timestamp]) }}
{%- endmacro %}

{# timestampdiff counts whole units, so both ends are first cut to the unit. #}
{% macro databricks__datediff(first_date, second_date, datepart) -%}
  {{ plait_call('timestampdiff', [datepart, dbt.date_trunc(datepart, first_date), dbt.date_trunc(datepart, second_date)]) }}
{%- endmacro %}

{% macro databricks__split_part(string_text, delimiter_text, part_number) -%}
  {{ plait_spark_part('try_element_at', string_text, delimiter_text, part_number) }}
{%- endmacro %}
