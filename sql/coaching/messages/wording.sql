{# Filling a body's placeholders. `messages/placeholders.py` reads a body in the same way on save. #}
{% from 'coaching/fragments/texts.sql' import in_language, written_date %}

{% macro folded(name) %}lower(translate({{ code(name) }}, ' _', '') COLLATE "C"){% endmacro %}

{# What a match says of itself, as one object. #}
{% macro facts_in(metadata, evidence) %}
(
    CASE WHEN jsonb_typeof({{ code(metadata) }}) = 'object' THEN {{ code(metadata) }} ELSE '{}' END
    || CASE WHEN jsonb_typeof({{ code(evidence) }}) = 'object' THEN {{ code(evidence) }} ELSE '{}' END
)
{%- endmacro %}

{# A template's texts, braces and placeholders. Only a placeholder has a `name`. #}
{% macro pieces(template) %}
(
    SELECT parts[1] AS text, {{ folded('parts[2]') }} AS name, place
    FROM regexp_matches({{ code(template) }}, '([{][{]|[}][}]|[{]([^{}]+)[}]|[^{}]+|.)', 'g') WITH ORDINALITY AS found (parts, place)
)
{%- endmacro %}

{# Whether a template needs a name that the facts do not have. #}
{% macro lacks_a_name(template, facts) %}
EXISTS (
    SELECT FROM {{ pieces(template) }} AS piece
    WHERE piece.name <> ALL({{ bind.first_name_spellings }}::text[] || {{ bind.usually_empty }}::text[])
        AND piece.name NOT IN (SELECT {{ folded('fact.key') }} FROM jsonb_object_keys({{ code(facts) }}) AS fact (key))
)
{%- endmacro %}

{#
One pass over the template, so that a value is never read as a placeholder. A known name with no
value is left out, and an unknown one stays as typed. `trainee` has first_name and locale_tag.
#}
{% macro worded(template, facts, trainee) %}
CASE WHEN {{ code(template) }} !~ '[{}]' THEN {{ code(template) }} ELSE (
    SELECT string_agg(
        CASE
            WHEN piece.text IN (repeat('{', 2), repeat('}', 2)) THEN left(piece.text, 1)
            WHEN piece.name IS NULL THEN piece.text
            WHEN piece.name = ANY({{ bind.first_name_spellings }}::text[]) THEN {{ code(trainee) }}.first_name
            ELSE coalesce(
                (
                    SELECT coalesce(
                        {{ written_date(code('fact.value'), in_language(bind.date_formats ~ code('::jsonb'), trainee ~ '.locale_tag')) }},
                        fact.value, ''
                    )
                    FROM jsonb_each_text({{ code(facts) }}) AS fact
                    WHERE {{ folded('fact.key') }} = piece.name
                    LIMIT 1
                ),
                CASE WHEN piece.name <> ALL({{ bind.placeholders }}::text[]) THEN piece.text END
            )
        END,
        '' ORDER BY piece.place
    )
    FROM {{ pieces(template) }} AS piece
) END
{%- endmacro %}
