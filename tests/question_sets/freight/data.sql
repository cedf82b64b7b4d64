-- A fictional freight and parcel carrier. Deterministic. The last load was on 2026-09-17 (Asia/Shanghai).
CREATE TEMP TABLE n AS WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM r WHERE i<7000),
 x AS (SELECT i, (i*i*7919+i*104729+17)%1000003 AS h FROM r)
 SELECT i, (h*h+11)%999983 a, (h*h*3+h*41)%999979 b, (h*h*7+h*97)%999961 c, (h*h*13+h*5)%999959 d, (h*h*19+h*61)%999953 e FROM x;
CREATE TEMP TABLE p(k, name);
INSERT INTO p VALUES (0,'广东省'),(1,'浙江省'),(2,'江苏省'),(3,'上海市'),(4,'北京市'),(5,'河北省'),(6,'山东省'),(7,'辽宁省'),
 (8,'吉林省'),(9,'黑龙江省'),(10,'四川省'),(11,'陕西省'),(12,'山西省'),(13,'内蒙古自治区'),(14,'新疆维吾尔自治区'),(15,'福建省');
CREATE TEMP TABLE dp(id, name, region, kind, docks, prov);
INSERT INTO dp VALUES (1,'沈阳浑南站','东北','直营',12,7),(2,'长春宽城站','东北','加盟',5,8),(3,'哈尔滨香坊站','东北','直营',8,9),
 (4,'顺义空港站','华北','直营',20,4),(5,'廊坊固安站','华北','加盟',10,5),(6,'临沂兰山站','华北','加盟',6,6),
 (7,'青浦华新站','华东','直营',24,3),(8,'义乌北苑站','华东','加盟',16,1),(9,'昆山花桥站','华东','直营',9,2),
 (10,'东莞虎门站','华南','直营',18,0),(11,'晋江陈埭站','华南','加盟',4,15),(12,'成都双流站','西部','直营',14,10);

CREATE TABLE dim_depot_df(dt TEXT, depot_id INTEGER, depot_name TEXT, region TEXT, depot_type TEXT, dock_count INTEGER, backlog_cnt INTEGER);
INSERT INTO dim_depot_df SELECT strftime('%Y%m%d','2025-12-31','+'||i||' days'), id, name,
 CASE WHEN id=6 AND i<121 THEN '华东' ELSE region END, CASE WHEN id=9 AND i<60 THEN '加盟' ELSE kind END, docks, (a/id+b*id)%(60+docks*19)
 FROM n, dp WHERE i<=259;

CREATE TABLE dws_depot_sender_1d(dt INTEGER, depot_id INTEGER, sender_uv INTEGER);
INSERT INTO dws_depot_sender_1d SELECT CAST(strftime('%Y%m%d','2026-05-31','+'||i||' days') AS INTEGER), id, 8+(c/id+d*id)%173 FROM n, dp WHERE i<=108;

CREATE TABLE dim_customer_zip(customer_id INTEGER, customer_name TEXT, tier TEXT, industry TEXT, contact_phone TEXT, start_date TEXT, end_date TEXT);
INSERT INTO dim_customer_zip SELECT i, substr('鸿泰瑞丰恒昌锦程博源嘉禾凯盛宏图',1+i%8*2,2)||substr('商贸实业科技集团工贸供销',1+(i-1)/8*2,2),
 CASE (a%3+v) WHEN 0 THEN '普通' WHEN 1 THEN '白银' WHEN 2 THEN '黄金' ELSE '铂金' END,
 CASE WHEN i%17=0 THEN NULL ELSE CASE i%5 WHEN 0 THEN '电商' WHEN 1 THEN '医药' WHEN 2 THEN '汽配' WHEN 3 THEN '服装' ELSE '食品' END END,
 printf('1390000%04d',i), CASE v WHEN 0 THEN '2023-01-01' ELSE date('2024-09-01','+'||(b%680)||' days') END,
 CASE WHEN v=0 AND i%3<>0 THEN date('2024-09-01','+'||(b%680)||' days') END
 FROM n, (SELECT 0 v UNION ALL SELECT 1) WHERE i<=48 AND (v=0 OR i%3<>0);

CREATE TABLE dwd_waybill_di(waybill_id INTEGER, version INTEGER, is_deleted INTEGER, dt TEXT, depot_id INTEGER, customer_id INTEGER,
 origin_province TEXT, dest_province TEXT, product_code INTEGER, book_channel TEXT, pay_type TEXT, status INTEGER, weight_kg REAL,
 distance_km INTEGER, freight_amt REAL, fuel_amt REAL, cost_amt REAL, sign_time INTEGER, transit_hours REAL);
INSERT INTO dwd_waybill_di SELECT i, v, v=3, strftime('%Y%m%d',t,'unixepoch','+8 hours'),
 CASE WHEN i%149=0 THEN NULL WHEN i%311=0 THEN 99 ELSE dp.id END, CASE WHEN b%11=0 THEN NULL ELSE 1+b/11%48 END,
 (SELECT name FROM p WHERE k=CASE WHEN e%5=0 THEN e/5%16 ELSE prov END), CASE WHEN i%83<>0 THEN (SELECT name FROM p WHERE k=c%16) END,
 CASE WHEN d%10<4 THEN 1 WHEN d%10<6 THEN 2 WHEN d%10<8 THEN 3 WHEN d%10=8 THEN 4 ELSE 5 END,
 CASE WHEN i%67=0 THEN NULL ELSE CASE c/16%4 WHEN 0 THEN '小程序' WHEN 1 THEN '热线' WHEN 2 THEN '柜台' ELSE '官网' END END,
 CASE a/12%4 WHEN 0 THEN '到付' WHEN 1 THEN '寄付' ELSE '月结' END,
 CASE WHEN e%23=0 THEN 90 WHEN ok THEN 30 ELSE 20 END, CASE WHEN i%131<>0 THEN w END, 40+e/7%2900,
 CASE WHEN i%197=0 THEN 0 ELSE round(12+w*2.3+(e%9000)/100.0+(v-1)*7.5,2) END, round(w*0.17,2), round(9+w*1.5+(a%7000)/100.0,2),
 CASE WHEN ok AND e%23<>0 THEN t+hrs*3600 END, CASE WHEN ok AND e%23<>0 THEN hrs END
 FROM (SELECT *, t+hrs*3600<strftime('%s','2026-09-17')-28800 AND i%101<>0 AND NOT (v=1 AND i%4=0) AS ok FROM
  (SELECT *, strftime('%s','2024-03-01')-28800+CAST(930.9*(1.35*i/7000.0-0.35*i*i/49e6)*86400 AS INTEGER) t, 10+b/7%95 hrs,
   CASE WHEN d%10 IN (6,7) THEN 60+d/10%8000/10.0 ELSE 0.5+d/10%600/10.0 END w
   FROM n, (SELECT 1 v UNION ALL SELECT 2 UNION ALL SELECT 3) WHERE v=1 OR (v=2 AND i%4=0) OR (v=3 AND i%59=0)))
 JOIN dp ON dp.id=1+a%12;

CREATE TABLE dwd_claim_di(claim_id INTEGER, waybill_id INTEGER, claim_time INTEGER, reason TEXT, claim_channel TEXT, claim_amt REAL);
INSERT INTO dwd_claim_di SELECT * FROM (SELECT i*2+k, CASE WHEN i%53<>0 THEN i END,
 (strftime('%s',substr(dt,1,4)||'-'||substr(dt,5,2)||'-'||substr(dt,7,2))+86400+(a+k*400009)%900000)*1000+c%1000 AS t,
 CASE WHEN i%41=0 THEN NULL ELSE CASE (b/3+k)%5 WHEN 0 THEN '丢失' WHEN 1 THEN '延误' WHEN 2 THEN '受潮' ELSE '破损' END END,
 CASE e/3%3 WHEN 0 THEN '小程序' WHEN 1 THEN '热线' ELSE '邮件' END, CASE WHEN i%89=0 THEN -35.5 ELSE 15+(d+k*777)%26000/100.0 END
 FROM n JOIN dwd_waybill_di ON waybill_id=i AND version=1, (SELECT 0 k UNION ALL SELECT 1) WHERE c/64%8=0 AND (k=0 OR i%7=0))
 WHERE t<(strftime('%s','2026-09-17')-28800)*1000;

CREATE TABLE ads_region_target_1m(month_id TEXT, region_name TEXT, target_amt REAL);
INSERT INTO ads_region_target_1m SELECT strftime('%Y-%m','2023-12-01','+'||i||' months'), region, c*(4300+i*70+(a+s*s*131)%90*10)
 FROM (SELECT i, a FROM n WHERE i BETWEEN 3 AND 36), (SELECT region, COUNT(*) c, SUM(id) s FROM dp GROUP BY 1);
