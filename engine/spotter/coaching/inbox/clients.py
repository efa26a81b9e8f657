"""Muting and erasing trainees, through the functions that any client can use."""

from collections.abc import Iterable
from datetime import datetime

from spotter.coaching.inbox.calls import Row, call
from spotter.coaching.inbox.items import with_zone
from spotter.coaching.library.catalogue import canonical
from spotter.db.connection import BULK_SECONDS, Connection, deadline
from spotter.db.templates import sql


class Clients:
    """Each method joins the caller's transaction, and a refusal leaves that usable."""

    def mute_client(
        self,
        conn: Connection,
        studio_id: str,
        client_id: str,
        until: datetime | None = None,
        types: str | Iterable[str] | None = None,
        messages_only: bool = False,
        reason: str | None = None,
    ) -> Row:
        """Until then (None is for ever), for those types (None is all)."""
        named = [types] if isinstance(types, str) else types
        return call(
            conn,
            sql("coaching/inbox/clients#mute"),
            studio_id=studio_id,
            client_id=client_id,
            until=None if until is None else with_zone(until),
            types=None if named is None else [canonical(str(type)) for type in named],
            messages_only=messages_only,
            reason=reason,
        )[0]

    def unmute_client(
        self, conn: Connection, studio_id: str, client_id: str, keep_opt_out: bool = False
    ) -> list[Row]:
        """Returns the mutes that it ended."""
        unmute = sql("coaching/inbox/clients#unmute")
        return call(
            conn, unmute, studio_id=studio_id, client_id=client_id, keep_opt_out=keep_opt_out
        )

    def forget_client(self, conn: Connection, studio_id: str, client_id: str) -> int:
        """Erases all that Spotter holds about a deleted trainee. Returns the count of records."""
        forget = sql("coaching/inbox/clients#forget_client")
        with deadline(conn, BULK_SECONDS):
            return int(call(conn, forget, studio_id=studio_id, client_id=client_id)[0]["erased"])

    def forget_studio(self, conn: Connection, studio_id: str) -> int:
        forget = sql("coaching/inbox/clients#forget_studio")
        with deadline(conn, BULK_SECONDS):
            return int(call(conn, forget, studio_id=studio_id)[0]["erased"])


def list_mutes(conn: Connection, studio_id: str | None, client_id: str | None) -> list[Row]:
    return call(conn, sql("coaching/inbox/clients#mutes"), studio_id=studio_id, client_id=client_id)
