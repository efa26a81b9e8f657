"""Listing and reading a folder. Nothing here writes to one, follows a link or quotes a secret."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import BinaryIO

from spotter.core_tasks.common import OutsideError
from spotter.errors import SpotterError
from spotter.runtime.payloads import storable

MAX_KEY_BYTES = 1024

_DOTS = re.compile(r"/\.\.?/")

Checkpoint = Callable[[], None]
"""Called now and then during a listing, which it may stop by raising."""
File = tuple[str, int | None, object]
"""A name or key, its size (None for a subfolder) and its version."""


class StorageError(OutsideError):
    """A folder could not be listed, or a file read."""


class FolderMissing(StorageError):
    """The folder itself is not there."""


@dataclass
class Listing:
    keys: list[str] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    versions: list[object] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Names that cannot be a key, each with the reason."""
    trusted: bool = False
    """Whether to believe it even if most of the objects are missing from it."""


def without_secrets(url: str) -> str:
    """A URL less its user, password and query, even where those were not escaped."""
    scheme, separator, rest = url.partition("://")
    if not separator:
        return url
    credentials, _, place = rest.rpartition("@")
    return f"{scheme}://{'...' if '?' in credentials else place.partition('?')[0]}"


class Storage(ABC):
    can_be_unmounted = True
    """Whether its files can all seem gone, with no error, while they are only out of reach."""

    def __init__(self, url: str) -> None:
        self._url = url

    def listing(self, checkpoint: Checkpoint) -> Listing:
        """Every regular file, or an error."""
        listing = Listing()
        for key, size, version in self._files(checkpoint):
            if problem := unusable(key):
                listing.skipped.append(f"{storable(key, 200)}: {problem}")
            elif size is not None:
                listing.keys.append(key)
                listing.sizes.append(size)
                listing.versions.append(version)
        return listing

    @contextmanager
    def open(self, key: str) -> Iterator[BinaryIO]:
        with self._explained("cannot read the file"), self._open(key) as file:
            yield file

    @abstractmethod
    def _files(self, checkpoint: Checkpoint) -> Iterator[File]: ...

    @abstractmethod
    def _open(self, key: str) -> BinaryIO: ...

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        try:
            yield
        except SpotterError:
            raise
        except Exception as error:  # Each storage library has errors of its own.
            cause, temporary = self._cause(error)
            raise StorageError(storable(f"{action}: {cause}", 1000), temporary=temporary) from None

    def _cause(self, error: Exception) -> tuple[str, bool]:
        """What to say of an error, and whether it may pass."""
        if isinstance(error, FileNotFoundError):
            return "it does not exist", False
        number = getattr(error, "errno", None)
        systems_words = os.strerror(number) if isinstance(number, int) and number > 0 else None
        if systems_words and systems_words == getattr(error, "strerror", None):
            cause = systems_words
        elif without_secrets(self._url) == self._url:
            cause = f"{type(error).__name__}: {error}"
        else:
            cause = type(error).__name__  # Its text may quote the credentials.
        return cause, not isinstance(error, PermissionError | NotADirectoryError)


def unusable(key: str) -> str | None:
    try:
        size = len(key.encode())
    except UnicodeEncodeError:
        return "the name is not valid UTF-8"
    if "\0" in key:
        return "the name holds a NUL"
    # An object store allows these, but an app that joins such a key to a directory may leave it.
    if key.strip("/") != key or _DOTS.search(f"/{key}/"):
        return "the path starts or ends with a slash, or has a part that is . or .."
    return f"the path is longer than {MAX_KEY_BYTES} bytes" if size > MAX_KEY_BYTES else None
