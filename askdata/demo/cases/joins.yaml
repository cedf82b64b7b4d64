difficulty: medium
cases:
  - ask: 上个月各大区销售额
    sql: SELECT r.region_name, SUM(l.order_amount) FROM $lines $place WHERE $paid $last_month GROUP BY 1
  - ask: Break down last quarter's revenue by category
    sql: SELECT g.category_name, SUM(l.order_amount) FROM $lines $goods WHERE $paid $last_quarter GROUP BY 1
  - ask: 今年每个省份的订单数
    sql: SELECT p.province_name, COUNT(*) FROM dwd_order o $place WHERE $paid $this_year GROUP BY 1
  - ask: units sold per brand in June
    sql: SELECT g.brand_name, SUM(l.quantity) FROM $lines $goods WHERE $paid $june GROUP BY 1
  - ask: 按会员等级看上月客单价
    sql: >-
      SELECT m.member_tier, SUM(l.order_amount) / COUNT(DISTINCT o.order_id) FROM $lines $member
      WHERE $paid $last_month GROUP BY 1
  - ask: gross margin by business type this year
    sql: >-
      SELECT g.biz_type, SUM(l.order_amount - l.cost_amount) / SUM(l.order_amount) FROM $lines $goods
      WHERE $paid $this_year GROUP BY 1
  - ask: 上个月各品类的订单数
    sql: SELECT g.category_name, COUNT(DISTINCT o.order_id) FROM $lines $goods WHERE $paid $last_month GROUP BY 1
  - ask: buyers by channel in the last 30 days
    sql: SELECT o.channel, COUNT(DISTINCT o.member_id) FROM dwd_order o WHERE $paid $last_30_days GROUP BY 1
  - ask: 上季度各大区各渠道的销售额
    sql: SELECT r.region_name, o.channel, SUM(l.order_amount) FROM $lines $place WHERE $paid $last_quarter GROUP BY 1, 2
  - ask: sales by region and category last week
    sql: >-
      SELECT r.region_name, g.category_name, SUM(l.order_amount) FROM $lines $place $goods
      WHERE $paid $last_week GROUP BY 1, 2
  - ask: 上半年各品类退款金额
    sql: SELECT g.category_name, SUM(f.refund_amount) FROM $refunds $goods WHERE f.refund_date $first_half GROUP BY 1
  - ask: refunds by region last month
    sql: SELECT r.region_name, SUM(f.refund_amount) FROM $refunds $place WHERE f.refund_date $last_month GROUP BY 1
  - ask: 今年退款金额按退款原因拆分
    sql: SELECT refund_reason, SUM(refund_amount) FROM dwd_refund WHERE refund_date $this_year GROUP BY 1
  - ask: members by region
    sql: >-
      SELECT r.region_name, COUNT(*) FROM dim_member m JOIN dim_province p ON p.province_code = m.province_code
      JOIN dim_region r ON r.region_id = p.region_id GROUP BY 1
  - ask: 各渠道会员数
    sql: SELECT channel, COUNT(*) FROM dim_member GROUP BY 1
  - ask: visits and sign-ups by region in July
    sql: SELECT r.region_name, SUM(t.visits), SUM(t.signups) FROM $traffic WHERE t.stat_date $last_month GROUP BY 1
  - ask: 上个月各大区的销售额和退款金额
    sql: >-
      SELECT a.k, a.v, b.v
      FROM (SELECT r.region_name AS k, SUM(l.order_amount) AS v FROM $lines $place WHERE $paid $last_month GROUP BY 1) a
      LEFT JOIN (SELECT r.region_name AS k, SUM(f.refund_amount) AS v FROM $refunds $place
      WHERE f.refund_date $last_month GROUP BY 1) b ON b.k = a.k
  - ask: refund rate by category last quarter
    sql: >-
      SELECT a.k, b.v / a.v
      FROM (SELECT g.category_name AS k, SUM(l.order_amount) AS v FROM $lines $goods WHERE $paid $last_quarter GROUP BY 1) a
      LEFT JOIN (SELECT g.category_name AS k, SUM(f.refund_amount) AS v FROM $refunds $goods
      WHERE f.refund_date $last_quarter GROUP BY 1) b ON b.k = a.k
  - ask: 上个月各大区目标完成率
    sql: >-
      SELECT a.k, a.v / b.v
      FROM (SELECT r.region_name AS k, SUM(l.order_amount) AS v FROM $lines $place WHERE $paid $last_month GROUP BY 1) a
      JOIN (SELECT r.region_name AS k, SUM(t.target_amount) AS v FROM dwd_sales_target t
      JOIN dim_region r ON r.region_id = t.region_id WHERE t.month_start = '$y-07-01' GROUP BY 1) b ON b.k = a.k
  - ask: sales and sales target by category in Q2
    sql: >-
      SELECT a.k, a.v, b.v
      FROM (SELECT g.category_name AS k, SUM(l.order_amount) AS v FROM $lines $goods WHERE $paid $last_quarter GROUP BY 1) a
      JOIN (SELECT category_name AS k, SUM(target_amount) AS v FROM dwd_sales_target
      WHERE month_start $last_quarter GROUP BY 1) b ON b.k = a.k
  - ask: 上月各渠道的访问量和订单数
    sql: >-
      SELECT a.channel, a.v, b.v
      FROM (SELECT channel, SUM(visits) AS v FROM dws_traffic_daily WHERE stat_date $last_month GROUP BY 1) a
      JOIN (SELECT o.channel, COUNT(*) AS v FROM dwd_order o WHERE $paid $last_month GROUP BY 1) b ON b.channel = a.channel
  - ask: monthly sales by channel in the first half
    sql: SELECT $month, o.channel, SUM(l.order_amount) FROM $lines WHERE $paid $first_half GROUP BY 1, 2
  - ask: 上个月各品牌库存金额
    sql: SELECT g.brand_name, SUM(s.stock_amount) FROM $stock WHERE s.stock_date = '$y-07-31' GROUP BY 1
  - ask: GMV by order status last month
    sql: SELECT o.order_status, SUM(l.order_amount) FROM $lines WHERE o.order_date $last_month GROUP BY 1
  - ask: 上个月各大区销售额同比
    sql: >-
      SELECT k, a, b, (a - b) / b FROM (SELECT r.region_name AS k,
      SUM(l.order_amount) FILTER (WHERE o.order_date $last_month) AS a,
      SUM(l.order_amount) FILTER (WHERE o.order_date $july_before) AS b
      FROM $lines $place WHERE o.order_status = 1 GROUP BY 1) x
  - ask: share of sales by channel last year
    sql: >-
      SELECT o.channel, SUM(l.order_amount), SUM(l.order_amount) / SUM(SUM(l.order_amount)) OVER () FROM $lines
      WHERE $paid $last_year GROUP BY 1
