MODEL (
  name shop.spending,
  kind FULL,
  description 'What each customer has spent.',
  column_descriptions (gross = 'With tax.'),
  audits (at_most(column := gross, bound := 100000))
);

WITH totals AS (SELECT customer_id, SUM(gross) AS gross FROM shop.taxed GROUP BY customer_id)
SELECT totals.customer_id AS Customer_Id, c.name, gross::DECIMAL(10, 2), gross > 50, @execution_ds AS as_of
FROM totals
LEFT JOIN shop.history_by_time AS c ON c.id = totals.customer_id AND c.valid_to IS NULL
ORDER BY 1
