"""Listening on a port, and stopping cleanly."""

import asyncio
import signal
import socket
import threading
from typing import cast

import uvicorn
from fastapi import FastAPI

from spotter.errors import SpotterError

_SECONDS_TO_ANSWER = 2


class _Uvicorn(uvicorn.Server):
    """By itself it would wait for ever for a thread that waits for the database."""

    def __init__(self, config: uvicorn.Config, grace: int) -> None:
        super().__init__(config)
        self._grace = grace

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        app = cast(FastAPI, self.config.app)
        asyncio.get_running_loop().call_later(self._grace, app.state.connections.close)
        await super().shutdown(sockets)


class Server:
    """Listens as soon as it is made, so `url` may be handed out before `run` is called."""

    def __init__(
        self, app: FastAPI, host: str = "127.0.0.1", port: int = 8040, *, grace: int = 8
    ) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            raise SpotterError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
        # asyncio leaves this off for a socket that it is given, and each answer then takes 40 ms.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,  # The address of a sign-in link holds a token.
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=grace + _SECONDS_TO_ANSWER,
        )
        self._uvicorn = _Uvicorn(config, grace)

    def run(self) -> None:
        """Until `stop` or, in the main thread, SIGTERM or SIGINT. Then it returns as usual."""
        if threading.current_thread() is threading.main_thread():
            # uvicorn raises the signal again when it is done, for whichever handler it found.
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, lambda *_: self.stop())
        with self._socket:
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        """Requests that are under way get `grace` seconds to finish."""
        self._uvicorn.should_exit = True
