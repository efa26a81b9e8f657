"""The public Python API."""

from spotter.app.runtime_api import RuntimeApi


class Spotter(RuntimeApi):
    """Every method takes the caller's psycopg connection and joins its transaction."""
