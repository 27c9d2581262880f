# What dbt-core 1.12 gives with each adapter. Written by scripts/record-warehouses.
target | dictsort:
  snowflake: '[(''account'', ''acme-eu''), (''authenticator'', None), (''client_session_keep_alive'', False), (''connect_retries'', 1), (''connect_timeout'', None), (''database'', ''Sales''), (''host'', None), (''insecure_mode'', False), (''name'', ''snowflake''), (''oauth_client_id'', None), (''platform_detection_timeout_seconds'', 0.0), (''port'', None), (''profile_name'', ''shop''), (''protocol'', None), (''proxy_host'', None), (''proxy_port'', None), (''query_tag'', None), (''retry_all'', False), (''retry_on_database_errors'', False), (''reuse_connections'', True), (''role'', None), (''s3_stage_vpce_dns_name'', None), (''schema'', ''Core''), (''target_name'', ''snowflake''), (''threads'', 1), (''type'', ''snowflake''), (''user'', ''ada''), (''warehouse'', None), (''workload_identity_entra_resource'', None), (''workload_identity_provider'', None)]'
  bigquery: '[(''client_id'', None), (''compute_region'', None), (''database'', ''Sales''), (''dataproc_batch'', None), (''dataproc_cluster_name'', None), (''dataproc_region'', None), (''dataset'', ''Core''), (''execution_project'', ''Sales''), (''gcs_bucket'', None), (''impersonate_service_account'', None), (''job_creation_timeout_seconds'', None), (''job_execution_timeout_seconds'', None), (''job_link_info_level_log'', False), (''job_retries'', 3), (''job_retry_deadline_seconds'', None), (''location'', None), (''maximum_bytes_billed'', None), (''method'', ''oauth-secrets''), (''name'', ''bigquery''), (''priority'', None), (''profile_name'', ''shop''), (''project'', ''Sales''), (''reservation'', None), (''retries'', 3), (''schema'', ''Core''), (''target_name'', ''bigquery''), (''threads'', 1), (''timeout_seconds'', None), (''token_uri'', None), (''type'', ''bigquery'')]'
  spark: '[(''cluster'', None), (''endpoint'', None), (''host'', ''127.0.0.1''), (''name'', ''spark''), (''organization'', ''0''), (''port'', 1), (''profile_name'', ''shop''), (''schema'', ''Core''), (''target_name'', ''spark''), (''threads'', 1), (''type'', ''spark'')]'
  databricks: '[(''catalog'', ''Sales''), (''database'', ''Sales''), (''host'', ''127.0.0.1''), (''http_path'', ''/sql/1.0/warehouses/1''), (''name'', ''databricks''), (''profile_name'', ''shop''), (''schema'', ''Core''), (''target_name'', ''databricks''), (''threads'', 1), (''type'', ''databricks'')]'
  trino: '[(''catalog'', ''Sales''), (''cert'', None), (''database'', ''Sales''), (''host'', ''127.0.0.1''), (''name'', ''trino''), (''port'', 1), (''prepared_statements_enabled'', True), (''profile_name'', ''shop''), (''schema'', ''Core''), (''starburst_max_column_batch_size'', 100), (''starburst_metadata_failure_strategy'', ''continue_on_error''), (''starburst_url'', None), (''target_name'', ''trino''), (''threads'', 1), (''type'', ''trino''), (''user'', ''ada'')]'
  redshift: '[(''access_key_id'', None), (''allow_concurrent_drops'', False), (''autocommit'', True), (''autocreate'', False), (''cluster_id'', None), (''connect_timeout'', None), (''database'', ''Sales''), (''datasharing'', False), (''db_groups'', []), (''dbname'', ''Sales''), (''drop_without_cascade'', False), (''host'', ''127.0.0.1''), (''iam_profile'', None), (''is_serverless'', None), (''method'', ''database''), (''name'', ''redshift''), (''port'', 1), (''profile_name'', ''shop''), (''query_group'', None), (''ra3_node'', False), (''region'', None), (''retries'', 1), (''retry_all'', False), (''role'', None), (''schema'', ''Core''), (''serverless_acct_id'', None), (''serverless_work_group'', None), (''sslmode'', ''prefer''), (''target_name'', ''redshift''), (''tcp_keepalive'', True), (''tcp_keepalive_count'', None), (''tcp_keepalive_idle'', None), (''tcp_keepalive_interval'', None), (''threads'', 1), (''type'', ''redshift''), (''user'', ''ada'')]'
'[adapter.type(), database, schema]':
  snowflake: '[''snowflake'', ''Sales'', ''Core'']'
  bigquery: '[''bigquery'', ''Sales'', ''Core'']'
  spark: '[''spark'', None, ''Core'']'
  databricks: '[''databricks'', ''Sales'', ''Core'']'
  trino: '[''trino'', ''Sales'', ''Core'']'
  redshift: '[''redshift'', ''Sales'', ''Core'']'
adapter.dispatch('inherited')():
  snowflake bigquery trino: default
  spark databricks: spark
  redshift: postgres
adapter.dispatch('own')():
  snowflake bigquery trino: default
  spark: spark
  databricks: databricks
  redshift: redshift
adapter.quote('Order Id'):
  snowflake trino redshift: '"Order Id"'
  bigquery spark databricks: '`Order Id`'
adapter.quote_as_configured('Id', 'identifier'):
  snowflake spark: Id
  bigquery databricks: '`Id`'
  trino redshift: '"Id"'
adapter.quote_seed_column('Id', none):
  snowflake: Id
  bigquery spark databricks: '`Id`'
  trino redshift: '"Id"'
adapter.config.quoting | dictsort:
  snowflake spark: '[(''database'', False), (''identifier'', False), (''schema'', False)]'
  bigquery databricks trino redshift: '[(''database'', True), (''identifier'', True), (''schema'', True)]'
adapter.render_raw_columns_constraints(constrained):
  snowflake spark redshift: '[''a int not null unique primary key'']'
  bigquery: '[''a int not null primary key not enforced'']'
  databricks: '[''a int not null primary key'']'
  trino: '[''a int not null'']'
? 'adapter.render_raw_model_constraints([{''type'': ''primary_key'', ''columns'': [''a'', ''b'']}, {''type'': ''check'', ''expression'': ''a > 0''}])'
: snowflake redshift: '[''primary key (a, b)'']'
  bigquery: '[''primary key (a, b) not enforced'']'
  spark databricks: '[''primary key (a, b)'', ''check (a > 0)'']'
  trino: '[]'
r:
  snowflake: Sales.S.T
  bigquery: '`Sales`.`S`.`T`'
  spark: S.T
  databricks: '`sales`.`s`.`t`'
  trino redshift: '"Sales"."S"."T"'
'[r]':
  snowflake: '[<SnowflakeRelation Sales.S.T>]'
  bigquery: '[<BigQueryRelation `Sales`.`S`.`T`>]'
  spark: '[<SparkRelation S.T>]'
  databricks: '[<DatabricksRelation `sales`.`s`.`t`>]'
  trino: '[<TrinoRelation "Sales"."S"."T">]'
  redshift: '[<RedshiftRelation "Sales"."S"."T">]'
'[r.database, r.schema, r.identifier, r.type ~ '''', r.quote_character, r.get(''metadata'')]':
  snowflake: '[''Sales'', ''S'', ''T'', ''table'', ''"'', {''type'': ''SnowflakeRelation''}]'
  bigquery: '[''Sales'', ''S'', ''T'', ''table'', ''`'', {''type'': ''BigQueryRelation''}]'
  spark: '[None, ''S'', ''T'', ''table'', ''`'', {''type'': ''SparkRelation''}]'
  databricks: '[''Sales'', ''S'', ''T'', ''table'', ''`'', {''type'': ''DatabricksRelation''}]'
  trino: '[''Sales'', ''S'', ''T'', ''table'', ''"'', {''type'': ''TrinoRelation''}]'
  redshift: '[''Sales'', ''S'', ''T'', ''table'', ''"'', {''type'': ''RedshiftRelation''}]'
'[r.is_table, r.is_view, r.is_materialized_view, r.can_be_renamed, r.can_be_replaced, r.require_alias]':
  snowflake bigquery: '[True, False, False, True, True, False]'
  spark trino: '[True, False, False, False, False, False]'
  databricks redshift: '[True, False, False, True, False, False]'
r.incorporate(type='view').can_be_renamed, r.incorporate(type='view').can_be_replaced:
  snowflake databricks redshift: (True, True)
  bigquery: (False, True)
  spark trino: (False, False)
r.quote(true, true, true):
  snowflake trino redshift: '"Sales"."S"."T"'
  bigquery: '`Sales`.`S`.`T`'
  spark: '`S`.`T`'
  databricks: '`sales`.`s`.`t`'
r.quote(false, false, false):
  snowflake bigquery trino redshift: Sales.S.T
  spark: S.T
  databricks: sales.s.t
r.include(database=false):
  snowflake spark: S.T
  bigquery: '`S`.`T`'
  databricks: '`s`.`t`'
  trino redshift: '"S"."T"'
r.without_identifier():
  snowflake: Sales.S
  bigquery: '`Sales`.`S`'
  spark: S
  databricks: '`sales`.`s`'
  trino redshift: '"Sales"."S"'
'r.incorporate(path={''identifier'': ''U''})':
  snowflake: Sales.S.U
  bigquery: '`Sales`.`S`.`U`'
  spark: S.U
  databricks: '`sales`.`s`.`u`'
  trino redshift: '"Sales"."S"."U"'
r.replace_path(identifier='U'):
  snowflake: Sales.S.U
  bigquery: '`Sales`.`S`.`U`'
  spark: S.U
  databricks: '`sales`.`s`.`u`'
  trino redshift: '"Sales"."S"."U"'
r.incorporate(limit=0):
  snowflake: (select * from Sales.S.T where false limit 0)
  bigquery: (select * from `Sales`.`S`.`T` where false limit 0)
  spark: (select * from S.T where false limit 0)
  databricks: (select * from `sales`.`s`.`t` where false limit 0)
  trino redshift: (select * from "Sales"."S"."T" where false limit 0)
r.information_schema():
  snowflake: Sales.INFORMATION_SCHEMA
  bigquery databricks: '`Sales`.INFORMATION_SCHEMA'
  spark: INFORMATION_SCHEMA
  trino redshift: '"Sales".INFORMATION_SCHEMA'
r.information_schema('COLUMNS'):
  snowflake: Sales.INFORMATION_SCHEMA.COLUMNS
  bigquery: '`Sales`.`S`.INFORMATION_SCHEMA.COLUMNS'
  spark: INFORMATION_SCHEMA.COLUMNS
  databricks: '`Sales`.INFORMATION_SCHEMA.COLUMNS'
  trino redshift: '"Sales".INFORMATION_SCHEMA.COLUMNS'
r.quoted('a' ~ r.quote_character ~ 'b'):
  snowflake trino redshift: '"a""b"'
  bigquery: '`a\`b`'
  spark databricks: '`a``b`'
r.matches(identifier='T'), r.matches(identifier='other'):
  snowflake bigquery spark databricks trino redshift: (True, False)
r.quote_policy.identifier, r.include_policy.database:
  snowflake: (False, True)
  bigquery databricks trino redshift: (True, True)
  spark: (False, False)
api.Relation.get_default_quote_policy().schema:
  snowflake spark: 'False'
  bigquery databricks trino redshift: 'True'
api.Relation.create(identifier='Bare'):
  snowflake spark: Bare
  bigquery: '`Bare`'
  databricks: '`bare`'
  trino redshift: '"Bare"'
make_backup_relation(r, 'table'):
  snowflake: Sales.S.T__dbt_backup
  bigquery: '`Sales`.`S`.`T__dbt_backup`'
  spark: S.T__dbt_backup
  databricks: '`sales`.`s`.`t__dbt_backup`'
  trino redshift: '"Sales"."S"."T__dbt_backup"'
C('Id', 'date').quoted:
  snowflake trino redshift: '"Id"'
  bigquery spark databricks: '`Id`'
'[C(''Id'', ''date'').literal(1), C.create(''a'', ''string'').dtype]':
  snowflake redshift: '[''1::date'', ''TEXT'']'
  bigquery spark databricks: '[''cast(1 as date)'', ''string'']'
  trino: '[''1::date'', ''VARCHAR'']'
C('Id', 'date'):
  snowflake: SnowflakeColumn(column='Id', dtype='date', char_size=None, numeric_precision=None, numeric_scale=None, collation=None)
  bigquery: <BigQueryColumn Id (date, NULLABLE)>
  spark: <SparkColumn Id (date)>
  databricks: <DatabricksColumn Id (date)>
  trino: TrinoColumn(column='Id', dtype='date', char_size=None, numeric_precision=None, numeric_scale=None)
  redshift: Column(column='Id', dtype='date', char_size=None, numeric_precision=None, numeric_scale=None)
? C.translate_type('string'), C.translate_type('text'), C.translate_type('float'), C.translate_type('integer'), C.translate_type('LONG')
: snowflake redshift: ('TEXT', 'text', 'float', 'integer', 'LONG')
  bigquery: ('string', 'STRING', 'FLOAT64', 'INT64', 'LONG')
  spark: ('string', 'text', 'float', 'integer', 'LONG')
  databricks: ('string', 'text', 'float', 'integer', 'bigint')
  trino: ('VARCHAR', 'text', 'DOUBLE', 'integer', 'LONG')
C.numeric_type('numeric', 10, 2), C.numeric_type('numeric', none, none), C.string_type(5):
  snowflake redshift: ('numeric(10,2)', 'numeric', 'character varying(5)')
  bigquery: ('numeric', 'numeric', 'character varying(5)')
  spark databricks: ('decimal(10,2)', 'decimal', 'character varying(5)')
  trino: ('numeric(10,2)', 'numeric', 'varchar(5)')
traits_of(C('a', 'text')):
  snowflake: '[''character varying(16777216)'', True, False, False, False, False]'
  bigquery trino: '[''text'', False, False, False, False, False]'
  spark databricks: '[''text'', True, False, False, False, False]'
  redshift: '[''character varying(256)'', True, False, False, False, False]'
traits_of(C('a', 'varchar')):
  snowflake: '[''character varying(16777216)'', True, False, False, False, False]'
  bigquery: '[''varchar'', False, False, False, False, False]'
  spark databricks trino: '[''varchar'', True, False, False, False, False]'
  redshift: '[''character varying(256)'', True, False, False, False, False]'
traits_of(C('a', 'STRING')):
  snowflake spark trino redshift: '[''STRING'', False, False, False, False, False]'
  bigquery: '[''STRING'', True, False, False, False, False]'
  databricks: '[''string'', False, False, False, False, False]'
traits_of(C('a', 'integer')):
  snowflake: '[''integer'', False, False, True, False, True]'
  bigquery: '[''integer'', False, False, False, False, False]'
  spark databricks trino redshift: '[''integer'', False, True, False, False, True]'
traits_of(C('a', 'INT64')):
  snowflake spark trino redshift: '[''INT64'', False, False, False, False, False]'
  bigquery: '[''INT64'', False, True, False, False, True]'
  databricks: '[''int64'', False, False, False, False, False]'
traits_of(C('a', 'tinyint')):
  snowflake: '[''tinyint'', False, False, True, False, True]'
  bigquery spark databricks redshift: '[''tinyint'', False, False, False, False, False]'
  trino: '[''tinyint'', False, True, False, False, True]'
traits_of(C('a', 'NUMBER')):
  snowflake: '[''NUMBER'', False, False, True, False, True]'
  bigquery spark trino redshift: '[''NUMBER'', False, False, False, False, False]'
  databricks: '[''number'', False, False, False, False, False]'
traits_of(C('a', 'numeric')):
  snowflake bigquery spark databricks redshift: '[''numeric'', False, False, True, False, True]'
  trino: '[''numeric'', False, False, False, False, False]'
traits_of(C('a', 'double')):
  snowflake spark databricks trino redshift: '[''double'', False, False, False, True, True]'
  bigquery: '[''double'', False, False, False, False, False]'
traits_of(C('a', 'float64')):
  snowflake spark databricks trino redshift: '[''float64'', False, False, False, False, False]'
  bigquery: '[''float64'', False, False, False, True, True]'
C('a', 'varchar').can_expand_to(C('b', 'varchar')):
  snowflake bigquery trino redshift: 'False'
  spark databricks: 'True'
type_string(), type_int(), type_bigint(), type_float(), type_numeric(), type_boolean(), type_timestamp():
  snowflake redshift: ('TEXT', 'integer', 'bigint', 'float', 'numeric(28,6)', 'boolean', 'timestamp')
  bigquery: ('string', 'INT64', 'bigint', 'FLOAT64', 'numeric', 'boolean', 'timestamp')
  spark databricks: ('string', 'integer', 'bigint', 'float', 'decimal(28,6)', 'boolean', 'timestamp')
  trino: ('varchar', 'integer', 'bigint', 'double', 'decimal(28, 6)', 'boolean', 'timestamp')
escape_single_quotes("it's"):
  snowflake bigquery spark databricks: it\'s
  trino redshift: it''s
traits_of(C.from_description('a', 'varchar(10)')):
  snowflake redshift: '[''character varying(10)'', True, False, False, False, False]'
  spark databricks: '[''varchar'', True, False, False, False, False]'
  trino: '[''varchar(10)'', True, False, False, False, False]'
traits_of(C.from_description('a', 'decimal(10,2)')):
  snowflake trino redshift: '[''decimal(10,2)'', False, False, True, False, True]'
  spark databricks: '[''decimal'', False, False, True, False, True]'
traits_of(C.from_description('a', 'timestamp(6)')):
  snowflake spark databricks redshift: '[''timestamp'', False, False, False, False, False]'
  trino: '[''timestamp(6)'', False, False, False, False, False]'
C('a', 'varchar').string_size():
  snowflake: '16777216'
  spark databricks redshift: '256'
  trino: '2147483646'
C('a', 'varchar', 5).can_expand_to(C('b', 'varchar', 9)):
  snowflake spark databricks trino redshift: 'True'
sql_now:
  snowflake bigquery: CURRENT_TIMESTAMP()
  spark databricks: current_timestamp()
  redshift: getdate()
make_temp_relation(r):
  snowflake: Sales.S.T__dbt_tmp
  spark: T__dbt_tmp
  databricks: '`t__dbt_tmp`'
  trino: '"Sales"."S"."T__dbt_tmp"'
r.as_case_sensitive():
  snowflake: SALES.S.T
'[r.table_format, r.is_iceberg_format, r.is_dynamic_table, r.DynamicTable]':
  snowflake: '[''DEFAULT'', False, False, ''dynamic_table'']'
r.incorporate(table_format='ICEBERG').can_be_renamed:
  snowflake: 'False'
r.incorporate(type='dynamic_table').is_materialized_view:
  snowflake: 'True'
C.from_description('a', "VARCHAR(9) COLLATE 'en-ci'").expanded_data_type:
  snowflake: character varying(9) collate 'en-ci'
C.from_description('a', 'ARRAY(NUMBER(38,0))').is_array():
  snowflake: 'True'
dbt.current_timestamp():
  snowflake: convert_timezone('utc',current_timestamp())
  bigquery spark databricks: current_timestamp()
  trino: current_timestamp
  redshift: getdate()
dbt.current_timestamp_backcompat():
  snowflake spark databricks trino: current_timestamp::timestamp
  bigquery: current_timestamp
  redshift: getdate()
dbt.current_timestamp_in_utc_backcompat():
  snowflake: convert_timezone('utc',current_timestamp::timestamp)::timestamp
  bigquery: current_timestamp
  spark databricks trino: current_timestamp::timestamp
  redshift: getdate()
snapshot_get_time():
  snowflake: to_timestamp_ntz(convert_timezone('utc',current_timestamp()))
  bigquery spark databricks: current_timestamp()
  trino: current_timestamp
  redshift: getdate()::timestamp
dbt.date(2024, 2, 29):
  snowflake spark databricks trino redshift: to_date('2024-02-29','yyyy-mm-dd')
  bigquery: date(2024,2,29)
dbt.date_trunc('month', 'a'):
  snowflake spark databricks trino redshift: date_trunc('month',a)
  bigquery: timestamp_trunc(cast(aastimestamp),month)
dbt.any_value('a'):
  snowflake bigquery: any_value(a)
  spark databricks: first(a)
  trino redshift: min(a)
dbt.bool_or('a'):
  snowflake: boolor_agg(a)
  bigquery: logical_or(a)
  spark databricks: max(a)
  trino redshift: bool_or(a)
dbt.concat(['a', 'b']):
  snowflake bigquery trino redshift: a||b
  spark databricks: concat(a,b)
dbt.hash('a'):
  snowflake redshift: md5(cast(aastext))
  bigquery: to_hex(md5(cast(aasstring)))
  spark databricks: md5(cast(aasstring))
  trino: lower(to_hex(md5(to_utf8(cast(aasvarchar)))))
dbt.length('a'):
  snowflake bigquery spark databricks trino: length(a)
  redshift: len(a)
dbt.position('a', 'b'):
  snowflake spark databricks trino redshift: position(ainb)
  bigquery: strpos(b,a)
dbt.replace('a', 'b', 'c'):
  snowflake bigquery spark databricks trino redshift: replace(a,b,c)
dbt.string_literal('a'):
  snowflake spark databricks trino redshift: '''a'''
  bigquery: '''''''a'''''''
dbt.cast('a', 'date'):
  snowflake bigquery spark databricks trino redshift: cast(aasdate)
dbt.cast('a', 'geography'):
  snowflake: to_geography(a)
  bigquery spark databricks trino redshift: cast(aasgeography)
dbt.safe_cast('a', 'date'):
  snowflake trino: try_cast(aasdate)
  bigquery: safe_cast(aasdate)
  spark databricks redshift: cast(aasdate)
dbt.safe_cast(1, 'variant'):
  snowflake spark databricks redshift: cast(1asvariant)
  bigquery: safe_cast(1asvariant)
  trino: try_cast(1asvariant)
dbt.safe_cast("'struct(1)'", 'struct<a int>'):
  snowflake trino: try_cast('struct(1)'asstruct<aint>)
  bigquery: safe_cast(struct(1)asstruct<aint>)
  spark databricks: cast(struct(1)asstruct<aint>)
  redshift: cast('struct(1)'asstruct<aint>)
dbt.except():
  snowflake spark databricks trino redshift: except
  bigquery: exceptdistinct
dbt.intersect():
  snowflake spark databricks trino redshift: intersect
  bigquery: intersectdistinct
dbt.equals('a', 'b'):
  snowflake bigquery spark databricks trino redshift: (a=b)
dbt.listagg('a'):
  snowflake redshift: listagg(a,',')
  bigquery: string_agg(a,',')
  spark databricks: array_join(collect_list(a),',')
  trino: array_join(array_agg(a),',')
dbt.listagg('a', "'|'", 'order by b'):
  snowflake redshift: listagg(a,'|')withingroup(orderbyb)
  bigquery: string_agg(a,'|'orderbyb)
  spark databricks: array_join(collect_list(a),'|')
  trino: array_join(array_agg(aorderbyb),'|')
dbt.array_construct([1, 2]):
  snowflake: array_construct(1,2)
  bigquery: '[1,2]'
  spark databricks redshift: array(1,2)
  trino: array[1,2]
dbt.array_construct([]):
  snowflake: array_construct()
  bigquery: array<int64>[]
  spark databricks redshift: array()
  trino: 'null'
dbt.array_append('a', 'b'):
  snowflake: array_append(a,b)
  bigquery: array_concat(a,[b])
  spark databricks: concat(a,array(b))
  trino: concat(a,array[b])
  redshift: array_concat(a,array(b))
dbt.array_concat('a', 'b'):
  snowflake: array_cat(a,b)
  bigquery redshift: array_concat(a,b)
  spark databricks trino: concat(a,b)
dbt.dateadd('day', 2, 'a'):
  snowflake redshift: dateadd(day,2,a)
  bigquery: datetime_add(cast(aasdatetime),interval2day)
  trino: date_add('day',2,a)
dbt.last_day('a', 'month'):
  snowflake redshift: cast(dateadd(day,-1,dateadd(month,1,date_trunc('month',a)))asdate)
  bigquery: cast(datetime_add(cast(datetime_add(cast(timestamp_trunc(cast(aastimestamp),month)asdatetime),interval1month)asdatetime),interval-1day)asdate)
  trino: cast(date_add('day',-1,date_add('month',1,date_trunc('month',a)))asdate)
dbt.split_part('a', "','", 2):
  snowflake trino redshift: split_part(a,',',2)
  bigquery: split(a,',')[safe_offset(1)]
dbt.datediff('a', 'b', 'week'):
  snowflake redshift: datediff(week,a,b)
  bigquery: datetime_diff(cast(basdatetime),cast(aasdatetime),week)
dbt.listagg('a', "'|'", 'order by b', 3):
  snowflake: array_to_string(array_slice(array_agg(a)withingroup(orderbyb),0,3),'|')
  bigquery: string_agg(a,'|'orderbyblimit3)
  spark databricks: array_join(slice(collect_list(a),1,3),'|')
  trino: array_join(slice(array_agg(aorderbyb),1,3),'|')
dbt.cast_bool_to_text('a'):
  snowflake: cast(aastext)
  bigquery spark databricks: cast(aasstring)
  trino: cast(aasvarchar)
snapshot_string_as_time('2024-01-01'):
  snowflake: to_timestamp_ntz('2024-01-01')
  spark databricks: to_timestamp('2024-01-01')
  trino: timestamp'2024-01-01'
  redshift: '''2024-01-01''::timestamp'
dbt.safe_cast(1, 'int'):
  snowflake: try_cast('1'asint)
snowflake_dml_explicit_transaction('delete from t'):
  snowflake: begin;deletefromt;commit;
optional('cluster by', 'a', '(', ''):
  snowflake: clusterby(a)
quoting:
  snowflake spark: '{"database": false, "schema": false, "identifier": false, "column": null}'
  bigquery databricks trino redshift: '{"database": true, "schema": true, "identifier": true, "column": null}'
model.shop.orders:
  snowflake: '["Other", "Core_Marts", "Orders", "Other.Core_Marts.Orders"]'
  bigquery: '["Other", "Core_Marts", "Orders", "`Other`.`Core_Marts`.`Orders`"]'
  spark: '[null, "Core_Marts", "Orders", "Core_Marts.Orders"]'
  databricks: '["Other", "Core_Marts", "Orders", "`other`.`core_marts`.`orders`"]'
  trino redshift: '["Other", "Core_Marts", "Orders", "\"Other\".\"Core_Marts\".\"Orders\""]'
model.shop.orders config:
  snowflake bigquery spark trino redshift: '["Other", "Marts", null, {"tier": "gold"}]'
  databricks: '["Other", "Marts", null, {"owner": "finance", "tier": "gold"}]'
model.shop.orders code:
  snowflake: with __dbt__cte__recent as ( select * from Sales.Raw.Events, Sales.Raw."Quoted" ) select * from __dbt__cte__recent, Sales.Core.colours, Other.Core_Marts.Orders
  bigquery: with __dbt__cte__recent as ( select * from `Sales`.`Raw`.`Events`, `Sales`.Raw.`Quoted` ) select * from __dbt__cte__recent, `Sales`.`Core`.`colours`, `Other`.`Core_Marts`.`Orders`
  spark: with __dbt__cte__recent as ( select * from Raw.Events, Raw.`Quoted` ) select * from __dbt__cte__recent, Core.colours, Core_Marts.Orders
  databricks: with __dbt__cte__recent as ( select * from `sales`.`raw`.`events`, `sales`.raw.`quoted` ) select * from __dbt__cte__recent, `sales`.`core`.`colours`, `other`.`core_marts`.`orders`
  trino redshift: with __dbt__cte__recent as ( select * from "Sales"."Raw"."Events", "Sales".Raw."Quoted" ) select * from __dbt__cte__recent, "Sales"."Core"."colours", "Other"."Core_Marts"."Orders"
model.shop.recent:
  snowflake bigquery databricks trino redshift: '["Sales", "Core", "recent", null]'
  spark: '[null, "Core", "recent", null]'
model.shop.recent config:
  snowflake bigquery spark databricks trino redshift: '[null, null, null, {"owner": "finance"}]'
model.shop.recent code:
  snowflake: select * from Sales.Raw.Events, Sales.Raw."Quoted"
  bigquery: select * from `Sales`.`Raw`.`Events`, `Sales`.Raw.`Quoted`
  spark: select * from Raw.Events, Raw.`Quoted`
  databricks: select * from `sales`.`raw`.`events`, `sales`.raw.`quoted`
  trino redshift: select * from "Sales"."Raw"."Events", "Sales".Raw."Quoted"
seed.shop.colours:
  snowflake: '["Sales", "Core", "colours", "Sales.Core.colours"]'
  bigquery: '["Sales", "Core", "colours", "`Sales`.`Core`.`colours`"]'
  spark: '[null, "Core", "colours", "Core.colours"]'
  databricks: '["Sales", "Core", "colours", "`sales`.`core`.`colours`"]'
  trino redshift: '["Sales", "Core", "colours", "\"Sales\".\"Core\".\"colours\""]'
seed.shop.colours config:
  snowflake bigquery spark databricks trino redshift: '[null, null, null, null]'
snapshot.shop.history:
  snowflake: '["Sales", "Past", "history", "Sales.Past.history"]'
  bigquery: '["Sales", "Past", "history", "`Sales`.`Past`.`history`"]'
  spark: '[null, "Past", "history", "Past.history"]'
  databricks: '["Sales", "Past", "history", "`sales`.`past`.`history`"]'
  trino redshift: '["Sales", "Past", "history", "\"Sales\".\"Past\".\"history\""]'
snapshot.shop.history config:
  snowflake bigquery spark databricks trino redshift: '[null, null, "Past", null]'
snapshot.shop.history code:
  snowflake: select * from Other.Core_Marts.Orders
  bigquery: select * from `Other`.`Core_Marts`.`Orders`
  spark: select * from Core_Marts.Orders
  databricks: select * from `other`.`core_marts`.`orders`
  trino redshift: select * from "Other"."Core_Marts"."Orders"
source.shop.raw.Events:
  snowflake: '["Sales", "Raw", null, "Sales.Raw.Events"]'
  bigquery: '["Sales", "Raw", null, "`Sales`.`Raw`.`Events`"]'
  spark: '[null, "Raw", null, "Raw.Events"]'
  databricks: '["Sales", "Raw", null, "`sales`.`raw`.`events`"]'
  trino redshift: '["Sales", "Raw", null, "\"Sales\".\"Raw\".\"Events\""]'
source.shop.raw.Events config:
  snowflake bigquery spark databricks trino redshift: '[null, null, null, null]'
source.shop.raw.Quoted:
  snowflake: '["Sales", "Raw", null, "Sales.Raw.\"Quoted\""]'
  bigquery: '["Sales", "Raw", null, "`Sales`.Raw.`Quoted`"]'
  spark: '[null, "Raw", null, "Raw.`Quoted`"]'
  databricks: '["Sales", "Raw", null, "`sales`.raw.`quoted`"]'
  trino redshift: '["Sales", "Raw", null, "\"Sales\".Raw.\"Quoted\""]'
source.shop.raw.Quoted config:
  snowflake bigquery spark databricks trino redshift: '[null, null, null, null]'
test.shop.not_null_orders__Order_Id_.3670507492:
  snowflake trino redshift: '["Sales", "Core_dbt_test__audit", "not_null_orders__Order_Id_", null]'
test.shop.not_null_orders__Order_Id_.3670507492 config:
  snowflake trino redshift: '[null, "dbt_test__audit", null, null]'
tested column:
  snowflake trino redshift: '"Order Id"'
  bigquery spark databricks: '`Order Id`'
r.matches(identifier='t'):
  bigquery: 'False'
  databricks trino: 'True'
'[r.project, r.dataset, r.location]':
  bigquery: '[''Sales'', ''S'', None]'
r.information_schema('SCHEMATA'):
  bigquery: '`Sales`.INFORMATION_SCHEMA.SCHEMATA'
r.information_schema('__TABLES__'):
  bigquery: '`Sales`.`S`.__TABLES__'
r.incorporate(location='eu').information_schema('TABLE_STORAGE'):
  bigquery: '`Sales`.`region-eu`.INFORMATION_SCHEMA.TABLE_STORAGE'
C('a', 'STRING', mode='REPEATED').data_type:
  bigquery: ARRAY<STRING>
C('a', 'STRING').flatten():
  bigquery: '[<BigQueryColumn a (STRING, NULLABLE)>]'
'adapter.parse_partition_by({''field'': ''At''}).render_wrapped(''t'')':
  bigquery: date(t.at)
'adapter.parse_partition_by({''field'': ''at'', ''data_type'': ''TIMESTAMP'', ''granularity'': ''month''}).render()':
  bigquery: timestamp_trunc(at, month)
? 'adapter.parse_partition_by({''field'': ''n'', ''data_type'': ''int64'', ''range'': {''start'': 0, ''end'': 9, ''interval'': 3}}).render_wrapped()'
: bigquery: (n - MOD(n - 0, 3))
? 'adapter.nest_column_data_types({''b'': {''name'': ''b'', ''data_type'': ''array''}, ''b.c'': {''name'': ''b.c'', ''data_type'': ''int64''}, ''b.d.e'': {''name'': ''b.d.e'', ''data_type'': ''date''}})'
: bigquery: '{''b'': {''name'': ''b'', ''data_type'': ''array<struct<c int64, d struct<e date>>>''}}'
date_sharded_table('t'):
  bigquery: t[DBT__PARTITION_DATE]
dbt.safe_cast(['a', 'b'], 'array<string>'):
  bigquery: (selectarray_agg(safe_cast(iasstring))fromunnest(['a','b'])i)
'dbt.safe_cast({''a'': 1}, ''json'')':
  bigquery: safe_cast(json'''{"a":1}'''asjson)
cluster_by(['a', 'b']):
  bigquery: clusterbya,b
? 'partition_by(adapter.parse_partition_by({''field'': ''n'', ''data_type'': ''int64'', ''range'': {''start'': 0, ''end'': 9, ''interval'': 3}}))'
: bigquery: partitionbyrange_bucket(n,generate_array(0,9,3))
'bigquery_options({''a'': 1, ''b'': 2})':
  bigquery: options(a=1,b=2)
test.shop.not_null_orders__Order_Id_.9a04a583e8:
  bigquery databricks: '["Sales", "Core_dbt_test__audit", "not_null_orders__Order_Id_", null]'
  spark: '[null, "Core_dbt_test__audit", "not_null_orders__Order_Id_", null]'
test.shop.not_null_orders__Order_Id_.9a04a583e8 config:
  bigquery spark databricks: '[null, "dbt_test__audit", null, null]'
'[r.is_delta, r.incorporate(is_delta=true).is_delta]':
  spark: '[None, True]'
? file_format_clause() ~ partition_cols('partitioned by') ~ clustered_cols('clustered by') ~ location_clause() ~ tblproperties_clause()
: spark: usingdeltapartitionedby(day)clusteredby(a,b)into4bucketslocation'/lake/probe'tblproperties('a'='1')
'[r.is_hive_metastore(), r.is_streaming_table, r.is_dlt, r.is_iceberg, r.temporary]':
  databricks: '[False, False, False, False, False]'
r.incorporate(is_delta=true).can_be_replaced:
  databricks: 'True'
adapter.quote('`a`'):
  databricks: '`a`'
adapter.get_behavior_flag_no_warn('use_materialization_v2'):
  databricks: 'False'
properties():
  trino: with(sorted_by=array['a'],format='delta')
r.relation_max_name_length():
  redshift: '127'
adapter.verify_database('sales'), adapter.use_show_apis():
  redshift: ('', False)
dist('Id') ~ dist('all') ~ sort(none, ['a', 'b']):
  redshift: diststylekeydistkey(id)diststyleallcompoundsortkey(a,b)
