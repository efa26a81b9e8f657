"""`analyze_object`: an object's SHA-256 and type, and for an image its size and previews."""

import hashlib
from typing import TYPE_CHECKING, Any

from spotter.core_tasks import images
from spotter.core_tasks.common import check_stopping, retrying, text_field
from spotter.core_tasks.locations import storage_at
from spotter.core_tasks.storage import StorageError
from spotter.db.templates import sql
from spotter.errors import InvalidInput
from spotter.runtime.payloads import storable
from spotter.runtime.task_errors import TaskError

if TYPE_CHECKING:
    from spotter.runtime.worker.task import SystemTaskRun

_CHUNK = 2**20
_COLUMNS = ("sha256", "mime_type", "width", "height", "error", "small_preview", "large_preview")


def analyze_object(task: "SystemTaskRun") -> dict[str, Any]:
    """What goes wrong is stored on the object, and also fails the task."""
    key = text_field(task.data, "objectKey")
    place = {"folder_id": text_field(task.data, "folderId"), "key": key}
    with task.connection() as conn:
        stored = sql("core_tasks/folders#object").row(conn, **place)
    if stored is None:
        return {"skipped": "the object is not in the folder's index"}

    def save(found: dict[str, Any]) -> None:
        row = dict.fromkeys(_COLUMNS) | found | place
        with task.connection() as conn:
            sql("core_tasks/folders#save_analysis").run(
                conn, size_bytes=stored.size_bytes, version=stored.version, now=task.now, **row
            )

    with retrying(task):
        try:
            found = _examine(task, stored, key)
        except StorageError as error:
            save({"error": str(error)})
            raise
    save(found)
    if "error" in found:
        raise TaskError(found["error"], code="BAD_OBJECT")
    return {
        "sha256": found["sha256"],
        "mimeType": found.get("mime_type", stored.mime_type),
        "width": found.get("width"),
        "height": found.get("height"),
    }


def _examine(task: "SystemTaskRun", stored: Any, key: str) -> dict[str, Any]:
    with storage_at(stored.url).open(key) as file:
        digest, size = hashlib.sha256(), 0
        while size <= stored.size_bytes and (chunk := file.read(_CHUNK)):
            check_stopping(task)
            digest.update(chunk)
            size += len(chunk)
        if size != stored.size_bytes:
            return {"error": "the file has changed since it was listed: reindex the folder"}
        found = {"sha256": digest.hexdigest()}
        try:
            return found | images.describe(file, size)
        except InvalidInput as problem:
            # Any file may turn out to be an image, but only one named as such has to.
            if stored.mime_type in images.MIME_TYPES:
                found["error"] = storable(str(problem), 1000)
            return found
