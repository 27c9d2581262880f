select count(*) as found from {{ ref('good') }}
