MODEL (
  name shop.history_by_own_time,
  kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns (name, tier), updated_at_name updated_at)
);

SELECT id::INT, name::TEXT, tier::TEXT, updated_at::TIMESTAMP FROM raw.customers
