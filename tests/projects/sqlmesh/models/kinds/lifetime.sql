MODEL (
  name shop.lifetime,
  kind INCREMENTAL_BY_UNIQUE_KEY (
    unique_key (customer_id, kind),
    batch_size 2,
    when_matched (WHEN MATCHED THEN UPDATE SET target.amount = target.amount + source.amount, target.last_day = source.last_day),
    merge_filter source.last_day >= @start_date
  ),
  -- SQLMesh has no MERGE on DuckDB.
  enabled @IF(@gateway = 'postgres', true, false)
);

SELECT customer_id, kind, SUM(amount)::INT AS amount, MAX(day) AS last_day
FROM shop.events
WHERE day BETWEEN @start_date AND @end_date
GROUP BY customer_id, kind
