MODEL (
  name shop.number_days,
  kind INCREMENTAL_BY_TIME_RANGE (time_column (day_number, @day_format)),
  cron '0 5 * * *'
);

SELECT REPLACE(day::TEXT, '-', '')::INT AS day_number, COUNT(*) AS purchases
FROM shop.events
WHERE day BETWEEN @start_date AND @end_date
GROUP BY 1
