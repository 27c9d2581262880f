{{ config(materialized='table', meta={'prefix': 'fx'}) }}
select typed.*, untyped.rate as written
from {{ source('files', 'rates') }} typed
join {{ source('files', 'rates_as_text') }} untyped using (currency)
