"""Times cutdeck and its peers on the same work, in turn, and checks that they drew the same.

usage: compare.py [--cutdeck PATH] [--fonts DIR] [--seconds N] [--only ROW]...

Needs typst, pdfimages, pdftoppm, pdftotext and GNU time on the PATH, the DejaVu fonts, and the packages in
requirements.txt. Prints the tables that docs/performance.md holds, and fails only if a tool does
or if their pages differ.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

import workload
from timing import Result, heading, measure, pictures_in, row

HERE = Path(__file__).resolve().parent
# The mean difference per channel, out of 255, under which two pictures count as the same. Tools
# that break a line at another word differ by about 3; two different cards differ by over 12.
SAME_PICTURE = 6


def difference(a: Path, b: Path) -> float:
    small = [Image.open(file).convert("RGB").resize((210, 297), Image.Resampling.BOX) for file in (a, b)]
    return statistics.mean(ImageStat.Stat(ImageChops.difference(*small)).mean)


def check_same(ours: Result, theirs: Result, cards: int) -> None:
    """PNGs are compared card by card; PDFs by all their words and by their first and last pages."""
    pairs = list(zip([f for f in ours.files() if "back" not in f.name], theirs.files(), strict=True))
    if pairs[0][0].suffix == ".pdf":
        # Only the block of cards, since our margins also hold a label and a ruler.
        block = ["-x", "29", "-y", "46", "-W", "537", "-H", "750", "-r", "72"]
        words = [Counter(subprocess.check_output(["pdftotext", *block, pdf, "-"]).split()) for pdf in pairs[0]]
        if words[0] != words[1]:
            sys.exit(f"the words of {pairs[0][0]} and {pairs[0][1]} differ")
        pdfs = pairs.pop()
        for page in ("1", str(-(-cards // 9))):
            pictures = [pdf.parent.parent / f"{pdf.parent.name}-{page}" for pdf in pdfs]
            for pdf, stem in zip(pdfs, pictures, strict=True):
                subprocess.run(["pdftoppm", *block, "-f", page, "-singlefile", pdf, stem], check=True)
            pairs.append((pictures[0].with_suffix(".ppm"), pictures[1].with_suffix(".ppm")))
    for a, b in pairs:
        if (found := difference(a, b)) > SAME_PICTURE:
            sys.exit(f"{a} and {b} differ by {found:.1f}")


class Bench:
    def __init__(self, cutdeck: Path, fonts: Path, seconds: float, scratch: Path) -> None:
        self.cutdeck, self.fonts, self.seconds, self.scratch = str(cutdeck.resolve()), fonts, seconds, scratch

    def deck(self, cards: int, kind: str) -> Path:
        deck = self.scratch / str(cards) / kind
        if not deck.exists():
            workload.main(deck.parent, cards)
        (deck / "fonts").mkdir(exist_ok=True)
        for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
            shutil.copy(self.fonts / name, deck / "fonts")
        shutil.copy(HERE / "deck.toml", deck)
        return deck

    def commands(self, deck: Path, png: bool) -> dict[str, list[str]]:
        # Typst is given the two fonts and spared its search of the system's.
        typst = ["typst", "compile", "--root=/", "--ignore-system-fonts", f"--font-path={deck / 'fonts'}"]
        typst += [f"--input=deck={deck}", str(HERE / "cards.typ")]
        if png:
            ours = [self.cutdeck, "export", "png", str(deck), "--quiet"]
            return {"cutdeck": ours, "Typst": [*typst, "--input=single=1", "--ppi=300", "card-{0p}.png"]}
        return {
            "cutdeck": self.build(deck),
            "Typst": [*typst, "cards.pdf"],
            "ReportLab": [sys.executable, str(HERE / "cards_reportlab.py"), str(deck), str(deck / "fonts"), "c.pdf"],
        }

    def compare(self, title: str, cards: int, kind: str, png: bool = False) -> None:
        results = measure(self.commands(self.deck(cards, kind), png), self.scratch / title, self.seconds)
        ours = results.pop("cutdeck")
        for theirs in results.values():
            check_same(ours, theirs, cards)
        ratio = min(theirs.seconds for theirs in results.values()) / ours.seconds
        row(title, ours, results["Typst"], results.get("ReportLab", ""), f"{ratio:.1f}")

    def alone(self, title: str, command: list[str]) -> None:
        row(title, measure({"cutdeck": command}, self.scratch / title, self.seconds)["cutdeck"])

    def growth(self) -> None:
        """Both sizes are timed in turn, since the machine's speed drifts from one row to the next."""
        commands = {str(n): self.commands(self.deck(n, "vector"), png=False)["cutdeck"] for n in (5600, 56000)}
        many, most = measure(commands, self.scratch / "growth", self.seconds).values()
        slower, larger = most.seconds / many.seconds, most.mebibytes / many.mebibytes
        row("56,000 vector cards", most)
        row("The same, against 5,600 cards", f"{slower:.1f} times the time, {larger:.1f} times the memory")

    def build(self, deck: Path) -> list[str]:
        return [self.cutdeck, "build", str(deck), "--only=cards", "--paper=a4", "--quiet"]

    def on_standard(self, title: str, cards: int, kind: str) -> None:
        """Typst draws the benchmark's own card, which has the same names, text and pictures."""
        deck = self.deck(cards, kind)
        standard = deck / "standard.toml"
        standard.write_text((deck / "deck.toml").read_text().replace('layout = "bench"', 'layout = "standard"'))
        commands = {"cutdeck": self.build(standard), "Typst": self.commands(deck, png=False)["Typst"]}
        ours, theirs = measure(commands, self.scratch / title, self.seconds).values()
        pictures_in(ours, cards if kind == "photo" else 0)
        ratio = theirs.seconds / ours.seconds
        row(f"{title}, on the standard layout", ours, f"Typst: {theirs}", f"{ratio:.1f} times as fast")

    def tables(self) -> dict[tuple[str, ...], dict[str, Callable[[], None]]]:
        """Under each table's headings, its rows by the names that --only takes."""
        return {
            ("Work", "cutdeck", "Typst", "ReportLab", "Times as fast as the faster peer"): {
                "vector": lambda: self.compare("56 vector cards", 56, "vector"),
                "vector-5600": lambda: self.compare("5,600 vector cards", 5600, "vector"),
                "photo": lambda: self.compare("56 photo cards", 56, "photo"),
                "png": lambda: self.compare("56 vector cards as 300 dpi PNGs", 56, "vector", png=True),
            },
            ("Work", "cutdeck", "Peer", "Result"): {
                "vector-standard": lambda: self.on_standard("The 5,600 vector cards", 5600, "vector"),
                "photo-standard": lambda: self.on_standard("The 56 photo cards", 56, "photo"),
            },
            ("Work", "Measured"): {
                "games": lambda: self.alone(
                    "The three games, with backs and rules", [self.cutdeck, "build", "--quiet"]
                ),
                "growth": self.growth,
            },
        }

    def run(self, only: list[str]) -> None:
        tables = self.tables()
        names = [name for rows in tables.values() for name in rows]
        if unknown := set(only) - set(names):
            sys.exit(f"there is no row {min(unknown)}; the rows are {', '.join(names)}")
        for titles, rows in tables.items():
            chosen = [work for name, work in rows.items() if name in (only or names)]
            if not chosen:
                continue
            heading(*titles)
            for work in chosen:
                work()
            print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cutdeck", type=Path, default=HERE.parent / "target/release/cutdeck")
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts/truetype/dejavu"))
    parser.add_argument("--seconds", type=float, default=20, help="the time to spend on each row")
    parser.add_argument("--only", metavar="ROW", action="append", default=[], help="run this row; may be repeated")
    args = parser.parse_args()
    os.environ["RL_useA85"] = "0"
    with tempfile.TemporaryDirectory() as scratch:
        Bench(args.cutdeck, args.fonts, args.seconds, Path(scratch)).run(args.only)


if __name__ == "__main__":
    main()
