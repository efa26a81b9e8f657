-- TRAINING_DROPPED: their workouts a week in the last 2 weeks are under their own rate in the 8
-- weeks before by at least the threshold. That rate must be one a week or more.
-- Threshold: a percentage. Entity: the trainee. Anchor: the Sunday that began this week.
{% from 'matchers/fragments/clock.sql' import unless_clock_ran %}
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        {{ unless_clock_ran('the last 10 weeks', 'period.starts_at') }}
        WHEN rate.usual < 1 THEN 'usually trains less than once a week'
        WHEN rate.recent >= rate.usual THEN '{recentPerWeek} workouts a week, not under the usual {usualPerWeek}'
        WHEN (rate.usual - rate.recent) * 100 < c.threshold * rate.usual THEN '{percent}% fewer, threshold {threshold}%'
    END AS failed_gate,
    -- A match also ends when the quiet weeks have become the usual ones, which is no recovery.
    rate.last_day > 0 OR rate.last_week >= greatest(rate.usual, 1) AS recovered,
    spotter.day_anchor(spotter.sunday(c.today)) AS anchor,
    jsonb_build_object(
        'recentPerWeek', trim_scale(round(rate.recent, 1)), 'usualPerWeek', trim_scale(round(rate.usual, 1)),
        'percent', CASE WHEN rate.usual > 0 THEN spotter.percent(rate.usual - rate.recent, rate.usual) END
    ) AS evidence,
    '{}'::jsonb AS metadata
FROM candidates AS c,
    LATERAL (
        SELECT c.now - 70 * interval '24 hours' AS starts_at, c.now - 14 * interval '24 hours' AS recent_from
    ) AS period,
    LATERAL (
        SELECT
            count(*) FILTER (WHERE log.completed_at <= period.recent_from) / 8.0 AS usual,
            count(*) FILTER (WHERE log.completed_at > period.recent_from) / 2.0 AS recent,
            count(*) FILTER (WHERE log.completed_at > c.now - 7 * interval '24 hours') AS last_week,
            count(*) FILTER (WHERE log.completed_at > c.now - interval '24 hours') AS last_day
        FROM {{ source('workout_logs') }} AS log
        WHERE log.studio_id = c.studio_id AND log.client_id = c.client_id
            AND log.completed_at > period.starts_at AND log.completed_at <= c.now
    ) AS rate
