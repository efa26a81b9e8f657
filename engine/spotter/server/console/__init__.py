"""The web console: pages rendered on the server, from the Python API alone."""

from spotter.server.console import assets, automations, entrance, inbox, operations, trainees

ROUTERS = [
    assets.router,
    entrance.door,
    entrance.lobby,
    entrance.chooser,
    inbox.router,
    trainees.router,
    automations.router,
    operations.router,
    entrance.nowhere,  # It takes every address that is left.
]
