MODEL (
  name checks.on_duckdb,
  -- PostgreSQL refuses SQLMesh's SQL for these audits.
  enabled @IF(@gateway = 'duckdb', true, false),
  audits (
    valid_email_non_blocking(column := email, condition := id IN (1, 3)),
    valid_email_non_blocking(column := email),
    chi_square_non_blocking(column_a := colour, column_b := shade, critical_value := 1),
    chi_square_non_blocking(column_a := colour, column_b := shade, critical_value := 1, dependent := false),
    chi_square_non_blocking(column_a := colour, column_b := shade, critical_value := 3.8),
  )
);

SELECT id, email, colour, shade FROM checks.samples
