INSERT INTO ods_member
WITH members AS (
    SELECT day, day_key * 1000 + unnest(range(signups)) AS member_id FROM calendar WHERE day < today()
)
SELECT
    member_id,
    -- Shaped like a mobile number, but plainly made up.
    printf('1400000%04d', draw(member_id, 'phone', 10000)),
    [1, 1, 1, 1, 1, 1, 1, 2, 2, 3][1 + draw(member_id, 'tier', 10)],
    a.province_code,
    c.channel,
    time_on(day, member_id)
FROM members
JOIN area_slots AS a ON a.slot = draw(member_id, 'area', getvariable('area_slots'))
JOIN channel_slots AS c ON c.slot = draw(member_id, 'channel', getvariable('channel_slots'))
ORDER BY member_id;

INSERT INTO ods_traffic
WITH signups AS (
    SELECT CAST(registered_at AS DATE) AS day, province_code, channel, COUNT(*) AS members FROM ods_member GROUP BY ALL
),
cells AS (
    SELECT
        day,
        province_code,
        channel,
        (day_key * 100 + province_code) * 10 + channel_id AS key,
        2400 * demand * a.share * c.share AS expected
    FROM calendar, areas AS a, channels AS c
    WHERE is_loaded
)
-- Whoever signed up also visited and opened the form.
SELECT
    day,
    province_code,
    channel,
    CAST(expected * noise(key, 'visits', 25) AS INTEGER) + COALESCE(members, 0),
    CAST(expected * 0.05 * noise(key, 'forms', 60) AS INTEGER) + COALESCE(members, 0)
FROM cells
LEFT JOIN signups USING (day, province_code, channel)
ORDER BY key;
