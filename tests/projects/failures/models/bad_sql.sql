select {{ 'id' if var('mended', false) else 'no_such_column' }} from (select 1 as id) one
