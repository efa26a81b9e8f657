"""A real streaming standby of a running server, on a private socket."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from psycopg.conninfo import make_conninfo

from spotter.db.postgres import Postgres


@dataclass
class Standby:
    postgres: Postgres
    home: Path
    options: str

    def dsn(self, on_primary: str) -> str:
        return make_conninfo(on_primary, host=str(self.home), port=5432)

    def start(self) -> None:
        self._control("start", "-l", self.home / "log", "-o", f"-k {self.home} {self.options}")

    def stop(self) -> None:
        self._control("stop", "--mode=immediate")

    def promote(self) -> None:
        self._control("promote")

    def _control(self, *arguments: str | Path) -> None:
        self.postgres.run("pg_ctl", *arguments, "-D", self.home / "data").check_returncode()


@contextmanager
def standby_of(dsn: str, **settings: str) -> Iterator[Standby]:
    postgres = Postgres.find()
    home = postgres.private_folder(Path("/tmp"))
    options = " ".join(f"-c {name}={value}" for name, value in settings.items())
    standby = Standby(postgres, home, f"-h '' -p 5432 {options}")
    try:
        copy = ("--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest")
        postgres.run("pg_basebackup", "-d", dsn, "-D", home / "data", *copy).check_returncode()
        standby.start()
        yield standby
    finally:
        postgres.run("pg_ctl", "stop", "--mode=immediate", "-D", home / "data")
        shutil.rmtree(home)
