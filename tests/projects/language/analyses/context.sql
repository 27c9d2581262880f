{{ project_name }} {{ target.name }} {{ target.type }} {{ target.schema }} {{ flags.WHICH }} {{ execute }}
{{ model.unique_id }} {{ model.fqn }} {{ dbt_metadata_envs }} {{ env_var('UNSET', 'fallback') }}
{% set orders = ref('stg_orders') %}
{{ orders.include(database=false) }} {{ orders.quote(schema=false) }} {{ orders.without_identifier() }}
{{ orders.incorporate(path={'identifier': 'other'}) }} {{ orders is mapping }} {{ orders.get('metadata').type }}
{{ api.Relation.create(schema='s', identifier='t') }} {{ adapter.quote('a b') }} {{ adapter.type() }}
{{ api.Column.create('c', 'string').data_type }} {{ api.Column.numeric_type('numeric', 12, 4) }}
{{ context['factorial'](5) }} {{ render('{{ 1 + 1 }}') }} {{ var('absent', [1]) }}
{% if execute %}
{% for node in graph.nodes.values() | selectattr('resource_type', 'eq', 'model') | sort(attribute='unique_id') %}
{{ node.unique_id }} {{ node.config.materialized }} {{ node.tags }} {{ node.schema }}.{{ node.alias }}
{%- endfor %}
{{ graph.sources.keys() | sort }} {{ graph.exposures.values() | map(attribute='name') | list }}
{% endif %}
