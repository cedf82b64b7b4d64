INSERT INTO dwd_order_line (
    order_id, line_no, member_id, product_id, quantity, list_amount, discount_amount, order_amount, cost_amount
)
SELECT
    i.order_id,
    i.line_no,
    o.member_id,
    i.product_id,
    i.quantity,
    i.quantity * i.unit_price AS list_amount,
    i.discount_amount,
    i.quantity * i.unit_price - i.discount_amount AS order_amount,
    i.quantity * i.unit_cost AS cost_amount
FROM ods_order_item AS i
JOIN ods_order AS o ON o.order_id = i.order_id
WHERE o.is_test = 0
  AND o.order_type <> 2;  -- staff purchases
