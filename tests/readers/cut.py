"""Lays the DXF of `export cut`, read by ezdxf, over the printed sheet, rendered by poppler.

Usage: cut.py CUTDECK, which is the program to try.
"""

import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from ezdxf import units
from ezdxf.entities.polyline import Polyline
from ezdxf.filemanagement import readfile
from ezdxf.math import Matrix44, Vec2, area
from ezdxf.path import Path as Outline
from ezdxf.path import make_path
from numpy.typing import NDArray

PIXELS_PER_MM = 20
TOLERANCE_MM = 0.1
# How far to look for a card's edge, on each side of the outline. No two cards are nearer than this.
REACH_MM = 0.5
CARDS = 11
RADIUS = "5mm"

# Each card is printed as the very shape that should be cut out, so its corners are tried too.
DECK = f"""
name = "Red"
layouts.red.items = [{{ shape = "card", radius = "{RADIUS}", fill = "#ff0000" }}]
cards = [{{ name = "Red", layout = "red", count = {CARDS} }}]
"""
SHEETS = [
    "--paper a4 --gap 1 --marks none",
    "--paper letter --gap 1 --marks none",
    "--paper a4 --marks silhouette",
    "--paper letter --marks silhouette",
    "--paper letter --marks silhouette-4 --orientation portrait",
    "--paper letter --grid 2x2 --origin 0.75in,0.5in --gap 3,7",
]
SHAPED_SHEETS = [
    "--card-size 'circle 40mm' --paper a4 --marks none",
    "--card-size 'circle 2in' --paper letter --grid 3x4 --origin 0.625in,0.625in --gap 0.625in,0.5in",
    "--card-size 'hex 50mm' --paper letter --marks silhouette",
    "--card-size 'flat hex 45mm' --paper a4 --marks none --orientation portrait",
]


@dataclass
class Page:
    """How red each pixel is, from 0 to 255, and the paper's height in millimetres."""

    redness: NDArray[np.int16]
    height: float

    def red_at(self, point: Vec2) -> float:
        """From 0 to 1, at a point in the DXF's coordinates."""
        row = int((self.height - point.y) * PIXELS_PER_MM)
        return float(self.redness[row, int(point.x * PIXELS_PER_MM)]) / 255

    def red_area(self) -> float:
        return float(self.redness.sum()) / 255 / PIXELS_PER_MM**2


def render(pdf: Path, number: int) -> Page:
    pages = ["-f", str(number), "-l", str(number)]
    ppm = subprocess.check_output(["pdftoppm", "-r", str(PIXELS_PER_MM * 25.4), *pages, pdf])
    _, size, _, samples = ppm.split(b"\n", 3)
    width, height = map(int, size.split())
    pixels = np.frombuffer(samples, np.uint8).reshape(height, width, 3)
    # The picture's height is rounded up to a pixel, so the paper's is read from the file.
    facts = subprocess.check_output(["pdfinfo", pdf], text=True)
    points = float(facts.split("Page size:")[1].split()[2])
    return Page(pixels[..., 0].astype(np.int16) - pixels[..., 1], points * 25.4 / 72)


def read_outlines(dxf: Path) -> list[Outline]:
    drawing = readfile(dxf)
    assert drawing.units == units.MM and drawing.header["$MEASUREMENT"] == 1
    audit = drawing.audit()
    assert not audit.has_errors and not audit.has_fixes, dxf
    outlines = []
    for entity in drawing.modelspace():
        assert isinstance(entity, Polyline) and entity.is_closed, entity
        outlines.append(make_path(entity))
    return outlines


def corners(outline: Outline) -> list[Vec2]:
    return [Vec2(point) for point in outline.flattening(0.005)]


def errors(outline: Outline, page: Page) -> Iterator[float]:
    """How far the card's edge lies from the outline, at the middle of each side and all round each corner."""
    points = corners(outline)
    steps = np.linspace(-REACH_MM, REACH_MM, 100)
    for start, end in zip(points, points[1:], strict=False):
        across = (end - start).orthogonal().normalize()
        share = np.mean([page.red_at(start.lerp(end) + across * step) for step in steps])
        yield abs(float(share) - 0.5) * 2 * REACH_MM


def check_sheet(outlines: list[Outline], page: Page) -> float:
    """Returns the worst error, having shown that any outline 0.2 mm out of place would be over the tolerance."""
    for outline in outlines:
        for x, y in [(0.2, 0), (-0.2, 0), (0, 0.2), (0, -0.2)]:
            moved = outline.transform(Matrix44.translate(x, y, 0))
            assert max(errors(moved, page)) > TOLERANCE_MM, "an outline out of place would pass"
    enclosed = sum(area(corners(outline)) for outline in outlines)
    assert abs(enclosed / page.red_area() - 1) < 0.01, "a card has no outline"
    return max(max(errors(outline, page)) for outline in outlines)


def check(cutdeck: Path, options: str, radius: str, folder: Path) -> None:
    (folder / "deck.toml").write_text(DECK, encoding="utf-8")
    for command in ["build --only cards", f"export cut --radius {radius}"]:
        subprocess.run([cutdeck, *command.split(), *shlex.split(options), "-q"], cwd=folder, check=True)
    count = 0
    worst = 0.0
    for dxf in folder.glob("output/red/cut/sheet-*.dxf"):
        outlines = read_outlines(dxf)
        page = render(folder / "output/red/cards.pdf", int(dxf.stem.removeprefix("sheet-")))
        worst = max(worst, check_sheet(outlines, page))
        count += len(outlines)
    assert count == CARDS, f"{options}: {count} outlines"
    assert worst <= TOLERANCE_MM, f"{options}: an outline is {worst:.2f} mm from its card"
    print(f"PASS {options}: within {worst:.3f} mm")


def main() -> None:
    cutdeck = Path(sys.argv[1]).resolve()
    for sheets, radius in [(SHEETS, RADIUS), (SHAPED_SHEETS, "0")]:
        for options in sheets:
            with tempfile.TemporaryDirectory() as folder:
                check(cutdeck, options, radius, Path(folder))


if __name__ == "__main__":
    main()
