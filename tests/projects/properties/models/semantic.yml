semantic_models:
  - name: payments
    model: ref('base')
    description: "{{ doc('money') }}"
    defaults: {agg_time_dimension: paid_on}
    config: {meta: {a: 1}}
    entities:
      - {name: payment, type: primary, expr: id}
    dimensions:
      - {name: paid_on, type: time, expr: day, type_params: {time_granularity: day}}
    measures:
      - {name: paid, agg: sum, expr: amount}
      - {name: payment_count, agg: count, expr: 1, create_metric: true}
metrics:
  - {name: revenue, label: Revenue, type: simple, type_params: {measure: paid}}
  - name: running_revenue
    label: Running revenue
    type: cumulative
    type_params: {measure: {name: paid, fill_nulls_with: 0}, cumulative_type_params: {window: 7 days}}
  - {name: average_payment, label: Average, type: ratio, type_params: {numerator: revenue, denominator: payment_count}}
  - name: growth
    label: Growth
    type: derived
    type_params:
      expr: revenue - before
      metrics: [revenue, {name: revenue, alias: before, offset_window: 1 month}]
  - {name: average_order, type: ratio, numerator: order_total, denominator: order_count}
  - {name: running_orders, type: cumulative, input_metric: order_count, grain_to_date: month}
saved_queries:
  - name: daily
    tags: nightly
    query_params:
      metrics: [revenue]
      group_by: ["TimeDimension('metric_time', 'day')"]
      where: ["{{ TimeDimension('metric_time', 'day') }} > '2024-01-01'"]
    exports:
      - {name: daily_revenue, config: {export_as: table}}
      - {name: elsewhere, config: {export_as: view, schema: reports, alias: revenue}}
