MODEL (
  name shop.history_of_all,
  kind SCD_TYPE_2_BY_COLUMN (unique_key (id, name), columns *, execution_time_as_valid_from true)
);

SELECT id::INT, name::TEXT, tier::TEXT, updated_at::TIMESTAMP FROM raw.customers
