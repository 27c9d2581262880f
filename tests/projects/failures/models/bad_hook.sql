{{ config(post_hook="select {{ 1 if var('mended', false) else 'no_such_column' }}") }}
select 1 as id
