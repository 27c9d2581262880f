select * from {{ ref('priced_in_dollars') }} where amount < 0
