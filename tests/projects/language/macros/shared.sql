{% macro default__label() %}'root'{% endmacro %}
{% macro shadowed() %}'root'{% endmacro %}

{% macro generate_alias_name(custom_alias_name=none, node=none) -%}
    {%- if node.resource_type == 'model' and node.config.meta.get('prefix') -%}
        {{ node.config.meta.prefix }}_{{ node.name }}
    {%- else -%}
        {{ dbt.default__generate_alias_name(custom_alias_name, node) }}
    {%- endif -%}
{%- endmacro %}

{% macro source(source_name, table_name) %}
    {% do return(builtins.source(source_name | lower, table_name)) %}
{% endmacro %}

{% macro discounted(column, percent=var('discount')) -%}
    {{ column }} * {{ (100 - percent) / 100 }}
{%- endmacro %}

{% macro wrapped(name) %}{{ name }} as ({{ caller(name | upper) }}){% endmacro %}

{% macro factorial(n) %}{{ return(1 if n < 2 else n * factorial(n - 1)) }}{% endmacro %}

{% macro spread(first) %}{{ first }} {{ varargs }} {{ kwargs | dictsort }}{% endmacro %}

{% macro record_results(results) %}
    {% for result in results | sort(attribute='node.unique_id') if result.node.resource_type in ('model', 'test') %}
        insert into audit.events values ('{{ result.status }}', '{{ result.node.unique_id }}');
        -- {{ result.status.name }} {{ result.status.value }} {{ result.node.resource_type.name }} {{ result.node.resource_type.value }}
        -- {{ result.timing[0].to_dict().started_at is string }} {{ result.to_dict().node.name }} {{ result.node.is_relational }}
        -- {{ result.node.is_refable }} {{ result.node.file_id }} {{ result.node.get_materialization() }}
        -- {{ result.node.should_store_failures }} {{ result.node.test_node_type }}
        -- {{ result.node.config.full_refresh }} {{ result.node.config.get('unset', 1) }} {{ result.node.config.meta_get('owner') }}
    {% endfor %}
    {% if results %}
        insert into audit.events values ('schemas', '{{ schemas | sort | join(" ") }}');
    {% endif %}
{% endmacro %}

{% macro describe_relation(name) %}
    {% set wanted = ref(name) %}
    {% set relation = adapter.get_relation(wanted.database, wanted.schema, wanted.identifier) %}
    {% do print(relation ~ ' ' ~ relation.type ~ ' ' ~ relation.is_table) %}
    {% for column in adapter.get_columns_in_relation(relation) %}
        {% do print([column.name, column.dtype, column.data_type, column.is_string(), column.is_number()]) %}
    {% endfor %}
    {% set table = run_query('select order_id, status, amount, placed_at from ' ~ relation ~ ' order by 1') %}
    {% do print(table.column_names) %}
    {% do print(table.columns['amount'].values()) %}
    {% do print(dict(table.rows[0])) %}
{% endmacro %}

{% macro never_called() %}{{ only_in_toolbox() | batch(2) }}{% endmacro %}
{% macro batch() %}Named like a filter.{% endmacro %}
