"""Folders, their members and their objects, and `reindex_folder`."""

import json
import mimetypes
from functools import cache
from typing import TYPE_CHECKING, Any

from spotter.arguments import OneOrMany, texts
from spotter.core_tasks.common import check_stopping, require_id, retrying, text_field
from spotter.core_tasks.locations import checked_url, storage_at
from spotter.core_tasks.storage import (
    Checkpoint,
    FolderMissing,
    Listing,
    StorageError,
    without_secrets,
)
from spotter.core_tasks.users import require_users
from spotter.db.connection import Connection, atomic, deadline
from spotter.db.templates import sql
from spotter.errors import InvalidInput, NotFound
from spotter.runtime.events import emit
from spotter.runtime.payloads import refusals
from spotter.runtime.tasks import enqueue

if TYPE_CHECKING:
    from spotter.runtime.worker.task import SystemTaskRun

_SECONDS_TO_COMPARE = 900  # One statement, whose time grows with the folder.
_MOST_PROBLEMS = 20
_OFFICE = "application/vnd.openxmlformats-officedocument"
# What phones and offices write, and Python's own table lacks in some versions.
_MORE_TYPES = {
    ".3gp": "video/3gpp",
    ".avif": "image/avif",
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".m4a": "audio/mp4",
    ".m4v": "video/x-m4v",
    ".mkv": "video/matroska",
    ".ogg": "audio/ogg",
    ".webp": "image/webp",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
}


def add_folder(conn: Connection, folder_id: str, url: str, *, replace: bool = False) -> None:
    """`url` is a path, or an S3 or fsspec URL. `replace` changes that of an existing folder."""
    require_id(folder_id, "folder")
    url = checked_url(str(url))
    if not sql("core_tasks/folders#add").value(
        conn, id=folder_id, url=url, location=without_secrets(url), replace=replace
    ):
        raise InvalidInput(f"the folder {folder_id!r} has another URL: ask to replace it")


def remove_folder(conn: Connection, folder_id: str) -> None:
    """Forget a folder and its objects. Its files stay, and no event is emitted."""
    _folder(conn, folder_id)
    sql("core_tasks/folders#remove").run(conn, id=folder_id)


def list_folders(conn: Connection) -> list[dict[str, Any]]:
    return [row._asdict() for row in sql("core_tasks/folders#list").rows(conn)]


def add_members(conn: Connection, folder_id: str, user_ids: OneOrMany) -> None:
    _change_members("add_members", conn, folder_id, user_ids)


def remove_members(conn: Connection, folder_id: str, user_ids: OneOrMany) -> None:
    _change_members("remove_members", conn, folder_id, user_ids)


def list_objects(
    conn: Connection, folder_id: str, *, prefix: str = "", after: str = "", limit: int | None = None
) -> list[dict[str, Any]]:
    """Rows of `spotter.objects` less the previews, in key order. Page with `after`."""
    _folder(conn, folder_id)
    with refusals(conn):
        rows = sql("core_tasks/folders#objects").rows(
            conn, folder_id=folder_id, prefix=prefix, after=after, most=limit
        )
    return [row._asdict() for row in rows]


def get_preview(conn: Connection, folder_id: str, key: str, *, large: bool = False) -> bytes:
    """An analysed image as WebP, at most 256 pixels a side, or 1,024 if `large`."""
    with refusals(conn):
        webp = sql("core_tasks/folders#preview").value(conn, id=folder_id, key=key, large=large)
    if webp is None:
        raise NotFound(f"the folder {folder_id!r} has no analysed image {key!r}")
    return bytes(webp)


def reindex_folder(conn: Connection, folder_id: str, *, force: bool = False) -> dict[str, Any]:
    """Reindex in this process. Returns the data of `folder_scanned`.

    `force` accepts that most of the files are gone, or the folder itself.
    """
    folder = _folder(conn, folder_id)
    listing = _listing(folder.url, lambda: None, force)
    with atomic(conn):
        return _compare(conn, folder_id, folder, listing)


def queue_reindex(conn: Connection, folder_id: str, *, force: bool = False) -> int:
    """Have a worker reindex. Returns the task's id."""
    _folder(conn, folder_id)
    data = {"folderId": folder_id, "force": True} if force else {"folderId": folder_id}
    return enqueue(conn, "core", "reindex_folder", data)


def reindex_task(task: "SystemTaskRun") -> dict[str, Any]:
    folder_id, force = text_field(task.data, "folderId"), task.data.get("force") is True
    with task.connection() as conn:
        folder = _folder(conn, folder_id)
    with retrying(task):
        listing = _listing(folder.url, lambda: check_stopping(task), force)
    with task.transaction() as conn, deadline(conn, _SECONDS_TO_COMPARE):
        return _compare(conn, folder_id, folder, listing)


def _listing(url: str, checkpoint: Checkpoint, force: bool) -> Listing:
    storage = storage_at(url)
    try:
        listing = storage.listing(checkpoint)
    except FolderMissing:
        if not force:
            raise
        listing = Listing()
    listing.trusted = force or not storage.can_be_unmounted
    return listing


def _compare(conn: Connection, folder_id: str, folder: Any, listing: Listing) -> dict[str, Any]:
    """`folder` was read before the listing began."""
    scan = {"folderId": folder_id, "objects": len(listing.keys)}
    scan |= {"added": 0, "updated": 0, "removed": 0, "skipped": len(listing.skipped)}
    scan["problems"] = sorted(listing.skipped)[:_MOST_PROBLEMS]
    if sql("core_tasks/folders#begin_comparison").value(
        conn, folder_id=folder_id, url=folder.url, began_at=folder.read_at
    ):
        changes = sql("core_tasks/compare_listing").row(
            conn,
            folder_id=folder_id,
            keys=json.dumps(listing.keys, ensure_ascii=False),
            sizes=json.dumps(listing.sizes),
            versions=json.dumps(listing.versions),
            mime_types=_mime_types(),
            trusted=listing.trusted,
        )
        if changes.refused:
            raise StorageError(
                f"refusing to remove {changes.lost:,} of the {changes.held:,} objects of "
                f"{folder_id!r}. Is its volume mounted? If they are really gone, use --force"
            )
        scan |= {"added": changes.added, "updated": changes.updated, "removed": changes.removed}
        emit(conn, "core", "folder_scanned", scan, target_location_folder_id=folder_id)
    return scan


def _folder(conn: Connection, folder_id: str) -> Any:
    require_id(folder_id, "folder")
    if (folder := sql("core_tasks/folders#get").row(conn, id=folder_id)) is None:
        raise NotFound(f"there is no folder {folder_id!r}")
    return folder


def _change_members(change: str, conn: Connection, folder_id: str, user_ids: OneOrMany) -> None:
    _folder(conn, folder_id)
    user_ids = texts(user_ids)
    require_users(conn, user_ids)
    sql(f"core_tasks/folders#{change}").run(conn, folder_id=folder_id, user_ids=user_ids)


@cache
def _mime_types() -> str:
    """Extension to type. A new `MimeTypes` leaves out the machine's tables, which vary."""
    return json.dumps(mimetypes.MimeTypes().types_map[True] | _MORE_TYPES)
