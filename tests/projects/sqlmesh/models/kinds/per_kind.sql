MODEL (
  name @{place}.@{kind}_sales,
  kind FULL,
  blueprints ((place := mart, kind := 'food', factor := 2), (place := shop, kind := 'toys', factor := 3))
);

SELECT @kind AS kind, SUM(amount) * @factor AS @{kind}_total, @BLUEPRINT_VAR('missing', 7) AS fallback
FROM shop.events WHERE kind = @kind
