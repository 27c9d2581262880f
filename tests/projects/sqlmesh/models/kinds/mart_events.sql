MODEL (name mart.events);

SELECT events.kind, COUNT(*) AS purchases, MAX(u.note) AS note
FROM shop.events CROSS JOIN raw.undeclared AS u
GROUP BY events.kind
