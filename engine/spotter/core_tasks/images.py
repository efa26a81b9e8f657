"""An image's type, size and WebP previews, within a bound on memory."""

import io
import threading
from typing import Any, BinaryIO

from spotter.core_tasks.common import files_extra
from spotter.errors import InvalidInput

MAX_BYTES = 100 * 2**20
MAX_PIXELS = 50_000_000
MIME_TYPES = {f"image/{name}" for name in ("jpeg", "png", "gif", "webp", "bmp", "tiff")}

# Pillow knows more, some of which it reads by running other programs.
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF")
_LARGE, _SMALL = 1024, 256
_ORIENTATION, _ON_ITS_SIDE = 0x0112, (5, 6, 7, 8)  # An EXIF tag, and some of its values.
_DECODING = threading.BoundedSemaphore(2)


def describe(file: BinaryIO, size_bytes: int) -> dict[str, Any]:
    """Raises InvalidInput unless the file is a whole image within the limits."""
    pillow = files_extra("PIL.Image")
    if not size_bytes:
        raise InvalidInput("the file is empty")
    if size_bytes > MAX_BYTES:
        raise InvalidInput(f"an image larger than {MAX_BYTES // 2**20} MB gets no preview")
    too_large = InvalidInput(f"the image unpacks to more than {MAX_PIXELS:,} pixels")
    try:
        with _DECODING, pillow.open(file, formats=_FORMATS) as image:
            width, height = image.size
            image.draft(None, (_LARGE, _LARGE))  # A JPEG can be decoded at a fraction of its size.
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            # Phones write JPEGs with extra frames, which Pillow calls MPO.
            mime_type = f"image/{image.format.lower().replace('mpo', 'jpeg')}"
            # Pillow has already turned a TIFF's size.
            if image.format != "TIFF" and image.getexif().get(_ORIENTATION) in _ON_ITS_SIDE:
                width, height = height, width
            preview = _shrunk(image)
            large = _as_webp(preview)
            preview.thumbnail((_SMALL, _SMALL))
            small = _as_webp(preview)
    except pillow.DecompressionBombError:
        raise too_large from None
    except pillow.UnidentifiedImageError:
        raise InvalidInput("the file is not an image, or is corrupt") from None
    except InvalidInput:
        raise
    except Exception as error:  # Each decoder has errors of its own.
        raise InvalidInput(f"the image is corrupt: {error}") from None
    previews = {"small_preview": small, "large_preview": large}
    return {"mime_type": mime_type, "width": width, "height": height, **previews}


def _shrunk(image: Any) -> Any:
    """Upright, in a mode that WebP holds, and no larger than the large preview."""
    if image.mode.startswith("I;16"):  # Converting alone would clip all but the darkest to white.
        image = image.convert("I").point(lambda level: level / 256)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode != mode:
        image = image.convert(mode)
    image.thumbnail((_LARGE, _LARGE))
    return files_extra("PIL.ImageOps").exif_transpose(image)


def _as_webp(image: Any) -> bytes:
    """Without EXIF, which may say where a photo was taken."""
    buffer = io.BytesIO()
    image.save(buffer, "WEBP", method=2, exif=b"", xmp=b"")
    return buffer.getvalue()
