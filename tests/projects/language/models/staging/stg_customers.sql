-- depends_on: {{ ref('raw_customers') }}
select id as customer_id, "Full Name" as name, joined, is_member, score, note
from {{ source('RAW', 'customers') }}
