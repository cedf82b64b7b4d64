INSERT INTO dim_province (province_code, province_name, region_id)
SELECT province_code, province_name, region_id
FROM ods_area;
