"""The engine's own events, tasks and triggers: one bundle for each area."""

from spotter.coaching.tasks import CoachingOptions, coaching_bundle
from spotter.core_tasks.bundle import CORE_TASKS
from spotter.runtime.builtins import Bundle


def bundles(coaching: CoachingOptions | None = None) -> list[Bundle]:
    """What they declare must not depend on the options: `spotter migrate` registers it once."""
    return [coaching_bundle(coaching or CoachingOptions()), CORE_TASKS]
