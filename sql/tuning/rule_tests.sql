{% from 'coaching/fragments/candidates.sql' import candidates %}
{% from 'coaching/fragments/texts.sql' import detail %}

-- name: judge
-- One case: every candidate, eligible or not, and every row that the matcher gives for them.
-- With no row, the outer join still gives the names of the matcher's columns.
WITH
{{ candidates(trigger, selection, injected=true, explaining=true) }}

SELECT
    (SELECT coalesce(jsonb_agg(asked), '[]') FROM candidates AS asked) AS candidates,
    jsonb_agg((SELECT to_jsonb(one) FROM (SELECT hit.*) AS one)) -> 0 AS example,
    coalesce(jsonb_agg(to_jsonb(hit) || jsonb_build_object(
        -- Named, so that a matcher which lacks one fails here as it would in a sweep.
        'entity', hit.entity, 'failed_gate', hit.failed_gate, 'anchor', hit.anchor,
        'evidence', hit.evidence, 'metadata', hit.metadata,
        'detail', {{ detail(trigger, 'hit') }}
    ) ORDER BY hit.client_id, hit.block, hit.entity) FILTER (WHERE to_jsonb(hit) IS NOT NULL), '[]') AS judged
FROM (SELECT) AS always
LEFT JOIN (
    {{ matcher(trigger) }}
) AS hit ON TRUE

-- name: type_names
-- The names of some types, as a column definition spells them.
SELECT ARRAY(
    SELECT format_type(type, NULL) FROM unnest({{ bind.oids }}::oid[]) WITH ORDINALITY AS given (type, place) ORDER BY place
)

-- name: cast
-- Fails unless each value can be read as this type, whose name is ours or PostgreSQL's.
SELECT count(*) FROM jsonb_to_recordset({{ bind['values'] }}::jsonb) AS given (value {{ code(kind) }})
