-- An invented music and audiobook store, 2024-03-01 to 2026-09-16. Deterministic.
CREATE TEMP TABLE h AS
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i<9000),
s AS (SELECT i, (i*i*7919+i*104729+17)%1000003 x FROM n)
SELECT i, (x*x+11)%999983 a, (x*x*3+x+5)%999979 b, (x*x*5+x*7)%999961 c, (x*x*7+x*13)%999959 d, (x*x*11+x*3)%999953 e FROM s;
CREATE TABLE reps(id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO reps VALUES (1,'April Okafor'),(2,'Will Price'),(3,'Niamh O''Dowd'),(4,'林知夏'),(5,'高明'),(6,'Tomas Berg');
CREATE TABLE artists(id INTEGER PRIMARY KEY, name TEXT, country TEXT);
INSERT INTO artists VALUES (1,'The Second Half','United Kingdom'),(2,'Salt & Static','Canada'),(3,'Room 404','Germany'),(4,'Mr. Otherwise','United States'),(5,'周末乐队','China'),(6,'三月兔','China'),(7,'Hekla Lind','Iceland'),(8,'AM/FM Ghosts','Japan'),(9,'Odile Marsh','Canada'),(10,'白一舟','China'),(11,'No Refunds',NULL);
CREATE TABLE tracks(id INTEGER, version INTEGER, title TEXT, artist_id INTEGER, genre TEXT, minutes REAL, price_cents INTEGER, PRIMARY KEY(id,version));
INSERT INTO tracks VALUES
(1,1,'Top of the Stairs',1,'Rock',4.2,129),(2,1,'Only You and Me',1,'Pop',3.1,149),(3,1,'Route 19',2,'Rock',5.5,199),(4,1,'Wait, What?',2,'Pop',2.8,99),
(5,1,'Less Than Zero Degrees',3,'Electronic',7.4,179),(6,1,'4 A.M. Bus',3,'Electronic',6.0,159),(7,1,'Blue Kettle',4,'Rock',8.3,219),(7,2,'Blue Kettle',4,'Jazz',8.3,219),
(8,1,'Paper Moonlight',4,'Jazz',5.0,189),(9,1,'去年的雪',5,'Folk',4.6,139),(10,1,'第三杯茶',5,'Pop',3.7,119),(11,1,'不含糖',6,'Pop',3.3,109),
(12,1,'南方小站',6,'Folk',4.9,169),(13,1,'Glacier No. 2',7,'Classical',14.5,349),(14,1,'Tinsel Town Hall',7,'Holiday',3.9,129),(15,1,'Neon Rice',8,'Hip-Hop',3.0,139),
(16,1,'Slow Burner',8,'R&B',4.4,149),(17,1,'The Ninth Ledger',9,'Mystery',512,1499),(18,1,'A Year Without Maps',9,'Biography',640,1899),(19,1,'长安十一夜',10,'Mystery',725,1299),
(20,1,'火星邮差',10,'Sci-Fi',430,1199),(21,1,'Orbit 7',9,'Sci-Fi',288,999),(22,1,'Loud Lunch',11,'Rock',2.5,89),(23,1,'Untitled Tape',NULL,NULL,9.1,79),
(24,1,'Brass Rain',2,'Pop',6.6,209),(24,2,'Brass Rain',2,'Jazz',6.6,229);
CREATE TABLE customers(id INTEGER PRIMARY KEY, email TEXT, country TEXT, plan TEXT, age INTEGER, rep_id INTEGER, joined_on TEXT, is_deleted INTEGER);
INSERT INTO customers SELECT i,'listener'||i||'@example.test',
 CASE WHEN a%37=0 THEN NULL ELSE json_extract('["United States","United States","China","China","Canada","Germany","France","Japan","United Kingdom","Brazil"]','$['||(a%10)||']') END,
 json_extract('["Basic","Basic","Plus","Family","Student"]','$['||(b%5)||']'),CASE WHEN c%19>0 THEN 18+c%50 END,NULLIF(d%7,0),date('2024-03-01','+'||((i-1)*929/599)||' days'),e%31=0 FROM h WHERE i<=600;
CREATE TABLE invoices(id INTEGER PRIMARY KEY, customer_id INTEGER, issued_at TEXT, billing_country TEXT, payment INTEGER, device TEXT, campaign TEXT, status TEXT, tax_cents INTEGER);
INSERT INTO invoices SELECT i,u.id,datetime('2024-03-01','+'||((i-1)*930/3000)||' days','+'||(a%86400)||' seconds'),
 CASE WHEN b%41=0 THEN NULL WHEN b%5>0 AND u.country IS NOT NULL THEN u.country ELSE json_extract('["United States","China","Canada","Germany","France","Japan","United Kingdom","Brazil"]','$['||(b/7%8)||']') END,
 1+c%4,json_extract('["iOS","iOS","Android","Android","Web","Smart Speaker"]','$['||(d%6)||']'),
 json_extract('["Holiday","Back to School","2-for-1"]','$['||(e%7)||']'),CASE WHEN e/7%23=0 THEN 'void' ELSE 'paid' END,a/11%160
 FROM h LEFT JOIN customers u ON u.id=CASE WHEN a%17>0 THEN 1+d/6%(1+(i-1)/5) END WHERE i<=3000;
CREATE TABLE invoice_lines(id INTEGER PRIMARY KEY, invoice_id INTEGER, track_id INTEGER, format TEXT, quantity INTEGER, price_cents INTEGER, discount_cents INTEGER, royalty_cents INTEGER, hosting_cents INTEGER);
INSERT INTO invoice_lines SELECT i,(i+2)/3,t.id,CASE WHEN t.minutes>100 THEN CASE WHEN b%3=0 THEN 'MP3' ELSE 'M4B' END ELSE json_extract('["MP3","MP3","FLAC","AAC","Hi-Res 24"]','$['||(b%5)||']') END,
 1+(c%4=0)+(c%9=0)*2,coalesce(t.price_cents,100),CASE WHEN d%3=0 THEN d/3%40 ELSE 0 END,coalesce(t.price_cents,100)*(1+(c%4=0)+(c%9=0)*2)*(35+e%20)/100,2+e/20%9
 FROM h LEFT JOIN tracks t ON t.version=1 AND t.id=CASE WHEN a%97>0 THEN 1+a/97%24 END WHERE i%3=1 OR e/200%2=0;
CREATE TABLE refunds(id INTEGER PRIMARY KEY, invoice_id INTEGER, refunded_epoch INTEGER, reason TEXT, amount_cents INTEGER);
INSERT INTO refunds SELECT i,v.id,CAST(strftime('%s',v.issued_at) AS INTEGER)+b%9*86400,json_extract('["Duplicate Purchase","Playback Error","Wrong Item","Changed Mind"]','$['||(d/5%5)||']'),40+e%260
 FROM h JOIN invoices v ON v.id=i WHERE c/4%8=0 AND status='paid' AND date(v.issued_at,'+'||(b%9)||' days')<='2026-09-16';
CREATE TABLE gift_balances(dt INTEGER, card_type TEXT, balance_cents INTEGER, PRIMARY KEY(dt,card_type));
INSERT INTO gift_balances SELECT CAST(strftime('%Y%m%d','2024-03-01','+'||((i-1)/3)||' days') AS INTEGER),json_extract('["Digital","Plastic","Corporate"]','$['||(i%3)||']'),50000+i*30+a%20000 FROM h WHERE i<=2790;
CREATE TABLE targets(month TEXT, country TEXT, target_cents INTEGER, PRIMARY KEY(month,country));
INSERT INTO targets SELECT strftime('%Y-%m','2024-03-01','+'||((i-1)/8)||' months'),json_extract('["United States","China","Canada","Germany","France","Japan","United Kingdom","Brazil"]','$['||(i%8)||']'),8000+a%90*100 FROM h WHERE i<=272;
