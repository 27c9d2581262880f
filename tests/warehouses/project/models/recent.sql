{{ config(materialized='ephemeral') }}
select * from {{ source('raw', 'Events') }}, {{ source('raw', 'Quoted') }}
