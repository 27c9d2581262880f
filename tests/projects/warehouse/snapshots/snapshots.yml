snapshots:
  - name: history_by_check
    relation: ref('products')
    config:
      unique_key: [id, region]
      strategy: check
      check_cols: all
  - name: history_with_deletes
    relation: ref('products')
    config:
      unique_key: id
      strategy: check
      check_cols: [price]
      hard_deletes: new_record
      dbt_valid_to_current: cast('9999-12-31' as timestamp)
      snapshot_meta_column_names:
        dbt_valid_from: valid_from
        dbt_valid_to: valid_to
        dbt_scd_id: version_id
