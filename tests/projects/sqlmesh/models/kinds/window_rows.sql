MODEL (name shop.window_rows, kind EMBEDDED);

SELECT customer_id, amount, day FROM shop.events WHERE day BETWEEN @start_date AND @end_date
