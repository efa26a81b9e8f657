"""A proxy in front of a test server's socket, which can leave connections open and silent."""

import socket
import tempfile
import threading
from contextlib import contextmanager, suppress

from psycopg.conninfo import conninfo_to_dict, make_conninfo


class Proxy:
    def __init__(self, dsn):
        self.dsn = dsn
        self.hung = 0
        """How many connections have gone silent."""
        self._marker, self._most = None, 0
        self._sockets = []

    def hang_on(self, marker, most=1):
        """Stop forwarding the next connections whose client sends these bytes."""
        self._marker, self._most = marker, self.hung + most

    @contextmanager
    def listening(self):
        """Yields the DSN through the proxy."""
        name = ".s.PGSQL.{port}".format_map(target := conninfo_to_dict(self.dsn))
        with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as door:
            door.bind(f"{folder}/{name}")
            door.listen()
            self._sockets.append(door)
            _in_background(self._accept, door, f"{target['host']}/{name}")
            try:
                yield make_conninfo(self.dsn, host=folder)
            finally:
                for each in self._sockets:
                    _hang_up(each)
                    each.close()

    def _accept(self, door, target):
        with suppress(OSError):
            while True:
                client, server = door.accept()[0], socket.socket(socket.AF_UNIX)
                self._sockets += [client, server]
                if server.connect_ex(target):  # The server is down.
                    _hang_up(client)
                    continue
                silent = threading.Event()
                _in_background(self._forward, client, server, silent, True)
                _in_background(self._forward, server, client, silent, False)

    def _forward(self, source, sink, silent, from_client):
        with suppress(OSError):
            while (data := source.recv(65536)) and not silent.is_set():
                if from_client and self.hung < self._most and self._marker in data:
                    self.hung += 1
                    silent.set()
                    return
                sink.sendall(data)
        if not silent.is_set():
            _hang_up(sink)


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)


def _in_background(function, *arguments):
    threading.Thread(target=function, args=arguments, daemon=True).start()
