MODEL (name macros.clauses, kind FULL);

@WITH(TRUE) big AS (SELECT * FROM raw.events @WHERE(@minimum > 0) amount >= @minimum @LIMIT(FALSE) 1)
SELECT kind, COUNT(*) AS purchases
FROM big
LEFT OUTER @JOIN(1 = 2) raw.undeclared AS u ON u.missing = big.id
INNER @JOIN(TRUE) raw.customers AS c ON c.id = big.customer_id
@WHERE(FALSE) amount < 0
@GROUP_BY(TRUE) kind
@HAVING(FALSE) COUNT(*) > 100
@ORDER_BY(TRUE) kind DESC
@LIMIT(TRUE) 2
