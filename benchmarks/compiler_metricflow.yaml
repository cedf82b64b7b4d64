# The part of the demo that benchmarks/compiler.py asks about, as MetricFlow's semantic manifest.
# MetricFlow needs the time on the fact itself, which spares it a join that AskData makes.
- project_configuration:
    time_spines:
      - node_relation: {schema_name: main, alias: days}
        primary_column: {name: day, time_granularity: day}
- semantic_model:
    name: order_lines
    node_relation: {schema_name: main, alias: dwd_order_line}
    defaults: {agg_time_dimension: order_date}
    primary_entity: line
    entities:
      - {name: sale, type: foreign, expr: order_id}
      - {name: product, type: foreign, expr: product_id}
    dimensions: [{name: order_date, type: time, type_params: {time_granularity: day}}]
    measures:
      - {name: order_amount, agg: sum}
      - {name: order_ids, agg: count_distinct, expr: order_id}
- semantic_model:
    name: orders
    node_relation: {schema_name: main, alias: dwd_order}
    entities:
      - {name: sale, type: primary, expr: order_id}
      - {name: province, type: foreign, expr: province_code}
    dimensions: [{name: channel, type: categorical}, {name: order_status, type: categorical}]
- semantic_model:
    name: provinces
    node_relation: {schema_name: main, alias: dim_province}
    entities: [{name: province, type: primary, expr: province_code}]
    dimensions: [{name: province_name, type: categorical}]
- semantic_model:
    name: products
    node_relation: {schema_name: main, alias: dim_product}
    entities: [{name: product, type: primary, expr: product_id}]
    dimensions: [{name: category, type: categorical, expr: category_name}]
- semantic_model:
    name: refunds
    node_relation: {schema_name: main, alias: dwd_refund}
    defaults: {agg_time_dimension: refund_date}
    entities: [{name: refund, type: primary, expr: refund_id}]
    dimensions: [{name: refund_date, type: time, type_params: {time_granularity: day}}]
    measures: [{name: refund_amount, agg: sum}]
- metric: {name: gmv, type: simple, type_params: {measure: order_amount}}
- metric: {name: refunds, type: simple, type_params: {measure: refund_amount}}
- metric:
    name: sales
    type: simple
    type_params: {measure: order_amount}
    filter: "{{ Dimension('sale__order_status') }} = 1"
- metric:
    name: order_count
    type: simple
    type_params: {measure: order_ids}
    filter: "{{ Dimension('sale__order_status') }} = 1"
- metric: {name: average_order_value, type: ratio, type_params: {numerator: {name: sales}, denominator: {name: order_count}}}
- metric: {name: refund_rate, type: ratio, type_params: {numerator: {name: refunds}, denominator: {name: sales}}}
- metric:
    name: gmv_growth
    type: derived
    type_params:
      expr: (gmv - earlier) / NULLIF(ABS(earlier), 0)
      metrics: [{name: gmv}, {name: gmv, alias: earlier, offset_window: 1 year}]
