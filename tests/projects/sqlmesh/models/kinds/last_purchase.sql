MODEL (name shop.last_purchase, kind INCREMENTAL_BY_UNIQUE_KEY (unique_key customer_id, batch_size 3));

SELECT customer_id, MAX(day) AS last_day, SUM(amount)::INT AS amount FROM shop.window_rows GROUP BY customer_id
