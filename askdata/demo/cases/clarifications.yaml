difficulty: medium
cases:
  - {ask: 上个月注册转化率, expect: clarification}
  - {ask: "What's our conversion rate this year?", expect: clarification}
  - {ask: 各渠道转化率, expect: clarification}
  - {ask: "How is East China doing?", expect: clarification}
  - {ask: 上个月华南的情况怎么样, expect: clarification}
  - {ask: 上个月销收额, expect: clarification}
  - {ask: revenu last month, expect: clarification}
  - {ask: sales growth last month, expect: clarification}
  - {ask: 上季度订单数增长了多少, expect: clarification}
  - {ask: top 5 provinces last month, expect: clarification}
  - ask: [上个月注册转化率, 注册页转化率]
    calibers: [signup_conversion:per_form]
    sql: SELECT SUM(signups) / SUM(form_opens) FROM dws_traffic_daily WHERE stat_date $last_month
  - ask: [sign-up conversion by region last quarter, visit conversion]
    calibers: [signup_conversion:per_visit]
    sql: SELECT r.region_name, SUM(t.signups) / SUM(t.visits) FROM $traffic WHERE t.stat_date $last_quarter GROUP BY 1
  - ask: [上个月转化率, 访问注册转化率, 今年小程序的注册转化率是多少]
    calibers: [signup_conversion:per_visit]
    sql: SELECT SUM(signups) / SUM(visits) FROM dws_traffic_daily WHERE channel = 'mini' AND stat_date $this_year
  - ask: ["How did Jiangsu do last month?", sales]
    sql: SELECT SUM(l.order_amount) FROM $lines $place WHERE p.province_name = '江苏省' AND $paid $last_month
  - ask: [上个月订单数增长率, 环比]
    sql: >-
      SELECT a, b, (a - b) / b FROM (SELECT COUNT(*) FILTER (WHERE order_date $last_month) AS a,
      COUNT(*) FILTER (WHERE order_date $june) AS b FROM dwd_order WHERE order_status = 1) x
  - ask: [conversion last month, refunds last quarter]
    sql: SELECT SUM(refund_amount) FROM dwd_refund WHERE refund_date $last_quarter
