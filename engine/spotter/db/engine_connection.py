"""A connection of the engine's own: it never waits for ever, and ignores the role's defaults."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.sql import SQL, Identifier

_RELIED_ON = {
    "default_transaction_isolation": "read committed",
    "DateStyle": "ISO",  # Leaves the order in which the host's own SQL reads a date.
    "IntervalStyle": "postgres",
    "extra_float_digits": "1",
    "standard_conforming_strings": "on",
    "statement_timeout": "0",
    "lock_timeout": "0",
    "transaction_timeout": "0",  # From PostgreSQL 17.
}
_SESSION = """
    SELECT pg_backend_pid(), json_strip_nulls(json_object_agg(name, current_setting(name, TRUE)))
    FROM unnest(%s::text[]) AS name
"""
_SECONDS_TO_CANCEL = 1.0


class EngineConnection(psycopg.Connection[Any]):
    patience: float = float("inf")
    """Seconds that one wait for the server may last."""
    pooled = False
    """Behind a pooler, where nothing may outlive a transaction."""
    needs_transactions = False
    """A statement outside a transaction would run on defaults that are not ours."""
    _at_each_begin = b""

    def configure(self, patience: float) -> None:
        self.patience = patience
        self.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        [(process, defaults)] = self.execute(_SESSION, [list(_RELIED_ON)])
        settings = {name: _RELIED_ON[name] for name in defaults}
        # The server must give up too, or a connection that we dropped would keep its locks.
        settings["idle_in_transaction_session_timeout"] = f"{round(patience * 1000)}ms"
        self.pooled = process != self.info.backend_pid  # A pooler invents the id that it reports.
        if self.pooled:
            self._at_each_begin = _assignments("SET LOCAL {} = {}", settings)
            self.needs_transactions = any(
                value.partition(",")[0] != settings[name] for name, value in defaults.items()
            )
        else:
            self.execute(_assignments("SET {} = {}", {**settings, "idle_session_timeout": "0"}))
            self.prepare_threshold = 2

    @contextmanager
    def transaction(self, *args: Any, **kwargs: Any) -> Iterator[psycopg.Transaction]:
        outermost = self.pgconn.transaction_status == TransactionStatus.IDLE
        with super().transaction(*args, **kwargs) as transaction:
            if outermost and self._at_each_begin:
                self.execute(self._at_each_begin)
            yield transaction

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        """psycopg does all its waiting for the server here."""
        try:
            return super().wait(self._until_deadline(gen), *args, **kwargs)
        except TimeoutError:
            self._drop()
            raise psycopg.OperationalError(
                f"the database did not answer within {self.patience:g} s"
            ) from None
        except BaseException as error:
            active = self.pgconn.transaction_status == TransactionStatus.ACTIVE
            if active and not isinstance(error, Exception):  # Its thread is being ended.
                self._drop()
            raise

    def _until_deadline(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """psycopg resumes `steps` when the socket is ready, and ten times a second if it is not."""
        give_up_at = monotonic() + self.patience
        try:
            wanted = next(steps)
            while (ready := (yield wanted)) or monotonic() < give_up_at:
                wanted = steps.send(ready)
        except StopIteration as end:
            return end.value
        raise TimeoutError

    def _drop(self) -> None:
        """Closing alone would leave the statement running, or queued on its lock."""
        with suppress(psycopg.Error):  # The same dead path, which the caller's error reports.
            self.cancel_safe(timeout=_SECONDS_TO_CANCEL)
        self.close()


def _assignments(form: str, settings: dict[str, str]) -> bytes:
    each = [SQL(form).format(Identifier(name), value) for name, value in settings.items()]
    return SQL("; ").join(each).as_bytes(None)
