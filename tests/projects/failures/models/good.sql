select 1 as id union all select {{ 2 if var('mended', false) else 1 }}
