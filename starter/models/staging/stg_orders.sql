select
    id as order_id,
    customer,
    ordered_on,
    {{ from_cents('amount_cents') }} as amount
from {{ ref('raw_orders') }}
