select * from {{ ref('nothing_by_this_name') }}
