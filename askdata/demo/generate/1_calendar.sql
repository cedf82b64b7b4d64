-- Every figure is a function of its date and its key, never of the day of the build, so a rebuild repeats the past.
-- The variable `today` only chooses the window of days and the quarter of the planted drop.
CREATE TEMP MACRO today() AS getvariable('today');
CREATE TEMP MACRO first_day() AS CAST(today() - INTERVAL 3 YEAR AS DATE);

-- A repeatable draw from 0 to n - 1. Each purpose gives its own stream, so draws for one key are independent.
CREATE TEMP MACRO draw(key, purpose, n) AS CAST(hash(xor(hash(CAST(key AS BIGINT)), hash(purpose))) % n AS INTEGER);
-- A factor within so many percent of 1.
CREATE TEMP MACRO noise(key, purpose, pct) AS 1 + (draw(key, purpose, 201) - 100) * pct / 10000;

CREATE TEMP MACRO day_key(day) AS CAST(year(day) * 10000 + month(day) * 100 + day(day) AS BIGINT);
CREATE TEMP MACRO time_on(day, key) AS day + to_seconds(7 * 3600 + draw(key, 'time', 17 * 3600));
-- Prices rise by 4% each January, to whole yuan.
CREATE TEMP MACRO price_on(day, price) AS CAST(round(price * pow(1.04, year(day) - 2026)) AS DECIMAL(12, 2));

-- The planted drop: East China runs short of home appliances for the whole of last quarter.
CREATE TEMP MACRO in_shortage(day, region, category) AS
    region = '华东'
    AND category = '家用电器'
    AND date_trunc('quarter', day) = date_trunc('quarter', today()) - INTERVAL 3 MONTH;

-- From two years before the first order, for members who were there already, to the end of this year's plan.
CREATE TEMP TABLE calendar AS
WITH days AS (
    SELECT CAST(generate_series AS DATE) AS day
    FROM generate_series(first_day() - 730, make_date(year(today()), 12, 31), INTERVAL 1 DAY)
),
factors AS (
    SELECT
        day,
        -- Growth levels off, so that three years hold about 500,000 lines whenever the demo is built.
        1 + 0.16 * tanh((day - DATE '2026-01-01') / 1100) AS growth,
        [1.03, 0.86, 0.98, 0.97, 1.00, 0.99, 0.97, 0.99, 1.01, 0.99, 1.01, 1.04][month(day)] AS season,
        [0.94, 0.93, 0.94, 0.96, 1.02, 1.12, 1.09][isodow(day)] AS weekday,
        CASE
            WHEN month(day) = 6 AND day(day) = 18 THEN 3.0
            WHEN month(day) = 6 AND day(day) < 18 THEN 1.25
            WHEN month(day) = 11 AND day(day) = 11 THEN 4.0
            WHEN month(day) = 11 AND day(day) < 11 THEN 1.3
            ELSE 1
        END AS campaign
    FROM days
)
SELECT
    day,
    day_key(day) AS day_key,
    day >= first_day() AND day < today() AS is_loaded,
    campaign > 1 AS in_campaign,
    growth * season * weekday * campaign AS demand,
    230 * demand AS expected_orders,
    CAST(expected_orders * noise(day_key(day), 'orders', 8) AS INTEGER) AS orders,
    CAST(36 * demand * noise(day_key(day), 'signups', 20) AS INTEGER) AS signups
FROM factors;
