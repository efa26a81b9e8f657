WITH {% include 'settings/fragments/resettled.sql' %}


SELECT studio_id, id, removed, owner_ids, new_owner_ids FROM resolved
