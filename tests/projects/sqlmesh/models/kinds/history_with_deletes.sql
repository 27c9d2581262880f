MODEL (
  name shop.history_with_deletes,
  kind SCD_TYPE_2 (
    unique_key id,
    invalidate_hard_deletes true,
    updated_at_as_valid_from true,
    valid_from_name since,
    valid_to_name ended
  )
);

SELECT id::INT, name::TEXT, tier::TEXT, updated_at::TIMESTAMP FROM raw.customers
