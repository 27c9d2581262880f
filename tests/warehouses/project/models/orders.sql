{% set elsewhere = {'bigquery': 'project', 'databricks': 'catalog', 'trino': 'catalog', 'redshift': 'dbname'} %}
{{ config(alias='Orders', databricks_tags={'tier': 'gold'}, **{
    elsewhere.get(target.type, 'database'): 'Other',
    'dataset' if target.type == 'bigquery' else 'schema': 'Marts'}) }}
select * from {{ ref('recent') }}, {{ ref('colours') }}, {{ this }}
