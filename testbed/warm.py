"""What each forked command starts with. Done afresh, it would take most of a short life's CPU."""

from importlib import import_module

from spotter.runtime.expressions import compile_condition

for module in ("testbed.forking", "spotter.app.api", "spotter.app.service", "httpx", "httpcore"):
    import_module(module)
compile_condition("true")
