models:
  - name: stg_stations
    description: One row for each docking station.
    columns:
      - name: station_id
        data_tests: [unique, not_null]

  - name: stg_riders
    description: One row for each rider, with the prices of their plan.
    columns:
      - name: rider_id
        data_tests: [unique, not_null]
      - name: plan
        data_tests:
          - accepted_values:
              arguments:
                values: [annual, monthly, casual]

  - name: stg_trips
    description: One row for each trip. One still under way has no end.
    columns:
      - name: trip_id
        data_tests: [unique, not_null]
      - name: from_station_id
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_stations')
                field: station_id
