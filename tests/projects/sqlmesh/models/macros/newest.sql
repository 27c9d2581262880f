MODEL (name macros.newest, kind FULL);

WITH newest AS (@DEDUPLICATE(raw.events, [customer_id, kind], ['happened_at DESC', 'id']))
SELECT id, customer_id, kind FROM newest
