{% macro get_incremental_keep_first_sql(arguments) %}
    {% set columns = get_quoted_csv(arguments.dest_columns | map(attribute='name')) %}
    insert into {{ arguments.target_relation }} ({{ columns }})
    select {{ columns }} from {{ arguments.temp_relation }}
    where {{ arguments.unique_key }} not in (select {{ arguments.unique_key }} from {{ arguments.target_relation }})
{% endmacro %}
