difficulty: hard
cases:
  - ask: [上个月华东销售额, 那华南呢]
    sql: SELECT SUM(l.order_amount) FROM $lines $place WHERE r.region_name = '华南' AND $paid $last_month
  - ask: [orders in Zhejiang last month, "what about June?"]
    sql: SELECT COUNT(*) FROM dwd_order o $place WHERE p.province_name = '浙江省' AND $paid $june
  - ask: [上季度美妆的销售额, 毛利呢]
    sql: >-
      SELECT SUM(l.order_amount - l.cost_amount) FROM $lines $goods
      WHERE g.category_name = '美妆个护' AND $paid $last_quarter
  - ask: [sales in Central China this year, by category]
    sql: >-
      SELECT g.category_name, SUM(l.order_amount) FROM $lines $place $goods
      WHERE r.region_name = '华中' AND $paid $this_year GROUP BY 1
  - ask: [上个月各品类销量, 换成按渠道]
    sql: SELECT o.channel, SUM(l.quantity) FROM $lines WHERE $paid $last_month GROUP BY 1
  - ask: [sales by region last month, and by channel]
    sql: SELECT r.region_name, o.channel, SUM(l.order_amount) FROM $lines $place WHERE $paid $last_month GROUP BY 1, 2
  - ask: [上个月北京的订单数, 再加上天津]
    sql: SELECT COUNT(*) FROM dwd_order o $place WHERE p.province_name IN ('北京市', '天津市') AND $paid $last_month
  - ask: [East China GMV last quarter, compare with South China]
    sql: >-
      SELECT r.region_name, SUM(l.order_amount) FROM $lines $place
      WHERE r.region_name IN ('华东', '华南') AND o.order_date $last_quarter GROUP BY 1
  - ask: [今年各品牌销售额, 只看前三]
    ordered: true
    sql: SELECT g.brand_name, SUM(l.order_amount) FROM $lines $goods WHERE $paid $this_year GROUP BY 1 ORDER BY 2 DESC LIMIT 3
  - ask: [visits last month, "year over year?"]
    sql: >-
      SELECT a, b, (a - b) / b FROM (SELECT SUM(visits) FILTER (WHERE stat_date $last_month) AS a,
      SUM(visits) FILTER (WHERE stat_date $july_before) AS b FROM dws_traffic_daily) x
  - ask: [上个月华东自营销售额, 不限大区]
    sql: SELECT SUM(l.order_amount) FROM $lines $goods WHERE g.biz_type = 1 AND $paid $last_month
  - ask: [sales last year, "and in March?"]
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE $paid BETWEEN '$p-03-01' AND '$p-03-31'
  - ask: [3月销售额, 改成4月]
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE $paid BETWEEN '$y-04-01' AND '$y-04-30'
  - ask: [sales in Tibet last month, "How many orders did we have last quarter?"]
    sql: SELECT COUNT(*) FROM dwd_order o WHERE $paid $last_quarter
  - ask: [上个月市场口径GMV, 按大区看, 上季度呢]
    calibers: [gmv:marketing]
    sql: SELECT r.region_name, SUM(l.list_amount) FROM $lines $place WHERE o.order_date $last_quarter GROUP BY 1
  - ask: [sales last month, only the App, just gold members, by region]
    sql: >-
      SELECT r.region_name, SUM(l.order_amount) FROM $lines $place $member
      WHERE o.channel = 'app' AND m.member_tier = 3 AND $paid $last_month GROUP BY 1
  - ask: [上半年销售额, 按月看, 只看母婴, 去掉广东]
    sql: >-
      SELECT $month, SUM(l.order_amount) FROM $lines $place $goods
      WHERE g.category_name = '母婴用品' AND p.province_name <> '广东省' AND $paid $first_half GROUP BY 1
  - ask: [sales by channel in June, also show orders]
    sql: SELECT o.channel, SUM(l.order_amount), COUNT(DISTINCT o.order_id) FROM $lines WHERE $paid $june GROUP BY 1
  - ask: [上个月华北的退款金额, "what about Northeast China?"]
    sql: SELECT SUM(f.refund_amount) FROM $refunds $place WHERE r.region_name = '东北' AND f.refund_date $last_month
  - ask: [top 3 provinces by sales last quarter, bottom 3 instead]
    ordered: true
    sql: SELECT p.province_name, SUM(l.order_amount) FROM $lines $place WHERE $paid $last_quarter GROUP BY 1 ORDER BY 2 LIMIT 3
  - ask: [上个月GMV, 换成市场口径GMV]
    calibers: [gmv:marketing]
    sql: SELECT SUM(l.list_amount) FROM $lines WHERE o.order_date $last_month
  - ask: [monthly orders last year, quarterly instead]
    sql: SELECT $quarter, COUNT(*) FROM dwd_order o WHERE $paid $last_year GROUP BY 1
  - ask: [上个月直播的销售额, 谢谢, 官网呢]
    sql: SELECT SUM(l.order_amount) FROM $lines WHERE o.channel = 'web' AND $paid $last_month
  - ask: [Electronics sales last month, "what does sales mean?", by brand]
    sql: >-
      SELECT g.brand_name, SUM(l.order_amount) FROM $lines $goods
      WHERE g.category_name = '手机数码' AND $paid $last_month GROUP BY 1
  - ask: [上个月食品的销量, 环比呢]
    sql: >-
      SELECT a, b, (a - b) / b FROM (SELECT SUM(l.quantity) FILTER (WHERE o.order_date $last_month) AS a,
      SUM(l.quantity) FILTER (WHERE o.order_date $june) AS b FROM $lines $goods
      WHERE o.order_status = 1 AND g.category_name = '食品饮料') x
  - ask: [stock by category last quarter, "and last month?"]
    sql: SELECT g.category_name, SUM(s.stock_quantity) FROM $stock WHERE s.stock_date = '$y-07-31' GROUP BY 1
  - ask: [上季度长三角销售额, 京津冀呢]
    sql: >-
      SELECT SUM(l.order_amount) FROM $lines $place
      WHERE p.province_name IN ('北京市', '天津市', '河北省') AND $paid $last_quarter
  - ask: [sales by category last month, excluding Electronics, top 2]
    ordered: true
    sql: >-
      SELECT g.category_name, SUM(l.order_amount) FROM $lines $goods
      WHERE g.category_name <> '手机数码' AND $paid $last_month GROUP BY 1 ORDER BY 2 DESC LIMIT 2
