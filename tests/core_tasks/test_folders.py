import os
import shutil
import sys
import zipfile

import fsspec
import pytest
from fsspec.implementations.memory import MemoryFileSystem

from spotter import InvalidInput, NotFound, Spotter, SpotterError
from spotter.core_tasks import locations, storage


def changes(scan):
    return scan["added"], scan["updated"], scan["removed"]


def test_a_reindex_emits_each_difference_and_then_the_scan(gym):
    gym.write("dana/Squat.MP4", b"12345")
    same_size = gym.write("notes.txt")
    gone = gym.write("mp4")
    assert changes(gym.reindex()) == (3, 0, 0)
    first = gym.events()[0]
    assert first["data"] == {
        "folderId": "videos",
        "objectKey": "dana/Squat.MP4",
        "filename": "Squat.MP4",
        "sizeBytes": 5,
        "mimeType": "video/mp4",
        "mediaType": "VIDEO",
    }
    assert first["target_location_object_key"] == "dana/Squat.MP4"
    assert [row["media_type"] for row in gym.objects().values()] == ["VIDEO", "UNKNOWN", "DOCUMENT"]

    assert changes(gym.reindex()) == (0, 0, 0)
    os.utime(same_size, (1, 1))
    gone.unlink()
    Spotter.queue_reindex(gym.conn, "videos")
    gym.drain()

    assert changes(gym.tasks("reindex_folder")[0]["result"]) == (0, 1, 1)
    assert [event["event_identifier"] for event in gym.events()[3:]] == [
        *["folder_scanned"] * 2,
        *("object_removed", "object_updated", "folder_scanned"),
    ]
    assert list(gym.objects()) == ["dana/Squat.MP4", "notes.txt"]


def test_objects_are_paged_and_folders_kept_apart(gym, tmp_path):
    for key in ("a/1", "a/2", "a/3", "a%", "b/1"):
        gym.write(key)
    gym.reindex()
    Spotter.add_folder(gym.conn, "other", gym.path / "b")
    assert changes(Spotter.reindex_folder(gym.conn, "other")) == (1, 0, 0)

    page = Spotter.list_objects(gym.conn, "videos", prefix="a/", after="a/1", limit=1)
    assert [row["object_key"] for row in page] == ["a/2"]
    Spotter.remove_folder(gym.conn, "other")
    assert len(gym.objects()) == 5


def test_odd_names_are_kept_and_impossible_ones_skipped_alone(gym):
    names = ["סקוואט של דנה.mp4", "two\nlines.txt", " spaced .txt", "a\\b*[1]'%s\"?#.txt"]
    for name in names:
        gym.write(name)
    gym.write(os.fsdecode(b"latin-\xe9.txt"))
    gym.write("/".join(["d" * 250] * 5) + "/deep.txt")

    scan = gym.reindex()
    gym.drain()

    assert set(gym.objects()) == set(names)
    assert all(row["sha256"] for row in gym.objects().values())
    assert [problem.rpartition(": ")[2] for problem in scan["problems"]] == [
        "the path is longer than 1024 bytes",
        "the name is not valid UTF-8",
    ]


def test_links_do_not_lead_outside_the_folder(gym, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "secret").write_bytes(b"s")
    (gym.path / "to-file").symlink_to(outside / "secret")
    (gym.path / "to-folder").symlink_to(outside)
    (gym.path / "loop").symlink_to(".")
    os.mkfifo(gym.path / "pipe")
    swapped = gym.write("swapped")
    gym.write("inner/secret")
    gym.reindex()
    assert list(gym.objects()) == ["inner/secret", "swapped"]

    swapped.unlink()
    swapped.symlink_to(outside / "secret")
    shutil.rmtree(gym.path / "inner")
    (gym.path / "inner").symlink_to(outside)
    Spotter.enqueue(
        gym.conn, "core", "analyze_object", {"folderId": "videos", "objectKey": "../outside/secret"}
    )
    gym.drain()

    assert [(row["sha256"], bool(row["error"])) for row in gym.objects().values()] == [
        (None, True)
    ] * 2
    assert "skipped" in gym.tasks("analyze_object")[0]["result"]


def test_a_listing_that_fails_removes_nothing(gym, monkeypatch):
    gym.write("locked/a.mp4")
    gym.reindex()
    before = gym.events()

    gym.path.rename(gym.path.with_name("unmounted"))
    with pytest.raises(SpotterError, match=r"cannot list .*videos/: it does not exist"):
        gym.reindex()
    gym.path.with_name("unmounted").rename(gym.path)

    def open_unless_locked(path, *arguments, real=os.open, **options):
        if path == "locked":  # Permissions alone would not stop root.
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments, **options)

    monkeypatch.setattr(os, "open", open_unless_locked)
    with pytest.raises(SpotterError, match="locked/: Permission denied"):
        gym.reindex()

    assert (list(gym.objects()), gym.events()) == (["locked/a.mp4"], before)


def test_an_unmounted_volume_is_refused_until_forced(gym):
    for key in ("a.mp4", "dana/b.mp4"):
        gym.write(key)
    gym.reindex()
    before = gym.events(), Spotter.list_folders(gym.conn)
    volume = gym.path.rename(gym.path.with_name("volume"))
    gym.path.mkdir()

    with pytest.raises(SpotterError, match=r"remove 2 of the 2 objects.*--force"):
        gym.reindex()
    Spotter.queue_reindex(gym.conn, "videos")
    gym.drain()
    assert "--force" in gym.tasks("reindex_folder")[0]["error"]["message"]
    assert (len(gym.events()), Spotter.list_folders(gym.conn)) == (len(before[0]), before[1])

    volume.replace(gym.path)
    assert changes(gym.reindex()) == (0, 0, 0)
    gym.drain(later=31)
    assert all(row["sha256"] for row in gym.objects().values())

    shutil.rmtree(gym.path)
    Spotter.queue_reindex(gym.conn, "videos", force=True)
    gym.drain()
    assert changes(gym.tasks("reindex_folder")[1]["result"]) == (0, 0, 2)


def test_losing_most_of_a_large_folder_is_refused_until_forced(gym):
    for number in range(150):
        gym.write(f"archive/{number}.mp4")
    gym.write("kept.mp4")
    gym.reindex()
    shutil.rmtree(gym.path / "archive")
    gym.write("archive/landed on the mount point.mp4")

    with pytest.raises(SpotterError, match="remove 150 of the 151 objects"):
        gym.reindex()
    assert changes(gym.reindex(force=True)) == (1, 0, 150)


def test_a_cloud_store_keeps_its_client_and_its_own_words(gym, tmp_path):
    class Cloud(MemoryFileSystem):
        protocol, async_impl, mirror_sync_methods = "cloud", True, False
        clients, trouble = 0, None

        def __init__(self, **options):
            super().__init__(**options)
            Cloud.clients += 1

        @classmethod
        def _strip_protocol(cls, path):
            return super()._strip_protocol(path.removeprefix("cloud://"))

        def ls(self, path, **options):
            if self.trouble:
                raise self.trouble
            odd = {"name": f"{path}/lead", "type": "file", "size": 1}
            return [*super().ls(path, **options), odd]

    fsspec.register_implementation("cloud", Cloud, clobber=True)
    fsspec.filesystem("memory").pipe(f"{tmp_path}/a.mp4", b"one")
    Spotter.add_folder(gym.conn, "videos", f"cloud://{tmp_path}", replace=True)
    scans = [gym.reindex() for _ in range(3)]
    assert (Cloud.clients, scans[0]["added"], scans[0]["skipped"]) == (1, 1, 1)

    Cloud.trouble = OSError(22, "The token is malformed")
    with pytest.raises(SpotterError, match="The token is malformed"):
        gym.reindex()


def test_a_subfolder_that_vanishes_during_a_listing_is_only_left_out(gym):
    gym.write("kept.txt")
    gym.write("going/a.txt")
    steps = iter([lambda: None, lambda: shutil.rmtree(gym.path / "going")])
    assert locations.storage_at(str(gym.path)).listing(lambda: next(steps)()).keys == ["kept.txt"]


def test_a_slow_listing_does_not_undo_a_later_one(gym, monkeypatch):
    def overtaken(self, checkpoint):
        monkeypatch.undo()
        stale = self.listing(checkpoint)
        gym.write("new.mp4")
        gym.reindex()
        return stale

    monkeypatch.setattr(storage.Storage, "listing", overtaken)
    assert changes(gym.reindex()) == (0, 0, 0)
    assert list(gym.objects()) == ["new.mp4"]


def test_other_kinds_of_storage_are_listed_and_read(gym, tmp_path):
    memory = fsspec.filesystem("memory")
    memory.pipe(f"{tmp_path}/dana/a.mp4", b"one")
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as archive:
        archive.writestr("dana/a.mp4", b"three")
    Spotter.add_folder(gym.conn, "videos", f"memory://{tmp_path}", replace=True)
    assert [changes(gym.reindex()) for _ in range(2)] == [(1, 0, 0), (0, 0, 0)]

    memory.pipe(f"{tmp_path}/dana/a.mp4", b"two")
    assert changes(gym.reindex()) == (0, 1, 0)
    gym.drain()
    hashed = gym.objects()["dana/a.mp4"]["sha256"]

    Spotter.add_folder(gym.conn, "videos", f"zip://::{tmp_path}/old.zip", replace=True)
    assert changes(gym.reindex()) == (0, 1, 0)
    gym.drain()
    assert None is not hashed != gym.objects()["dana/a.mp4"]["sha256"] is not None


def test_credentials_stay_out_of_listings_errors_and_logs(gym, dead_port, caplog):
    caplog.set_level("INFO")
    urls = {
        "refused": f"ftp://dana:hunter2@127.0.0.1:{dead_port}/clips?key=hunter2",
        "unparsed": "ftp://dana:hunter2",  # Read as a port, which the library's error quotes.
    }
    urls["unparsed"] += f"/x@127.0.0.1:{dead_port}/clips"
    for name, url in urls.items():
        Spotter.add_folder(gym.conn, name, url)
        Spotter.queue_reindex(gym.conn, name)
    gym.drain()
    with pytest.raises(InvalidInput) as unknown:
        Spotter.add_folder(gym.conn, "typo", "fpt://dana:hunter2@127.0.0.1/clips")

    tasks = gym.tasks("reindex_folder")
    shown = repr([tasks, Spotter.list_folders(gym.conn), unknown.value, caplog.text])
    assert f"cannot reach ftp://127.0.0.1:{dead_port}/clips: Connection refused" in shown
    assert "hunter2" not in shown
    assert [task["status"] for task in tasks] == ["queued"] * 2
    assert storage.without_secrets("az://c/p?sig=a@hunter2") == "az://..."


def test_bad_folders_are_refused_by_name(gym, tmp_path, monkeypatch):
    for folder_id, url, message in [
        ("a\nb", tmp_path, "printable"),
        ("a", "", "empty"),
        ("a", tmp_path / "nowhere", "nowhere is not a folder"),
        ("videos", tmp_path, "has another URL"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            Spotter.add_folder(gym.conn, folder_id, url)
    with pytest.raises(NotFound, match="no folder 'photos'"):
        Spotter.reindex_folder(gym.conn, "photos")
    with pytest.raises(NotFound, match="no user 'nobody'"):
        Spotter.add_members(gym.conn, "videos", ["nobody"])

    monkeypatch.setitem(sys.modules, "fsspec", None)
    with pytest.raises(SpotterError, match=r"spotter-engine\[files\]"):
        Spotter.add_folder(gym.conn, "a", tmp_path)
