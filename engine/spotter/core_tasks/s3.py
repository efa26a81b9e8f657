"""Folders on S3. Keys are listed flat and read exactly as they are spelled."""

import io
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO
from urllib.parse import parse_qsl

from spotter.core_tasks.common import from_extra
from spotter.core_tasks.storage import Checkpoint, File, Storage
from spotter.errors import InvalidInput

_URL = re.compile(r"s3a?://(?P<bucket>[\w.-]+)(?:/(?P<prefix>[^?]*))?(?:\?(?P<query>.*))?")
_OPTIONS = ("profile", "region", "endpoint_url")
# Any other error may pass, a refusal of the credentials included, since those get renewed.
_LASTING = ("NoSuchBucket", "NoSuchKey", "InvalidBucketName", "AccessDenied", "InvalidObjectState")
_STALE_CREDENTIALS = ("ExpiredToken", "InvalidToken", "InvalidAccessKeyId", "SignatureDoesNotMatch")
_HELD_WHOLE = 4 * 2**20
_BUFFER = 2**20

# A client takes a tenth of a second and tens of MB to make, and threads can share one.
_clients: dict[tuple[object, ...], Any] = {}
_making_a_client = threading.Lock()


class S3Storage(Storage):
    can_be_unmounted = False

    def __init__(self, url: str) -> None:
        super().__init__(url)
        from_extra("s3", "botocore")
        if not (parts := _URL.fullmatch(url)):
            raise InvalidInput(
                "an S3 URL is s3://BUCKET/PREFIX, with no credentials: those go in "
                "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or in a profile"
            )
        self._bucket = parts["bucket"]
        self._root = f"{prefix}/" if (prefix := (parts["prefix"] or "").rstrip("/")) else ""
        self._options = dict(parse_qsl(parts["query"] or "", keep_blank_values=True))
        if not all(name in _OPTIONS and value for name, value in self._options.items()):
            raise InvalidInput(f"an S3 URL's query may give values to {', '.join(_OPTIONS)}")

    def _files(self, checkpoint: Checkpoint) -> Iterator[File]:
        with self._asking(f"cannot list s3://{self._bucket}/{self._root}") as client:
            pages = client.get_paginator("list_objects_v2")
            for page in pages.paginate(Bucket=self._bucket, Prefix=self._root):
                checkpoint()
                for found in page.get("Contents", ()):
                    if found["Size"] or not found["Key"].endswith("/"):  # Or it marks a folder.
                        yield found["Key"].removeprefix(self._root), found["Size"], found["ETag"]

    def _open(self, key: str) -> BinaryIO:
        place = {"Bucket": self._bucket, "Key": self._root + key}
        with self._asking("cannot read the file") as client:
            first = client.get_object(**place)
            if first["ContentLength"] <= _HELD_WHOLE:
                with closing(first["Body"]) as body:
                    return io.BytesIO(body.read())

        def read(body: Any, start: int, size: int) -> tuple[Any, bytes]:
            with self._asking("cannot read the file") as client:
                if body is None:
                    rest = {"Range": f"bytes={start}-", "IfMatch": first["ETag"]}
                    body = client.get_object(**place, **rest)["Body"]
                return body, body.read(size)

        return io.BufferedReader(_Download(first["Body"], first["ContentLength"], read), _BUFFER)

    @contextmanager
    def _asking(self, action: str) -> Iterator[Any]:
        """The shared client. If its credentials are no good, the next reads them afresh."""
        profile, region, endpoint = map(self._options.get, _OPTIONS)
        account = os.getpid(), profile, region, endpoint  # A forked child needs its own sockets.
        with self._explained(action):
            with _making_a_client:
                if (client := _clients.get(account)) is None:
                    session = from_extra("s3", "botocore.session").Session(profile=profile)
                    client = session.create_client("s3", region, endpoint_url=endpoint)
                    _clients[account] = client
            try:
                yield client
            except client.exceptions.ClientError as error:
                if error.response.get("Error", {}).get("Code") in _STALE_CREDENTIALS:
                    _clients.pop(account, None)
                raise
            except from_extra("s3", "botocore.exceptions").NoCredentialsError:
                _clients.pop(account, None)
                raise

    def _cause(self, error: Exception) -> tuple[str, bool]:
        errors = from_extra("s3", "botocore.exceptions")
        if isinstance(error, errors.ClientError):
            code, message = map(error.response.get("Error", {}).get, ("Code", "Message"))
            return f"{code}: {message}", code not in _LASTING
        if type(error) is errors.HTTPClientError:  # Its text may quote a header, and so a token.
            return "the request could not be sent: look for a line break in the credentials", True
        return str(error) or type(error).__name__, True


class _Download(io.RawIOBase):
    """A large object as a file. Reading on costs no request; reading elsewhere costs one."""

    def __init__(
        self, body: Any, size: int, read: Callable[[Any, int, int], tuple[Any, bytes]]
    ) -> None:
        self._body, self._size, self._read, self._position = body, size, read, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position != self._position:
            self._hang_up()
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        self._body, data = self._read(self._body, self._position, len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(_BUFFER), b""))

    def close(self) -> None:
        self._hang_up()
        super().close()

    def _hang_up(self) -> None:
        if self._body is not None:
            self._body.close()
            self._body = None
