models:
  - name: trips
    description: One row for each finished trip, with its fare.
    columns:
      - name: trip_id
        data_tests: [unique, not_null]
      - name: fare_cents
        description: "{{ doc('fare_cents') }}"
        data_tests: [not_null]

  - name: station_days
    description: The trips that began at each station on each day.
    columns:
      - name: fare_cents
        description: "{{ doc('fare_cents') }}"

  - name: riders
    description: One row for each rider, with their totals.
    columns:
      - name: rider_id
        data_tests: [unique, not_null]

unit_tests:
  - name: only_minutes_beyond_the_plan_are_charged
    model: trips
    overrides:
      macros:
        is_incremental: false
    given:
      - input: ref('stg_riders')
        rows:
          - {rider_id: 1, free_minutes: 30, cents_per_minute: 15}
      - input: ref('stg_trips')
        rows:
          - {trip_id: 1, rider_id: 1, minutes: 20, ended_at: "2024-05-01 08:20:00"}
          - {trip_id: 2, rider_id: 1, minutes: 34, ended_at: "2024-05-01 09:34:00"}
    expect:
      rows:
        - {trip_id: 1, fare_cents: 100}
        - {trip_id: 2, fare_cents: 160}

exposures:
  - name: dock_planning
    type: dashboard
    description: Where to add docks next.
    owner: {name: Operations}
    depends_on: [ref('station_days')]
