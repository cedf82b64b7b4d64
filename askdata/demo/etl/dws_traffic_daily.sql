INSERT INTO dws_traffic_daily (stat_date, province_code, channel, visits, form_opens, signups)
WITH new_members AS (
    SELECT signup_date, province_code, channel, COUNT(member_id) AS signups
    FROM dim_member
    GROUP BY signup_date, province_code, channel
)
SELECT t.stat_date, t.province_code, t.channel, t.visits, t.form_opens, COALESCE(m.signups, 0) AS signups
FROM ods_traffic AS t
LEFT JOIN new_members AS m
    ON m.signup_date = t.stat_date AND m.province_code = t.province_code AND m.channel = t.channel;
