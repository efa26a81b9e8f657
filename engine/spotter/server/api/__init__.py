"""The routes that answer in JSON."""

from spotter.server.api import service

ROUTERS = [service.router]
