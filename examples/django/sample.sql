-- Three trainees: one has been away for ten days, one's plan ends in three, and one is frozen.
INSERT INTO gym_studio (name, time_zone, language) VALUES ('Studio 1', 'Europe/London', 'en');

INSERT INTO auth_user (first_name) VALUES ('Owner'), ('Trainer');

INSERT INTO gym_coach (studio_id, user_id, role) VALUES (1, 1, 'owner'), (1, 2, 'trainer');

INSERT INTO gym_member (studio_id, first_name, status, coach_id, last_seen)
VALUES
    (1, 'Trainee 1', 'active', 2, now() - interval '10 days'),
    (1, 'Trainee 2', 'active', NULL, now()),
    (1, 'Trainee 3', 'paused', 2, now() - interval '30 days');

INSERT INTO gym_subscription (studio_id, member_id, plan_id, ends) VALUES (1, 2, 1, now() + interval '3 days');
