"""From a folder's URL to its kind of storage."""

import os

from spotter.core_tasks.common import from_extra
from spotter.core_tasks.directories import FsspecStorage, LocalStorage
from spotter.core_tasks.s3 import S3Storage
from spotter.core_tasks.storage import Storage, without_secrets
from spotter.documents import require_storable
from spotter.errors import InvalidInput

_S3 = ("s3://", "s3a://")


def storage_at(url: str) -> Storage:
    if url.startswith("/"):
        return LocalStorage(url)
    return S3Storage(url) if url.startswith(_S3) else FsspecStorage(url)


def checked_url(url: str) -> str:
    """The URL to store: a local path is made absolute, since workers run elsewhere."""
    fsspec = from_extra("files", "fsspec")
    if not url:
        raise InvalidInput("a folder's URL is empty")
    require_storable(url, "a folder's URL")
    if url.startswith(_S3):
        S3Storage(url)  # Checks the URL, and asks nothing of S3.
        return url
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
