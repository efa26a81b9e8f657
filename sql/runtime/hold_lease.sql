SELECT TRUE FROM spotter_private.queue
WHERE id = {{ bind.task }} AND lease_id = {{ bind.lease }}
FOR SHARE
