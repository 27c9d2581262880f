MODEL (name macros.pivoted, kind VIEW);

SELECT
  customer_id,
  @PIVOT(kind, ['food', 'toys']),
  @PIVOT(amount, [10, 30], agg := 'MAX', cmp := '>', prefix := 'over_', then_value := amount, else_value := NULL)
FROM shop.events
GROUP BY customer_id
