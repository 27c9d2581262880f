{% set found = run_query('select distinct status from ' ~ ref('orders') ~ ' order by 1') %}
select
    customers.name
    {%- for status in (found.columns[0].values() if execute else []) %},
    sum(amount) filter (where status = '{{ status }}') as {{ status }}
    {%- endfor %}
from {{ ref('orders') }}
join {{ ref('customers', v=1) }} customers using (customer_id)
join {{ ref('language', 'customers') }} latest using (customer_id)
group by 1
