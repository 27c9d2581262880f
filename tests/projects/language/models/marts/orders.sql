{{ config(tags=['daily'], pre_hook=["select 1", {"sql": "select 2", "transaction": false}]) }}
/* A comment before the CTEs. */
with orders as (select * from {{ ref('priced_in_dollars') }})
select order_id, customer_id, status, cast(amount as decimal(10, 2)) as amount, placed_at from orders
