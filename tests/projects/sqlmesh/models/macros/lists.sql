MODEL (name macros.lists, kind FULL);

@DEF(kinds, ['food', 'toys']);
@DEF(three, 1 + 2);
@DEF(twice, x -> x * 2);
@DEF(blend, (a, b) -> @twice(@a) + b);

SELECT
  id,
  @EACH(@kinds, k -> CASE WHEN kind = k THEN amount ELSE 0 END AS spent_on_@k),
  @EACH(@sizes, n -> amount * n AS times_@{n}_over),
  @EACH(@FILTER([1, 2, 3, 4], n -> n % 2 = 0), n -> id + n AS plus_@n),
  @EACH([(id, a), (amount, b)], (c, name) -> c AS copy_@name),
  @REDUCE(@EACH([id, amount, customer_id], c -> c * 2), (l, r) -> l + r) AS reduced,
  @IF(@minimum > 5 AND @region IN ('north', 'west'), 'big north', 'other') AS chosen,
  @IF(@minimum < 0, amount AS hidden),
  @IF(@VAR('absent') IS NULL, 1, 0) AS absent,
  @three * 3 AS unbracketed,
  @EVAL(@three * 3 + 0.5) AS evaluated,
  @twice(amount) AS doubled,
  @blend(id, amount) AS blended,
  @VAR('region') AS region,
  @VAR('absent', 'fallback') AS fallback,
  @note AS note,
  @gateway AS gateway,
  @'in the @{region}' AS phrase,
  @SQL('id + @minimum') AS made,
  'ann@example.com' AS untouched,
  id AS "in_@region"
FROM raw.events
WHERE @AND(amount>=@minimum, NULL, @OR(id < 6, id > 7, NULL)) AND id IN @sizes OR id = 9
