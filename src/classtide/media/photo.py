"""Reads a photo as upright RGB pixels."""

import warnings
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


def read_photo(path: Path) -> Pixels:
    require_file(path)
    too_large = InputError(f"{path}: is above the limit of {MAX_PIXELS // 10**6} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            ImageOps.exif_transpose(image, in_place=True)
            return _as_rgb(image)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"{path}: is not a photo, or is damaged") from error


def _as_rgb(image: Image.Image) -> Pixels:
    if image.mode.startswith("I;16"):  # Pillow would clip it to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:  # what is transparent was meant not to be seen
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
