SELECT
    studio_id,         -- text
    id,                -- text
    client_id,         -- text
    type,              -- text: TRAINING or NUTRITION
    status,            -- text: ACTIVE or anything else
    is_file,           -- boolean
    daily_kcal,        -- numeric[]?, one value for every day, or seven from Sunday
    workouts_per_week, -- integer?
    cardio_minutes,    -- numeric?
    cardio_per,        -- text?: WEEK or WORKOUT
    cardio_by_label,   -- jsonb?, a split day's label to its minutes
    updated_at         -- timestamptz
FROM spotter_source.programs
