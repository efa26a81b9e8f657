import hashlib
import io
import os
import sys
import uuid

import botocore.session
import pytest
from PIL import Image

from spotter import InvalidInput, Spotter, SpotterError
from testbed import s3 as s3_server


@pytest.fixture(scope="module")
def moto():
    with s3_server.running() as running:
        yield running


@pytest.fixture(autouse=True)
def s3(moto, gym, monkeypatch):
    """The folder `videos` is a prefix of a new bucket."""
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    bucket = moto.bucket = uuid.uuid4().hex
    moto.trouble = lambda environ: None
    moto.client.create_bucket(Bucket=bucket)
    moto.put = lambda key, body=b"x": moto.client.put_object(Bucket=bucket, Key=key, Body=body)
    Spotter.add_folder(gym.conn, "videos", f"s3://{bucket}/videos", replace=True)
    return moto


def test_objects_are_added_updated_and_removed_down_to_the_last(gym, s3):
    assert gym.reindex()["objects"] == 0
    s3.put("videos/dana/a.mp4", b"one")
    s3.put("videos-old/b.mp4")
    gym.reindex()
    s3.put("videos/dana/a.mp4", b"two")
    gym.reindex()
    gym.drain()
    assert gym.objects()["dana/a.mp4"]["sha256"] == hashlib.sha256(b"two").hexdigest()

    s3.client.delete_object(Bucket=s3.bucket, Key="videos/dana/a.mp4")
    gym.reindex()

    events = [event["event_identifier"] for event in gym.events()]
    assert events[1::2] == ["object_added", "object_updated", "object_removed"]


def test_every_key_is_indexed_or_counted_as_skipped(gym, s3):
    kept = ["a//b", "a/b", "a", "סקוואט + 100%.mp4", "q?versionId=1#x", "bell\a"]
    for key in [*kept, "/lead", "./x", "up/../x"]:
        s3.put(f"videos/{key}", key.encode())
    s3.put("videos/", b"")
    s3.put("videos/made in the console/", b"")

    scan = gym.reindex()
    gym.drain()

    hashes = {key: row["sha256"] for key, row in gym.objects().items()}
    assert hashes == {key: hashlib.sha256(key.encode()).hexdigest() for key in kept}
    assert [problem.partition(":")[0] for problem in scan["problems"]] == [
        "./x",
        "/lead",
        "up/../x",
    ]


def test_a_listing_is_flat_and_one_that_fails_on_a_later_page_changes_nothing(gym, s3, monkeypatch):
    monkeypatch.setenv("MOTO_S3_DEFAULT_MAX_KEYS", "10")
    for number in range(25):
        s3.put(f"videos/{number}/a.mp4")
    s3.requests.clear()
    assert (gym.reindex()["added"], len(s3.requests)) == (25, 3)

    s3.trouble = lambda environ: "token" in environ["QUERY_STRING"] and (500, "InternalError", "")
    with pytest.raises(SpotterError, match="InternalError"):
        gym.reindex()
    assert len(gym.objects()) == 25


def test_analyses_share_a_client_and_fetch_a_small_object_once(gym, s3, monkeypatch):
    for number in range(12):
        s3.put(f"videos/{number}.mp4")
    gym.reindex()
    sessions = []
    real = botocore.session.Session.__init__
    monkeypatch.setattr(
        botocore.session.Session, "__init__", lambda *a, **k: sessions.append(1) or real(*a, **k)
    )
    s3.requests.clear()
    gym.drain()

    assert all(row["sha256"] for row in gym.objects().values())
    assert (len(sessions), len(s3.requests)) == (0, 12)


def test_a_large_image_is_streamed_and_an_outage_is_not_taken_for_corruption(gym, s3):
    buffer = io.BytesIO()
    noise = Image.frombytes("RGB", (1500, 1200), os.urandom(1500 * 1200 * 3))
    noise.save(buffer, "TIFF")
    s3.put("videos/scan.tiff", buffer.getvalue())
    gym.reindex()
    s3.trouble = lambda environ: "HTTP_RANGE" in environ and (503, "SlowDown", "Slow down.")
    gym.drain()
    assert "SlowDown" in gym.objects()["scan.tiff"]["error"]

    s3.trouble = lambda environ: None
    gym.drain(later=31)

    found = gym.objects()["scan.tiff"]
    assert (found["width"], found["error"]) == (1500, None)
    assert found["sha256"] == hashlib.sha256(buffer.getvalue()).hexdigest()


@pytest.mark.parametrize(
    ("error", "status"),
    [
        ((400, "InvalidToken", "The provided token is malformed or otherwise invalid."), "queued"),
        ((400, "ExpiredToken", "The provided token has expired."), "queued"),
        ((403, "AccessDenied", "Access Denied"), "failed"),
        ((404, "NoSuchBucket", "The specified bucket does not exist"), "failed"),
    ],
)
def test_an_error_is_given_in_the_words_of_s3_and_retried_if_it_may_pass(gym, s3, error, status):
    s3.trouble = lambda environ: error
    Spotter.queue_reindex(gym.conn, "videos")
    gym.drain()

    [task] = gym.tasks("reindex_folder")
    assert task["status"] == status
    assert f"{error[1]}: {error[2]}" in repr(task)


def test_a_folder_may_have_a_profile_whose_new_key_needs_no_restart(gym, s3, tmp_path, monkeypatch):
    def use_key(key):
        file.write_text(f"[gym]\naws_access_key_id = {key}\naws_secret_access_key = dummy\n")

    file = tmp_path / "credentials"
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(file))
    url = f"s3://{s3.bucket}?profile=gym&region=eu-west-1&endpoint_url={s3.endpoint}"
    Spotter.add_folder(gym.conn, "videos", url, replace=True)
    s3.put("a.mp4")
    signatures = []
    s3.trouble = lambda environ: (
        signatures.append(environ["HTTP_AUTHORIZATION"])
        or ("=old/" in signatures[-1] and (403, "InvalidAccessKeyId", "No such key."))
    )

    use_key("old")
    with pytest.raises(SpotterError, match="InvalidAccessKeyId"):
        gym.reindex()
    use_key("new")

    assert gym.reindex()["added"] == 1
    assert "=new/" in signatures[-1] and "/eu-west-1/" in signatures[-1]


def test_a_bad_url_or_a_missing_extra_is_named(gym, monkeypatch):
    for url, message in [
        ("s3://key:hunter2@bucket/videos", "AWS_ACCESS_KEY_ID"),
        ("s3://key:hunter2/x@bucket/videos", "AWS_ACCESS_KEY_ID"),
        ("s3:///videos", "s3://BUCKET/PREFIX"),
        ("s3://bucket?secret=hunter2", "endpoint_url"),
    ]:
        with pytest.raises(InvalidInput, match=message) as refusal:
            Spotter.add_folder(gym.conn, "other", url)
        assert "hunter2" not in str(refusal.value)

    monkeypatch.setitem(sys.modules, "botocore", None)
    with pytest.raises(SpotterError, match=r"spotter-engine\[s3\]"):
        Spotter.add_folder(gym.conn, "other", "s3://bucket")
