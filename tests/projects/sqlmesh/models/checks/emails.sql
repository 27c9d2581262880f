MODEL (
  name checks.emails,
  -- PostgreSQL refuses SQLMesh's pattern for this audit.
  enabled @IF(@gateway = 'duckdb', true, false),
  audits (
    valid_email_non_blocking(column := email, condition := id IN (1, 3)),
    valid_email_non_blocking(column := email),
  )
);

SELECT id, email FROM checks.samples
