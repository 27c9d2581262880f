{% snapshot base_history %}
{{ config(target_schema='history', strategy='check', unique_key='id', check_cols='all') }}
select * from {{ ref('base') }}
{% endsnapshot %}
