INSERT INTO dim_region (region_id, region_name)
SELECT DISTINCT region_id, region_name
FROM ods_area;
