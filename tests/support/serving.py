"""The real server, in a thread, on a port of its own."""

import threading
from contextlib import ExitStack, contextmanager

import httpx

from spotter.server.app import build_app
from spotter.server.serving import Server
from spotter.server.tokens import Tokens
from tests.support.openapi import require_documented

SECRET = "a secret that only these tests use"
TOKENS = Tokens(SECRET)


class Site:
    def __init__(self, app, url, stack):
        self.app, self.url, self._stack = app, url, stack

    def client(self, token=None, prefix=""):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # Loading the certificates would take longer than most tests, and there is no TLS.
        client = httpx.Client(
            base_url=self.url + prefix, headers=headers, timeout=30, trust_env=False, verify=False
        )
        client.event_hooks["response"].append(require_documented)
        return self._stack.enter_context(client)


@contextmanager
def serving(dsn, **options):
    app = build_app(dsn, TOKENS, **options)
    server = Server(app, port=0)
    thread = threading.Thread(target=server.run)
    with ExitStack() as stack:
        thread.start()
        stack.callback(thread.join)
        stack.callback(server.stop)
        yield Site(app, server.url, stack)
