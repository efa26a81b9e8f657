"""The engine's own events, tasks and triggers: one bundle for each area."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spotter.app.coaching_tasks import coaching_bundle
from spotter.core_tasks.bundle import CORE_TASKS
from spotter.runtime.builtins import Bundle

Sender = str | Callable[..., Any] | None
"""What delivers trainee messages: a callable, or its name as `module:function`."""


def bundles(sql_dir: Path | None = None, sender: Sender = None) -> list[Bundle]:
    """What they declare must not depend on the arguments: `spotter migrate` registers it once."""
    return [coaching_bundle(sql_dir, sender), CORE_TASKS]
