MODEL (name macros.united, kind FULL);

@UNION('distinct', shop.history_by_time, shop.history_with_deletes, raw.customers)
