MODEL (name shop.monthly, kind INCREMENTAL_BY_TIME_RANGE (time_column first_day), cron '@monthly', start '2023-12-01');

SELECT @start_date AS first_day, @end_ds AS last_day, COUNT(*) AS purchases
FROM raw.events
WHERE happened_at BETWEEN @start_dtntz AND @end_dtntz
