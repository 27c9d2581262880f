-- A test passes when it finds no rows.
select * from {{ ref('customer_totals') }} where amount < 0
