-- Three trainees: one has been away for ten days, one's plan ends in three, and one is frozen.
SET TimeZone = 'UTC';

INSERT INTO "Studio" ("id", "name", "timezone", "locale") VALUES ('s1', 'Studio 1', 'Europe/London', 'en');

INSERT INTO "Coach" ("id", "studioId", "name", "role")
VALUES ('k1', 's1', 'Owner', 'OWNER'), ('k2', 's1', 'Trainer', 'TRAINER');

INSERT INTO "Client" ("id", "studioId", "firstName", "status", "coachId", "lastSeenAt")
VALUES
    ('c1', 's1', 'Trainee 1', 'ACTIVE', 'k2', now() - interval '10 days'),
    ('c2', 's1', 'Trainee 2', 'ACTIVE', NULL, now()),
    ('c3', 's1', 'Trainee 3', 'FROZEN', 'k2', now() - interval '30 days');

INSERT INTO "Subscription" ("id", "studioId", "clientId", "planId", "endsAt")
VALUES ('u1', 's1', 'c2', 'monthly', now() + interval '3 days');
