snapshots:
  - name: payment_history
    relation: source('raw', 'payments')
    config:
      strategy: timestamp
      unique_key: [id, day]
      updated_at: day
      hard_deletes: new_record
      snapshot_meta_column_names: {dbt_valid_to: ended_at}
