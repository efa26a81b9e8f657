"""An image's type, size and WebP previews, within a bound on memory."""

import ctypes
import io
import math
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, BinaryIO

from spotter.core_tasks.common import from_extra
from spotter.errors import InvalidInput, SpotterError

MAX_BYTES = 100 * 2**20
MAX_PIXELS = 50_000_000
MAX_SIDE = 65_535
MAX_MEMORY = 224 * 2**20
MIME_TYPES = {f"image/{name}" for name in ("jpeg", "png", "gif", "webp", "bmp", "tiff")}

# Pillow knows more, some of which it reads by running other programs.
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF")
_LARGE, _SMALL = 1024, 256
_ORIENTATION, _ON_ITS_SIDE = 0x0112, (5, 6, 7, 8)  # An EXIF tag, and some of its values.
_BITS, _SAMPLES, _STRIP_ROWS, _TILE_WIDTH, _TILE_ROWS = 258, 277, 278, 322, 323  # TIFF tags.
_BAND_PIXELS = 2**19

_TOO_MANY_PIXELS = f"the image unpacks to more than {MAX_PIXELS:,} pixels"

# Two images are decoded at once, and beside them one that needs more memory than a phone's
# photo. Those all go to one thread, since malloc keeps what a thread frees for that thread.
_LIGHT_MEMORY = 24 * 2**20
_DECODING_LIGHT_ONES = threading.BoundedSemaphore(2)
_DECODER_OF_HEAVY_ONES = ThreadPoolExecutor(1, "spotter-images")


def describe(file: BinaryIO, size_bytes: int) -> dict[str, Any]:
    """Raises InvalidInput unless the file is a whole image within the limits."""
    pillow = from_extra("files", "PIL.Image")
    if not size_bytes:
        raise InvalidInput("the file is empty")
    if size_bytes > MAX_BYTES:
        raise InvalidInput(f"an image larger than {MAX_BYTES // 2**20} MB gets no preview")
    try:
        if 2 * size_bytes <= _LIGHT_MEMORY:  # Merely opening a WebP reads it all, and copies it.
            with _DECODING_LIGHT_ONES, suppress(_TooHeavy):
                return _decode(file, size_bytes, _LIGHT_MEMORY)
        return _DECODER_OF_HEAVY_ONES.submit(_decode_heavy, file, size_bytes).result()
    except pillow.DecompressionBombError:
        raise InvalidInput(_TOO_MANY_PIXELS) from None
    except pillow.UnidentifiedImageError:
        raise InvalidInput("the file is not an image, or is corrupt") from None
    except SpotterError:  # A limit, or the storage's failure.
        raise
    except Exception as error:  # Each decoder has errors of its own.
        raise InvalidInput(f"the image is corrupt: {error}") from None


class _TooHeavy(InvalidInput):
    """Decoding would take more memory than it was given."""


def _decode_heavy(file: BinaryIO, size_bytes: int) -> dict[str, Any]:
    # glibc sits on the last image's freed pixels, which another decoder would not reuse.
    if give_back_memory := getattr(ctypes.CDLL(None), "malloc_trim", None):
        give_back_memory(0)
    return _decode(file, size_bytes, MAX_MEMORY)


def _decode(file: BinaryIO, size_bytes: int, most_memory: int) -> dict[str, Any]:
    image = from_extra("files", "PIL.Image").open(file, formats=_FORMATS)
    width, height = image.size
    memory = _prepare(image, file, size_bytes)
    if image.width * image.height > MAX_PIXELS:
        raise InvalidInput(_TOO_MANY_PIXELS)
    if max(width, height) > MAX_SIDE:
        raise InvalidInput(f"the image has more than {MAX_SIDE:,} pixels a side")
    if memory > most_memory:
        raise _TooHeavy(
            f"decoding the image would take {memory // 2**20:,} MB of memory, "
            f"and the most is {most_memory // 2**20}"
        )
    # Phones write JPEGs with extra frames, which Pillow calls MPO.
    mime_type = f"image/{image.format.lower().replace('mpo', 'jpeg')}"
    # Pillow turns a TIFF by itself.
    orientation = 1 if image.format == "TIFF" else image.getexif().get(_ORIENTATION, 1)
    if orientation in _ON_ITS_SIDE:
        width, height = height, width
    image = _reduced(image)
    return {"mime_type": mime_type, "width": width, "height": height} | _previews(
        image, orientation
    )


def _prepare(image: Any, file: BinaryIO, size_bytes: int) -> int:
    """Choose the smallest size to decode a new image at. Returns the bytes that this will take."""
    pixels = image.width * image.height
    image.draft(None, (_LARGE, _LARGE))  # Only a JPEG can be decoded at a fraction of its size.
    depth = 1 if image.mode in ("1", "L", "P") else 2 if image.mode.startswith("I;16") else 4
    decoded: int = image.width * image.height * depth
    if image.format == "WEBP":  # The decoder has two canvases, and hands over a copy of one.
        return 4 * decoded + 2 * size_bytes
    if image.format == "TIFF":
        return _tiff_memory(image, decoded, size_bytes)
    if image.format in ("JPEG", "MPO") and _has_several_scans(image, file):
        # libjpeg then keeps every sample at full size, in two bytes.
        samples = [across * down for _, across, down, _ in image.layer]
        return decoded + int(2 * pixels * sum(samples) / max(samples))
    return decoded + (size_bytes if image.format == "PNG" else 0)  # Its odd chunks are kept.


def _has_several_scans(jpeg: Any, file: BinaryIO) -> bool:
    """Progressive, or with only some of the colours in its first scan."""
    if jpeg.info.get("progressive"):
        return True
    # Opening stops after the first scan's header, which is 8 bytes and 2 for each colour.
    file.seek(-16, io.SEEK_CUR)
    header = file.read(16)
    return any(header.startswith(b"\xff\xda", 8 - 2 * some) for some in range(1, jpeg.layers))


def _tiff_memory(tiff: Any, decoded: int, size_bytes: int) -> int:
    tags = tiff.tag_v2
    if tags.get(_ORIENTATION, 1) != 1:
        decoded *= 2
    if not tiff.use_load_libtiff:
        return decoded
    # libtiff holds the file and one strip or tile, which may be larger than the whole image.
    side = max(tiff.size)
    strip = tiff.width * tiff.height * min(tags.get(_STRIP_ROWS, side) / min(tiff.size), 1)
    piece = tags.get(_TILE_WIDTH, 0) * tags.get(_TILE_ROWS, 0) or strip
    depth = tags.get(_SAMPLES, 1) * max(tags.get(_BITS, (1,))) / 8
    return decoded + size_bytes + int(piece * (max(depth, 4) if depth >= 3 else depth))


def _reduced(image: Any) -> Any:
    """In a mode that WebP holds, and at most twice the size of the large preview.

    Converting the whole image would copy it, so this goes band by band.
    """
    image.load()
    mode = "RGBA" if image.has_transparency_data else "RGB"
    factor = math.ceil(max(image.size) / (2 * _LARGE))
    size = [math.ceil(side / factor) for side in image.size]
    reduced = from_extra("files", "PIL.Image").new(mode, size)
    rows = factor * math.ceil(_BAND_PIXELS / image.width / factor)
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(top + rows, image.height)))
        if band.mode.startswith("I;16"):  # Converting alone would clip nearly all to white.
            band = band.convert("I").point(lambda level: level / 256)
        reduced.paste(band.convert(mode).reduce(factor), (0, top // factor))
    return reduced


def _previews(image: Any, orientation: int) -> dict[str, bytes]:
    image.thumbnail((_LARGE, _LARGE))
    image.getexif()[_ORIENTATION] = orientation
    image = from_extra("files", "PIL.ImageOps").exif_transpose(image)
    large = _as_webp(image)
    image.thumbnail((_SMALL, _SMALL))
    return {"large_preview": large, "small_preview": _as_webp(image)}


def _as_webp(image: Any) -> bytes:
    """Without EXIF, which may say where a photo was taken."""
    buffer = io.BytesIO()
    image.save(buffer, "WEBP", method=2, exif=b"", xmp=b"")
    return buffer.getvalue()
