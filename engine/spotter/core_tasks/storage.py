"""Listing and reading a folder. Nothing here writes to one, follows a link or quotes a secret."""

import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import BinaryIO, cast

from spotter.core_tasks.common import OutsideError, files_extra
from spotter.documents import require_storable
from spotter.errors import InvalidInput, SpotterError
from spotter.runtime.payloads import storable

MAX_KEY_BYTES = 1024

# What each kind of storage calls its sign of change, best first.
_VERSION_FIELDS = ("ETag", "etag", "mtime", "modify", "LastModified", "last_modified", "created")

Entry = tuple[str, int | None, object]
"""A name, its size (None for a subfolder) and its version."""


class StorageError(OutsideError):
    """A folder could not be listed, or a file read."""


@dataclass
class Listing:
    keys: list[str] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    versions: list[object] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Names that cannot be a key, each with the reason."""


def without_secrets(url: str) -> str:
    """A URL less its user, password and query, even where those were not escaped."""
    scheme, separator, rest = url.partition("://")
    if not separator:
        return url
    credentials, _, place = rest.rpartition("@")
    return f"{scheme}://{'...' if '?' in credentials else place.partition('?')[0]}"


def checked_url(url: str) -> str:
    """The URL to store: a local path is made absolute, since workers run elsewhere."""
    fsspec = files_extra("fsspec")
    if not url:
        raise InvalidInput("a folder's URL is empty")
    require_storable(url, "a folder's URL")
    scheme, separator, _ = url.partition("://")
    if not separator or scheme in ("file", "local"):
        path = str(fsspec.filesystem("file")._strip_protocol(url))
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            raise InvalidInput(f"{without_secrets(url)} is not a folder")
        return path
    try:
        for protocol in scheme.split("::"):
            fsspec.get_filesystem_class(protocol)
    except (ImportError, ValueError) as error:
        raise InvalidInput(f"cannot use {without_secrets(url)}: {error}") from None
    return url


class Storage(ABC):
    def __init__(self, url: str) -> None:
        self._url = url

    def listing(self, checkpoint: Callable[[], None]) -> Listing:
        """Every regular file, or an error: fsspec's own `find` passes over what it cannot read."""
        listing = Listing()
        waiting = [""]
        while waiting:
            checkpoint()
            prefix = waiting.pop()
            with self._explained(f"cannot list {without_secrets(self._url)}/{prefix}"):
                entries = self._entries_unless_vanished(prefix)
            for name, size, version in entries:
                key = prefix + name
                if problem := _unusable(key):
                    listing.skipped.append(f"{storable(key, 200)}: {problem}")
                elif size is None:
                    waiting.append(key + "/")
                else:
                    listing.keys.append(key)
                    listing.sizes.append(size)
                    listing.versions.append(version)
        return listing

    @contextmanager
    def open(self, key: str) -> Iterator[BinaryIO]:
        with self._explained("cannot read the file"), self._open(key) as file:
            yield file

    def _entries_unless_vanished(self, prefix: str) -> list[Entry]:
        try:
            return list(self._entries(prefix))
        except FileNotFoundError:
            if not prefix:
                raise
            self._entries_unless_vanished("")  # Fails if the whole folder has gone.
            return []

    @abstractmethod
    def _entries(self, prefix: str) -> Iterator[Entry]: ...

    @abstractmethod
    def _open(self, key: str) -> BinaryIO: ...

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        try:
            yield
        except SpotterError:
            raise
        except Exception as error:  # Each storage library has errors of its own.
            number = getattr(error, "errno", None)
            if isinstance(error, FileNotFoundError):
                cause = "it does not exist"
            elif isinstance(number, int) and number > 0 and type(error).__module__ == "builtins":
                cause = os.strerror(number)
            elif without_secrets(self._url) == self._url:
                cause = f"{type(error).__name__}: {error}"
            else:
                cause = type(error).__name__  # Its text may quote the credentials.
            final = FileNotFoundError | PermissionError | NotADirectoryError
            message = storable(f"{action}: {cause}", 1000)
            raise StorageError(message, temporary=not isinstance(error, final)) from None


class _Local(Storage):
    """Goes through directory descriptors, so a link swapped in at any depth is never followed."""

    def _entries(self, prefix: str) -> Iterator[Entry]:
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

    @contextmanager
    def _directory(self, prefix: str) -> Iterator[int]:
        with ExitStack() as stack:
            directory = os.open(self._url, os.O_DIRECTORY)
            stack.callback(os.close, directory)
            for name in filter(None, prefix.split("/")):
                directory = os.open(name, os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=directory)
                stack.callback(os.close, directory)
            yield directory


class _Remote(Storage):
    def __init__(self, url: str) -> None:
        super().__init__(url)
        fsspec = files_extra("fsspec")
        with self._explained(f"cannot reach {without_secrets(url)}"):
            # A cached instance would keep old listings and dead connections.
            self._system, root = fsspec.url_to_fs(url, skip_instance_cache=True)
        self._root = f"{root.rstrip('/')}/" if root else ""

    def _entries(self, prefix: str) -> Iterator[Entry]:
        path = self._root + prefix
        for info in self._system.ls(path, detail=True):
            parent, _, name = info["name"].rstrip("/").rpartition("/")
            if info.get("islink") or parent.strip("/") != path.strip("/") or name in (".", ".."):
                continue  # Object stores list a folder's own marker too.
            if info["type"] == "directory":
                yield name, None, None
            elif info["type"] == "file":
                version = next(filter(None, map(info.get, _VERSION_FIELDS)), "")
                yield name, info["size"] or 0, str(version)

    def _open(self, key: str) -> BinaryIO:
        return cast(BinaryIO, self._system.open(self._root + key, "rb"))


def storage_at(url: str) -> Storage:
    return _Local(url) if url.startswith("/") else _Remote(url)


def _unusable(key: str) -> str | None:
    try:
        size = len(key.encode())
    except UnicodeEncodeError:
        return "the name is not valid UTF-8"
    if "\0" in key:
        return "the name holds a NUL"
    return f"the path is longer than {MAX_KEY_BYTES} bytes" if size > MAX_KEY_BYTES else None
