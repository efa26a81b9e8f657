"""The core tasks' speed and memory: `bin/bench files`, on a server of its own with fsync on."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import fsspec

from spotter import Spotter
from spotter.app.install import migrate
from spotter.db.connection import Connection, connect
from spotter.db.embedded import EmbeddedServer

FILES_IN_A_SUBFOLDER = 100


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def drain(dsn: str) -> float:
    """Run the real worker until it is done. Returns its peak resident memory in MB."""
    command = [sys.executable, "-m", "spotter", "worker", "--drain", "--dsn", dsn]
    worker = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(worker.pid, 0)
    assert status == 0
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def require_analysed(conn: Connection, folder_id: str, count: int) -> None:
    assert sum(bool(row["sha256"]) for row in Spotter.list_objects(conn, folder_id)) == count


def analyse_one_huge_file(conn: Connection, dsn: str, folder: Path, megabytes: int) -> None:
    folder.mkdir()
    block = os.urandom(2**20)
    with (folder / "session.mp4").open("wb") as file:
        file.writelines(block for _ in range(megabytes))
    Spotter.add_folder(conn, "huge", str(folder))
    Spotter.reindex_folder(conn, "huge")
    started = time.perf_counter()
    peak = drain(dsn)
    took = time.perf_counter() - started
    require_analysed(conn, "huge", 1)
    (folder / "session.mp4").unlink()
    print(f"Analysing one file of {megabytes:,} MiB: {took:.1f} s, worker's peak {peak:.0f} MB")


def bare_listing(folder: str) -> list[tuple[str, int, int]]:
    """The least that Python can do to learn each file's size and time."""
    found = []
    for entry in os.scandir(folder):
        if entry.is_dir():
            found += bare_listing(entry.path)
        else:
            status = entry.stat()
            found.append((entry.path, status.st_size, status.st_mtime_ns))
    return found


def add_small_files(conn: Connection, folder: Path, count: int) -> Path:
    """Returns the last of them. The folder's id is its name."""
    for number in range(count):
        file = folder / f"trainee-{number // FILES_IN_A_SUBFOLDER}/video-{number}.mp4"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(str(number))
    Spotter.add_folder(conn, folder.name, str(folder))
    return file


def analyse_small_files(conn: Connection, dsn: str, folder: Path, count: int) -> None:
    add_small_files(conn, folder, count)
    Spotter.reindex_folder(conn, folder.name)
    took = seconds(lambda: drain(dsn))
    require_analysed(conn, folder.name, count)
    print(f"Analysing {count:,} small files: {took:.1f} s, {count / took:,.0f} a second")


def reindex_many_files(conn: Connection, folder: Path, count: int, rounds: int) -> None:
    file = add_small_files(conn, folder, count)

    def reindex(added: int = 0, updated: int = 0) -> None:
        scan = Spotter.reindex_folder(conn, folder.name)
        assert (scan["objects"], scan["added"], scan["updated"]) == (count, added, updated)

    def reindex_one_change() -> None:
        file.touch()
        reindex(updated=1)

    print(f"First reindex of {count:,} files: {seconds(lambda: reindex(added=count)):.2f} s")
    local = fsspec.filesystem("file")
    ways: dict[str, Callable[[], object]] = {
        "fsspec's find": lambda: local.find(str(folder), detail=True),
        "os.scandir and stat": lambda: bare_listing(str(folder)),
        "reindex, unchanged": reindex,
        "reindex, one change": reindex_one_change,
    }
    turns = [[seconds(way) for way in ways.values()] for _ in range(rounds)]
    medians = [statistics.median(times) for times in zip(*turns, strict=True)]
    for name, median in zip(ways, medians, strict=True):
        ratios = f"{median / medians[0]:.2f}x fsspec, {median / medians[1]:.2f}x scandir"
        print(f"  {name:<20} {median:.3f} s  {ratios}")


@click.command()
@click.option("--files", type=click.IntRange(20), default=100_000, show_default=True)
@click.option("--megabytes", default=2048, show_default=True, help="The huge file's size.")
@click.option("--rounds", default=7, show_default=True)
def main(files: int, megabytes: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)  # The server may run as another user.
        with EmbeddedServer(Path(scratch, "postgres")).running() as dsn, connect(dsn) as conn:
            migrate(conn)
            # First, since a child's peak memory starts at its parent's.
            analyse_one_huge_file(conn, dsn, Path(scratch, "huge"), megabytes)
            analyse_small_files(conn, dsn, Path(scratch, "small"), files // 20)
            reindex_many_files(conn, Path(scratch, "many"), files, rounds)


if __name__ == "__main__":
    main()
