MODEL (
  name shop.running_total,
  kind INCREMENTAL_BY_TIME_RANGE (time_column day, batch_size 1),
  columns (day DATE, total BIGINT)
);

SELECT
  @start_date AS day,
  COALESCE((SELECT MAX(total) FROM shop.running_total WHERE day = @start_date - 1), 0)
    + COALESCE((SELECT SUM(amount) FROM shop.events WHERE day = @start_date), 0) AS total
