{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/messages/timing.sql' import is_begun, now, policy_of %}
-- Of the swept types' messages that `last_check.sql` would send now, those that the trainee has no
-- room for: the same text twice in a day, or one over a cap. It takes them in the order of delivery.
WITH
-- Each with whether its type counts towards the caps.
passed AS MATERIALIZED (
    SELECT message.*, message.type = ANY({{ bind.capped_types }}::text[]) AS counts
    FROM json_to_recordset({{ bind.messages }}::json) AS message (
        studio_id text, client_id text, place bigint, type text, body text, zone text, follows boolean, begun boolean, priority int
    )
),

-- What each trainee has had, on their own calendar. Another message that is on its way counts as sent now.
had AS MATERIALIZED (
    SELECT trainee.studio_id, trainee.client_id, past.*, {{ policy_of('trainee.studio_id') }} AS policy
    FROM (
        SELECT
            studio_id, client_id,
            spotter.day_start(spotter.local_date({{ now() }}, zone), zone) AS today,
            spotter.day_start(spotter.local_date({{ now() }}, zone) - 6, zone) AS week
        FROM (SELECT DISTINCT ON (studio_id, client_id) studio_id, client_id, zone FROM passed) AS each
        OFFSET 0
    ) AS trainee,
        LATERAL (
            SELECT
                count(*) FILTER (WHERE type = ANY({{ bind.capped_types }}::text[]) AND at >= trainee.today) AS today,
                count(*) FILTER (WHERE type = ANY({{ bind.capped_types }}::text[])) AS this_week,
                array_agg(body) FILTER (WHERE type = ANY({{ bind.swept_types }}::text[]) AND at >= trainee.today) AS texts
            FROM (
                SELECT sent.type, sent.body, sent.finished_at AS at FROM spotter_private.outbox AS sent
                WHERE sent.studio_id = trainee.studio_id AND sent.client_id = trainee.client_id
                    AND sent.finished_at >= trainee.week AND sent.status = 'sent'
                    AND NOT {{ among('sent', ['studio_id', 'place'], 'passed') }}
                UNION ALL
                SELECT other.type, other.body, {{ now() }} FROM spotter_private.outbox AS other
                WHERE other.studio_id = trainee.studio_id AND other.client_id = trainee.client_id AND other.finished_at IS NULL
                    AND {{ is_begun('other') }} AND other.expires_at > {{ now() }}
                    AND NOT {{ among('other', ['studio_id', 'place'], 'passed') }}
            ) AS each
        ) AS past
),

-- Each message's turn, and whether it is the first with its text.
in_turn AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY studio_id, client_id ORDER BY begun DESC, priority ASC, place ASC) AS turn,
        row_number() OVER (PARTITION BY studio_id, client_id, body ORDER BY begun DESC, priority ASC, place ASC) = 1 AS leads,
        coalesce(body = ANY(texts), FALSE) AS had_today,
        (policy ->> 'maxPerDay')::int - today AS room_today,
        (policy ->> 'maxPerWeek')::int - this_week AS room_this_week
    FROM passed
    FULL JOIN had USING (studio_id, client_id)
),

-- Once one has no room, nor has any later one that needs it. So it does no harm to count those too.
fitted AS (
    SELECT
        *,
        counts AND NOT follows AND coalesce(count(*) FILTER (WHERE takes_room) OVER before >= least(room_today, room_this_week), FALSE) AS over_cap
    FROM (SELECT *, counts AND leads AND NOT had_today AS takes_room FROM in_turn) AS message
    WINDOW before AS (PARTITION BY studio_id, client_id ORDER BY turn ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
)

SELECT * FROM (
    SELECT
        studio_id, place,
        CASE
            WHEN had_today OR bool_or(NOT over_cap) OVER same_text THEN 'the trainee has had the same text today'
            WHEN NOT over_cap THEN NULL
            WHEN count(*) FILTER (WHERE takes_room AND NOT over_cap) OVER before >= room_today THEN 'the trainee''s daily cap is reached'
            ELSE 'the trainee''s weekly cap is reached'
        END AS reason
    FROM fitted
    WINDOW before AS (PARTITION BY studio_id, client_id ORDER BY turn ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
        same_text AS (PARTITION BY studio_id, client_id, body ORDER BY turn ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
) AS judged
WHERE reason IS NOT NULL
