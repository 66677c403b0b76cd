"""Make the pictures of the studio's gallery, in src/studio/page, from cutdeck's output.  Needs Pillow.

usage: CUTDECK=target/release/cutdeck make_tiles.py
"""

import os
import tempfile
from pathlib import Path

from make_images import HERE, cards, cutdeck, draw_photos, page
from PIL import Image, ImageDraw, ImageFilter, ImageOps

PAGE = HERE.parent.parent / "src/studio/page"
SIZE = (640, 400)
# The pile is drawn this many times larger, for smooth edges.
OVER = 2
WORDS = "cat - le chat\nowl - le hibou\nfox - le renard\n"


def cut_out(card: Image.Image, longest: int) -> Image.Image:
    """The card with round corners, in the middle of a clear tile."""
    card = ImageOps.contain(card, (longest * OVER, longest * OVER), Image.Resampling.LANCZOS)
    mask = Image.new("L", card.size)
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, card.width - 1, card.height - 1), 12 * OVER, 255)
    layer = Image.new("RGBA", (SIZE[0] * OVER, SIZE[1] * OVER))
    layer.paste(card, ((layer.width - card.width) // 2, (layer.height - card.height) // 2), mask)
    return layer


def save(name: str, parts: list[Image.Image], longest: int, seats: list[tuple[int, int, int]]) -> None:
    """Lay each part at its seat: a step right, a step down and a turn clockwise."""
    tile = Image.new("RGBA", (SIZE[0] * OVER, SIZE[1] * OVER))
    for part, (right, down, turn) in zip(parts, seats, strict=True):
        layer = cut_out(part, longest).rotate(-turn, Image.Resampling.BICUBIC, translate=(right * OVER, down * OVER))
        shadow = Image.new("RGBA", tile.size)
        shadow.putalpha(layer.getchannel("A").filter(ImageFilter.GaussianBlur(5 * OVER)).point(lambda it: it * 0.45))
        tile.alpha_composite(shadow, (0, 2 * OVER))
        tile.alpha_composite(layer)
    small = tile.resize(SIZE, Image.Resampling.LANCZOS)
    if name in ["photos", "list", "cards", "rules", "project"]:
        small = small.crop((120, 0, 520, 400))
    if name == "cards":
        # Its fine detail is costly, and the tiles share a budget.
        small = small.resize((280, 280), Image.Resampling.LANCZOS)
    small.save(PAGE / f"tile-{name}.webp", quality=80, alpha_quality=70, method=6)


def chosen(deck: str, folder: str, patterns: list[str]) -> list[Image.Image]:
    return [cards(deck, f"{folder}/png", pattern)[0] for pattern in patterns]


def games() -> None:
    fan = [(-160, 14, -13), (0, -8, 0), (160, 14, 13)]
    save("stool", chosen("stool --edition family", "stool-family", ["*yellow-1*", "*blue-4*", "*red-6*"]), 310, fan)
    save("thrones", chosen("thrones", "thrones", ["003*", "019*", "027*"]), 310, fan)
    save("snap", chosen("snap --edition family", "snap-family", ["001*", "back-1*", "006*"]), 310, fan)
    save("playing-cards", chosen("playing-cards", "playing-cards", ["054*", "005*", "003*"]), 310, fan)


def own() -> None:
    draw_photos("photos")
    pairs = cards("memory --photos photos", "memory/png")
    save("photos", [pairs[2], pairs[0], pairs[0]], 190, [(-70, -70, -10), (72, -35, 9), (-10, 78, -3)])

    Path("words.txt").write_text(WORDS)
    cutdeck("new words --from words.txt")
    words = chosen("words", "words", ["001*", "back-1*"])
    save("list", words, 270, [(-30, -75, -7), (30, 78, 5)])

    kept = chosen("stool", "stool", ["back-1*"]) + chosen("thrones", "thrones", ["back-1*"]) + [pairs[1]]
    save("project", kept, 230, [(-75, -45, -12), (70, -45, 11), (0, 60, -2)])


def finished() -> None:
    """A sheet to cut, behind one of its cards."""
    cutdeck("build playing-cards --only cards --paper a4")
    sheet, card = page("output/playing-cards/cards.pdf", 2), chosen("playing-cards", "playing-cards", ["012*"])[0]
    save("cards", [sheet, card], 290, [(-55, -25, -7), (70, 35, 9)])


def rules() -> None:
    """A page of ordinary rules, behind the same rules in giant print."""
    cutdeck("build thrones --only rules --paper a4 --rules-size 48 --rules-colors yellow-on-black")
    small, large = page("output/thrones/rules.pdf"), page("output/thrones/rules-large-print.pdf")
    save("rules", [small, large], 290, [(-62, -28, -9), (62, 28, 6)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        games()
        own()
        finished()
        rules()
        os.chdir(HERE)
