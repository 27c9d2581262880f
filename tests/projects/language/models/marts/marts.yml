groups:
  - name: finance
    owner: {name: Finance, email: finance@example.com}

models:
  - name: orders
    config: {access: private}
    data_tests:
      - has_rows:
          arguments: {at_least: 2}
    columns:
      - name: amount
        data_type: decimal(10, 2)
        config:
          tags: [money]
          meta: {unit: dollars}
        data_tests: [not_null]
  - name: customers
    access: public
    latest_version: 2
    columns:
      - name: customer_id
        data_tests: [unique]
      - name: joined
    versions:
      - v: 1
        deprecation_date: 2999-01-01 00:00:00+00:00
        config: {materialized: view}
      - v: 2
        columns:
          - {include: all, exclude: [joined]}
          - {name: is_member, description: Whether they pay dues.}
  - name: days
    time_spine: {standard_granularity_column: day}
    columns:
      - {name: day, granularity: day}

exposures:
  - name: weekly_report
    label: Weekly report
    type: dashboard
    maturity: high
    url: https://example.com/weekly
    owner: {email: finance@example.com}
    depends_on: ["ref('by_status')", "source('raw', 'customers')", "metric('revenue')"]

semantic_models:
  - name: orders
    model: ref('orders')
    config: {group: finance}
    defaults: {agg_time_dimension: placed_at}
    entities:
      - {name: order_id, type: primary}
      - {name: customer, type: foreign, expr: customer_id}
    dimensions:
      - {name: placed_at, type: time, type_params: {time_granularity: day}}
      - {name: status, type: categorical}
    measures:
      - {name: total, agg: sum, expr: amount}
      - {name: order_count, agg: sum, expr: 1, create_metric: true}

metrics:
  - name: revenue
    label: Revenue
    type: simple
    type_params: {measure: total}
    filter: "{{ Dimension('order_id__status') }} <> 'returned'"
  - name: average_order
    label: Average order
    type: ratio
    type_params: {numerator: revenue, denominator: order_count}
  - name: running_revenue
    label: Running revenue
    type: cumulative
    type_params:
      measure: total
      cumulative_type_params: {window: 7 days}
  - name: doubled
    label: Doubled
    type: derived
    type_params:
      expr: revenue * 2
      metrics: [{name: revenue}]

saved_queries:
  - name: revenue_by_day
    query_params:
      metrics: [revenue]
      group_by: ["TimeDimension('metric_time', 'day')"]
    exports:
      - {name: revenue_by_day, config: {export_as: table}}
