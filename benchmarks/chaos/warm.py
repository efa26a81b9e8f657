"""What each service is forked with. Done afresh, it would take most of a short life's CPU."""

from importlib import import_module

from spotter.runtime.expressions import compile_condition
from tests.support.render_sql import rendered

for module in ("benchmarks.chaos.services", "spotter.app.service", "httpx", "httpcore"):
    import_module(module)
compile_condition("true")
list(rendered())
