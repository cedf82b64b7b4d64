-- Places, goods and channels. A row's weight is how often it is drawn; the brands are invented.
CREATE TEMP TABLE areas AS
SELECT *, weight / SUM(weight) OVER () AS share
FROM (VALUES
    (31, '上海市', 1, '华东', 13), (32, '江苏省', 1, '华东', 17), (33, '浙江省', 1, '华东', 15),
    (34, '安徽省', 1, '华东', 6), (35, '福建省', 1, '华东', 7), (36, '江西省', 1, '华东', 4),
    (37, '山东省', 1, '华东', 12),
    (44, '广东省', 2, '华南', 24), (45, '广西壮族自治区', 2, '华南', 5), (46, '海南省', 2, '华南', 2),
    (11, '北京市', 3, '华北', 13), (12, '天津市', 3, '华北', 4), (13, '河北省', 3, '华北', 7),
    (14, '山西省', 3, '华北', 3), (15, '内蒙古自治区', 3, '华北', 2),
    (41, '河南省', 4, '华中', 9), (42, '湖北省', 4, '华中', 8), (43, '湖南省', 4, '华中', 7),
    (50, '重庆市', 5, '西南', 5), (51, '四川省', 5, '西南', 9), (52, '贵州省', 5, '西南', 2),
    (53, '云南省', 5, '西南', 3), (54, '西藏自治区', 5, '西南', 1),
    (21, '辽宁省', 6, '东北', 5), (22, '吉林省', 6, '东北', 3), (23, '黑龙江省', 6, '东北', 3),
    (61, '陕西省', 7, '西北', 5), (62, '甘肃省', 7, '西北', 2), (63, '青海省', 7, '西北', 1),
    (64, '宁夏回族自治区', 7, '西北', 1), (65, '新疆维吾尔自治区', 7, '西北', 2)
) AS t (province_code, province_name, region_id, region_name, weight);

CREATE TEMP TABLE products AS
SELECT *, weight / SUM(weight) OVER () AS share, 0.62 + 0.01 * draw(product_id, 'cost', 18) AS cost_ratio
FROM (VALUES
    (101, '澄岳', '冰箱', '家用电器', 1, 2299, 4), (102, '澄岳', '洗衣机', '家用电器', 1, 1799, 4),
    (103, '澄岳', '电饭煲', '家用电器', 1, 399, 7), (111, '沐岚', '冰箱', '家用电器', 1, 1839, 3),
    (112, '沐岚', '洗衣机', '家用电器', 1, 1439, 3), (113, '沐岚', '电饭煲', '家用电器', 2, 319, 6),
    (201, '星屿澜', '手机', '手机数码', 1, 1999, 3), (202, '星屿澜', '平板', '手机数码', 1, 1399, 2),
    (203, '星屿澜', '耳机', '手机数码', 1, 199, 8), (211, '砚川', '手机', '手机数码', 1, 1599, 2),
    (212, '砚川', '平板', '手机数码', 1, 1119, 1), (213, '砚川', '耳机', '手机数码', 2, 159, 7),
    (301, '织遥', '羽绒服', '服饰鞋包', 1, 459, 5), (302, '织遥', '运动鞋', '服饰鞋包', 1, 269, 7),
    (303, '织遥', '双肩包', '服饰鞋包', 1, 139, 7), (311, '步芃', '羽绒服', '服饰鞋包', 2, 369, 4),
    (312, '步芃', '运动鞋', '服饰鞋包', 2, 219, 6), (313, '步芃', '双肩包', '服饰鞋包', 2, 109, 6),
    (401, '露蘅', '面霜', '美妆个护', 1, 219, 6), (402, '露蘅', '口红', '美妆个护', 1, 129, 6),
    (403, '露蘅', '洗发水', '美妆个护', 1, 59, 9), (411, '颜汀', '面霜', '美妆个护', 2, 179, 5),
    (412, '颜汀', '口红', '美妆个护', 2, 99, 5), (413, '颜汀', '洗发水', '美妆个护', 2, 49, 8),
    (501, '禾满垄', '坚果礼盒', '食品饮料', 1, 99, 10), (502, '禾满垄', '绿茶', '食品饮料', 1, 79, 9),
    (503, '禾满垄', '牛奶', '食品饮料', 1, 55, 13), (511, '茗涧', '坚果礼盒', '食品饮料', 2, 79, 9),
    (512, '茗涧', '绿茶', '食品饮料', 2, 59, 8), (513, '茗涧', '牛奶', '食品饮料', 2, 39, 12),
    (601, '栖榆', '四件套', '家居家装', 1, 259, 5), (602, '栖榆', '台灯', '家居家装', 1, 119, 5),
    (603, '栖榆', '收纳箱', '家居家装', 1, 45, 7), (611, '檐语', '四件套', '家居家装', 2, 209, 4),
    (612, '檐语', '台灯', '家居家装', 2, 99, 4), (613, '檐语', '收纳箱', '家居家装', 2, 39, 6),
    (701, '芽芽鹿', '奶粉', '母婴用品', 1, 229, 4), (702, '芽芽鹿', '纸尿裤', '母婴用品', 1, 89, 6),
    (703, '芽芽鹿', '积木', '母婴用品', 1, 109, 3), (711, '绵朵', '奶粉', '母婴用品', 2, 179, 3),
    (712, '绵朵', '纸尿裤', '母婴用品', 2, 69, 5), (713, '绵朵', '积木', '母婴用品', 2, 89, 2),
    (801, '岭骁', '帐篷', '运动户外', 1, 369, 2), (802, '岭骁', '羽毛球拍', '运动户外', 1, 159, 4),
    (803, '岭骁', '瑜伽垫', '运动户外', 1, 69, 4), (811, '逐汐', '帐篷', '运动户外', 2, 299, 1),
    (812, '逐汐', '羽毛球拍', '运动户外', 2, 129, 3), (813, '逐汐', '瑜伽垫', '运动户外', 2, 59, 3)
) AS t (product_id, brand_name, kind, category_name, biz_type, price, weight);

CREATE TEMP TABLE channels AS
SELECT *, weight / SUM(weight) OVER () AS share
FROM (VALUES (1, 'app', 9), (2, 'mini', 6), (3, 'web', 2), (4, 'live', 3)) AS t (channel_id, channel, weight);

-- One numbered slot for each unit of weight turns a weighted draw into a join.
CREATE TEMP TABLE area_slots AS
SELECT areas.*, row_number() OVER (ORDER BY province_code) - 1 AS slot FROM areas, range(weight);
CREATE TEMP TABLE product_slots AS
SELECT products.*, row_number() OVER (ORDER BY product_id) - 1 AS slot FROM products, range(weight);
CREATE TEMP TABLE channel_slots AS
SELECT channels.*, row_number() OVER (ORDER BY channel_id) - 1 AS slot FROM channels, range(weight);

SET VARIABLE area_slots = (SELECT COUNT(*) FROM area_slots);
SET VARIABLE product_slots = (SELECT COUNT(*) FROM product_slots);
SET VARIABLE channel_slots = (SELECT COUNT(*) FROM channel_slots);

INSERT INTO ods_area SELECT province_code, province_name, region_id, region_name FROM areas;
INSERT INTO ods_product SELECT product_id, brand_name || kind, category_name, brand_name, biz_type FROM products;
