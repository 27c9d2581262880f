MODEL (name macros.helpers, kind FULL);

SELECT
  @STAR(checks.samples, s, exclude := [email, url, uuid, method, blank], prefix := 'of_', suffix := '_'),
  @GENERATE_SURROGATE_KEY(id, maybe, word) AS surrogate,
  @SAFE_ADD(maybe, blank) AS added,
  @SAFE_SUB(size, maybe, id) AS subtracted,
  @SAFE_DIV(size + 1, low) AS divided,
  @HAVERSINE_DISTANCE(id, low, size, high) AS miles,
  @HAVERSINE_DISTANCE(id, low, size, high, 'km') AS kilometres
FROM checks.samples AS s
