import hashlib
import io
import os
import struct
import subprocess
import sys
import tracemalloc
import zlib

import pytest
from PIL import Image

from spotter import NotFound, Spotter
from spotter.core_tasks import images
from testbed.processes import eventually


def picture(kind, size=(2000, 1000), mode="RGB", color="red", **options):
    buffer = io.BytesIO()
    Image.new(mode, size, color).save(buffer, kind, **options)
    return buffer.getvalue()


def png_claiming(side):
    small = picture("PNG", (1, 1))
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def preview(gym, key, **options):
    return Image.open(io.BytesIO(Spotter.get_preview(gym.conn, "videos", key, **options)))


def test_an_image_gets_its_hash_type_size_and_previews_which_are_not_objects(gym):
    content = picture("PNG")
    gym.write("misnamed.jpg", content)
    gym.write("clip.mp4", b"BM is how a bitmap starts, too")
    gym.reindex()
    gym.drain()

    clip, image = gym.objects().values()
    assert image["sha256"] == hashlib.sha256(content).hexdigest()
    assert (image["mime_type"], image["width"], image["height"]) == ("image/png", 2000, 1000)
    assert (clip["mime_type"], clip["width"], clip["error"]) == ("video/mp4", None, None)
    previews = [preview(gym, "misnamed.jpg", large=large) for large in (False, True)]
    assert [(p.format, p.size) for p in previews] == [("WEBP", (256, 128)), ("WEBP", (1024, 512))]
    assert gym.reindex()["objects"] == 2

    gym.write("misnamed.jpg", picture("JPEG", (30, 40)))
    gym.reindex()
    with pytest.raises(NotFound, match="no analysed image"):
        preview(gym, "misnamed.jpg")
    gym.drain()
    assert preview(gym, "misnamed.jpg").size == (30, 40)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
def test_a_photo_taken_sideways_is_upright_and_loses_its_exif(kind):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A camera"
    content = picture(kind, (400, 200), exif=exif)

    found = images.describe(io.BytesIO(content), len(content))

    small = Image.open(io.BytesIO(found["small_preview"]))
    assert ((found["width"], found["height"]), small.size) == ((200, 400), (128, 256))
    assert not small.getexif()


@pytest.mark.parametrize(
    ("kind", "mode", "color", "expected"),
    [
        ("PNG", "I;16", 0x8000, (128, 128, 128, 255)),
        ("PNG", "LA", (255, 100), (255, 255, 255, 100)),
        ("JPEG", "CMYK", (0, 255, 255, 0), (255, 0, 0, 255)),
        ("GIF", "P", (0, 0, 255), (0, 0, 255, 255)),
    ],
)
def test_previews_keep_the_colour_of_any_mode(kind, mode, color, expected):
    content = picture(kind, (8, 8), mode, color)
    webp = images.describe(io.BytesIO(content), len(content))["small_preview"]
    pixel = Image.open(io.BytesIO(webp)).convert("RGBA").getpixel((4, 4))
    assert pixel == pytest.approx(expected, abs=4)


def test_a_bad_file_affects_only_itself_with_a_readable_error(gym):
    bad = {
        "cut.png": (picture("PNG")[:500], "corrupt: image file is truncated"),
        "text.jpg": (b"hello", "not an image"),
        "empty.jpg": (b"", "the file is empty"),
        "bomb.png": (png_claiming(60_000), "more than 50,000,000 pixels"),
        "smaller bomb.png": (png_claiming(8_000), "more than 50,000,000 pixels"),
        "vanished.mp4": (b"x", "cannot read the file: it does not exist"),
        "growing.mp4": (b"x", "changed since it was listed"),
    }
    for key, (content, _) in bad.items():
        gym.write(key, content)
    gym.write("good.jpg", picture("JPEG"))
    gym.write("empty.txt", b"")
    gym.reindex()
    (gym.path / "vanished.mp4").unlink()
    gym.write("growing.mp4", b"xx")

    gym.drain()

    objects = gym.objects()
    tasks = {task["data"]["objectKey"]: task for task in gym.tasks("analyze_object")}
    for key, (_, cause) in bad.items():
        assert cause in objects[key]["error"]
        assert tasks[key]["error"]["message"] == objects[key]["error"]
    assert objects["text.jpg"]["sha256"] == hashlib.sha256(b"hello").hexdigest()
    assert tasks["good.jpg"]["result"]["width"] == 2000
    assert tasks["empty.txt"]["result"]["sha256"] == hashlib.sha256().hexdigest()


def test_a_huge_file_is_streamed_and_not_decoded(gym):
    os.truncate(gym.write("huge.webp", picture("WEBP", (8, 8))), images.MAX_BYTES + 1)
    gym.reindex()

    tracemalloc.start()
    gym.drain()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    found = gym.objects()["huge.webp"]
    assert found["sha256"] and "larger than 100 MB" in found["error"]
    assert peak < images.MAX_BYTES / 4


def jpeg_claiming(side, marker=b"\xff\xc0", **options):
    small = picture("JPEG", (16, 16), subsampling=0, **options)
    at = small.index(marker) + 5
    return small[:at] + struct.pack(">HH", side, side) + small[at + 4 :]


def in_separate_scans(jpeg):
    """Its first scan now holds one colour of the three."""
    at = jpeg.index(b"\xff\xda")
    return jpeg[:at] + b"\xff\xda\x00\x08\x01\x01\x00\x00\x3f\x00" + jpeg[at + 14 :]


def webp_claiming(side):
    small = picture("WEBP", (1, 1), lossless=True)
    return small[:21] + struct.pack("<I", (side - 1) | (side - 1) << 14) + small[25:]


MEASURE = """
import io, sys
from pathlib import Path
from spotter import InvalidInput
from spotter.core_tasks import images
content = sys.stdin.buffer.read()
try:
    print(images.describe(io.BytesIO(content), len(content))["width"])
except InvalidInput as refusal:
    print(refusal)
print(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize(
    ("make", "outcome"),
    [
        (lambda: webp_claiming(7000), "MB of memory"),
        (lambda: jpeg_claiming(13_000, b"\xff\xc2", progressive=True), "MB of memory"),
        (lambda: in_separate_scans(jpeg_claiming(13_000)), "MB of memory"),
        (lambda: jpeg_claiming(13_000), "13000"),
        (lambda: picture("PNG", (7000, 7000), "LA", (9, 9), compress_level=1), "7000"),
        (lambda: picture("PNG", (1, 3_000_000), "1", 0), "65,535 pixels a side"),
    ],
    ids=["webp", "progressive", "separate scans", "baseline", "transparent", "thin"],
)
def test_an_image_is_decoded_in_bounded_memory_or_refused(make, outcome):
    run = subprocess.run([sys.executable, "-c", MEASURE], input=make(), capture_output=True)
    said, peak_kilobytes = run.stdout.decode().splitlines()
    assert int(peak_kilobytes) < 350_000
    assert outcome in said


def test_an_analysis_overtaken_by_a_newer_one_is_not_stored(gym, monkeypatch):
    def overtaken(file, size):
        monkeypatch.undo()
        gym.write("a.txt", b"newer")
        gym.reindex()
        eventually(lambda: gym.objects()["a.txt"]["sha256"])
        return {}

    gym.write("a.txt", b"old")
    gym.reindex()
    monkeypatch.setattr(images, "describe", overtaken)
    gym.drain()

    assert gym.objects()["a.txt"]["sha256"] == hashlib.sha256(b"newer").hexdigest()


def test_without_the_files_extra_a_worker_runs_and_analysis_names_it(gym):
    gym.write("a.jpg")
    gym.reindex()
    script = (
        "import sys; sys.modules.update(fsspec=None, PIL=None); import spotter; "
        "spotter.Spotter().drain(sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", script, gym.dsn], check=True, capture_output=True)
    assert "spotter-engine[files]" in gym.tasks("analyze_object")[0]["error"]["message"]
