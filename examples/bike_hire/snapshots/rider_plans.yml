snapshots:
  - name: rider_plans
    description: Each plan that a rider has had, and when.
    relation: ref('stg_riders')
    config:
      schema: history
      unique_key: rider_id
      strategy: timestamp
      updated_at: updated_at
