"""testing.postgresql, taught to run as root, in UTF-8, on a private socket."""

import shutil
import subprocess
from pathlib import Path

import psycopg
import testing.postgresql
from psycopg.conninfo import make_conninfo

from spotter.db.postgres import Postgres


def _home(durable):
    """In memory if there is room, since each test copies a database. Short, for the socket."""
    memory = Path("/dev/shm")
    has_room = memory.is_dir() and shutil.disk_usage(memory).free > 8 * 2**30
    return memory if has_room and not durable else Path("/tmp")


class Server(testing.postgresql.Postgresql):
    """Runs with fsync off unless `durable`, so only a durable one may be crashed."""

    subdirectories = ()

    def __init__(self, durable=False):
        self.programs = Postgres.find()
        self.durable = durable
        super().__init__(
            base_dir=str(self.programs.private_folder(_home(durable))),
            initdb=str(self.programs.bin / "initdb"),
            postgres=str(self.programs.bin / "postgres"),
            port=5432,
            boot_timeout=60,
        )
        self._use_tmpdir = True  # Has stop() remove the folder.

    def conninfo(self, dbname="postgres", user="postgres"):
        return make_conninfo(host=self.base_dir, port=5432, user=user, dbname=dbname)

    def initialize_database(self):
        self.programs.initdb(Path(self.get_data_directory()))

    def start(self):
        command = [self.postgres, "-D", self.get_data_directory(), "-k", self.base_dir, "-h", ""]
        with Path(self.base_dir, f"{self.name}.log").open("a") as log:
            self.child_process = subprocess.Popen(
                command if self.durable else [*command, "-F"],
                stdout=log,
                stderr=log,
                **self.programs.process_options,
            )
        self.wait_booting()

    def is_server_available(self):
        try:
            psycopg.connect(self.conninfo()).close()
        except psycopg.OperationalError:
            return False
        return True
