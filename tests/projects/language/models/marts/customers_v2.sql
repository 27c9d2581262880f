select customer_id, name, is_member from {{ ref('stg_customers') }}
