MODEL (name macros.times, kind INCREMENTAL_BY_TIME_RANGE (time_column start_date));

SELECT
  @start_dt AS start_dt, @start_dtntz AS start_dtntz, @start_date AS start_date,
  @start_ds AS start_ds, @start_ts AS start_ts, @start_tstz AS start_tstz,
  @start_epoch::DOUBLE PRECISION AS start_epoch, @start_millis::BIGINT AS start_millis, @start_hour AS start_hour,
  @end_dt AS end_dt, @end_dtntz AS end_dtntz, @end_date AS end_date,
  @end_ds AS end_ds, @end_ts AS end_ts, @end_tstz AS end_tstz,
  @end_epoch::DOUBLE PRECISION AS end_epoch, @end_millis::BIGINT AS end_millis, @end_hour AS end_hour,
  @execution_dt AS execution_dt, @execution_dtntz AS execution_dtntz, @execution_date AS execution_date,
  @execution_ds AS execution_ds, @execution_ts AS execution_ts, @execution_tstz AS execution_tstz,
  @execution_epoch::DOUBLE PRECISION AS execution_epoch, @execution_millis::BIGINT AS execution_millis, @execution_hour AS execution_hour
