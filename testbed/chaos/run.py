"""One run, from an empty server to the audit."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from spotter import Spotter
from spotter.coaching.delivery import item_webhook
from spotter.db.connection import Connection, connect
from testbed.chaos import audit, deliveries, platform
from testbed.chaos.faults import Faults
from testbed.chaos.host import Host
from testbed.chaos.host_site import NAME, Site
from testbed.chaos.plan import Plan
from testbed.chaos.rollout import Operator
from testbed.chaos.services import Services
from testbed.processes import eventually
from testbed.proxy import Proxy
from testbed.receiver import Receiver, Request
from testbed.server import Server

_SECONDS_TO_SETTLE = 60
_LONGEST_WAIT = 5
_PENDING = """SELECT trigger_type, attempts, note, (send_after - created_at)::text
    FROM spotter.messages WHERE status = 'pending' LIMIT 3"""


@dataclass
class Report:
    counts: dict[str, int]
    longest_wait: float
    problems: list[str]


def run(plan: Plan, folder: Path) -> Report:
    """`folder` gets the services' logs."""
    with ExitStack() as stack:
        server = stack.enter_context(Server(durable=True))
        receiver = stack.enter_context(Receiver(_refusing_some()).listening())
        items = stack.enter_context(Receiver(_refusing_some()).listening())
        dsn = server.conninfo()
        with connect(dsn) as conn:
            platform.build(conn, trainees=plan.trainees, seed=plan.seed)
            item_webhook.switch_on(conn)
        proxy = Proxy(dsn)
        settings = receiver.environment() | items.environment("ITEMS")
        settings["SPOTTER_DATABASE_TIMEOUT"] = str(plan.database_timeout)
        services = Services(stack.enter_context(proxy.listening()), folder, settings)
        stack.enter_context(closing(services))
        host = Host(dsn, plan.seed, application_name=f"{NAME} back end")
        site, operator = Site(dsn, plan.seed, host.trainees), Operator(dsn, folder, services)
        faults = Faults(plan, server, proxy, services, site)

        with site.serving(), host.streaming():
            eventually(services.at_work)
            faults.inflict(operator)

        conn = stack.enter_context(connect(dsn))
        operator.add_a_witness(conn)
        problems = settle(conn, services.supervise)
        audit.ask_the_model(conn, dsn)
        problems += audit.problems(conn, host.acknowledged, receiver.accepted)
        problems += deliveries.message_problems(conn, receiver)
        problems += deliveries.item_problems(conn, items)
        problems += [*operator.problems(conn), *services.problems()]
        problems += [f"the site got this {n} times: {error}" for error, n in site.errors.items()]
        if site.longest_wait > _LONGEST_WAIT:
            problems.append(f"Spotter made the host wait {site.longest_wait:.1f} s")
        counts = {"deliveries": len(receiver.accepted), "requests to the site": site.pages}
        return Report(
            {**audit.counts(conn), **counts, **faults.counts}, site.longest_wait, problems
        )


def _refusing_some() -> Callable[[Request], None]:
    """Refuses the first try of one id in 25."""
    seen: set[str] = set()

    def answer(request: Request) -> None:
        new = request.payload["id"] not in seen
        seen.add(request.payload["id"])
        request.reply(503 if new and len(seen) % 25 == 0 else 204)

    return answer


def settle(conn: Connection, supervise: Callable[[], object] = lambda: None) -> list[str]:
    """Let the workers finish, with one more sweep for the changes that nobody announced."""
    Spotter.enqueue(conn, "core", "sweep")
    deadline = time.monotonic() + _SECONDS_TO_SETTLE
    while waiting := audit.unfinished(conn):
        if time.monotonic() > deadline:
            messages = conn.execute(_PENDING).fetchall()
            return [f"still unfinished after {_SECONDS_TO_SETTLE} s: {waiting} {messages}"]
        supervise()
        time.sleep(0.2)
    return []
