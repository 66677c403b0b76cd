"""Make the pictures of the tutorial and the guides from cutdeck's output.  Needs Pillow and pdftoppm.

usage: CUTDECK=target/release/cutdeck make_images.py
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

HERE = Path(__file__).resolve().parent
CUTDECK = Path(os.environ["CUTDECK"]).resolve()
GAP = 20
SCENES = """
name = "Scenes"
card = { size = "80x70mm", layout = "scene" }
cards = [{ name = "fox", land = "grove" }, { name = "volcano", land = "ember" }, { name = "whale", land = "tide" }]
layouts.scene.background = "linear-gradient(#6fb7f0, #fff3d6)"
layouts.scene.items = [{ picture = "scenery/{{ land }}-land.svg", fit = "cover" }, { picture = "art/{{ name }}.svg" }]
"""


def cutdeck(line: str, check: bool = True) -> None:
    subprocess.run([CUTDECK, "-q", *shlex.split(line)], check=check, stdout=subprocess.DEVNULL)


def follow(page: str) -> None:
    """Write the files and run the commands of a page's examples, in order."""
    for info, body in re.findall(r"^```(.+?)\n(.*?)^```", (HERE.parent / page).read_text(), re.M | re.S):
        if target := re.search(r" (file|append)=(.+)", info):
            with open(target[2], "w" if target[1] == "file" else "a") as file:
                file.write(body if target[1] == "file" else "\n" + body)
        elif info == "sh":
            for line in body.splitlines():
                command, _, comment = line.removeprefix("cutdeck ").partition(" # ")
                cutdeck(command, check=not comment.startswith("fails"))


def draw_photos(folder: str) -> None:
    """Stand-ins for photos: scenes made of the trading cards' art, as JPEGs."""
    shutil.copytree(HERE.parent / "examples/trading-cards", "scenes")
    Path("scenes/deck.toml").write_text(SCENES)
    Path(folder).mkdir(parents=True)
    for name, scene in zip(["Fox", "Volcano", "Whale"], cards("scenes", "scenes/png"), strict=True):
        scene.save(f"{folder}/{name}.jpg", quality=92)


def page(pdf: str, number: int = 1) -> Image.Image:
    subprocess.run(["pdftoppm", "-png", "-r", "120", "-singlefile", "-f", str(number), pdf, "page"], check=True)
    return Image.open("page.png").convert("RGB")


def cards(deck: str, folder: str, pattern: str = "00[123]*") -> list[Image.Image]:
    cutdeck(f"export png {deck}")
    return [Image.open(path).convert("RGB") for path in sorted(Path("output", folder).glob(pattern))]


def save(name: str, parts: list[Image.Image], height: int = 480) -> None:
    """Set the parts side by side on a grey ground."""
    parts = [ImageOps.contain(part, (9999, height), Image.Resampling.LANCZOS) for part in parts]
    picture = Image.new("RGB", (sum(part.width + GAP for part in parts) + GAP, height + 2 * GAP), "#c9ccd1")
    x = GAP
    for part in parts:
        picture.paste(part, (x, GAP))
        x += part.width + GAP
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(HERE / f"{name}.png", optimize=True)


def tutorial() -> None:
    draw_photos("my-game/photos")
    follow("tutorial.md")
    folder = "output/my-game"
    save("tutorial", [page(f"{folder}/cards.pdf", 3), page(f"{folder}/backs.pdf"), page(f"{folder}/rules.pdf")])


def print_a_game() -> None:
    cutdeck("build stool --edition family")
    save("print-a-game", [page(f"output/stool-family/{part}.pdf") for part in ["cards", "backs", "rules"]], 420)


def photos() -> None:
    draw_photos("photos")
    save("photos", cards("stool --photos photos", "stool/png"), 380)


def drawings() -> None:
    """drawing-sheet.jpg is the input: a simulated photo of a drawing sheet."""
    Path("photos").mkdir()
    shutil.copy(HERE / "drawing-sheet.jpg", "photos")
    parts = cards("stool --photos photos", "stool/png")
    save("drawings", [Image.open(HERE / "drawing-sheet.jpg"), *parts], 360)


def large_print() -> None:
    usual = cards("thrones", "thrones/png", "006*")
    large = cards("thrones --edition large-print", "thrones-large-print/png", "006*")
    cutdeck("build thrones --only rules --rules-size 24 --rules-colors yellow-on-black")
    save("large-print", usual + large + [page("output/thrones/rules-large-print.pdf", 3)], 420)


def any_rules() -> None:
    follow("guides/any-rules.md")
    parts = []
    for options in ["--rules-size 24", "--rules-size 36 --rules-colors yellow-on-black --orientation landscape"]:
        cutdeck(f"rules output/rummy/rules.md {options}")
        parts.append(page("output/rummy/rules-large-print.pdf"))
    save("any-rules", parts, 420)


def spreadsheet() -> None:
    follow("guides/spreadsheet.md")
    save("spreadsheet", cards("beasts", "beasts/png"), 400)


def cutters() -> None:
    cutdeck("build thrones --marks silhouette --only cards")
    back = cards("thrones --shop mpc", "thrones/png-mpc", "back-1.png")
    save("cutters", [page("output/thrones/cards.pdf"), *back])


def prototype() -> None:
    follow("guides/prototype.md")
    save("prototype", [page(f"output/my-game/{part}.pdf") for part in ["cards", "cards-changed"]])


if __name__ == "__main__":
    os.environ["LC_ALL"] = "en_GB.UTF-8"  # For A4.
    for make in [tutorial, print_a_game, photos, drawings, large_print, any_rules, spreadsheet, cutters, prototype]:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            make()
            os.chdir(HERE)
