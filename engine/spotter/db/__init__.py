"""Connections, SQL templates, migrations and the embedded server."""
