"""The public Python API."""


class Spotter:
    """Every method takes the caller's psycopg connection and joins its transaction."""
