difficulty: medium
cases:
  - ask: 上个月GMV
    calibers: [gmv:company]
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE o.order_date $last_month
  - ask: gross merchandise value year to date
    calibers: [gmv:company]
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE o.order_date $this_year
  - ask: 去年市场口径GMV
    calibers: [gmv:marketing]
    sql: SELECT SUM(l.list_amount) FROM $lines WHERE o.order_date $last_year
  - ask: marketing GMV by channel last month
    calibers: [gmv:marketing]
    sql: SELECT o.channel, SUM(l.list_amount) FROM $lines WHERE o.order_date $last_month GROUP BY 1
  - ask: 按公司口径，上季度华北的成交额是多少
    calibers: [gmv:company]
    sql: SELECT SUM(l.order_amount) FROM $lines $place WHERE r.region_name = '华北' AND o.order_date $last_quarter
  - ask: company GMV and marketing GMV in June
    sql: SELECT SUM(l.order_amount), SUM(l.list_amount) FROM $lines WHERE o.order_date $june
  - ask: 上个月GMV和销售额
    sql: >-
      SELECT SUM(l.order_amount), SUM(l.order_amount) FILTER (WHERE o.order_status = 1) FROM $lines
      WHERE o.order_date $last_month
  - ask: GMV of cancelled orders last quarter
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE o.order_status = 2 AND o.order_date $last_quarter
  - ask: 上个月净销售额
    sql: >-
      SELECT (SELECT SUM(l.order_amount) FROM $lines WHERE $paid $last_month)
      - (SELECT SUM(refund_amount) FROM dwd_refund WHERE refund_date $last_month)
  - ask: What was the refund rate in the first half?
    sql: >-
      SELECT (SELECT SUM(refund_amount) FROM dwd_refund WHERE refund_date $first_half)
      / (SELECT SUM(l.order_amount) FROM $lines WHERE $paid $first_half)
  - ask: 上个月访问注册转化率
    calibers: [signup_conversion:per_visit]
    sql: SELECT SUM(signups) / SUM(visits) FROM dws_traffic_daily WHERE stat_date $last_month
  - ask: form conversion by channel last quarter
    calibers: [signup_conversion:per_form]
    sql: SELECT channel, SUM(signups) / SUM(form_opens) FROM dws_traffic_daily WHERE stat_date $last_quarter GROUP BY 1
  - ask: 上季度库存
    sql: SELECT SUM(stock_quantity) FROM dwd_stock WHERE stock_date = '$y-06-30'
  - ask: inventory value by month in the first half
    sql: >-
      SELECT CAST(date_trunc('month', stock_date) AS DATE), SUM(stock_amount) FROM dwd_stock
      WHERE stock_date $first_half AND stock_date = last_day(stock_date) GROUP BY 1
  - ask: 各大区库存量
    sql: >-
      SELECT r.region_name, SUM(s.stock_quantity) FROM $stock
      WHERE s.stock_date = (SELECT MAX(stock_date) FROM dwd_stock WHERE stock_date $ever) GROUP BY 1
  - ask: sales target this year
    sql: SELECT SUM(target_amount) FROM dwd_sales_target WHERE month_start BETWEEN '$y-01-01' AND '$y-12-01'
  - ask: 本月目标完成率
    sql: >-
      SELECT (SELECT SUM(l.order_amount) FROM $lines WHERE $paid $this_month)
      / (SELECT SUM(target_amount) FROM dwd_sales_target WHERE month_start = '$y-08-01')
  - ask: target attainment
    sql: >-
      SELECT (SELECT SUM(l.order_amount) FROM $lines WHERE $paid $this_year)
      / (SELECT SUM(target_amount) FROM dwd_sales_target WHERE month_start BETWEEN '$y-01-01' AND '$y-12-01')
  - ask: 上半年每个季度的购买人数
    sql: SELECT $quarter, COUNT(DISTINCT o.member_id) FROM dwd_order o WHERE $paid $first_half GROUP BY 1
  - ask: net revenue from the livestream last month
    sql: >-
      SELECT (SELECT SUM(l.order_amount) FROM $lines WHERE o.channel = 'live' AND $paid $last_month)
      - (SELECT SUM(f.refund_amount) FROM $refunds WHERE o.channel = 'live' AND f.refund_date $last_month)
  - {ask: GMV是什么意思, expect: answer, intent: caliber}
  - {ask: "How is refund rate defined?", expect: answer, intent: caliber}
