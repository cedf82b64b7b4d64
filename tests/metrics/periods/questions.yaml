# Read on the same day as phrases.yaml: a question, and the words and first day of each period in it.
revenue in May: {may: 2026-05-01}
May revenue by store: {may: 2026-05-01}
May I see the revenue?: {}
it may be wrong: {}
orders from Mr March: {}
revenue from last year: {last year: 2025-01-01}
what is 2025 revenue: {"2025": 2025-01-01}
sales by store 2025: {"2025": 2025-01-01}
sales of store 2025: {}
2025 units sold: {"2025": 2025-01-01}
more than 2025 units: {}
2000 units: {}
sales in 2000: {"2000": 2000-01-01}
over 2000: {}
growth over 2024 Q1: {2024 q1: 2024-01-01}
top 2000 customers: {}
top 10 March 2025: {march 2025: 2025-03-01}
between 1000 and 2000: {}
between 2000 and 3000: {}
$2025 or SKU-2025 or 2025-001 or 12025 or 2025.55: {}
25/03/18: {}
mid-2025, early March and summer 2025: {}
late March orders: {march: 2026-03-01}
every March: {}
two days before yesterday: {}
year over year, by month: {}
shipped within 7 days: {}
超过2000的订单: {}
2000元以上、2000万以下: {}
超过3天未发货: {}
工龄20年以上: {}
日均、日本、每月、按月、月度: {}
线上月销售额和成本月环比: {}
换成本月: {本月: 2026-05-01}
是否完成本季度目标: {本季度: 2026-04-01}
哪一季度最高: {}
那一季度呢: {一季度: 2026-01-01}
1号店的7日留存: {}
15号的销售额: {15号: 2026-04-15}
单价618元: {}
每年3月: {}
各月末库存: {}
上周一共多少单: {上周: 2026-05-04}
上周一多少单: {上周一: 2026-05-04}
上周四川的日均: {上周: 2026-05-04}
上周三个门店: {上周: 2026-05-04}
上个月前五的门店: {上个月: 2026-04-01}
3月起订量: {3月: 2026-03-01}
再加上上个月: {上个月: 2026-04-01}
看下半年的: {下半年: 2025-07-01}
2025年1月到6月每月同比: {2025年1月到6月: 2025-01-01}
2025年3月和4月: {2025年3月: 2025-03-01, 4月: 2025-04-01}
2025年3月销量比2月: {2025年3月: 2025-03-01, 2月: 2025-02-01}
2024年3月、4月和5月: {2024年3月: 2024-03-01, 4月: 2024-04-01, 5月: 2024-05-01}
2026年1月比12月: {2026年1月: 2026-01-01, 12月: 2025-12-01}
2025年12月和1月: {2025年12月: 2025-12-01, 1月: AMBIGUOUS}
3月和去年4月: {3月: 2026-03-01, 去年4月: 2025-04-01}
3月5日和6日: {3月5日: 2026-03-05, 6日: 2026-03-06}
上周一和周二: {上周一: 2026-05-04, 周二: 2026-05-05}
March vs April 2025: {march: 2025-03-01, april 2025: 2025-04-01}
March vs March 2025: {march: 2026-03-01, march 2025: 2025-03-01}
March vs last year: {march: 2026-03-01, last year: 2025-01-01}
Q1 and Q2 of last year: {q1: 2025-01-01, q2 of last year: 2025-04-01}
FY25 Q1 vs Q2: {fy25 q1: 2024-04-01, q2: 2024-07-01}
last 7 days vs the previous 7 days: {last 7 days: 2026-05-06, the previous 7 days: 2026-04-29}
2025年3月和2023年同期: {2025年3月: 2025-03-01, 2023年同期: 2023-03-01}
compare March to April 2025: {march: 2025-03-01, april 2025: 2025-04-01}
compare this month to last month: {this month: 2026-05-01, last month: 2026-04-01}
compare east with west, March to April: {march to april: 2026-03-01}
sales by year 2024 to 2025: {2024 to 2025: 2024-01-01}
2025年销量前5天: {2025年: 2025-01-01}
