{% from 'coaching/delivery/claims.sql' import claim, is_open, renew, shares_in_turn, studios_in_turn %}
{% from 'coaching/delivery/item_line.sql' import from_the_line, webhooks %}

-- name: any_due
-- A quick look, which spares an idle worker the rest.
SELECT TRUE FROM spotter_private.item_webhooks
WHERE send_after <= (SELECT coalesce({{ bind.now }}::timestamptz, spotter.now()))
    AND coalesce(claimed_until <= statement_timestamp(), TRUE) AND {{ is_open(bind.route) }}
LIMIT 1

-- name: studios
-- The next studios that have a change to send.
{% set every_studio %}TRUE{% endset %}
{{ from_the_line(studios_in_turn, every_studio) }}

-- name: changes
-- Their next changes.
SELECT
    chosen.turn, chosen.studio_id, chosen.place, chosen.attempts,
    chosen.id::text AS id, chosen.event, chosen.created_at, chosen.data
{{ from_the_line(shares_in_turn) }}

-- name: claim
-- Marks changes as this worker's.
{{ claim(webhooks()) }}

-- name: renew
-- Keeps them so while their sends last.
{{ renew(webhooks()) }}

-- name: record
-- Records how sends ended. Returns the positions of those whose rows are locked.
SELECT spotter_private.record_item_webhooks({{ bind.outcomes }}::jsonb, {{ bind.now }}, {{ bind.flush }})

-- name: switch_on
-- From now on, each change of an item is kept for the webhook.
INSERT INTO spotter_private.item_webhook_on DEFAULT VALUES ON CONFLICT (only_row) DO NOTHING

-- name: switch_off
-- Keeps no more, and discards those that wait.
WITH switched AS (DELETE FROM spotter_private.item_webhook_on)

DELETE FROM spotter_private.item_webhooks

-- name: status
-- How the webhook stands.
SELECT
    EXISTS (SELECT FROM spotter_private.item_webhook_on) AS enabled,
    count(*) AS waiting,
    greatest(date_part('epoch', spotter.now() - min(created_at)), 0) AS longest_wait,
    max(note) AS error
FROM spotter_private.item_webhooks
