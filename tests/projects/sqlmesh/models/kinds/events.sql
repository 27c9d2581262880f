/* One row for each purchase. */
MODEL (
  name shop.events,
  kind INCREMENTAL_BY_TIME_RANGE (time_column day, batch_size 2, lookback 1),
  owner ann,
  tags (core, daily),
  grain id,
  audits (not_null(columns := (id, day)), unique_values(columns := id))
);

@IF(@runtime_stage = 'evaluating', INSERT INTO side.batches VALUES ('events', @start_ds, @end_ds));

SELECT
  id::INT, -- The purchase.
  -- Who made it.
  customer_id,
  kind,
  amount, /* In cents. */
  happened_at::DATE AS day,
FROM raw.events
WHERE happened_at BETWEEN @start_dtntz AND @end_dtntz;

@IF(@runtime_stage = 'creating', CREATE INDEX IF NOT EXISTS events_by_customer ON shop.events (customer_id));
