{% snapshot history_by_time %}
{{ config(target_schema='history', unique_key='id', strategy='timestamp', updated_at='updated_at', invalidate_hard_deletes=true) }}
select * {% if var('day') > 1 %}, upper(region) as added{% endif %} from {{ ref('products') }}
{% endsnapshot %}
