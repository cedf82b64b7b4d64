-- A hotel group, 2024-01-01 to 2026-07-15. Deterministic. Money is in fen, budgets in yuan.
CREATE TEMP TABLE h AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i<6000),
 x AS (SELECT i,(i*i*7919+i*104729+13)%1000003 s FROM n)
 SELECT i,(s*s+11)%999983 a,(s*s*3+s*17)%999979 b,(s*s*5+s*29)%999961 c,(s*s*7+s*41)%999959 d,(s*s*11+s*53)%999953 e,(s*s*13+s*67)%999931 f FROM x;
CREATE TABLE hotels(id INTEGER PRIMARY KEY,name TEXT,city TEXT,province TEXT,brand TEXT,floors INTEGER);
INSERT INTO hotels VALUES (1,'西溪云栖酒店','杭州市','浙江省','云栖',18),(2,'三江口悦途酒店','宁波市','浙江省','悦途',9),
 (3,'金鸡湖云栖酒店','苏州市','江苏省','云栖',26),(4,'夫子庙7号院','南京市','江苏省','山海居',3),(5,'珠江新城悦途酒店','广州市','广东省','悦途',22),
 (6,'O''Hara Bay Resort','深圳市','广东省','山海居',6),(7,'漓江山海居','桂林市','广西壮族自治区','山海居',4),(8,'宽窄巷子悦途酒店','成都市','四川省','悦途',12),
 (9,'春熙路云栖酒店','成都市','四川省','云栖',31),(10,'亚龙湾度假村','三亚市','海南省',NULL,7),(11,'钱江悦途酒店','杭州市','浙江省','悦途',15),(12,'洱海山海居','大理市','云南省','山海居',2);
CREATE TABLE guests(id INTEGER PRIMARY KEY,phone TEXT,tier INTEGER,home_city TEXT,signup_channel TEXT,age INTEGER,joined_on TEXT);
INSERT INTO guests SELECT i,'139'||printf('%08d',a*97),CASE WHEN b%23=0 THEN NULL WHEN b%10<4 THEN 1 WHEN b%10<7 THEN 2 WHEN b%10<9 THEN 3 ELSE 4 END,
 CASE c%8 WHEN 0 THEN '杭州市' WHEN 1 THEN '成都市' WHEN 2 THEN '深圳市' WHEN 3 THEN '武汉市' WHEN 4 THEN '西安市' WHEN 5 THEN '南京市' WHEN 6 THEN '长沙市' END,
 CASE d%3 WHEN 0 THEN 'WEB' WHEN 1 THEN 'DESK' ELSE 'BANK' END,CASE WHEN e%19>0 THEN 19+e%53 END,date('2024-01-01','+'||CASE WHEN i=1 THEN 926 ELSE f%927 END||' days') FROM h WHERE i<=900;
CREATE TABLE bookings(id INTEGER,version INTEGER,is_deleted INTEGER,hotel_id INTEGER,guest_id INTEGER,channel TEXT,room_type TEXT,status INTEGER,booked_at TEXT,checkin_date TEXT,nights INTEGER,lead_days INTEGER,room_fen INTEGER,commission_fen INTEGER,cost_fen INTEGER);
INSERT INTO bookings SELECT i,1,0,CASE WHEN a%157>0 THEN 1+a%11 END,CASE WHEN b%9>0 THEN 1+b/9%915 END,
 CASE WHEN c%41=0 THEN NULL WHEN c%10<3 THEN 'CTRIP' WHEN c%10<5 THEN 'WEB' WHEN c%10<7 THEN 'FLIGGY' WHEN c%10=7 THEN 'BCOM' WHEN c%10=8 THEN 'DESK' ELSE 'CORP' END,
 CASE WHEN d%9<4 THEN '大床房' WHEN d%9<7 THEN '双床房' WHEN d%9=7 THEN '套房' ELSE '亲子房' END,CASE WHEN e%100<16 THEN 9 WHEN e%100<21 THEN 8 ELSE 1 END,
 datetime('2024-01-01','+'||(day-lead)||' days','+'||(f%86400)||' seconds'),date('2024-01-01','+'||day||' days'),1+d/9%6,lead,
 CASE WHEN f%211=0 THEN 0 ELSE (1+d/9%6)*(26000+a/11%52000+(d%9=7)*60000+day*9) END,CASE WHEN c%10 IN (0,1,2,5,6,7) AND c%41>0 THEN (1+d/9%6)*(2500+b%4300) END,(1+d/9%6)*(9000+e%7000)
 FROM (SELECT *,CASE WHEN i>5994 THEN 926 ELSE f/7%927 END day,CASE WHEN i>5994 THEN 0 ELSE min(f/7%927,(e/100%8)*(c/100%8)) END lead FROM h);
INSERT INTO bookings SELECT id,2,id%5=0 AND id<5990,hotel_id,guest_id,channel,room_type,status,booked_at,checkin_date,nights,lead_days,room_fen+3300,commission_fen,cost_fen FROM bookings WHERE id%17=0;
CREATE TABLE cancellations(id INTEGER PRIMARY KEY,booking_id INTEGER,cancelled_at INTEGER,reason TEXT,fee_fen INTEGER);
INSERT INTO cancellations SELECT id,id,CAST(strftime('%s',booked_at,'+'||(lead_days/2)||' days','-8 hours') AS INTEGER),
 CASE h.b%9 WHEN 0 THEN NULL WHEN 1 THEN '航班延误' WHEN 2 THEN '天气原因' WHEN 3 THEN '重复下单' WHEN 4 THEN '价格更低' WHEN 5 THEN '价格更低' ELSE '行程变更' END,CASE WHEN h.a%4=0 THEN 0 ELSE room_fen/10 END
 FROM bookings JOIN h ON i=id WHERE status=9 AND version=1;
CREATE TABLE room_inventory(dt INTEGER,hotel_id INTEGER,room_type TEXT,sellable INTEGER);
INSERT INTO room_inventory SELECT CAST(strftime('%Y%m%d','2024-01-03','+'||((i-1)*14)||' days') AS INTEGER),t.id,r.column1,r.column2+(a/(t.id+r.column2))%37
 FROM h,hotels t,(VALUES('大床房',60),('双床房',40),('套房',3),('亲子房',9)) r WHERE i<=67 AND t.id<=11;
CREATE TABLE budgets(month TEXT,hotel_id INTEGER,amount INTEGER);
INSERT INTO budgets SELECT strftime('%Y-%m','2024-01-01','+'||(i-1)||' months'),t.id,22000+(b/t.id)%140*100 FROM h,hotels t WHERE i<=36 AND t.id<=11;
