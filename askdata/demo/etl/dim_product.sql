INSERT INTO dim_product (product_id, product_name, category_name, brand_name, biz_type)
SELECT product_id, product_name, category_name, brand_name, biz_type
FROM ods_product;
