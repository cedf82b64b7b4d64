# Each case: SQL, and every edge into a column. A "?" marks a doubt. The dialect is ansi unless it is given.
- sql: INSERT INTO d.t (x, y) SELECT a + b, 1 FROM d.s WHERE c > 0
  edges: [d.s.a > d.t.x, d.s.b > d.t.x]
- sql: INSERT INTO t (x, y) (SELECT a, b FROM s UNION ALL (SELECT c, d FROM u))
  edges: [s.a > t.x, s.b > t.y, u.c > t.x, u.d > t.y]
- sql: INSERT INTO t SELECT a, b FROM s
  schema: {t: [b, a]}
  edges: [s.a > t.b, s.b > t.a]
- sql: INSERT INTO t BY NAME SELECT a, b FROM s
  dialect: duckdb
  schema: {t: [b, a]}
  edges: [s.a > t.a, s.b > t.b]
- sql: INSERT INTO t SELECT DISTINCT(a), COUNT(*) AS n, MAX(b) FROM s GROUP BY a
  edges: [s.a > t.a, s. > t.n, s.b > t.max(b)]
- sql: INSERT OVERWRITE TABLE dw.t PARTITION (dt = '${bizdate}', zone) SELECT a, area FROM ods.s WHERE dt = ${bizdate}
  dialect: hive
  edges: [ods.s.a > dw.t.a, ods.s.area > dw.t.zone]
- sql: INSERT OVERWRITE TABLE t PARTITION (dt = '1', zone) SELECT a, b FROM s
  dialect: spark
  schema: {t: [x, dt, zone]}
  edges: [s.a > t.x, s.b > t.zone]
- sql: INSERT INTO t PARTITION (dt) (x) SELECT a, b FROM s
  dialect: spark
  edges: [s.a > t.x, s.b > t.dt]
- sql: FROM s INSERT OVERWRITE TABLE t SELECT a WHERE b = 1 INSERT INTO TABLE u SELECT c
  dialect: hive
  edges: [s.a > t.a, s.c > u.c]
- sql: SET hive.exec.parallel=true; USE dw; INSERT INTO t_${env} SELECT a, {{ ds }} AS d, $[yyyyMMdd-1] e, $day f FROM ${db}.s
  dialect: hive
  edges: ["${db}.s.a > t_${env}.a"]
- sql: INSERT INTO t SELECT id, tag, e.tag AS again FROM s LATERAL VIEW explode(split(tags, ',')) e AS tag
  dialect: hive
  edges: [s.id > t.id, s.tags > t.tag, s.tags > t.again]
- sql: INSERT INTO t SELECT explode(m) AS (k, v) FROM s
  dialect: spark
  edges: [s.m > t.k, s.m > t.v]
- sql: INSERT INTO t SELECT TRANSFORM(a, b) USING 'cat' AS (x) FROM s
  dialect: hive
  edges: [s.a > t.x, s.b > t.x]
- sql: INSERT INTO t SELECT transform(xs, x -> x + k) AS ys, s.address.city, home.zip FROM s
  dialect: spark
  edges: [s.xs > t.ys, s.k > t.ys, s.address > t.city, s.home > t.zip]
- sql: INSERT INTO t SELECT a FROM s LEFT SEMI JOIN u ON s.k = u.k
  dialect: hive
  edges: [s.a > t.a]
- sql: INSERT INTO t SELECT p, q FROM s CROSS JOIN UNNEST(ps, qs) AS z (p, q)
  dialect: trino
  edges: [s.ps > t.p, s.qs > t.q]
- sql: INSERT INTO t SELECT item.price, item AS whole FROM s, UNNEST(s.items) AS item
  dialect: bigquery
  edges: [s.items > t.price, s.items > t.whole]
- sql: INSERT INTO t SELECT l.m FROM s CROSS JOIN LATERAL (SELECT s.a + u.b AS m FROM u WHERE u.k = s.k) l
  dialect: postgres
  edges: [s.a > t.m, u.b > t.m]
- sql: INSERT INTO t SELECT n, a + 1 AS b, b * 2 AS c FROM s FINAL ARRAY JOIN ns AS n
  dialect: clickhouse
  edges: [s.ns > t.n, s.a > t.b, s.a > t.c]
- sql: INSERT INTO t SELECT a AS b, b AS c, upper(c) AS d FROM s
  schema: {s: [a, b]}
  edges: [s.a > t.b, s.b > t.c, s.b > t.d]
- sql: CREATE MATERIALIZED VIEW v TO d.t AS SELECT a FROM d.s
  dialect: clickhouse
  edges: [d.s.a > d.t.a]
- sql: CREATE OR REPLACE VIEW v (x, y) AS (WITH c (p, q) AS (SELECT a, b FROM s) SELECT q, p FROM c)
  edges: [s.b > v.x, s.a > v.y]
- sql: ALTER VIEW v AS SELECT a FROM s
  edges: [s.a > v.a]
- sql: SELECT x = a, b INTO d.t FROM d.s
  dialect: tsql
  edges: [d.s.a > d.t.x, d.s.b > d.t.b]
- sql: WITH s AS (SELECT b AS a FROM s) INSERT INTO t SELECT a FROM s
  edges: [s.b > t.a]
- sql: CREATE TABLE t AS WITH RECURSIVE r (x, y) AS (SELECT a, b FROM s UNION ALL SELECT y, u.c FROM r JOIN u ON x = u.k) SELECT x FROM r
  edges: [s.a > t.x, s.b > t.x, u.c > t.x]
- sql: CREATE TABLE t AS SELECT a FROM s EXCEPT SELECT b FROM u
  edges: [s.a > t.a]
- sql: CREATE TABLE t AS SELECT a, b FROM s UNION ALL BY NAME SELECT b, c FROM u
  dialect: duckdb
  edges: [s.a > t.a, s.b > t.b, u.b > t.b, u.c > t.c]
- sql: CREATE TABLE t AS SELECT * FROM s
  edges: ["s.* > t.*"]
- sql: CREATE TABLE t AS SELECT a FROM (SELECT * FROM s UNION ALL SELECT * FROM u) x
  edges: [s.a > t.a, u.a > t.a]
- sql: CREATE TABLE t AS SELECT * EXCLUDE (b) REPLACE (b + 1 AS c) FROM s JOIN u USING (k)
  dialect: duckdb
  schema: {s: [k, b], u: [k, c]}
  edges: [s.k > t.k, u.k > t.k, s.b > t.c]
- sql: CREATE TABLE t AS SELECT a FROM s JOIN u ON s.k = u.k
  edges: ["s.a > t.a?", "u.a > t.a?"]
- sql: CREATE TABLE t AS SELECT gone FROM s
  schema: {s: [a]}
  edges: [s.gone > t.gone]
- sql: CREATE TABLE t AS SELECT p.s.a, q.s.a AS b, u.c FROM (p.s JOIN q.s ON 1 = 1) JOIN u ON 1 = 1
  edges: [p.s.a > t.a, q.s.a > t.b, u.c > t.c]
- sql: CREATE TABLE t AS SELECT CASE WHEN a = 1 THEN (SELECT AVG(b) FROM u WHERE u.k = s.k) END AS x FROM s
  edges: [s.a > t.x, u.b > t.x]
- sql: CREATE TABLE t AS SELECT SUM(a) OVER w AS x, EXTRACT(YEAR FROM d) AS y FROM s WINDOW w AS (PARTITION BY b ORDER BY c)
  edges: [s.a > t.x, s.b > t.x, s.c > t.x, s.d > t.y]
- sql: CREATE TABLE t AS SELECT k, v.n FROM s JOIN (VALUES (1, 2)) AS v (m, n) ON m = k
  edges: [s.k > t.k]
- sql: CREATE TABLE t AS SELECT k, v FROM s UNPIVOT (v FOR n IN (a, b))
  dialect: spark
  edges: [s.k > t.k, s.a > t.v, s.b > t.v]
- sql: CREATE TABLE t AS SELECT k, one FROM s PIVOT (SUM(v) FOR n IN (1 AS one))
  dialect: spark
  edges: [s.k > t.k, s.v > t.one, s.n > t.one]
- sql: CREATE TABLE `门店` AS SELECT `实收金额（元）` AS 金额 FROM 销售
  dialect: mysql
  edges: [销售.实收金额（元） > 门店.金额]
- sql: UPDATE t SET a = b, c = c + 1, d = (SELECT MAX(e) FROM s WHERE s.k = t.k)
  edges: [t.b > t.a, s.e > t.d]
- sql: UPDATE t SET (a, b) = (x, s.y) FROM s WHERE s.k = t.k
  dialect: postgres
  edges: [s.x > t.a, s.y > t.b]
- sql: UPDATE t JOIN s ON s.k = t.k SET t.a = s.x, s.y = t.b
  dialect: mysql
  edges: [s.x > t.a, t.b > s.y]
- sql: UPDATE o SET a = s.x FROM d.t AS o JOIN s ON s.k = o.k
  dialect: tsql
  edges: [s.x > d.t.a]
- sql: >-
    WITH c AS (SELECT k, MAX(v) AS top FROM s GROUP BY k) MERGE INTO t USING c AS b ON t.k = b.k
    WHEN MATCHED AND top < 0 THEN DELETE WHEN MATCHED THEN UPDATE SET v = top WHEN NOT MATCHED THEN INSERT (id) VALUES (k)
  edges: [s.v > t.v, s.k > t.id]
- sql: MERGE INTO t USING (SELECT a, b FROM s) x ON t.a = x.a WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
  dialect: spark
  edges: [s.a > t.a, s.b > t.b]
- sql: MERGE t USING s ON t.k = s.k WHEN NOT MATCHED THEN INSERT ROW
  dialect: bigquery
  schema: {s: [k]}
  edges: [s.k > t.k]
- sql: INSERT INTO t (k, a) SELECT k, x FROM s ON CONFLICT (k) DO UPDATE SET b = excluded.a
  dialect: postgres
  edges: [s.k > t.k, s.x > t.a, s.x > t.b]
- sql: INSERT INTO t (a) SELECT x FROM s ON DUPLICATE KEY UPDATE b = VALUES(a)
  dialect: mysql
  edges: [s.x > t.a, s.x > t.b]
- sql: REPLACE INTO t (a) SELECT x FROM s
  dialect: mysql
  edges: [s.x > t.a]
- sql: CREATE TEMPORARY TABLE w AS SELECT a AS b, z FROM s; INSERT INTO w SELECT c, 1 FROM u; INSERT INTO t SELECT b FROM w
  edges: [s.a > t.b, u.c > t.b]
- sql: DROP TABLE IF EXISTS w; CREATE TABLE w AS SELECT * FROM s; INSERT INTO t SELECT a FROM w; DROP TABLE w
  edges: [s.a > t.a]
- sql: DROP TABLE IF EXISTS w; CREATE TABLE w AS SELECT a FROM s; INSERT INTO t SELECT * FROM w
  edges: [s.a > w.a, w.a > t.a]
- sql: CREATE TABLE w AS SELECT a FROM s; DROP TABLE t; ALTER TABLE w RENAME TO t
  edges: [s.a > t.a]
- sql: CACHE TABLE w AS SELECT a FROM s; CREATE OR REPLACE TEMP VIEW x AS SELECT a FROM w; INSERT INTO t SELECT * FROM x
  dialect: spark
  edges: [s.a > t.a]
- sql: "SELECT a INTO #w FROM s; INSERT INTO t SELECT a FROM #w"
  dialect: tsql
  edges: [s.a > t.a]
- sql: CREATE TABLE t (x INT) PARTITIONED BY (dt STRING) STORED AS ORC; INSERT INTO t PARTITION (dt) SELECT a, b FROM s
  dialect: hive
  edges: [s.a > t.x, s.b > t.dt]
- sql: INSERT INTO t SELECT a, b FROM s WHERE a ~~~ ((
  schema: {s: [a, b, c], t: [a]}
  edges: ["s.a > t.a?", "s.b > t.*?"]
- sql: INSERT INTO t SELECT DATEDIFF(month, a, b) AS 30_days, DATE_ADD(day, 1) AS x, DATE_TRUNC('week', `year`) AS y FROM s
  edges: [s.a > t.30_days, s.b > t.30_days, s.day > t.x, s.year > t.y]
- sql: CREATE TABLE t (id INT, a INT) SELECT a FROM s
  dialect: mysql
  edges: [s.a > t.a]
- sql: USE dw; INSERT OVERWRITE TABLE t PARTITION (dt = '1') IF NOT EXISTS SELECT a FROM ods.s
  dialect: hive
  schema: {dw.t: [x, dt], t: [y, dt]}
  edges: [ods.s.a > dw.t.x]
- sql: "INSERT INTO t SELECT a FROM s\nGO\nINSERT INTO u SELECT b FROM s"
  dialect: tsql
  edges: [s.a > t.a, s.b > u.b]
- sql: CREATE TEMP TABLE w AS SELECT id, a, b FROM s; UPDATE w SET c = a*b; INSERT INTO t(id,c) SELECT id,c FROM
    w;
  dialect: postgres
  edges: [s.id > t.id, s.a > t.c, s.b > t.c]
- sql: CREATE TEMP TABLE w (x int); INSERT INTO w SELECT a FROM s; INSERT INTO t1 SELECT x FROM w; TRUNCATE w; INSERT
    INTO w SELECT b FROM u; INSERT INTO t2 SELECT x FROM w;
  dialect: postgres
  edges: [s.a > t1.x, u.b > t2.x]
- sql: CREATE TEMPORARY TABLE w (x int); INSERT OVERWRITE TABLE w SELECT a FROM s; INSERT INTO t1 SELECT x FROM
    w; INSERT OVERWRITE TABLE w SELECT b FROM u; INSERT INTO t2 SELECT x FROM w;
  dialect: hive
  edges: [s.a > t1.x, u.b > t2.x]
- sql: UPDATE t SET (a,b)=(s.x,s.y), c = c + s.z FROM s WHERE s.id=t.id
  dialect: postgres
  edges: [s.x > t.a, s.y > t.b, s.z > t.c]
- sql: UPDATE s JOIN t ON s.k=t.k SET a=x
  dialect: mysql
  schema: {s: [k, x], t: [k, a]}
  edges: [s.x > t.a]
- sql: INSERT INTO t (k,a) SELECT k, x FROM s ON DUPLICATE KEY UPDATE b = s.y, a=VALUES(a)
  dialect: mysql
  edges: [s.k > t.k, s.x > t.a, s.y > t.b]
- sql: DECLARE run_date DATE DEFAULT CURRENT_DATE(); INSERT INTO d.t (a,d) SELECT a, run_date FROM d.s WHERE d=run_date
  dialect: bigquery
  edges: [d.s.a > d.t.a]
- sql: BEGIN TRANSACTION; DELETE d.t WHERE d=@d; INSERT d.t (a) SELECT (SELECT value.int_value FROM UNNEST(params)
    WHERE key='x') FROM `d.events_*` WHERE _TABLE_SUFFIX='1'; COMMIT TRANSACTION;
  dialect: bigquery
  edges: [d.events_*.params > d.t.a]
- sql: CREATE OR REPLACE TRANSIENT TABLE t_new AS SELECT a FROM s; ALTER TABLE t_new SWAP WITH t; DROP TABLE t_new;
  dialect: snowflake
  edges: [s.a > t.a]
- sql: CREATE TABLE t_new AS SELECT a FROM s; RENAME TABLE t TO t_old, t_new TO t; DROP TABLE t_old;
  dialect: mysql
  edges: [s.a > t.a]
- sql: CREATE TABLE dw.t_new AS SELECT a FROM s; ALTER TABLE dw.t RENAME TO t_old; ALTER TABLE dw.t_new RENAME TO
    t; DROP TABLE dw.t_old;
  dialect: postgres
  edges: [s.a > dw.t.a]
- sql: CREATE OR REPLACE TEMP VIEW v AS SELECT a, b FROM s; CREATE OR REPLACE TEMP VIEW v AS SELECT a+b AS a FROM
    v; INSERT OVERWRITE t SELECT a FROM v
  dialect: spark
  edges: [s.a > t.a, s.b > t.a]
- sql: CREATE GLOBAL TEMPORARY VIEW v AS SELECT a FROM s; INSERT INTO t SELECT a FROM global_temp.v
  dialect: spark
  edges: [s.a > t.a]
- sql: INSERT OVERWRITE TABLE t PARTITION(dt='1') SELECT `(dt)?+.+` FROM s
  dialect: hive
  schema: {s: [a, b, dt], t: [a, b, dt]}
  edges: [s.a > t.a, s.b > t.b]
- sql: INSERT OVERWRITE t PARTITION (p1) SELECT x, y FROM s
  dialect: starrocks
  schema: {t: [a, b]}
  edges: [s.x > t.a, s.y > t.b]
- sql: CREATE TABLE IF NOT EXISTS t (a int COMMENT 'x;y', b int) PARTITIONED BY (dt string) STORED AS ORC LIFECYCLE
    30; INSERT OVERWRITE TABLE t PARTITION(dt='1') SELECT x, y FROM s;
  dialect: hive
  edges: [s.x > t.a, s.y > t.b]
- sql: INSERT INTO t SELECT a, grouping__id AS g, sum(v) v FROM s GROUP BY a GROUPING SETS ((a),())
  dialect: hive
  edges: [s.a > t.a, s.v > t.v]
- sql: WITH d AS (SELECT t.a, s.x FROM t JOIN s ON s.k=t.k) UPDATE d SET a=x
  dialect: tsql
  edges: [s.x > t.a]
- sql: DECLARE @w TABLE (a int); INSERT INTO @w SELECT x FROM s; INSERT INTO t (a) SELECT a FROM @w;
  dialect: tsql
  edges: [s.x > t.a]
- sql: INSERT INTO t SELECT a FROM s WHERE dt={bizdate}; INSERT INTO u SELECT a FROM {db}.s WHERE dt='{dt}';
  dialect: hive
  edges: [s.a > t.a, '{db}.s.a > u.a']
- sql: CREATE TABLE IF NOT EXISTS t (a int, b int); INSERT INTO t SELECT b, a, a+b FROM s
  dialect: hive
  schema: {s: [a, b], t: [a, b, c]}
  edges: [s.b > t.a, s.a > t.b, s.a > t.c, s.b > t.c]
- sql: INSERT INTO t SELECT a, b FROM s
  dialect: postgres
  schema: {s: [a, b], t: [x, y, z]}
  edges: [s.a > t.x, s.b > t.y]
- sql: CREATE TABLE db.n ENGINE=Log AS SELECT a FROM s; EXCHANGE TABLES db.t AND db.n; DROP TABLE db.n; TRUNCATE
    TABLE IF EXISTS db.x ON CLUSTER c; TRUNCATE DATABASE x;
  dialect: clickhouse
  edges: [s.a > db.t.a]
- sql: CREATE TEMP TABLE w AS SELECT a FROM s; ALTER TABLE w ADD COLUMN c int, ADD COLUMN d int; UPDATE w SET c=a*2;
    INSERT INTO t SELECT * FROM w
  dialect: postgres
  edges: [s.a > t.a, s.a > t.c]
