"""The engine's own events, tasks and triggers: one bundle for each area."""

from pathlib import Path

from spotter.coaching.messages.senders import SenderChoice
from spotter.coaching.tasks import coaching_bundle
from spotter.core_tasks.bundle import CORE_TASKS
from spotter.runtime.builtins import Bundle


def bundles(sql_dir: Path | None = None, sender: SenderChoice = None) -> list[Bundle]:
    """What they declare must not depend on the arguments: `spotter migrate` registers it once."""
    return [coaching_bundle(sql_dir, sender), CORE_TASKS]
