SELECT EXISTS (
    {% include "core_tasks/fragments/due_keys.sql" %}
)
