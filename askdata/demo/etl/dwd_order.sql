INSERT INTO dwd_order (order_id, order_date, member_id, province_code, channel, order_status)
SELECT order_id, CAST(created_at AS DATE) AS order_date, member_id, province_code, channel, order_status
FROM ods_order
WHERE is_test = 0
  AND order_type <> 2;  -- staff purchases
