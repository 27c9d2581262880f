MODEL (name shop.by_kind, kind INCREMENTAL_BY_PARTITION, partitioned_by kind);

SELECT kind, id, amount FROM shop.events WHERE day BETWEEN @start_date AND @end_date
