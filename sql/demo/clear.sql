TRUNCATE
    {% for name in sources %}
    spotter_source.{{ code(name) }},
    {% endfor %}
    spotter_private.automations, spotter_private.blocks, spotter_private.flow_nodes,
    spotter_private.items, spotter_private.runs, spotter_private.outbox, spotter_private.sweeps,
    spotter_private.large_sources, spotter_private.demo_studios
RESTART IDENTITY
