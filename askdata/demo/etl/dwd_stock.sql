INSERT INTO dwd_stock (stock_date, region_id, product_id, stock_quantity, stock_amount)
SELECT stock_date, region_id, product_id, stock_quantity, stock_quantity * unit_cost AS stock_amount
FROM ods_stock;
