{{ config(unique_key='region') }}
select * {% if var('day') > 1 %}, 1 as ignored{% endif %} from {{ ref('products') }}
