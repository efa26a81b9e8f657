SELECT EXISTS (
    SELECT FROM spotter_private.deliveries WHERE {% include "core_tasks/fragments/due_mail.sql" %}
)
