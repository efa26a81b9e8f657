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
from PIL import Image

from spotter import Spotter
from spotter.app.install import migrate
from spotter.db.connection import Connection, connect
from spotter.db.embedded import EmbeddedServer
from testbed import s3

FILES_IN_A_SUBFOLDER = 100
# A child's peak memory starts at its parent's, so the worker gets a small parent.
PEAK_OF = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# Each kind at about the largest size that is decoded, and then two that are refused.
IMAGES = {
    "photo.jpg": ("RGB", 3500, {}),
    "baseline.jpg": ("RGB", 13_000, {}),
    "progressive.jpg": ("RGB", 8600, {"progressive": True}),
    "transparent.png": ("RGBA", 7000, {"compress_level": 1}),
    "lossless.webp": ("RGBA", 3800, {"lossless": True, "method": 0}),
    "one-strip.tiff": ("RGB", 5300, {"compression": "tiff_lzw", "strip_size": 2**30}),
    "too-large.webp": ("RGB", 7000, {"lossless": True, "method": 0}),
    "too-large.jpg": ("RGB", 13_000, {"progressive": True}),
}


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def drain(dsn: str) -> float:
    """Run the real worker until it is done. Returns its peak resident memory in MB."""
    worker = [sys.executable, "-m", "spotter", "worker", "--drain", "--dsn", dsn]
    peak = subprocess.check_output([sys.executable, "-IS", "-c", PEAK_OF, *worker])
    return int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6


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


def analyse_on_s3(conn: Connection, dsn: str, count: int) -> None:
    with s3.running() as server:
        server.client.create_bucket(Bucket="videos")
        for number in range(count):
            server.client.put_object(Bucket="videos", Key=f"trainee-{number}/a.mp4", Body=b"x")
        Spotter.add_folder(conn, "s3", "s3://videos")
        server.requests.clear()
        Spotter.reindex_folder(conn, "s3")
        print(f"Listing {count:,} subfolders on S3: {len(server.requests)} requests")
        started = time.perf_counter()
        peak = drain(dsn)
        took = time.perf_counter() - started
    require_analysed(conn, "s3", count)
    print(f"Analysing them: {took:.1f} s, {count / took:.0f} a second, worker's peak {peak:.0f} MB")


def analyse_large_images(conn: Connection, dsn: str, folder: Path) -> None:
    """Four copies of each, which is as many as a worker analyses at once. Then all together."""

    def analyse(path: Path) -> None:
        Spotter.add_folder(conn, path.name, str(path))
        Spotter.reindex_folder(conn, path.name)
        peak = drain(dsn)
        found = Spotter.list_objects(conn, path.name)
        decoded = sum(bool(row["width"]) for row in found)
        print(f"  {path.name:<16} {decoded} of {len(found)} decoded, worker's peak {peak:.0f} MB")

    for name, (mode, side, options) in IMAGES.items():
        (folder / name).mkdir(parents=True)
        Image.new(mode, (side, side), "#ff000080").save(first := folder / name / name, **options)
        for copy in "abc":
            first.with_stem(copy).hardlink_to(first)
        analyse(folder / name)
    analyse(folder)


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
@click.option(
    "--only", type=click.Choice(["huge", "small", "s3", "images", "reindex"]), multiple=True
)
def main(files: int, megabytes: int, rounds: int, only: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)  # The server may run as another user.
        with EmbeddedServer(Path(scratch, "postgres")).running() as dsn, connect(dsn) as conn:
            migrate(conn)
            parts: dict[str, Callable[[Path], None]] = {
                "huge": lambda folder: analyse_one_huge_file(conn, dsn, folder, megabytes),
                "small": lambda folder: analyse_small_files(conn, dsn, folder, files // 20),
                "s3": lambda _: analyse_on_s3(conn, dsn, 300),
                "images": lambda folder: analyse_large_images(conn, dsn, folder),
                # Last, since it leaves its analyses queued.
                "reindex": lambda folder: reindex_many_files(conn, folder, files, rounds),
            }
            for name, part in parts.items():
                if name in only or not only:
                    part(Path(scratch, name))


if __name__ == "__main__":
    main()
