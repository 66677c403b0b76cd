"""Save real scenes as a phone would: 12 megapixels, about 3 MB, with a thumbnail, and every third upright.

usage: phone_photos.py OUTDIR N [jpg|heic|png]

A PNG is a phone's screenshot of the scene. The scenes are the JPEGs under the folder that SCENES names in the
environment, or else Debian's wallpapers: apt install lomiri-wallpapers-16.04
"""

import io
import os
import random
import struct
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import ExifTags, Image, ImageChops, ImageOps

SENSOR = (4032, 3024)
SCREEN = (1170, 2532)
THUMBNAIL = (160, 120)
JPEG_BYTES = 3_000_000
MOST_SCENES = 15
# EXIF's orientations.
LEVEL, UPRIGHT = 1, 6


def scene_files() -> list[Path]:
    if folder := os.environ.get("SCENES"):
        files = [file for file in Path(folder).rglob("*") if file.suffix.lower() in (".jpg", ".jpeg")]
    else:
        files = list(Path("/usr/share/backgrounds").glob("*_by_*.jpg"))
    if not files:
        sys.exit("there are no scenes: install lomiri-wallpapers-16.04, or set SCENES to a folder of JPEGs")
    return sorted(files)[:MOST_SCENES]


def filled(file: Path, size: tuple[int, int]) -> Image.Image:
    with Image.open(file) as scene:
        return ImageOps.fit(ImageOps.exif_transpose(scene).convert("RGB"), size)


def jpeg(picture: Image.Image, quality: int, exif: bytes = b"") -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=quality, exif=exif)
    return file.getvalue()


def exif(orientation: int, thumbnail: bytes) -> bytes:
    """Pillow writes no thumbnail, so this lays out the two TIFF directories itself."""

    def directory(entries: list[tuple[int, int, int]], following: int) -> bytes:
        packed = [struct.pack("<HHII", tag, kind, 1, value) for tag, kind, value in entries]
        return struct.pack("<H", len(entries)) + b"".join(packed) + struct.pack("<I", following)

    short, long, tags = 3, 4, ExifTags.Base
    main = directory([(tags.Orientation, short, orientation)], following=26)
    small = directory([(tags.JpegIFOffset, long, 56), (tags.JpegIFByteCount, long, len(thumbnail))], following=0)
    return b"Exif\0\0II*\0" + struct.pack("<I", 8) + main + small + thumbnail


class Shot:
    """A scene as it lies on the sensor. A wallpaper has been smoothed, so it is given a sensor's grain again."""

    def __init__(self, file: Path, orientation: int) -> None:
        self.orientation = orientation
        if orientation == UPRIGHT:
            smooth = filled(file, (SENSOR[1], SENSOR[0])).transpose(Image.Transpose.ROTATE_90)
        else:
            smooth = filled(file, SENSOR)
        noise = Image.frombytes("L", SENSOR, random.Random(0).randbytes(SENSOR[0] * SENSOR[1])).convert("RGB")
        self.pixels = Image.blend(smooth, noise, 0.035)
        fitting = (quality for quality in range(96, 80, -1) if len(jpeg(self.pixels, quality)) < JPEG_BYTES * 1.1)
        self.quality = next(fitting, 80)

    def save(self, path: Path, shift: int) -> None:
        pixels = ImageChops.offset(self.pixels, shift * 7, shift * 5)
        if path.suffix == ".jpg":
            thumbnail = jpeg(pixels.resize(THUMBNAIL, Image.Resampling.BOX), 80)
            path.write_bytes(jpeg(pixels, self.quality, exif(self.orientation, thumbnail)))
            return
        import pillow_heif

        pillow_heif.register_heif_opener()
        tags = Image.Exif()
        tags[ExifTags.Base.Orientation] = self.orientation
        options = {"quality": 50, "tile_size": 512, "thumbnails": [320], "enc_params": {"preset": "superfast"}}
        pixels.save(path, "HEIF", exif=tags.tobytes(), **options)


def main(outdir: Path, n: int, extension: str = "jpg") -> None:
    """If there are too few scenes, each is used again, rolled round by a distance of its own."""
    outdir.mkdir(parents=True, exist_ok=True)
    files = scene_files()

    def write(scene: int) -> None:
        paths = [outdir / f"IMG_{1001 + index}.{extension}" for index in range(scene, n, len(files))]
        if extension == "png":
            # Every other screenshot has an alpha channel, which is all opaque.
            screen = filled(files[scene], SCREEN).convert("RGBA" if scene % 2 else "RGB")
            for shift, path in enumerate(paths):
                ImageChops.offset(screen, shift).save(path)
            return
        shot = Shot(files[scene], UPRIGHT if scene % 3 == 2 else LEVEL)
        for shift, path in enumerate(paths):
            shot.save(path, shift)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, range(min(n, len(files)))))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), int(sys.argv[2]), *sys.argv[3:])
