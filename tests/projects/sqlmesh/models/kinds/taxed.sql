MODEL (name shop.taxed, kind EMBEDDED);

SELECT e.customer_id, e.amount * (1 + COALESCE(shop.rates.rate, 0)) AS gross
FROM shop.events AS e LEFT JOIN shop.rates ON e.kind = rates.kind
