INSERT INTO dwd_refund (refund_id, refund_date, order_id, line_no, refund_reason, refund_amount)
SELECT r.refund_id, CAST(r.created_at AS DATE) AS refund_date, r.order_id, r.line_no, r.refund_reason, r.refund_amount
FROM ods_refund AS r
JOIN dwd_order AS o ON o.order_id = r.order_id;
