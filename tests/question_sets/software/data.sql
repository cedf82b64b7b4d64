-- A made-up B2B software company, 2024-01-01 to 2026-06-17.
CREATE TABLE plans(id INTEGER PRIMARY KEY,name TEXT,seat_price INTEGER);
INSERT INTO plans VALUES(1,'Starter',9),(2,'Team',17),(3,'Growth',29),(4,'Pro',41),(5,'Pro Plus',53),(6,'Enterprise',79);
CREATE TABLE accounts(id INTEGER PRIMARY KEY,name TEXT,industry TEXT,country TEXT,segment TEXT,owner TEXT,employees INTEGER,contact_email TEXT);
INSERT INTO accounts WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i<60) SELECT i,
 json_extract('["Harbour","Kestrel","First Light","Top Hat","Marlow","Blue Fern","Quill","Oakhurst","Nimbus","Tamarind","Redwing","Juniper"]','$['||(i%12)||']')||' '||json_extract('["Labs","Group","Works","Partners","& Sons"]','$['||(i%5)||']'),
 json_extract('["Retail", "Banking", "Healthcare", "Education", "Media", "Travel", "Oil & Gas", "IT", null]','$['||((i*i*38+i*112648+613)%100003*49248%1000003%9)||']'),
 json_extract('["United Kingdom", "United States", "Germany", "France", "Ireland", "Turkey", "China", "Singapore", "Japan", "United Kingdom", null]','$['||(i%11)||']'),
 json_extract('["SMB", "Mid-Market", "Enterprise"]','$['||((i*i*100+i*128486+1839)%100003*51202%1000003%3)||']'),
 json_extract('["Will Porter", "Priya Nair", "Mark Day", "Chen Jing", "Sofia Rossi", null]','$['||((i*i*131+i*136405+2452)%100003*52179%1000003%6)||']'),
 10+((i*i*162+i*144324+3065)%100003*53156%1000003%2400),'ap'||i||'@example.com' FROM n;
CREATE TABLE invoices(id INTEGER PRIMARY KEY,account_id INTEGER,plan_id INTEGER,invoice_date DATE,billing_country TEXT,billing_cycle TEXT,status TEXT,payment_method TEXT,seats INTEGER,amount REAL,discount REAL,is_deleted INTEGER);
INSERT INTO invoices WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i<3596), r AS (SELECT i,CASE WHEN i%53=0 THEN NULL WHEN i%211=0 THEN 999 ELSE 1+((i*i*193+i*152243+3678)%100003*54133%1000003%60) END a,CASE WHEN i%67=0 THEN NULL ELSE 1+((i*i*224+i*160162+4291)%100003*55110%1000003%6) END p,1+((i*i*255+i*168081+4904)%100003*56087%1000003%120)+i/150 s FROM n)
SELECT i,a,p,date('2024-01-01','+'||((i-1)/4)||' days'),
 CASE WHEN ((i*i*286+i*176000+5517)%100003*57064%1000003%10)<7 THEN (SELECT country FROM accounts WHERE id=a) ELSE json_extract('["United Kingdom", "United States", "Germany", "France", "Ireland", "Turkey", "China", "Singapore", "Japan"]','$['||((i*i*317+i*183919+6130)%100003*58041%1000003%9)||']') END,
 json_extract('["rolling", "rolling", "prepaid", "multi-year"]','$['||((i*i*348+i*191838+6743)%100003*59018%1000003%4)||']'),
 json_extract('["paid", "paid", "paid", "paid", "paid", "paid", "paid", "overdue", "disputed", "void"]','$['||((i*i*379+i*199757+7356)%100003*59995%1000003%10)||']'),
 json_extract('["card", "card", "wire", "direct debit", "check", null]','$['||((i*i*410+i*207676+7969)%100003*60972%1000003%6)||']'),
 s,s*coalesce((SELECT seat_price FROM plans WHERE id=p),20)+((i*i*441+i*215595+8582)%100003*61949%1000003%400)/4.0,s*((i*i*472+i*223514+9195)%100003*62926%1000003%13)/4.0,i%41=0 FROM r;
CREATE TABLE tickets(id INTEGER,version INTEGER,account_id INTEGER,opened_on INTEGER,priority TEXT,channel TEXT,topic TEXT,resolution_hours REAL,first_reply_minutes INTEGER,csat INTEGER,escalated INTEGER);
INSERT INTO tickets WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i<2697) SELECT i,1,CASE WHEN i%37=0 THEN NULL ELSE 1+((i*i*503+i*231433+9808)%100003*63903%1000003%60) END,
 CAST(strftime('%Y%m%d','2024-01-01','+'||((i-1)/3)||' days') AS INTEGER),
 json_extract('["Low", "Low", "Normal", "Normal", "Normal", "High", "Urgent"]','$['||((i*i*534+i*239352+10421)%100003*64880%1000003%7)||']'),
 json_extract('["email", "email", "chat", "chat", "phone", "portal", null]','$['||((i*i*565+i*247271+11034)%100003*65857%1000003%7)||']'),
 json_extract('["Login", "Export", "Bug", "How-to", "API", "Performance"]','$['||((i*i*596+i*255190+11647)%100003*66834%1000003%6)||']'),
 CASE WHEN i%19=0 THEN NULL ELSE 0.5+((i*i*627+i*263109+12260)%100003*67811%1000003%300)/4.0 END,2+((i*i*658+i*271028+12873)%100003*68788%1000003%150),CASE WHEN i%4=0 THEN NULL ELSE 1+min(4,((i*i*689+i*278947+13486)%100003*69765%1000003%7)) END,((i*i*720+i*286866+14099)%100003*70742%1000003%6)=0 FROM n WHERE i%3=0 OR ((i*i*813+i*310623+15938)%100003*73673%1000003%5)>1;
INSERT INTO tickets SELECT id,2,account_id,opened_on,'Urgent',channel,topic,resolution_hours+6,first_reply_minutes,csat,1 FROM tickets WHERE id%23=0;
CREATE TABLE subscription_balances(balance_date DATE,account_id INTEGER,plan_id INTEGER,seats INTEGER,mrr REAL);
INSERT INTO subscription_balances WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i<30), r AS (SELECT i m,id a,i*61+id k,1+(id+i/14)%6 p FROM n,accounts WHERE i>id%9-3 AND NOT(id%10=7 AND i>12+id/4))
SELECT min('2026-06-17',date('2024-01-01','+'||m||' months','-1 day')),CASE WHEN a=60 THEN NULL ELSE a END,p,10+((a*a*751+a*294785+14712)%100003*71719%1000003%90)+m+((k*k*782+k*302704+15325)%100003*72696%1000003%9),
 (10+((a*a*751+a*294785+14712)%100003*71719%1000003%90)+m+((k*k*782+k*302704+15325)%100003*72696%1000003%9))*(SELECT seat_price FROM plans WHERE id=p)+a/4.0 FROM r;
CREATE TABLE targets(month TEXT,segment TEXT,amount REAL);
INSERT INTO targets WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i<36) SELECT strftime('%Y-%m','2024-01-01','+'||(i-1)||' months'),segment,70000+i*700+length(segment)*1300 FROM n,(SELECT DISTINCT segment FROM accounts);
