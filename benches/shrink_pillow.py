"""Shrink each photo in a folder with Pillow, on two threads, to a JPEG in the current folder.

usage: shrink_pillow.py DIR WIDTHxHEIGHT...

Each photo in turn is cropped to fill the next size, so that no pixel is made that is not wanted.
"""

import math
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image, ImageOps


def shrink(path: Path, size: str) -> None:
    width, height = map(int, size.split("x"))
    with Image.open(path) as photo:
        scale = max(width / photo.width, height / photo.height)
        photo.draft("RGB", (math.ceil(photo.width * scale), math.ceil(photo.height * scale)))
        ImageOps.fit(photo, (width, height), Image.Resampling.BICUBIC).save(f"{path.stem}.jpg", quality=90)


def main(folder: Path, sizes: list[str]) -> None:
    paths = sorted(folder.iterdir())
    if paths[0].suffix == ".heic":
        import pillow_heif

        pillow_heif.register_heif_opener()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(shrink, paths, sizes))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
