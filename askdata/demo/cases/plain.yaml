difficulty: easy
cases:
  - ask: 上个月销售额是多少
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE $paid $last_month
  - ask: What was our revenue last quarter?
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE $paid $last_quarter
  - ask: 昨天有多少订单数
    sql: SELECT COUNT(*) FROM dwd_order o WHERE $paid $yesterday
  - ask: How many orders did we have last week?
    sql: SELECT COUNT(*) FROM dwd_order o WHERE $paid $last_week
  - ask: 帮我看下今年的销量
    sql: SELECT SUM(l.quantity) FROM $lines WHERE $paid $this_year
  - ask: units sold in the last 7 days
    sql: SELECT SUM(l.quantity) FROM $lines WHERE $paid $last_7_days
  - ask: 近30天购买人数
    sql: SELECT COUNT(DISTINCT o.member_id) FROM dwd_order o WHERE $paid $last_30_days
  - ask: Show me gross profit for March
    sql: SELECT SUM(l.order_amount) - SUM(l.cost_amount) FROM $lines WHERE $paid BETWEEN '$y-03-01' AND '$y-03-31'
  - ask: 上半年退款金额
    sql: SELECT SUM(refund_amount) FROM dwd_refund WHERE refund_date $first_half
  - ask: refunds month to date
    sql: SELECT SUM(refund_amount) FROM dwd_refund WHERE refund_date $this_month
  - ask: 现在一共有多少会员数
    sql: SELECT COUNT(*) FROM dim_member
  - ask: How many new members did we get in Q1?
    sql: SELECT SUM(signups) FROM dws_traffic_daily WHERE stat_date $first_quarter
  - ask: 本季度访问量
    sql: SELECT SUM(visits) FROM dws_traffic_daily WHERE stat_date $this_quarter
  - ask: total sales
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE $paid $ever
  - ask: 去年双十一营业额
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE $paid BETWEEN '$p-11-01' AND '$p-11-11'
  - ask: orders during the 618 festival this year
    sql: SELECT COUNT(*) FROM dwd_order o WHERE $paid BETWEEN '$y-06-01' AND '$y-06-18'
  - ask: 今年每个月的销售额
    sql: SELECT $month, SUM(l.order_amount) FROM $lines WHERE $paid $this_year GROUP BY 1
  - ask: quarterly gross profit last year
    sql: SELECT $quarter, SUM(l.order_amount - l.cost_amount) FROM $lines WHERE $paid $last_year GROUP BY 1
  - ask: 最近7天每天的订单量
    sql: SELECT o.order_date, COUNT(*) FROM dwd_order o WHERE $paid $last_7_days GROUP BY 1
  - ask: visits by month over the last 3 months
    sql: >-
      SELECT CAST(date_trunc('month', stat_date) AS DATE), SUM(visits) FROM dws_traffic_daily
      WHERE stat_date $last_3_months GROUP BY 1
  - ask: 3月5日到4月10日的销售额
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE $paid BETWEEN '$y-03-05' AND '$y-04-10'
  - ask: sales since June 15
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE $paid BETWEEN '$y-06-15' AND '$y-08-19'
  - ask: 上個月的銷售額和訂單數
    sql: SELECT SUM(l.order_amount), COUNT(DISTINCT o.order_id) FROM $lines WHERE $paid $last_month
  - ask: AOV in July
    sql: SELECT SUM(l.order_amount) / COUNT(DISTINCT o.order_id) FROM $lines WHERE $paid $last_month
  - ask: 二季度毛利率怎么样
    sql: SELECT 1 - SUM(l.cost_amount) / SUM(l.order_amount) FROM $lines WHERE $paid $last_quarter
  - ask: average daily orders last month
    sql: SELECT COUNT(*) / 31 FROM dwd_order o WHERE $paid $last_month
  - ask: 本月日均销售额
    sql: SELECT SUM(l.order_amount) / 19 FROM $lines WHERE $paid $this_month
  - ask: sales in October
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE $paid BETWEEN '$p-10-01' AND '$p-10-31'
  - ask: 上月销售额环比
    sql: >-
      SELECT a, b, (a - b) / b FROM (SELECT SUM(l.order_amount) FILTER (WHERE o.order_date $last_month) AS a,
      SUM(l.order_amount) FILTER (WHERE o.order_date $june) AS b FROM $lines WHERE o.order_status = 1) x
  - ask: orders this month, year over year
    sql: >-
      SELECT a, b, (a - b) / b FROM (SELECT COUNT(*) FILTER (WHERE order_date $this_month) AS a,
      COUNT(*) FILTER (WHERE order_date BETWEEN '$p-08-01' AND '$p-08-19') AS b FROM dwd_order WHERE order_status = 1) x
