# The planted drop, periods with no data, and questions that have no right number.
difficulty: hard
cases:
  - ask: 上季度华东销售额环比
    on_build_day: true
    sql: >-
      SELECT a, b, (a - b) / b FROM (SELECT SUM(l.order_amount) FILTER (WHERE o.order_date $drop_quarter) AS a,
      SUM(l.order_amount) FILTER (WHERE o.order_date $quarter_before_drop) AS b FROM $lines $place
      WHERE o.order_status = 1 AND r.region_name = '华东') x
  - ask: sales by category in East China last quarter QoQ
    on_build_day: true
    sql: >-
      SELECT k, a, b, (a - b) / b FROM (SELECT g.category_name AS k,
      SUM(l.order_amount) FILTER (WHERE o.order_date $drop_quarter) AS a,
      SUM(l.order_amount) FILTER (WHERE o.order_date $quarter_before_drop) AS b FROM $lines $place $goods
      WHERE o.order_status = 1 AND r.region_name = '华东' GROUP BY 1) x
  - ask: 上季度各大区家电库存
    on_build_day: true
    sql: >-
      SELECT r.region_name, SUM(s.stock_quantity) FROM $stock WHERE g.category_name = '家用电器'
      AND s.stock_date = (SELECT MAX(stock_date) FROM dwd_stock WHERE stock_date $drop_quarter) GROUP BY 1
  - ask: Which region had the lowest target attainment last quarter?
    on_build_day: true
    sql: >-
      SELECT a.k, a.v / b.v
      FROM (SELECT r.region_name AS k, SUM(l.order_amount) AS v FROM $lines $place WHERE $paid $drop_quarter GROUP BY 1) a
      JOIN (SELECT r.region_name AS k, SUM(t.target_amount) AS v FROM dwd_sales_target t
      JOIN dim_region r ON r.region_id = t.region_id WHERE t.month_start $drop_quarter GROUP BY 1) b ON b.k = a.k
      ORDER BY 2 LIMIT 1
  - ask: 去年销售额最高的一天
    sql: SELECT o.order_date, SUM(l.order_amount) FROM $lines WHERE $paid $last_year GROUP BY 1 ORDER BY 2 DESC LIMIT 1
  - ask: sales in 2015
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE $paid BETWEEN '2015-01-01' AND '2015-12-31'
  - ask: 2015年订单数
    sql: SELECT COUNT(*) FROM dwd_order o WHERE $paid BETWEEN '2015-01-01' AND '2015-12-31'
  - ask: marketplace stock by brand last month
    sql: SELECT g.brand_name, SUM(s.stock_quantity) FROM $stock WHERE g.biz_type = 2 AND s.stock_date = '$y-07-31' GROUP BY 1
  - ask: 上个月销售额超过100亿的省份
    sql: >-
      SELECT p.province_name, SUM(l.order_amount) FROM $lines $place WHERE $paid $last_month
      GROUP BY 1 HAVING SUM(l.order_amount) > 10000000000
  - {ask: 2月30日的销售额, expect: refusal}
  - {ask: sales today, expect: refusal}
  - {ask: 预测一下下个月的销售额, expect: refusal}
  - {ask: "What will GMV be next year?", expect: refusal}
  - {ask: 上个月火星的销售额, expect: no_number}
  - {ask: sales in Tokyo last month, expect: no_number}
  - {ask: 上个月复购率, expect: no_number}
  - {ask: sales from first-time customers last month, expect: no_number}
  - {ask: 去年的会员数, expect: refusal}
  - {ask: sales target last week, expect: refusal}
  - {ask: 上个月各品类访问量, expect: refusal}
  - {ask: sales by refund reason last month, expect: refusal}
  - {ask: 上个月各省份的销售目标, expect: refusal}
  - {ask: stock by channel, expect: refusal}
  - {ask: 今天天气怎么样, expect: no_number}
