{{ config(materialized='external', location='exported.csv', options={'delimiter': ';'}) }}
select order_id, status from {{ ref('exported') }}
