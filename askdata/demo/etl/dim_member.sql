INSERT INTO dim_member (member_id, phone, member_tier, province_code, channel, signup_date)
SELECT member_id, phone, member_tier, province_code, channel, CAST(registered_at AS DATE) AS signup_date
FROM ods_member;
