"""The routes that answer in JSON."""

from spotter.server.api import (
    automations,
    clients,
    events,
    items,
    messages,
    operations,
    policy,
    service,
)

ROUTERS = [
    items.router,
    automations.router,
    automations.catalogue_router,
    clients.router,
    clients.erasure_router,
    events.router,
    messages.router,
    messages.operator_router,
    policy.router,
    policy.platform_router,
    operations.router,
    service.router,
]
