select * from {{ ref('bad_sql') }} union all select * from {{ ref('bad_template') }}
