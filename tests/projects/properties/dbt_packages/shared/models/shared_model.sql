{{ config(materialized='ephemeral') }} select * from {{ source('upstream', 'events') }}
