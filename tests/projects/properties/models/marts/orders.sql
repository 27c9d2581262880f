{{ config(
    unique_key=none,
    grants={'+select': 'analyst', 'insert': ['loader']},
    pre_hook=[before_begin("select 1"), {'sql': 'select 2', 'transaction': false}],
    custom_setting=var('owner') ~ '_team',
    static_analysis=false) }}
select id, {{ cents('amount') }} as amount, day, {{ function('twice') }}(1) as two from {{ ref('base') }}
