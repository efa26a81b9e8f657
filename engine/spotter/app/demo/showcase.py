"""For `demo --serve`: a past with messages, flows and failures, so that each page has its share."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from spotter import Message
from spotter.app.demo.simulation import Simulation
from spotter.app.demo.story import RATING_FLOW, Story
from spotter.app.demo.world import STUDIO, World
from spotter.db.templates import sql

# Quiet hours cannot cover both of two sweeps that are twelve hours apart.
SWEEPS_A_DAY = 2
_ONE_PHONE_IN = 15

_TEXTS = {
    "en": {
        "INACTIVE": "We miss you, {firstName}. Is everything all right?",
        "PLAN_EXPIRING": "Your plan ends soon, {firstName}. Shall we renew it?",
        "MILESTONE": "Happy birthday, {firstName}!",
    },
    "he": {
        "INACTIVE": "היי {שם פרטי}, התגעגענו. הכול בסדר?",
        "PLAN_EXPIRING": "היי {שם פרטי}, המנוי עומד להסתיים. נחדש?",
        "MILESTONE": "יום הולדת שמח, {שם פרטי}!",
    },
}
_WORKOUT_FLOW = [
    {"id": "nudge", "type": "message", "body": "Time for a workout, {firstName}?"},
    {"id": "rest", "type": "wait", "value": 2, "unit": "days"},
    {"id": "call", "type": "task"},
]


class Showcase(Story):
    def history(self, world: World) -> Iterator[None]:
        """Yields after each sweep of the whole platform."""
        # The failures are meant, and the console shows them.
        logging.getLogger("spotter").setLevel(logging.ERROR)
        logging.getLogger("spotter.server").setLevel(logging.WARNING)  # Its pages refer to the log.
        self.spotter.save_automations(self.conn, [*self._settings()])
        for now in Simulation(self.conn, self.dsn, world, whole=True).run(SWEEPS_A_DAY):
            self.spotter.drain(self.dsn, now=now, sender=_send)
            yield
        self.rate_the_week_badly()
        self.spotter.mute_client(
            self.conn, STUDIO, "c1", world.end + timedelta(10), reason="Recovering from an injury"
        )
        sql("demo/demo#report_a_missing_form").run(self.conn, studio_id=STUDIO)

    @contextmanager
    def working(self) -> Iterator[None]:
        """What `spotter run` does, in a thread."""
        worker = self.spotter.worker(self.dsn, schedules=True, sender=_send)
        thread = threading.Thread(target=worker.run)
        thread.start()
        try:
            yield
        finally:
            worker.stop()
            thread.join()

    def _settings(self) -> Iterator[dict[str, Any]]:
        for studio_id, locale in sql("demo/demo#locales").rows(self.conn):
            for type, body in _TEXTS[locale].items():
                yield {"studioId": studio_id, "type": type, "notify": True, "notifyBody": body}
        flow = {"nodes": _WORKOUT_FLOW}
        yield {"studioId": STUDIO, "type": "NO_WORKOUT", "thresholdValue": 5, "flow": flow}
        yield {"studioId": STUDIO, "type": "FORM_RATING_BELOW", "flow": {"nodes": RATING_FLOW}}


def _send(message: Message) -> None:
    """Stands for a push service, which cannot reach every phone. Nothing leaves this process."""
    if int(message.client_id.removeprefix("c")) % _ONE_PHONE_IN == 0:
        raise ConnectionError("the simulated push service cannot reach this phone")
