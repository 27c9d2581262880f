MODEL (
  name shop.partial_days,
  kind INCREMENTAL_BY_TIME_RANGE (time_column happened_at),
  cron '@hourly',
  interval_unit 'day',
  allow_partials true
);

SELECT id, amount, happened_at FROM raw.events WHERE happened_at BETWEEN @start_ts AND @end_ts
