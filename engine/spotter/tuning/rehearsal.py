"""Running the sweep's queries with the sweep's settings, and leaving no trace."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from spotter.coaching.library import Library
from spotter.coaching.transaction import as_a_guest, tune
from spotter.db import schema
from spotter.db.connection import Connection


class _Done(Exception):
    pass


@contextmanager
def rehearsal(conn: Connection, library: Library) -> Iterator[None]:
    """Always rolled back, which also undoes the settings in a caller's transaction."""
    schema.require_current(conn)
    with suppress(_Done), as_a_guest(conn, library):
        tune(conn, library)
        yield
        raise _Done
