{{ config(materialized='logged_table', meta={'reason': 'to show hooks'}, sql_header='set threads = 2;') }}
select {{ toolbox.label() }} as label, {{ toolbox.engine() }} as engine, {{ shadowed() }} as shadowed, greeting
from {{ ref('toolbox', 'greetings') }}
