-- Honest queries, one a line, each under the engines that can run it. The guard must not change what any returns.
-- all
SELECT 7 / 2, 1 / 30000, qty / 2, price / 7, -qty % 3 FROM sales ORDER BY id
SELECT id, qty FROM sales ORDER BY qty, id
SELECT id, qty FROM sales ORDER BY qty DESC, id
SELECT id FROM sales WHERE note = 'x;y' OR note = 'Xi''an' OR note LIKE '%--%' /* ; */ ORDER BY 1 -- the end
SELECT count(*), count(DISTINCT shop_id), sum(price * (1 - qty)), avg(qty), min(sold_on), max(note) FROM sales;
SELECT shop_id, sum(qty) AS total FROM sales GROUP BY shop_id HAVING sum(qty) > 1 ORDER BY total DESC, 1
SELECT -qty AS qty FROM sales WHERE qty > 2 ORDER BY qty
SELECT id, -id AS qty FROM sales ORDER BY qty + 0, id
SELECT s.id, h.name FROM sales s LEFT JOIN shops h ON h.shop_id = s.shop_id ORDER BY s.id
SELECT shop_id, name, qty FROM sales JOIN shops USING (shop_id) ORDER BY id
SELECT * FROM sales JOIN shops USING (shop_id) ORDER BY id
SELECT h.* FROM shops h, sales s WHERE s.shop_id = h.shop_id ORDER BY s.id
WITH a AS (SELECT id FROM sales), b AS (SELECT id + 1 AS n FROM a) SELECT n FROM b ORDER BY n
WITH shops AS (SELECT 1 AS one) SELECT one FROM shops
WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 4) SELECT i FROM n ORDER BY i
SELECT * FROM (SELECT id FROM sales UNION ALL SELECT shop_id FROM shops) AS u ORDER BY id
SELECT id FROM sales WHERE shop_id IN (SELECT shop_id FROM shops WHERE name <> 'b') ORDER BY id
SELECT id FROM sales WHERE qty NOT IN (1, 2) AND qty IS NOT NULL AND note NOT LIKE 'a%' ORDER BY id
SELECT id, qty NOT IN (1, NULL), NOT qty BETWEEN 1 AND 2, (qty IS NOT NULL) = (id > 2) FROM sales ORDER BY id
SELECT id FROM sales WHERE qty > (SELECT avg(qty) FROM sales) ORDER BY id
SELECT id, sum(qty) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW), rank() OVER w FROM sales WINDOW w AS (ORDER BY qty DESC) ORDER BY id
SELECT CASE WHEN qty > 2 THEN 'many' ELSE 'few' END, CASE qty WHEN 1 THEN 1 END, coalesce(qty, 0), nullif(qty, 1) FROM sales ORDER BY id
SELECT round(2.5), round(price, 1), abs(-qty), log(100), length(note), upper(note), substr(note, 2, 2), trim(note) FROM sales ORDER BY id
SELECT id FROM sales WHERE sold_on >= '2024-02-01' ORDER BY id LIMIT 2 OFFSET 1
-- sqlite duckdb postgresql mysql
SELECT 门店.实收 FROM (SELECT price AS 实收, id FROM sales) AS 门店 ORDER BY id
SELECT ID, Qty FROM sales AS S WHERE S.QTY > 1 ORDER BY id
SELECT id FROM sales s WHERE EXISTS (SELECT * FROM shops WHERE shop_id = s.shop_id AND name = 'a') ORDER BY id
SELECT (SELECT max(name) FROM shops h WHERE h.shop_id = s.shop_id AND qty > 1) AS n FROM sales s ORDER BY id
SELECT shop_id FROM sales UNION SELECT shop_id FROM shops ORDER BY shop_id DESC LIMIT 3
SELECT shop_id FROM shops EXCEPT SELECT shop_id FROM sales ORDER BY 1
SELECT id FROM sales t WHERE EXISTS (SELECT 1 FROM shops t WHERE qty > t.shop_id) ORDER BY id
SELECT id FROM sales NATURAL JOIN shops ORDER BY id
SELECT s.id FROM (sales s JOIN shops h ON s.shop_id = h.shop_id) ORDER BY s.id
WITH t(a, b) AS (SELECT id, qty FROM sales) SELECT a FROM t WHERE (a, b) IN (SELECT id, qty FROM sales) ORDER BY a
-- sqlite duckdb postgresql clickhouse
SELECT s.id, h.name FROM sales s FULL JOIN shops h ON h.shop_id = s.shop_id ORDER BY s.id NULLS FIRST, h.name NULLS LAST
SELECT note || '!', 'a\\b', sum(qty) FILTER (WHERE qty > 1) FROM sales GROUP BY note ORDER BY note
-- duckdb postgresql mysql clickhouse
SELECT sold_on + INTERVAL '1' MONTH, EXTRACT(YEAR FROM sold_on), CAST(price AS DECIMAL(10, 1)), DATE '2024-02-29' FROM sales ORDER BY id
SELECT greatest(qty, 2), concat(note, 'x'), SUBSTRING(note FROM 2 FOR 1), POSITION('a' IN note), TRIM(LEADING 'a' FROM note) FROM sales ORDER BY id
(SELECT id FROM sales ORDER BY id DESC LIMIT 2)
-- duckdb postgresql mysql
SELECT a FROM (SELECT id, qty FROM sales) AS t(a, b) WHERE b >= ALL (SELECT 2) AND a = ANY (SELECT id FROM sales) ORDER BY a
SELECT s.id, l.n FROM sales s, LATERAL (SELECT s.qty * 2 AS n) AS l ORDER BY s.id
-- duckdb postgresql clickhouse
SELECT * FROM (SELECT shop_id FROM sales EXCEPT ALL SELECT shop_id FROM shops) AS t ORDER BY 1
SELECT count(*) FROM (SELECT shop_id FROM sales INTERSECT ALL SELECT shop_id FROM sales) AS t
SELECT count(*) FROM (SELECT shop_id FROM sales EXCEPT SELECT 2) AS t
-- duckdb postgresql
SELECT length(string_agg(DISTINCT note, '|')), string_agg(DISTINCT note, ',' ORDER BY note) FROM sales
SELECT id FROM sales WHERE qty <> ALL (ARRAY[1, 2]) ORDER BY id
SELECT date_trunc('week', sold_on), sold_on + 1, sold_on - DATE '2024-01-01', date_part('dow', sold_on), price::int, 2 ^ 3 FROM sales ORDER BY id
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY qty), string_agg(note, ',' ORDER BY id DESC), bool_or(qty > 4) FROM sales
SELECT DISTINCT ON (shop_id) shop_id, id FROM sales ORDER BY shop_id, id DESC
SELECT shop_id, sum(qty), grouping(shop_id) FROM sales GROUP BY ROLLUP (shop_id) ORDER BY 3, 1
SELECT d FROM generate_series(1, 3) AS g(d) ORDER BY d
SELECT x FROM unnest(ARRAY[1, 2]) AS u(x) JOIN (VALUES (1), (3)) AS v(y) ON x = y
SELECT id FROM sales WHERE note ILIKE 'A%' OR note ~ 'an' OR qty IS NOT DISTINCT FROM NULL ORDER BY id FETCH FIRST 3 ROWS ONLY
SELECT sold_on - INTERVAL '1 month 2 days', sold_on::timestamp AT TIME ZONE 'UTC', qty * INTERVAL '1 day' + sold_on FROM sales ORDER BY id
WITH sales AS (SELECT id FROM sales WHERE id > 2) SELECT count(*) FROM sales
-- sqlite
SELECT id FROM sales WHERE note = "x;y" OR "note" IN ("apple", "nate") ORDER BY "id"
SELECT CAST(qty AS DECIMAL) / 2, CAST(price AS NUMERIC(10, 2)), CAST(note AS BOOLEAN) FROM sales ORDER BY id
SELECT strftime('%Y-%W', sold_on), date(sold_on, '-6 days', 'weekday 1'), julianday(sold_on) - 1, max(qty, 2), iif(qty, 1, 2) FROM sales ORDER BY id
SELECT group_concat(note, '|'), total(qty), percentile_cont(qty, 0.5) FROM sales WHERE note GLOB '*a*' COLLATE NOCASE
SELECT qty * 2 AS twice FROM sales WHERE twice > 2 GROUP BY twice ORDER BY twice LIMIT 1, 2
SELECT "count(*)" FROM (SELECT count(*) FROM sales)
SELECT json_extract('{"a":[1]}', '$.a'), '{"a":"b"}' -> 'a', '{"a":"b"}' ->> '$.a', value FROM json_each('[1]')
SELECT id FROM sales WHERE note = 0 OR qty IS 1 ORDER BY id LIMIT -1
-- duckdb
SELECT qty // 2 AS half, half + 1, strftime(sold_on, '%Y-%m'), date_diff('month', sold_on, DATE '2025-01-01'), TRY_CAST(note AS INT) FROM sales ORDER BY id
SELECT shop_id, median(qty), arg_max(note, id), quantile_cont(price, 0.9) FROM sales GROUP BY ALL ORDER BY ALL
SELECT * EXCLUDE (note) FROM sales QUALIFY row_number() OVER (PARTITION BY shop_id ORDER BY id) = 1 ORDER BY id
SELECT shop_id, [1, 2][1], string_split(note, ';')[1] FROM sales SEMI JOIN shops USING (shop_id) ORDER BY id
FROM shops ORDER BY shop_id
SELECT mode() WITHIN GROUP (ORDER BY shop_id), percentile_disc(0.25) WITHIN GROUP (ORDER BY qty DESC) FROM sales
-- postgresql
SELECT to_char(sold_on, 'IYYY-"W"IW FMMonth'), E'a\tb', $$it's$$, '{"a":1}'::jsonb ->> 'a', qty = ANY (ARRAY[1, 2]) FROM sales ORDER BY id
SELECT count, "Total" FROM (SELECT count(*), sum(qty) AS "Total" FROM SALES) t
TABLE shops
WITH "Shops" AS (SELECT 1) SELECT count(*) FROM shops
SELECT g FROM generate_series(1, 2) g
-- mysql
SELECT DATE_FORMAT(sold_on, '%Y-%v %W'), TIMESTAMPDIFF(MONTH, sold_on, '2025-01-01'), DATE_ADD(sold_on, INTERVAL qty DAY), WEEK(sold_on, 3) FROM sales ORDER BY id
SELECT GROUP_CONCAT(DISTINCT note ORDER BY note DESC SEPARATOR '|'), IF(count(*) > 1, "yes", 'no'), CAST(sum(qty) AS SIGNED), CONVERT(1.5, CHAR) FROM sales
SELECT qty DIV 2, qty <=> NULL, 1 || 0, note REGEXP '^a', `note`, 'a\\b\'' FROM sales ORDER BY id LIMIT 1, 3
SELECT shop_id, sum(qty) AS qty FROM sales GROUP BY shop_id WITH ROLLUP HAVING qty > 1 ORDER BY 2, 1
-- clickhouse
SELECT sumIf(DISTINCT shop_id, id < 4), count(DISTINCT shop_id, qty) FROM sales
SELECT qty + 10 AS qty, qty * 2 AS twice FROM sales WHERE qty > 12 ORDER BY id
SELECT sum(qty) AS Qty FROM sales WHERE qty > 1
SELECT toStartOfMonth(sold_on) AS m, sumIf(qty, qty > 1), uniqExact(note), quantileExact(0.5)(qty), count() FROM sales GROUP BY m ORDER BY m
WITH 2 AS factor SELECT qty * factor, dateDiff('day', sold_on, toDate('2025-01-01')), toInt32OrNull(note), qty > 1 ? 'a' : 'b' FROM sales ORDER BY id
SELECT arrayMap(x -> x + number, [1, 2]), CAST(number AS Float64), number::String FROM numbers(2)
SELECT shop_id, id FROM sales ORDER BY id LIMIT 1 BY shop_id
SELECT 1 AS a UNION ALL SELECT 1 LIMIT 1
SELECT shop_id, id FROM sales ORDER BY id LIMIT 1 BY shop_id, qty > 2 LIMIT 3 OFFSET 1
SELECT shop_id, id FROM sales ORDER BY id LIMIT 1 BY shop_id LIMIT 5000
SELECT shop_id, id FROM sales ORDER BY id LIMIT 5000 OFFSET 1 BY shop_id
SELECT sold_on + INTERVAL '1 m', sold_on + INTERVAL '2 days' FROM sales ORDER BY id
-- all
SELECT qty ISNULL, qty + 1 NOTNULL, (qty NOT IN (0, 3)) = (id > 1) FROM sales ORDER BY id
-- duckdb postgresql clickhouse
SELECT TIMESTAMP '2024-01-01 10:00:00'::date, DATE '2024-01-31'::text
-- duckdb postgresql
SELECT INTERVAL '1.5 hours', INTERVAL '90' MINUTE, INTERVAL '1 day' d, INTERVAL '-1 day 2 hours'
-- duckdb mysql postgresql
SELECT TIME '10:00:00.678'
-- duckdb
SELECT last_value(qty IGNORE NULLS) OVER w, last_value(qty RESPECT NULLS) OVER w, lag(qty, 1, 0 IGNORE NULLS) OVER w, first_value(qty ORDER BY price DESC IGNORE NULLS) OVER w, nth_value(qty, 3 IGNORE NULLS) OVER w, lead(qty) OVER w FROM sales WINDOW w AS (ORDER BY id) ORDER BY id
-- postgresql
SELECT INTERVAL '1 2:30' DAY TO HOUR, INTERVAL '1.5' SECOND, CAST('90 minutes' AS INTERVAL HOUR)
-- mysql
SELECT GROUP_CONCAT(note, qty ORDER BY id), min(sold_on) + INTERVAL '1 2' DAY_HOUR, isnull(max(qty)) FROM sales
-- sqlite
SELECT 'a' 'b'
