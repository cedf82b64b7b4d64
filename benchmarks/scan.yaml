# The tables, definitions and cases of benchmarks/scan.py. Direct SQL is written for DuckDB, and transpiled for
# ClickHouse unless that has a better way. Its joins keep every fact row, as the compiler's must.
tables:
  duckdb:
    - CREATE TABLE stores AS SELECT i::INT AS id, 'region ' || i % 7 AS region FROM range(500) t(i)
    - >-
      CREATE TABLE sales AS SELECT DATE '2023-01-01' + (i * 1096 // 10000000)::INT AS day,
      (hash(i) % 500)::INT AS store_id, (hash(i + 1) % 200000)::INT AS buyer_id, (hash(i + 2) % 4)::INT AS channel,
      (hash(i + 3) % 99999 / 100)::DECIMAL(12, 2) AS amount FROM range(10000000) t(i)
    - CREATE TABLE refunds AS SELECT day, store_id, amount FROM sales WHERE buyer_id % 20 = 0
  clickhouse:
    - >-
      CREATE TABLE stores ENGINE = MergeTree ORDER BY id AS
      SELECT toInt32(number) AS id, concat('region ', toString(number % 7)) AS region FROM numbers(500)
    - >-
      CREATE TABLE sales ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY day AS
      SELECT toDate('2023-01-01') + intDiv(number * 1096, 10000000) AS day,
      toInt32(cityHash64(number) % 500) AS store_id, toInt32(cityHash64(number, 1) % 200000) AS buyer_id,
      toInt32(cityHash64(number, 2) % 4) AS channel,
      CAST(cityHash64(number, 3) % 99999 / 100 AS Decimal(12, 2)) AS amount FROM numbers(10000000)
    - >-
      CREATE TABLE refunds ENGINE = MergeTree ORDER BY day AS
      SELECT day, store_id, amount FROM sales WHERE buyer_id % 20 = 0
    - OPTIMIZE TABLE sales FINAL

definitions:
  source: scan
  datasets:
    - {name: stores, table: stores, key: [id]}
    - {name: sales, table: sales, joins: [{to: stores, columns: {store_id: id}}]}
    - {name: refunds, table: refunds, joins: [{to: stores, columns: {store_id: id}}]}
  dimensions:
    - {name: sold_on, dataset: sales, sql: day, type: time}
    - {name: refunded_on, dataset: refunds, sql: day, type: time}
    - {name: region, dataset: stores, sql: region}
    - {name: channel, dataset: sales, sql: channel}
    - {name: buyer, dataset: sales, sql: buyer_id}
  metrics:
    - name: revenue
      calibers: [&revenue {name: all, level: company_standard, dataset: sales, aggregate: SUM(amount), time: sold_on}]
    - {name: buyers, calibers: [{<<: *revenue, aggregate: COUNT(DISTINCT buyer_id)}]}
    - {name: revenue_to_date, calibers: [{<<: *revenue, to_date: year}]}
    - {name: refunded, calibers: [{<<: *revenue, dataset: refunds, time: refunded_on}]}
    - {name: refund_rate, calibers: [{name: all, level: company_standard, formula: refunded / revenue}]}

cases:
  all time by month:
    request: {measures: [{metric: revenue}], grain: month}
    duckdb: SELECT DATE_TRUNC('month', day), SUM(amount) FROM sales GROUP BY 1 ORDER BY 1
    clickhouse: SELECT toStartOfMonth(day), sum(amount) FROM sales GROUP BY 1 ORDER BY 1
  a year by region:
    request: {measures: [{metric: revenue}], period: &year {start: 2025-01-01, end: 2025-12-31}, group_by: [region]}
    duckdb: >-
      SELECT region, SUM(amount) FROM sales LEFT JOIN stores ON id = store_id WHERE day >= '2025-01-01'
      GROUP BY 1 ORDER BY 2 DESC
  distinct buyers:
    request: {measures: [{metric: buyers}], period: *year, group_by: [channel]}
    duckdb: SELECT channel, COUNT(DISTINCT buyer_id) FROM sales WHERE day >= '2025-01-01' GROUP BY 1 ORDER BY 2 DESC, 1
  top 10 of 200,000:
    request: {measures: [{metric: revenue}], group_by: [buyer], ranking: {limit: 10}}
    duckdb: SELECT buyer_id, SUM(amount) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 10
  shares:
    request: {measures: [{metric: revenue}], group_by: [channel], share: {}}
    duckdb: >-
      SELECT channel, total, total::DOUBLE / SUM(total) OVER ()
      FROM (SELECT channel, SUM(amount) AS total FROM sales GROUP BY 1) ORDER BY 2 DESC
  year on year by region:
    request: {measures: [{metric: revenue}], period: *year, group_by: [region], comparison: {against: year}}
    duckdb: >-
      SELECT region, later, earlier, (later - earlier)::DOUBLE / earlier FROM (
      SELECT region, SUM(CASE WHEN day >= '2025-01-01' THEN amount END) AS later,
      SUM(CASE WHEN day < '2025-01-01' THEN amount END) AS earlier
      FROM sales LEFT JOIN stores ON id = store_id WHERE day >= '2024-01-01' GROUP BY 1) ORDER BY 2 DESC
  month on month:
    request: {measures: [{metric: revenue}], period: *year, grain: month, comparison: {against: previous}}
    duckdb: >-
      WITH months AS (SELECT DATE_TRUNC('month', day) AS month, SUM(amount) AS total FROM sales
      WHERE day >= '2024-12-01' GROUP BY 1)
      SELECT month, total, earlier, (total - earlier)::DOUBLE / earlier
      FROM (SELECT month, total, LAG(total) OVER (ORDER BY month) AS earlier FROM months)
      WHERE month >= '2025-01-01' ORDER BY 1
  a ratio across facts:
    request: {measures: [{metric: refund_rate}], period: *year, group_by: [region]}
    duckdb: >-
      SELECT region, r.total::DOUBLE / s.total
      FROM (SELECT region, SUM(amount) AS total FROM sales LEFT JOIN stores ON id = store_id
      WHERE day >= '2025-01-01' GROUP BY 1) AS s
      JOIN (SELECT region, SUM(amount) AS total FROM refunds LEFT JOIN stores ON id = store_id
      WHERE day >= '2025-01-01' GROUP BY 1) AS r USING (region) ORDER BY 2 DESC
  year to date by month:
    request: {measures: [{metric: revenue_to_date}], period: *year, grain: month}
    duckdb: >-
      SELECT month, SUM(total) OVER (ORDER BY month) FROM (SELECT DATE_TRUNC('month', day) AS month,
      SUM(amount) AS total FROM sales WHERE day >= '2025-01-01' GROUP BY 1) ORDER BY 1
