# Rendered in one model, for the types that the key names. `r` is a table, and `C` is api.Column.
# Those in `exact` must print as in dbt. Those in `sql` may differ from it in spaces and case.
exact:
  all:
    - target | dictsort
    - "[adapter.type(), database, schema]"
    - adapter.dispatch('inherited')()
    - adapter.dispatch('own')()
    - adapter.quote('Order Id')
    - adapter.quote_as_configured('Id', 'identifier')
    - adapter.quote_seed_column('Id', none)
    - adapter.config.quoting | dictsort
    - adapter.render_raw_columns_constraints(constrained)
    - "adapter.render_raw_model_constraints([{'type': 'primary_key', 'columns': ['a', 'b']}, {'type': 'check', 'expression': 'a > 0'}])"
    - r
    - "[r]"
    - "[r.database, r.schema, r.identifier, r.type ~ '', r.quote_character, r.get('metadata')]"
    - "[r.is_table, r.is_view, r.is_materialized_view, r.can_be_renamed, r.can_be_replaced, r.require_alias]"
    - r.incorporate(type='view').can_be_renamed, r.incorporate(type='view').can_be_replaced
    - r.quote(true, true, true)
    - r.quote(false, false, false)
    - r.include(database=false)
    - r.without_identifier()
    - "r.incorporate(path={'identifier': 'U'})"
    - r.replace_path(identifier='U')
    - r.incorporate(limit=0)
    - r.information_schema()
    - r.information_schema('COLUMNS')
    - r.quoted('a' ~ r.quote_character ~ 'b')
    - r.matches(identifier='T'), r.matches(identifier='other')
    - r.quote_policy.identifier, r.include_policy.database
    - api.Relation.get_default_quote_policy().schema
    - api.Relation.create(identifier='Bare')
    - make_backup_relation(r, 'table')
    - C('Id', 'date').quoted
    - "[C('Id', 'date').literal(1), C.create('a', 'string').dtype]"
    - C('Id', 'date')
    - C.translate_type('string'), C.translate_type('text'), C.translate_type('float'), C.translate_type('integer'), C.translate_type('LONG')
    - C.numeric_type('numeric', 10, 2), C.numeric_type('numeric', none, none), C.string_type(5)
    - traits_of(C('a', 'text'))
    - traits_of(C('a', 'varchar'))
    - traits_of(C('a', 'STRING'))
    - traits_of(C('a', 'integer'))
    - traits_of(C('a', 'INT64'))
    - traits_of(C('a', 'tinyint'))
    - traits_of(C('a', 'NUMBER'))
    - traits_of(C('a', 'numeric'))
    - traits_of(C('a', 'double'))
    - traits_of(C('a', 'float64'))
    - C('a', 'varchar').can_expand_to(C('b', 'varchar'))
    - type_string(), type_int(), type_bigint(), type_float(), type_numeric(), type_boolean(), type_timestamp()
    - escape_single_quotes("it's")
  snowflake spark databricks trino redshift:
    - traits_of(C.from_description('a', 'varchar(10)'))
    - traits_of(C.from_description('a', 'decimal(10,2)'))
    - traits_of(C.from_description('a', 'timestamp(6)'))
    - C('a', 'varchar').string_size()
    - C('a', 'varchar', 5).can_expand_to(C('b', 'varchar', 9))
  snowflake bigquery spark databricks redshift: [sql_now]
  bigquery databricks trino: ["r.matches(identifier='t')"]
  snowflake spark databricks trino: [make_temp_relation(r)]
  snowflake:
    - r.as_case_sensitive()
    - "[r.table_format, r.is_iceberg_format, r.is_dynamic_table, r.DynamicTable]"
    - r.incorporate(table_format='ICEBERG').can_be_renamed
    - r.incorporate(type='dynamic_table').is_materialized_view
    - C.from_description('a', "VARCHAR(9) COLLATE 'en-ci'").expanded_data_type
    - C.from_description('a', 'ARRAY(NUMBER(38,0))').is_array()
  bigquery:
    - "[r.project, r.dataset, r.location]"
    - r.information_schema('SCHEMATA')
    - r.information_schema('__TABLES__')
    - r.incorporate(location='eu').information_schema('TABLE_STORAGE')
    - C('a', 'STRING', mode='REPEATED').data_type
    - C('a', 'STRING').flatten()
    - "adapter.parse_partition_by({'field': 'At'}).render_wrapped('t')"
    - "adapter.parse_partition_by({'field': 'at', 'data_type': 'TIMESTAMP', 'granularity': 'month'}).render()"
    - "adapter.parse_partition_by({'field': 'n', 'data_type': 'int64', 'range': {'start': 0, 'end': 9, 'interval': 3}}).render_wrapped()"
    - "adapter.nest_column_data_types({'b': {'name': 'b', 'data_type': 'array'}, 'b.c': {'name': 'b.c', 'data_type': 'int64'}, 'b.d.e': {'name': 'b.d.e', 'data_type': 'date'}})"
    - date_sharded_table('t')
  spark: ["[r.is_delta, r.incorporate(is_delta=true).is_delta]"]
  databricks:
    - "[r.is_hive_metastore(), r.is_streaming_table, r.is_dlt, r.is_iceberg, r.temporary]"
    - r.incorporate(is_delta=true).can_be_replaced
    - adapter.quote('`a`')
    - adapter.get_behavior_flag_no_warn('use_materialization_v2')
  redshift:
    - r.relation_max_name_length()
    - adapter.verify_database('sales'), adapter.use_show_apis()
sql:
  all:
    - dbt.current_timestamp()
    - dbt.current_timestamp_backcompat()
    - dbt.current_timestamp_in_utc_backcompat()
    - snapshot_get_time()
    - dbt.date(2024, 2, 29)
    - dbt.date_trunc('month', 'a')
    - dbt.any_value('a')
    - dbt.bool_or('a')
    - dbt.concat(['a', 'b'])
    - dbt.hash('a')
    - dbt.length('a')
    - dbt.position('a', 'b')
    - dbt.replace('a', 'b', 'c')
    - dbt.string_literal('a')
    - dbt.cast('a', 'date')
    - dbt.cast('a', 'geography')
    - dbt.safe_cast('a', 'date')
    - dbt.safe_cast(1, 'variant')
    - dbt.safe_cast("'struct(1)'", 'struct<a int>')
    - dbt.except()
    - dbt.intersect()
    - dbt.equals('a', 'b')
    - dbt.listagg('a')
    - dbt.listagg('a', "'|'", 'order by b')
    - dbt.array_construct([1, 2])
    - dbt.array_construct([])
    - dbt.array_append('a', 'b')
    - dbt.array_concat('a', 'b')
  snowflake bigquery trino redshift:
    - dbt.dateadd('day', 2, 'a')
    - dbt.last_day('a', 'month')
    - dbt.split_part('a', "','", 2)
  snowflake bigquery redshift: ["dbt.datediff('a', 'b', 'week')"]
  snowflake bigquery spark databricks trino:
    - dbt.listagg('a', "'|'", 'order by b', 3)
    - dbt.cast_bool_to_text('a')
  snowflake spark databricks trino redshift: ["snapshot_string_as_time('2024-01-01')"]
  snowflake:
    - dbt.safe_cast(1, 'int')
    - snowflake_dml_explicit_transaction('delete from t')
    - optional('cluster by', 'a', '(', '')
  bigquery:
    - dbt.safe_cast(['a', 'b'], 'array<string>')
    - "dbt.safe_cast({'a': 1}, 'json')"
    - cluster_by(['a', 'b'])
    - "partition_by(adapter.parse_partition_by({'field': 'n', 'data_type': 'int64', 'range': {'start': 0, 'end': 9, 'interval': 3}}))"
    - "bigquery_options({'a': 1, 'b': 2})"
  spark: ["file_format_clause() ~ partition_cols('partitioned by') ~ clustered_cols('clustered by') ~ location_clause() ~ tblproperties_clause()"]
  trino: [properties()]
  redshift: ["dist('Id') ~ dist('all') ~ sort(none, ['a', 'b'])"]
