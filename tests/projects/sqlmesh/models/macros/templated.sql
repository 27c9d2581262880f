MODEL (name macros.templated, kind INCREMENTAL_BY_TIME_RANGE (time_column day));

JINJA_STATEMENT_BEGIN;
INSERT INTO side.batches SELECT 'templated', '{{ start_ds }}', '{{ end_ds }}' WHERE {{ start_millis }} > 0;
JINJA_END;

JINJA_QUERY_BEGIN;
SELECT
  day,
  {% for kind in ['food', 'toys'] %}{{ spent_on(kind) }} AS {{ kind }},{% endfor %}
  '{{ var('region') }}' AS region
FROM shop.events
WHERE day BETWEEN '{{ start_ds }}' AND @end_date
GROUP BY day;
JINJA_END;
