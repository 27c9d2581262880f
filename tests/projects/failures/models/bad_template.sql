{% if execute and not var('mended', false) %}{{ exceptions.raise_compiler_error('not yet') }}{% endif %}
select 1 as id
