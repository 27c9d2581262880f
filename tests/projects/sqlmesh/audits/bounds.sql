AUDIT (name at_most, defaults (bound = 3));
SELECT * FROM @this_model WHERE @column > @bound;
