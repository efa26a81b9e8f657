"""What each service is forked with. Done afresh, it would take most of a short life's CPU."""

from importlib import import_module

from spotter.runtime.expressions import compile_condition

for module in ("testbed.chaos.services", "spotter.app.service", "httpx", "httpcore"):
    import_module(module)
compile_condition("true")
