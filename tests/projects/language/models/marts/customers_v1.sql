select customer_id, name, joined from {{ var('customers_relation') }}
