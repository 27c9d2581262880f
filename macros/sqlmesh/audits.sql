-- SQLMesh's built-in audits, under its names and with its arguments. Each selects what is wrong, in SQL that
-- every dialect reads alike.

AUDIT (name not_null, defaults (condition := TRUE));
SELECT * FROM @this_model WHERE (@condition) AND (@OR(@EACH(@columns, plait_item -> (plait_item) IS NULL)));

AUDIT (name at_least_one, defaults (condition := TRUE));
SELECT COUNT(*) AS row_count FROM @this_model WHERE @condition HAVING COUNT(*) > 0 AND COUNT(@column) = 0;

AUDIT (name not_null_proportion, defaults (condition := TRUE));
SELECT COUNT(*) AS row_count, COUNT(@column) AS filled_count
FROM @this_model WHERE @condition
HAVING COUNT(@column) <= COUNT(*) * (@threshold);

AUDIT (name number_of_rows, defaults (condition := TRUE));
SELECT COUNT(*) AS row_count FROM @this_model WHERE @condition HAVING COUNT(*) <= (@threshold);

AUDIT (name forall, defaults (condition := TRUE));
SELECT * FROM @this_model WHERE (@condition) AND NOT (@AND(@EACH(@criteria, plait_item -> plait_item)));

AUDIT (name not_constant, defaults (condition := TRUE));
SELECT COUNT(DISTINCT @column) AS value_count FROM @this_model WHERE @condition HAVING COUNT(DISTINCT @column) < 2;

AUDIT (name unique_values, defaults (condition := TRUE));
SELECT * FROM (
  SELECT @REDUCE(
    @EACH(@columns, plait_item -> ROW_NUMBER() OVER (PARTITION BY plait_item ORDER BY plait_item) > 1),
    (plait_left, plait_right) -> plait_left OR plait_right
  ) AS plait_is_repeat, @EACH(@columns, plait_item -> plait_item)
  FROM @this_model WHERE @condition
) AS numbered
WHERE plait_is_repeat;

AUDIT (name unique_combination_of_columns, defaults (condition := TRUE));
SELECT @EACH(@columns, plait_item -> plait_item), COUNT(*) AS row_count
FROM @this_model WHERE @condition
GROUP BY @EACH(@columns, plait_item -> plait_item) HAVING COUNT(*) >= 2;

AUDIT (name accepted_values, defaults (condition := TRUE));
SELECT * FROM @this_model WHERE (@condition) AND NOT (@column) IN (@EACH(@is_in, plait_item -> plait_item));

AUDIT (name not_accepted_values, defaults (condition := TRUE));
SELECT * FROM @this_model WHERE (@condition) AND (@column) IN (@EACH(@is_in, plait_item -> plait_item));

AUDIT (name accepted_range, defaults (condition := TRUE, min_v := NULL, max_v := NULL, inclusive := TRUE));
SELECT * FROM @this_model
WHERE (@condition) AND NOT @IF(@inclusive, (@column) BETWEEN @min_v AND @max_v, ((@column) > @min_v AND (@column) < @max_v));

AUDIT (name sequential_values, defaults (condition := TRUE, interval := 1));
SELECT * FROM (
  SELECT @column AS this_value, LAG(@column) OVER (ORDER BY @column) AS value_before FROM @this_model WHERE @condition
) AS steps
WHERE this_value <> value_before + @interval;

AUDIT (name mutually_exclusive_ranges, defaults (condition := TRUE, partition_clause := ''));
SELECT * FROM (
  SELECT
    @lower_bound_column AS range_start,
    @upper_bound_column AS range_end,
    LEAD(@lower_bound_column) OVER (@SQL('@partition_clause') ORDER BY @lower_bound_column, @upper_bound_column) AS next_start,
    LEAD(1) OVER (@SQL('@partition_clause') ORDER BY @lower_bound_column, @upper_bound_column) AS has_next
  FROM @this_model WHERE @condition
) AS ranges
WHERE (range_start <= range_end AND (has_next IS NULL OR range_end <= next_start)) IS NOT TRUE;

AUDIT (name not_empty_string, defaults (condition := TRUE));
SELECT * FROM @this_model WHERE (@condition) AND (@column) = '';

AUDIT (name string_length_equal, defaults (condition := TRUE));
SELECT * FROM @this_model WHERE (@condition) AND LENGTH(@column) <> (@v);

AUDIT (name string_length_between, defaults (condition := TRUE, min_v := NULL, max_v := NULL, inclusive := TRUE));
SELECT * FROM @this_model
WHERE (@condition)
  AND NOT @IF(@inclusive, LENGTH(@column) BETWEEN @min_v AND @max_v, (LENGTH(@column) > @min_v AND LENGTH(@column) < @max_v));

AUDIT (name valid_uuid, defaults (condition := TRUE));
SELECT * FROM @this_model
WHERE (@condition)
  AND NOT @plait_matches(LOWER(CAST(@column AS VARCHAR)), '^[a-f0-9]{8}-[a-f0-9]{4}-[1-5][a-f0-9]{3}-[89ab][a-f0-9]{3}-[a-f0-9]{12}$');

AUDIT (name valid_email, defaults (condition := TRUE));
SELECT * FROM @this_model
WHERE (@condition) AND NOT @plait_matches(@column, '^[-+._0-9A-Za-z]+@[-0-9A-Za-z]+[.][-.0-9A-Za-z]+$');

AUDIT (name valid_url, defaults (condition := TRUE));
SELECT * FROM @this_model
WHERE (@condition) AND NOT @plait_matches(@column, '^(ftp|http|https)://[^#$./?[:space:]].[^[:space:]]*$');

AUDIT (name valid_http_method, defaults (condition := TRUE));
SELECT * FROM @this_model
WHERE (@condition) AND (@column) NOT IN ('CONNECT', 'DELETE', 'GET', 'HEAD', 'OPTIONS', 'PATCH', 'POST', 'PUT', 'TRACE');

AUDIT (name match_regex_pattern_list, defaults (condition := TRUE));
SELECT * FROM @this_model WHERE (@condition) AND NOT (@OR(@EACH(@patterns, plait_item -> @plait_matches(@column, plait_item))));

AUDIT (name not_match_regex_pattern_list, defaults (condition := TRUE));
SELECT * FROM @this_model WHERE (@condition) AND (@OR(@EACH(@patterns, plait_item -> @plait_matches(@column, plait_item))));

AUDIT (name match_like_pattern_list, defaults (condition := TRUE));
SELECT * FROM @this_model WHERE (@condition) AND NOT (@OR(@EACH(@patterns, plait_item -> (@column) LIKE plait_item)));

AUDIT (name not_match_like_pattern_list, defaults (condition := TRUE));
SELECT * FROM @this_model WHERE (@condition) AND (@OR(@EACH(@patterns, plait_item -> (@column) LIKE plait_item)));

AUDIT (name mean_in_range, defaults (condition := TRUE, min_v := NULL, max_v := NULL, inclusive := TRUE));
SELECT AVG(@column) AS mean FROM @this_model WHERE @condition
HAVING NOT @IF(@inclusive, AVG(@column) BETWEEN @min_v AND @max_v, (AVG(@column) > @min_v AND AVG(@column) < @max_v));

AUDIT (name stddev_in_range, defaults (condition := TRUE, min_v := NULL, max_v := NULL, inclusive := TRUE));
SELECT STDDEV(@column) AS deviation FROM @this_model WHERE @condition
HAVING NOT @IF(@inclusive, STDDEV(@column) BETWEEN @min_v AND @max_v, (STDDEV(@column) > @min_v AND STDDEV(@column) < @max_v));

-- The condition picks the rows that set the norm. All rows are held to it.
AUDIT (name z_score, defaults (condition := TRUE));
SELECT @column AS outlier
FROM @this_model
CROSS JOIN (SELECT AVG(@column) AS plait_mean, STDDEV(@column) AS plait_deviation FROM @this_model WHERE @condition) AS norm
WHERE plait_deviation > 0 AND ABS((@column) - plait_mean) / NULLIF(plait_deviation, 0) > (@threshold);

-- How far the values of one column are from being spread as those of the other.
AUDIT (name kl_divergence, defaults (condition := TRUE));
WITH sample_rows AS (SELECT @column AS seen, @target_column AS expected FROM @this_model WHERE @condition),
seen_counts AS (SELECT seen, COUNT(*) * 1e0 AS times FROM sample_rows GROUP BY seen),
expected_counts AS (SELECT expected, COUNT(*) * 1e0 AS times FROM sample_rows GROUP BY expected),
measured AS (
  SELECT SUM(s.times * LN(s.times / e.times)) / (SELECT COUNT(*) FROM sample_rows) AS divergence
  FROM seen_counts AS s JOIN expected_counts AS e ON s.seen = e.expected
)
SELECT divergence FROM measured WHERE divergence > (@threshold);

-- As in SQLMesh, the sum is over the pairs of values that occur.
AUDIT (name chi_square, defaults (condition := TRUE, dependent := TRUE));
WITH pairs AS (
  SELECT @column_a AS a_value, @column_b AS b_value, COUNT(*) * 1e0 AS times
  FROM @this_model
  WHERE (@condition) AND (@column_a) IS NOT NULL AND (@column_b) IS NOT NULL
  GROUP BY 1, 2
), expectations AS (
  SELECT times, SUM(times) OVER (PARTITION BY a_value) * SUM(times) OVER (PARTITION BY b_value) / SUM(times) OVER () AS by_chance
  FROM pairs
), measured AS (SELECT SUM(POWER(times - by_chance, 2) / by_chance) AS statistic FROM expectations)
SELECT statistic FROM measured WHERE @IF(@dependent, statistic <= @critical_value, statistic > @critical_value);
