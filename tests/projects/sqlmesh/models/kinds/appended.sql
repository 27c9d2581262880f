MODEL (name shop.appended, kind INCREMENTAL_UNMANAGED);

SELECT @start_ds AS first_day, @end_ds AS last_day, COUNT(*) AS customers FROM raw.customers
