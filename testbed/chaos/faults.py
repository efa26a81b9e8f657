"""What is done to the services, the server and the host's tables."""

import random
import signal
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import psycopg

from spotter import Spotter
from testbed.chaos.host_site import NAME, Site
from testbed.chaos.plan import Plan
from testbed.chaos.rollout import Operator
from testbed.chaos.services import Service, Services
from testbed.processes import eventually
from testbed.proxy import Proxy
from testbed.server import Server

_SECONDS_TO_CATCH_A_READER = 3
_TERMINATE = f"""
    SELECT pg_terminate_backend(pid) FROM (
        SELECT pid FROM pg_stat_activity
        WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
            AND application_name <> '{NAME}' AND (state <> 'idle' OR %s)
        ORDER BY md5(pid || %s) LIMIT 1
    ) AS victim"""
_STOPPED_READER = f"""
    SELECT FROM pg_stat_activity INNER JOIN pg_locks USING (pid)
    WHERE relation = 'spotter_source.clients'::regclass AND application_name NOT LIKE '{NAME}%'
        AND state = 'idle in transaction'
        AND clock_timestamp() - state_change BETWEEN '30 ms' AND '200 ms'"""


class Faults:
    def __init__(
        self, plan: Plan, server: Server, proxy: Proxy, services: Services, site: Site
    ) -> None:
        self.counts: Counter[str] = Counter()
        self._plan, self._server, self._proxy = plan, server, proxy
        self._services, self._site = services, site
        self._dice = random.Random(plan.seed)
        self._pool = ThreadPoolExecutor(32)
        self._lasting: list[Future[None]] = []

    def inflict(self, operator: Operator) -> None:
        """Returns once every fault is over, but for connections that still hang."""
        plan, dice = self._plan, self._dice
        faults = [
            *[lambda: self._services.kill_one(dice)] * plan.kills,
            *[self._terminate_a_connection] * plan.terminations,
            *[self._crash] * plan.restarts,
            *[self._migrate_the_host] * plan.host_migrations,
            *[self._forget_a_transaction] * plan.forgotten_transactions,
            *[self._freeze] * plan.freezes,
            *[self._hang_a_connection] * plan.hangs,
            *[operator.edit_a_matcher] * plan.matcher_edits,
        ]
        dice.shuffle(faults)
        moments = [(dice.random(), fault) for fault in faults]
        moments += [(2 / 3, operator.upgrade)] * plan.upgrade + [(1, lambda: None)]
        began = time.monotonic()
        with self._pool:
            for moment, fault in sorted(moments, key=lambda pair: pair[0]):
                time.sleep(max(began + moment * plan.seconds - time.monotonic(), 0))
                self._services.supervise()
                fault()
        for each in self._lasting:
            each.result()
        self.counts["connections that hung"] = self._proxy.hung

    def _terminate_a_connection(self) -> None:
        """Three times in four, one that is in the middle of a statement or a transaction."""
        values = [self._dice.random() < 0.25, str(self._dice.random())]
        with self._connect() as conn:
            eventually(lambda: conn.execute(_TERMINATE, values).fetchone() == (True,))

    def _crash(self) -> None:
        """An immediate shutdown: no checkpoint, so the next start recovers from the log."""
        with self._site.server_down():
            self._server.child_process.send_signal(signal.SIGQUIT)
            self._server.child_process.wait()
            self._server.start()

    def _migrate_the_host(self) -> None:
        self._meanwhile(self._site.migrate, self._own_dice())

    def _forget_a_transaction(self) -> None:
        self._meanwhile(self._site.forget_a_transaction, self._own_dice(), self._plan.pause)

    def _hang_a_connection(self) -> None:
        """At a commit, whose outcome is then unknown, or at whatever is sent next."""
        hung = self._proxy.hung
        self._proxy.hang_on(self._dice.choice([b"COMMIT", b""]))
        eventually(lambda: self._services.supervise() or self._proxy.hung > hung)

    def _freeze(self) -> None:
        """If possible, one that holds a lock on the table that the host then alters."""
        give_up_at = time.monotonic() + _SECONDS_TO_CATCH_A_READER
        with self._connect() as conn:
            Spotter.enqueue(conn, "core", "sweep")
            while True:
                victim = self._dice.choice(eventually(self._services.at_work))
                victim.signal(signal.SIGSTOP)
                time.sleep(0.05)
                if (caught := conn.execute(_STOPPED_READER).rowcount) or (
                    time.monotonic() > give_up_at
                ):
                    break
                victim.signal(signal.SIGCONT)
                time.sleep(0.01)
        self.counts["processes frozen while reading the host's tables"] += bool(caught)
        self._migrate_the_host()
        self._meanwhile(self._thaw, victim)

    def _thaw(self, victim: Service) -> None:
        time.sleep(self._plan.pause)
        victim.signal(signal.SIGCONT)

    def _meanwhile(self, *call: Any) -> None:
        self._lasting.append(self._pool.submit(*call))

    def _own_dice(self) -> random.Random:
        return random.Random(self._dice.random())

    def _connect(self) -> psycopg.Connection[Any]:
        return psycopg.connect(self._server.conninfo(), autocommit=True, application_name=NAME)
