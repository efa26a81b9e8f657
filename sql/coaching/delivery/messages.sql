{% from 'coaching/delivery/claims.sql' import claim, is_open, renew, shares_in_turn, studios_in_turn %}
{% from 'coaching/delivery/message_lines.sql' import from_replies, from_the_rest, is_this_claimers, outbox, trainees_first %}

-- name: any_due
-- A quick look, which spares an idle worker the rest.
SELECT spotter_private.any_message_due(coalesce({{ bind.now }}::timestamptz, spotter.now()))
WHERE {{ is_open(bind.route) }}

-- name: studios_with_replies
-- The next studios that have a reply to send.
{{ from_replies(studios_in_turn, is_this_claimers()) }}

-- name: replies
-- Their next replies.
SELECT chosen.turn, chosen.studio_id, chosen.place, chosen.type
{{ from_replies(shares_in_turn, trainees_first()) }}

-- name: studios_with_others
-- The next studios that have any other message to send.
{{ from_the_rest(studios_in_turn, is_this_claimers()) }}

-- name: others
-- Their next messages.
SELECT chosen.turn, chosen.studio_id, chosen.place, chosen.type
{{ from_the_rest(shares_in_turn, trainees_first()) }}

-- name: claim
-- Marks messages as this worker's.
{{ claim(outbox()) }}

-- name: renew
-- Keeps them so while their sends last.
{{ renew(outbox()) }}

-- name: record
-- Records how sends ended. Returns the positions of those whose rows are locked.
SELECT spotter_private.record_messages({{ bind.outcomes }}::jsonb, {{ bind.now }}, {{ bind.flush }})

-- name: longest_wait
-- How many seconds the oldest due message has waited. Those of a disabled type are meant to wait.
SELECT greatest(date_part('epoch', spotter.now() - min(send_after)), 0) FROM spotter_private.outbox
WHERE finished_at IS NULL AND type NOT IN (SELECT disabled.type FROM spotter_private.disabled_types AS disabled)
