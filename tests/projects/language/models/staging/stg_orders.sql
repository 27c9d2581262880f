select id as order_id, customer_id, status, cents, placed_at from {{ ref('raw_orders') }}
