MODEL (name macros.calendar, kind FULL);

WITH weeks AS (@DATE_SPINE('week', '2024-01-01', '2024-01-22')),
quarters AS (@DATE_SPINE('quarter', '2023-01-01', '2024-01-01'))
SELECT date_week::DATE AS day FROM weeks UNION ALL SELECT date_quarter::DATE FROM quarters
