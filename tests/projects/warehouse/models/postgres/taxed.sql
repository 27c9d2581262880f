select id, {{ function('with_tax') }}(price) as gross from {{ ref('products') }}
