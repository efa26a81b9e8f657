"""A private PostgreSQL in a local folder, running only while some command uses it.

Each user holds a shared lock on one file, which the kernel drops however the process ends. The
last one out stops the server; a watcher process does it for one that was killed.
"""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from psycopg.conninfo import make_conninfo

from spotter.db.postgres import Postgres, shared_home
from spotter.errors import SpotterError

_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "shared_buffers": "512MB",
    "max_wal_size": "4GB",
}


def default_folder() -> Path:
    if chosen := os.environ.get("SPOTTER_DATA_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "spotter"


class EmbeddedServer:
    def __init__(self, folder: Path, settings: Mapping[str, str] | None = None) -> None:
        self.folder = folder.resolve()
        self._settings = {**_SETTINGS, **(settings or {})}
        self._home = self.folder / "server"
        marker = self._data / "PG_VERSION"
        self._postgres = Postgres.find(int(marker.read_text()) if marker.exists() else None)

    @contextmanager
    def running(self) -> Iterator[str]:
        """Start the server unless it is up, and yield its DSN."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with self._lock("users", fcntl.LOCK_SH):
                with self._lock("control", fcntl.LOCK_EX):
                    if not self._is_up():
                        self._start()
                    socket = self._socket_folder()
                yield make_conninfo(host=str(socket), port=5432, user="postgres", dbname="postgres")
        finally:
            self._stop_if_unused()

    def watch(self) -> None:
        """Wait until nobody uses the server, and see that it is stopped."""
        while self.folder.exists() and not self._stop_if_unused():
            with self._lock("users", fcntl.LOCK_EX):
                pass

    @property
    def _data(self) -> Path:
        return self._home.resolve() / "data"

    @contextmanager
    def _lock(self, name: str, mode: int) -> Iterator[None]:
        with (self.folder / f"{name}.lock").open("a") as file:
            fcntl.flock(file, mode)
            yield

    def _is_up(self) -> bool:
        return self._postgres.run("pg_ctl", "status", "-D", self._data).returncode == 0

    def _socket_folder(self) -> Path:
        return Path((self._data / "postmaster.pid").read_text().splitlines()[4])

    def _create(self) -> None:
        reachable = self._postgres.can_reach(self.folder)
        home = self._postgres.private_folder(self.folder if reachable else shared_home())
        self._postgres.initdb(home / "data")
        if reachable:
            home.rename(self._home)
        else:
            self._home.symlink_to(home)

    def _start(self) -> None:
        if not self._home.exists():
            self._create()
        subprocess.Popen(
            [sys.executable, "-m", __name__, self.folder],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        # A socket's path is limited to about 100 bytes, which the data folder may exceed.
        socket = self._postgres.private_folder(Path("/tmp"))
        settings = {**self._settings, "unix_socket_directories": socket}
        options = " ".join(f"-c {name}={value}" for name, value in settings.items())
        log = self._data.parent / "server.log"
        if self._postgres.run(
            "pg_ctl", "start", "-D", self._data, "-l", log, "-o", options
        ).returncode:
            shutil.rmtree(socket)
            raise SpotterError(f"the embedded PostgreSQL did not start; see {log}")

    def _stop_if_unused(self) -> bool:
        try:
            with (
                self._lock("control", fcntl.LOCK_EX),
                self._lock("users", fcntl.LOCK_EX | fcntl.LOCK_NB),
            ):
                if self._is_up():
                    socket = self._socket_folder()
                    self._postgres.run("pg_ctl", "stop", "-D", self._data, "--mode=fast")
                    shutil.rmtree(socket, ignore_errors=True)
                return True
        except BlockingIOError:
            return False


if __name__ == "__main__":
    EmbeddedServer(Path(sys.argv[1])).watch()
