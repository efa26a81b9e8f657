{% if wait %}
SELECT spotter_private.lock_studios({{ bind.studio_ids }}::text[])
{% else %}
SELECT spotter_private.try_lock_studios({{ bind.studio_ids }}::text[])
{% endif %}
