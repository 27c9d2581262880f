MODEL (
  name shop.history_by_column,
  kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns (tier), invalidate_hard_deletes true)
);

SELECT id::INT, name::TEXT, tier::TEXT, updated_at::TIMESTAMP FROM raw.customers
