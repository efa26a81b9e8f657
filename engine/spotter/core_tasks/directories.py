"""Storage that is walked one directory at a time: a local path, or an fsspec URL."""

import os
import stat
import threading
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO, cast

from spotter.core_tasks.common import from_extra
from spotter.core_tasks.storage import (
    Checkpoint,
    File,
    FolderMissing,
    Storage,
    StorageError,
    unusable,
    without_secrets,
)

# What each kind of storage calls its sign of change, best first.
_VERSION_FIELDS = ("ETag", "etag", "mtime", "modify", "LastModified", "last_modified", "created")

_cloud_clients = threading.local()


class _Walked(Storage):
    def _files(self, checkpoint: Checkpoint) -> Iterator[File]:
        """fsspec's own `find` would pass over what it cannot read."""
        waiting = [""]
        while waiting:
            checkpoint()
            prefix = waiting.pop()
            with self._explained(f"cannot list {without_secrets(self._url)}/{prefix}"):
                entries = self._entries_unless_vanished(prefix)
            for name, size, version in entries:
                key = prefix + name
                if size is None and not unusable(key):
                    waiting.append(key + "/")
                else:
                    yield key, size, version

    def _entries_unless_vanished(self, prefix: str) -> list[File]:
        try:
            return list(self._entries(prefix))
        except FileNotFoundError:
            if not prefix:
                place = without_secrets(self._url)
                raise FolderMissing(f"cannot list {place}/: it does not exist") from None
            self._entries_unless_vanished("")  # Fails if the whole folder has gone.
            return []

    @abstractmethod
    def _entries(self, prefix: str) -> Iterator[File]: ...


class LocalStorage(_Walked):
    """Goes through directory descriptors, so a link swapped in at any depth is never followed."""

    def _entries(self, prefix: str) -> Iterator[File]:
        with self._directory(prefix) as directory, os.scandir(directory) as found:
            for entry in found:
                try:
                    status = entry.stat(follow_symlinks=False)
                except FileNotFoundError:
                    continue
                if stat.S_ISREG(status.st_mode):
                    yield entry.name, status.st_size, status.st_mtime_ns
                elif stat.S_ISDIR(status.st_mode):
                    yield entry.name, None, None

    def _open(self, key: str) -> BinaryIO:
        prefix, _, name = key.rpartition("/")
        with self._directory(prefix) as directory:
            if not stat.S_ISREG(os.lstat(name, dir_fd=directory).st_mode):
                raise StorageError("it is no longer a regular file")
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            return os.fdopen(os.open(name, flags, dir_fd=directory), "rb")

    def _cause(self, error: Exception) -> tuple[str, bool]:
        if isinstance(error, FileNotFoundError) and self._is_bare():
            return "the folder is empty or missing, as when its volume is not mounted", True
        return super()._cause(error)

    def _is_bare(self) -> bool:
        try:
            with os.scandir(self._url) as found:
                return not any(found)
        except OSError:
            return True

    @contextmanager
    def _directory(self, prefix: str) -> Iterator[int]:
        with ExitStack() as stack:
            directory = os.open(self._url, os.O_DIRECTORY)
            stack.callback(os.close, directory)
            for name in filter(None, prefix.split("/")):
                directory = os.open(name, os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=directory)
                stack.callback(os.close, directory)
            yield directory


class FsspecStorage(_Walked):
    def __init__(self, url: str) -> None:
        super().__init__(url)
        fsspec = from_extra("files", "fsspec")
        with self._explained(f"cannot reach {without_secrets(url)}"):
            if url in (kept := vars(_cloud_clients)):
                self._system, root = kept[url]
                self._system.invalidate_cache()
            else:
                self._system, root = fsspec.url_to_fs(url, skip_instance_cache=True)
        # A cloud store's client is costly to make, and reconnects by itself. Any other would
        # keep a dead connection, or an archive's old contents.
        if self._system.async_impl:
            kept[url] = self._system, root
        self._root = f"{root.rstrip('/')}/" if root else ""

    def _entries(self, prefix: str) -> Iterator[File]:
        path = self._root + prefix
        for info in self._system.ls(path, detail=True):
            # Libraries differ over a leading slash, and object stores list a folder's own marker.
            whole, start = f"{info['name'].strip('/')}/", path.lstrip("/")
            name = whole.removeprefix(start).removesuffix("/")
            if info.get("islink") or not whole.startswith(start) or name in ("", ".", ".."):
                continue
            if info["type"] == "directory":
                yield name, None, None
            elif info["type"] == "file":
                version = next(filter(None, map(info.get, _VERSION_FIELDS)), "")
                yield name, info["size"] or 0, str(version)

    def _open(self, key: str) -> BinaryIO:
        return cast(BinaryIO, self._system.open(self._root + key, "rb"))
