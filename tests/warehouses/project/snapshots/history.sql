{% snapshot history %}
{{ config(unique_key='id', strategy='check', check_cols='all',
    **{'target_dataset' if target.type == 'bigquery' else 'target_schema': 'Past'}) }}
select * from {{ ref('orders') }}
{% endsnapshot %}
