{# A catalogue's texts, in a studio's language. `library/texts.py` prepares what is bound here. #}

{# A host's locale as a lower-case tag: `pt_BR.UTF-8` is `pt-br`. Java and Android call Hebrew `iw`. #}
{% macro locale_tag(locale) %}
regexp_replace(
    coalesce(substring(replace(lower({{ code(locale) }} COLLATE "C"), '_', '-') FROM '[a-z][a-z0-9-]*'), 'he'),
    '^iw(?![a-z])', 'he'
) COLLATE "default"
{%- endmacro %}

{# Of a JSON object by language: the exact tag, its language and script, its language, or English. #}
{% macro in_language(texts, tag) %}
{% set all, t = code(texts), code(tag) %}
coalesce(
    {{ all }} -> {{ t }},
    {{ all }} -> (split_part({{ t }}, '-', 1) || '-' || split_part({{ t }}, '-', 2)),
    {{ all }} -> split_part({{ t }}, '-', 1),
    {{ all }} -> 'en'
)
{%- endmacro %}

{% macro title(titles, tag) %}({{ in_language(titles, tag) }} #>> '{}'){% endmacro %}

{# Text that is an ISO date, put into its month's format; else null. It is never cast to a date, which could fail. #}
{% macro written_date(text, formats) %}
CASE WHEN {{ text }} ~ '^[0-9]{4}-(?:0[1-9]|1[0-2])-[0-3][0-9]$' THEN format(
    {{ code(formats) }} ->> (substr({{ text }}, 6, 2)::int - 1),
    left({{ text }}, 4), right({{ text }}, 2), right({{ text }}, 2)::int
) END
{%- endmacro %}

{# The first wording whose placeholders all have a value in a row's evidence or metadata. #}
{% macro detail(trigger, row) %}
{% set r = code(row) %}
{% macro found_in(column, field) %}({{ r }}.{{ code(column) }} ->> {{ bind['detail_field_' ~ field] }}::text){% endmacro %}
(
    SELECT rtrim(format(
        wording.value ->> 'format'
        {% for field in trigger.detail_fields %}
        , coalesce(
            {{ written_date(found_in('evidence', field), "wording.value -> 'dates'") }},
            {{ found_in('evidence', field) }}, {{ found_in('metadata', field) }}
        )
        {% endfor %}
    ))
    FROM jsonb_array_elements({{ in_language(bind.detail_formats ~ code('::jsonb'), row ~ '.locale_tag') }}) AS wording
    {% for field in trigger.detail_fields %}
    {{ code('WHERE' if loop.first else '    AND') }} (
        coalesce({{ found_in('evidence', field) }}, {{ found_in('metadata', field) }}) IS NOT NULL
        OR NOT wording.value -> 'needs' ? {{ bind['detail_field_' ~ field] }}::text
    )
    {% endfor %}
    LIMIT 1
)
{%- endmacro %}
