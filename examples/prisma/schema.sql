-- A platform in the style of Prisma Migrate: quoted camelCase names, enums, timestamps that hold
-- UTC without saying so, plan content in JSON, and logs that know only their trainee.
CREATE TYPE "CoachRole" AS ENUM ('OWNER', 'TRAINER');
CREATE TYPE "ClientStatus" AS ENUM ('ACTIVE', 'FROZEN', 'ARCHIVED');
CREATE TYPE "SubscriptionStatus" AS ENUM ('ACTIVE', 'ENDED');
CREATE TYPE "ProgramType" AS ENUM ('TRAINING', 'NUTRITION');
CREATE TYPE "ProgramStatus" AS ENUM ('ACTIVE', 'ARCHIVED');
CREATE TYPE "VideoStatus" AS ENUM ('PENDING', 'REVIEWED');
CREATE TYPE "FormType" AS ENUM ('INTAKE', 'CHECK_IN', 'SURVEY', 'PDF_SIGNATURE');
CREATE TYPE "AssignmentStatus" AS ENUM ('PENDING', 'COMPLETED');

CREATE TABLE "Studio" (
    "id" text PRIMARY KEY,
    "name" text NOT NULL,
    "timezone" text,
    "locale" text,
    "deletedAt" timestamp(3)
);

CREATE TABLE "Coach" (
    "id" text PRIMARY KEY,
    "studioId" text NOT NULL REFERENCES "Studio",
    "name" text NOT NULL,
    "role" "CoachRole" NOT NULL DEFAULT 'TRAINER',
    "isActive" boolean NOT NULL DEFAULT TRUE,
    "createdAt" timestamp(3) NOT NULL DEFAULT current_timestamp
);
CREATE INDEX ON "Coach" ("studioId");

CREATE TABLE "Client" (
    "id" text PRIMARY KEY,
    "studioId" text NOT NULL REFERENCES "Studio",
    "firstName" text NOT NULL,
    "lastName" text,
    "status" "ClientStatus" NOT NULL DEFAULT 'ACTIVE',
    "coachId" text REFERENCES "Coach",
    "timezone" text,
    "birthDate" timestamp(3),
    "lastSeenAt" timestamp(3),
    "createdAt" timestamp(3) NOT NULL DEFAULT current_timestamp,
    "deletedAt" timestamp(3)
);
CREATE INDEX ON "Client" ("studioId");

CREATE TABLE "ClientCoach" (
    "clientId" text NOT NULL REFERENCES "Client",
    "coachId" text NOT NULL REFERENCES "Coach",
    "assignedAt" timestamp(3) NOT NULL DEFAULT current_timestamp,
    PRIMARY KEY ("clientId", "coachId")
);

CREATE TABLE "Subscription" (
    "id" text PRIMARY KEY,
    "studioId" text NOT NULL REFERENCES "Studio",
    "clientId" text NOT NULL REFERENCES "Client",
    "planId" text NOT NULL,
    "status" "SubscriptionStatus" NOT NULL DEFAULT 'ACTIVE',
    "startsAt" timestamp(3) NOT NULL DEFAULT current_timestamp,
    "endsAt" timestamp(3),
    "createdAt" timestamp(3) NOT NULL DEFAULT current_timestamp
);

-- "content" is {"workoutsPerWeek": 3, "cardio": {"minutes": 90, "per": "WEEK", "byLabel": {"A": 40}}}
-- for training, and {"dailyKcal": [2000]} for nutrition.
CREATE TABLE "Program" (
    "id" text PRIMARY KEY,
    "studioId" text NOT NULL REFERENCES "Studio",
    "clientId" text NOT NULL REFERENCES "Client",
    "type" "ProgramType" NOT NULL,
    "status" "ProgramStatus" NOT NULL DEFAULT 'ACTIVE',
    "fileUrl" text,
    "content" jsonb NOT NULL DEFAULT '{}',
    "updatedAt" timestamp(3) NOT NULL
);

CREATE TABLE "WorkoutLog" (
    "id" text PRIMARY KEY,
    "clientId" text NOT NULL REFERENCES "Client",
    "dayLabel" text,
    "completedAt" timestamp(3)
);

CREATE TABLE "MealLog" (
    "id" text PRIMARY KEY,
    "clientId" text NOT NULL REFERENCES "Client",
    "calories" integer,
    "consumedAt" timestamp(3) NOT NULL
);

CREATE TABLE "TechniqueVideo" (
    "id" text PRIMARY KEY,
    "studioId" text NOT NULL REFERENCES "Studio",
    "clientId" text NOT NULL REFERENCES "Client",
    "status" "VideoStatus" NOT NULL DEFAULT 'PENDING',
    "url" text NOT NULL,
    "exerciseId" text,
    "exerciseName" text,
    "createdAt" timestamp(3) NOT NULL DEFAULT current_timestamp
);

CREATE TABLE "FormTemplate" (
    "id" text PRIMARY KEY,
    "studioId" text NOT NULL REFERENCES "Studio",
    "name" text NOT NULL,
    "type" "FormType" NOT NULL,
    "schema" jsonb NOT NULL DEFAULT '{"fields": []}'
);

CREATE TABLE "FormAssignment" (
    "id" text PRIMARY KEY,
    "studioId" text NOT NULL REFERENCES "Studio",
    "clientId" text NOT NULL REFERENCES "Client",
    "formTemplateId" text NOT NULL REFERENCES "FormTemplate",
    "status" "AssignmentStatus" NOT NULL DEFAULT 'PENDING',
    "dueAt" timestamp(3)
);

CREATE TABLE "FormResponse" (
    "id" text PRIMARY KEY,
    "studioId" text NOT NULL REFERENCES "Studio",
    "clientId" text NOT NULL REFERENCES "Client",
    "formTemplateId" text NOT NULL REFERENCES "FormTemplate",
    "answers" jsonb NOT NULL DEFAULT '{}',
    "submittedAt" timestamp(3) NOT NULL DEFAULT current_timestamp,
    "feedbackSentAt" timestamp(3)
);
