"""Reads a photo as upright RGB pixels."""

import warnings
from io import BytesIO
from pathlib import Path

import numpy as np
import pi_heif
from PIL import Image, ImageOps

from classtide.core.errors import InputError
from classtide.core.frame import Pixels
from classtide.media.inputs import require_file

MAX_PIXELS = 80_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "TIFF", "GIF")

pi_heif.register_heif_opener()
warnings.filterwarnings("ignore", module=r"PIL\.")  # of odd metadata, and of sizes that are checked here


def read_photo(path: Path) -> Pixels:
    require_file(path)
    return decode_photo(path, str(path))


def decode_photo(source: Path | BytesIO, name: str, max_pixels: int = MAX_PIXELS) -> Pixels:
    too_large = InputError(f"{name}: is above the limit of {max_pixels / 10**6:g} megapixels")
    try:
        with Image.open(source, formats=FORMATS) as image:
            if image.width * image.height > max_pixels:
                raise too_large
            ImageOps.exif_transpose(image, in_place=True)
            return _as_rgb(image)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"{name}: is not a photo, or is damaged") from error


def _as_rgb(image: Image.Image) -> Pixels:
    if image.mode.startswith("I;16"):  # Pillow would clip it to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:  # what is transparent was meant not to be seen
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
