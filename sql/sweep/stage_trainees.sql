-- The batch's trainees and their facts, read once for all of its triggers.
CREATE TEMPORARY TABLE spotter_trainees ON COMMIT DROP AS
{% set staging = true %}
{% include 'coaching/fragments/located.sql' %}
