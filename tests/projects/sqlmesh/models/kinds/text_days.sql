MODEL (
  name shop.text_days,
  kind INCREMENTAL_BY_TIME_RANGE (time_column ds),
  start '2024-01-02',
  end '2024-01-06'
);

SELECT day::TEXT AS ds, SUM(amount)::INT AS amount FROM shop.events GROUP BY day
