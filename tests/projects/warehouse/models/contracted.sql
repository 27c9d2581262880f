select id, cast(region as text) as region, price from {{ ref('products') }}
