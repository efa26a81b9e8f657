SELECT
    studio_id::text,
    id::text,
    member_id::text AS client_id,
    plan_id::text,
    CASE status WHEN 'active' THEN 'ACTIVE' ELSE 'OTHER' END AS status,
    starts AS starts_at,
    ends AS ends_at,
    created AS created_at
FROM public.gym_subscription
