{# Where and how an external model is written and read back. #}

{#
  Only a single Parquet file keeps its columns without a row (`needs_a_row` is false). `pattern` is
  the glob that finds the files when `location` is a folder.
#}
{% macro plait_external_files(relation, settings) %}
  {% set location = render(settings.get('location') or external_location(relation, settings)) %}
  {% set options = plait_complete_options(location, render_write_options(settings)) %}
  {% set format = external_read_format(settings, options) %}
  {% set levels = plait_partition_columns(options) | length %}
  {% set split = levels or options.get('per_thread_output') and (plait_option_is_on(options.per_thread_output)
      or options.get('file_size_bytes') or options.get('row_groups_per_file')) %}
  {% set extension = '.' ~ (options.get('file_extension') or options.format | lower).lstrip('.') %}
  {% set packed = {'gzip': '.gz', 'zstd': '.zst'}.get(plait_unquoted(options.get('compression')) | lower, '') if format != 'parquet' else '' %}
  {{ return(dict(
      location=location, options=options, format=format, needs_a_row=split or format != 'parquet',
      pattern=location ~ '/*' * (levels + 1) ~ extension ~ ('' if extension.endswith(packed) else packed) if split else location)) }}
{% endmacro %}

{% macro external_location(relation, config) -%}
  {%- set options = plait_lower_keys(config.get('options') or {}) -%}
  {{ adapter.external_root() }}/{{ relation.identifier }}
  {{- '.' ~ (config.get('format') or options.get('format') or 'parquet') if options.get('partition_by') is none }}
{%- endmacro %}

{% macro render_write_options(config) %}
  {% set given = config.get('options') or {} %}
  {% if given is not mapping %}{% do plait_refuse('options is a dictionary of settings for COPY, not ' ~ given) %}{% endif %}
  {% set options = {} %}
  {% for key, value in given.items() %}{% do options.update({key: render(value | string)}) %}{% endfor %}
  {% for key in ['format', 'delimiter'] if config.get(key) %}{% do options.update({key: render(config.get(key))}) %}{% endfor %}
  {{ return(options) }}
{% endmacro %}

{% macro plait_lower_keys(options) %}
  {% set lowered = dict(zip(options | map('lower'), options.values())) %}
  {% if lowered | length < options | length %}
    {% do plait_refuse('An option is given twice, in different letter case: ' ~ options | join(', ')) %}
  {% endif %}
  {{ return(lowered) }}
{% endmacro %}

{# Adds the format and compression that the file's name implies. #}
{% macro plait_complete_options(location, given) %}
  {% set options = plait_lower_keys(given) %}
  {% set ending = modules.re.search('[^/]\\.(?!(?:gz|zst)$)(\\w+)(?:\\.(gz|zst))?$', location | lower) %}
  {% if 'format' not in options %}
    {% do options.update(format=ending.group(1) if ending else 'csv' if 'delimiter' in options else 'parquet') %}
    {% if ending and ending.group(2) %}{% do options.setdefault('compression', 'gzip' if ending.group(2) == 'gz' else 'zstd') %}{% endif %}
  {% endif %}
  {% if options.format == 'csv' %}{% do options.setdefault('header', 1) %}{% endif %}
  {{ return(options) }}
{% endmacro %}

{% macro plait_copy_options(options) -%}
  {% for key, value in options.items() -%}
    {{ ', ' if not loop.first }}{{ key }} {{
      plait_text(plait_unquoted(value)) if key in ['delimiter', 'quote', 'escape', 'null']
      else '(' ~ value ~ ')' if key == 'partition_by' and not value.startswith('(') else value }}
  {%- endfor %}
{%- endmacro %}

{% macro plait_unquoted(value) %}
  {% set text = value | string %}
  {{ return(text[1:-1].replace("''", "'") if text | length > 1 and text[0] == "'" and text[-1] == "'" else text) }}
{% endmacro %}

{% macro plait_option_is_on(value) %}
  {{ return(value | lower | trim('\'" ') not in ['false', 'f', 'no', 'n', '0']) }}
{% endmacro %}

{% macro plait_partition_columns(options) %}
  {{ return((options.get('partition_by') or '').split(',') | map('trim', '()" ') | map('lower') | select | list) }}
{% endmacro %}

{% macro external_read_format(config, rendered_options) %}
  {% set format = (config.get('format') or rendered_options.get('format')) | lower %}
  {% if format in ['parquet', 'csv', 'json'] %}{{ return(format) }}{% endif %}
  {% if config.get('format') %}{% do plait_refuse("An external model's format is parquet, csv or json, not " ~ format) %}{% endif %}
  {{ return('parquet') }}
{% endmacro %}

{% macro external_read_function(read_location, format, config, rendered_options, column_names=none) %}
  {% set written = plait_lower_keys(rendered_options) %}
  {% set chosen = config.get(format ~ '_read_options') %}
  {% set chosen = plait_lower_keys(chosen) if chosen is not none else {'union_by_name': false} if format == 'parquet' else {'auto_detect': true} %}
  {% set arguments = {} %}
  {% for key, value in chosen.items() %}{% do arguments.update({key: "'" ~ value ~ "'" if value is string else value}) %}{% endfor %}
  {% if format != 'parquet' and written.get('compression') %}
    {% do arguments.setdefault('compression', plait_text(plait_unquoted(written.compression))) %}
  {% endif %}
  {% if format == 'csv' %}{% do plait_match_csv_dialect(arguments, written, column_names or []) %}{% endif %}
  {{ return('read_' ~ format ~ '(' ~ ([plait_text(read_location)] + arguments.items() | map('join', '=') | list) | join(', ') ~ ')') }}
{% endmacro %}

{# Tells the reader how the file was written, wherever the model's own read options are silent. #}
{% macro plait_match_csv_dialect(arguments, written, column_names) %}
  {% for spellings in [['delim', 'delimiter', 'sep'], ['dateformat', 'date_format'], ['timestampformat', 'timestamp_format'],
      ['quote'], ['escape'], ['nullstr', 'null']] if not spellings | select('in', arguments) | list %}
    {% for key in spellings | select('in', written) %}
      {% do arguments.setdefault(spellings[0], plait_text(plait_unquoted(written[key]))) %}
    {% endfor %}
  {% endfor %}
  {% if 'header' not in arguments and not plait_option_is_on(written.get('header', true)) %}
    {% do arguments.update(header=false) %}
    {% set names = [] %}
    {% for name in column_names if name | lower not in plait_partition_columns(written) %}{% do names.append(plait_text(name)) %}{% endfor %}
    {% if names and not ['names', 'column_names', 'columns'] | select('in', arguments) | list %}
      {% do arguments.update(names='[' ~ names | join(', ') ~ ']') %}
    {% endif %}
  {% endif %}
{% endmacro %}
