"""Times 100 finished cards on their way from PNGs to sheets, beside ReportLab.

usage: finished.py [--cutdeck PATH] [--seconds N] [--cards N] [--only ROW]... [--folder DIR]

Needs pdfimages and GNU time on the PATH, the DejaVu fonts, and the packages in requirements.txt. Prints a table of
docs/performance.md, and fails only if a tool does or if cutdeck's PDF has not the cards' own pixels.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFont

import workload
from timing import heading, measure, row

HERE = Path(__file__).resolve().parent
DPI = 300
TRIM, WITH_BLEED = (750, 1050), (825, 1125)
COLOURS = {"ember": "#c0392b", "tide": "#2471a3", "grove": "#1e8449", "dusk": "#6c3483"}
ART = (630, 520)


def flat_art(rng: random.Random) -> Image.Image:
    """Shapes in plain colours, with smooth edges."""
    width, height = ART[0] * 2, ART[1] * 2
    art = Image.new("RGB", (width, height), rng.randrange(1 << 24))
    for _ in range(12):
        corners = [(rng.randrange(width), rng.randrange(height)) for _ in range(4)]
        ImageDraw.Draw(art).polygon(corners, rng.randrange(1 << 24), "#222222", 4)
    return art.reduce(2)


def painted_art(rng: random.Random) -> Image.Image:
    """Soft forms with detail and grain, which compress as a painting does."""

    def noise(scale: int) -> Image.Image:
        size = (ART[0] // scale, ART[1] // scale)
        return Image.frombytes("RGB", size, rng.randbytes(size[0] * size[1] * 3)).resize(ART, Image.Resampling.BICUBIC)

    return Image.blend(Image.blend(noise(120), noise(12), 0.25), noise(1), 0.04)


def card(words: list[str], art: Image.Image, size: tuple[int, int]) -> Image.Image:
    name, cost, suit, text = words
    face = Image.new("RGB", TRIM, COLOURS[suit])
    draw = ImageDraw.Draw(face)
    bold, body = ImageFont.truetype("DejaVuSans-Bold.ttf", 44), ImageFont.truetype("DejaVuSans.ttf", 32)
    draw.rounded_rectangle((36, 36, 714, 1014), 24, "#fdf6e3")
    draw.text((60, 60), name, "black", bold)
    draw.text((655, 60), cost, COLOURS[suit], bold)
    face.paste(art, (60, 135))
    draw.multiline_text((60, 690), textwrap.fill(text, 34), "black", body, spacing=10)
    whole = Image.new("RGB", size, COLOURS[suit])
    whole.paste(face, ((size[0] - TRIM[0]) // 2, (size[1] - TRIM[1]) // 2))
    return whole


def with_round_corners(face: Image.Image) -> Image.Image:
    mask = Image.new("L", (face.width * 2, face.height * 2))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), DPI // 4, 255)
    face.putalpha(mask.reduce(2))
    return face


# By the names that --only takes, after flat- or painted-.
CODINGS: dict[str, tuple[str, tuple[int, int], Callable[[Image.Image], Image.Image]]] = {
    "rgb": ("RGB", TRIM, lambda face: face),
    "bleed": ("RGB with bleed", WITH_BLEED, lambda face: face),
    "palette": ("A palette", TRIM, lambda face: face.quantize(method=Image.Quantize.FASTOCTREE)),
    "rgba": ("Opaque RGBA with bleed", WITH_BLEED, lambda face: face.convert("RGBA")),
    "round": ("RGBA with round corners", TRIM, with_round_corners),
}
ARTS = {"flat": flat_art, "painted": painted_art}


def write_cards(folder: Path, count: int, art: str, coding: str) -> None:
    folder.mkdir()
    _, size, convert = CODINGS[coding]
    for index, cells in enumerate(workload.rows(count)):
        face = card(list(map(str, cells)), ARTS[art](random.Random(index)), size)
        convert(face).save(folder / f"{index:03}.png", dpi=(DPI, DPI))


def shows(stored: Image.Image, source: Image.Image) -> bool:
    """Whether a PDF's picture has every solid pixel of the source, but for bleed that is cut from any side."""
    solid = source.getchannel("A").point(lambda alpha: alpha == 255, "1")
    colours = source.convert("RGB")
    spare = [whole - part for whole, part in zip(source.size, stored.size, strict=True)]
    if min(spare) < 0 or any(part < trim for part, trim in zip(stored.size, TRIM, strict=True)):
        return False
    for left in {0, spare[0] // 2, spare[0]}:
        for top in {0, spare[1] // 2, spare[1]}:
            placed = colours.copy()
            box = (left, top, left + stored.width, top + stored.height)
            placed.paste(stored, box, solid.crop(box))
            if ImageChops.difference(placed, colours).getbbox() is None:
                return True
    return False


def check_pixels(pdf: Path, cards: list[Path], scratch: Path) -> None:
    """Each card must be among the PDF's pictures. They come in the same order, so the search is short."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        subprocess.run(["pdfimages", pdf, f"{folder}/picture"], check=True)
        left = sorted(Path(folder).iterdir())
        for file in cards:
            source = Image.open(file).convert("RGBA")
            found = next((stored for stored in left if shows(Image.open(stored).convert("RGB"), source)), None)
            if found is None:
                sys.exit(f"{pdf} has not the pixels of {file}")
            left.remove(found)
            left.sort(key=lambda stored: stored < found)


def compare(title: str, folder: Path, cutdeck: str, seconds: float, scratch: Path) -> None:
    cards = sorted(folder.glob("*.png"))
    if not cards or (size := Image.open(cards[0]).size) not in (TRIM, WITH_BLEED):
        sys.exit(f"{folder} must hold PNGs of 750 x 1050 or 825 x 1125 pixels")
    bleed = (size[0] - TRIM[0]) / 2 / DPI
    new = '"$0" new game --from "$1" --as finished --quiet'
    build = '"$0" build game --only cards --paper a4 --quiet'
    with tempfile.TemporaryDirectory(dir=scratch) as made:
        subprocess.run(["sh", "-c", new, cutdeck, folder], cwd=made, check=True, capture_output=True)
        commands = {
            "both": ["sh", "-c", f"{new} && {build}", cutdeck, str(folder)],
            "build": [cutdeck, "build", f"{made}/game", "--only=cards", "--paper=a4", "--quiet"],
            "reportlab": [sys.executable, str(HERE / "sheets_reportlab.py"), str(folder), str(bleed), "cards.pdf"],
        }
        both, alone, peer = measure(commands, scratch / "runs", seconds, runs=3).values()
    check_pixels(alone.file("cards.pdf"), cards, scratch)
    ratios = f"{peer.seconds / both.seconds:.1f}; {peer.seconds / alone.seconds:.1f}"
    row(title, f"{both.seconds:.3f} s", alone, peer, ratios)


def main() -> None:
    rows = {f"{art}-{coding}": (art, coding) for art in ARTS for coding in CODINGS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cutdeck", type=Path, default=HERE.parent / "target/release/cutdeck")
    parser.add_argument("--seconds", type=float, default=20, help="the time to spend on each row")
    parser.add_argument("--cards", type=int, default=100, help="how many cards to make")
    parser.add_argument("--only", choices=rows, action="append", help="run this row; may be repeated")
    parser.add_argument("--folder", type=Path, help="time these poker cards instead, which must all be fronts")
    args = parser.parse_args()
    os.environ["RL_useA85"] = "0"
    cutdeck = str(args.cutdeck.resolve())
    heading("Cards", "`new` and `build`", "`build` alone", "ReportLab", "Times as fast: both; alone")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if args.folder:
            return compare(args.folder.name, args.folder.resolve(), cutdeck, args.seconds, scratch)
        for key in args.only or rows:
            art, coding = rows[key]
            write_cards(scratch / key, args.cards, art, coding)
            compare(f"{CODINGS[coding][0]}, {art} art", scratch / key, cutdeck, args.seconds, scratch)


if __name__ == "__main__":
    main()
