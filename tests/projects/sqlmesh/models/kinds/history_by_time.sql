MODEL (
  name shop.history_by_time,
  kind SCD_TYPE_2_BY_TIME (unique_key id)
);

SELECT id::INT, name::TEXT, tier::TEXT, updated_at::TIMESTAMP FROM raw.customers
