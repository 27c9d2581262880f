MODEL (
  name shop.hourly,
  kind INCREMENTAL_BY_TIME_RANGE (time_column happened_at),
  cron '0 */6 * * *',
  start '2024-01-02 05:00:00'
);

-- It has no filter of its own, so the kind's must do.
SELECT id, amount, happened_at FROM raw.events
