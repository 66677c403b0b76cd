"""Times the README's commands on photos of real scenes, beside Pillow.

usage: photos.py [--cutdeck PATH] [--seconds N] [--keep DIR] [--only ROW]...

Needs pdfimages and GNU time on the PATH, the packages in requirements.txt, and the scenes that phone_photos.py
names. Prints a table of docs/performance.md, and fails only if a tool does or if a PDF lacks a photo.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import phone_photos
from timing import Result, heading, measure, pictures_in, row

HERE = Path(__file__).resolve().parent


class PhotoBench:
    def __init__(self, cutdeck: Path, seconds: float, inputs: Path, scratch: Path) -> None:
        self.cutdeck, self.seconds = str(cutdeck.resolve()), seconds
        self.inputs, self.scratch = inputs.resolve(), scratch

    def photos(self, count: int, extension: str = "jpg") -> Path:
        folder = self.inputs / f"{count}-{extension}"
        if len(list(folder.glob("*"))) != count:
            phone_photos.main(folder, count, extension)
        return folder

    def command(self, *words: object) -> list[str]:
        return [self.cutdeck, *map(str, words), "--quiet"]

    def game(self, deck: str, photos: Path) -> list[str]:
        return self.command("build", deck, "--photos", photos, "--paper=a4")

    def once(self, command: list[str]) -> Result:
        return measure({"cutdeck": command}, self.scratch / "once", seconds=0, runs=1)["cutdeck"]

    def beside_pillow(self, title: str, extension: str, peer: str) -> None:
        """Pillow only shrinks the photos, each to the size that it has in our cards.pdf."""
        photos = self.photos(15, extension)
        build = self.game("stool", photos)
        sizes = [f"{width}x{height}" for width, height in pictures_in(self.once(build), 15)]
        commands = {"cutdeck": build, peer: [sys.executable, str(HERE / "shrink_pillow.py"), str(photos), *sizes]}
        ours, theirs = measure(commands, self.scratch / extension, self.seconds).values()
        row(title, ours, f"{peer}: {theirs}", f"{theirs.seconds / ours.seconds:.2f} times as fast")

    def large_folder(self) -> None:
        commands = {str(count): self.game("stool", self.photos(count)) for count in (15, 300)}
        few, many = measure(commands, self.scratch / "folder", self.seconds).values()
        pictures_in(many, 15)
        row("The same, from a folder of 300 JPEGs", many, "", f"{many.seconds / few.seconds:.1f} times the time of 15")

    def screenshots(self) -> None:
        ours = self.once(self.game("snap", self.photos(14, "png")))
        pictures_in(ours, 14)
        megabytes = ours.file("cards.pdf").stat().st_size / 1e6
        row("`build snap --photos`, 14 PNG screenshots", ours, "", f"cards.pdf is {megabytes:.1f} MB")

    def new_game(self) -> None:
        ours = self.once(self.command("new", "game", "--from", self.photos(140)))
        row("`new game --from`, 140 JPEGs", ours, "", f"{ours.mebibytes * 2**20 / 1e6:.0f} MB of memory")

    def deck_of_500(self) -> Path:
        """A card for each photo, on the standard layout."""
        photos = self.photos(500)
        lines = ['name = "Photos"']
        for photo in sorted(photos.iterdir()):
            lines += ["[[cards]]", f'name = "{photo.stem}"', f'art = "{photos.name}/{photo.name}"']
        deck = self.inputs / "500.toml"
        deck.write_text("\n".join(lines))
        return deck

    def check_many(self) -> None:
        ours = self.once(self.command("check", self.deck_of_500(), "--paper=a4"))
        row("`check` of a deck of 500 JPEGs", ours, "", f"{ours.mebibytes * 2**20 / 1e6:.0f} MB of memory")

    def build_many(self) -> None:
        ours = self.once(self.command("build", self.deck_of_500(), "--only=cards", "--paper=a4"))
        pictures_in(ours, 500)
        beyond = ours.mebibytes * 2**20 / 1e6 - ours.megabytes()
        row("`build` of the 500", ours, "", f"{beyond:.0f} MB of memory more than the PDF")

    def rows(self) -> dict[str, Callable[[], None]]:
        """By the names that --only takes."""
        return {
            "jpeg": lambda: self.beside_pillow("`build stool --photos`, 15 JPEGs", "jpg", "Pillow"),
            "heic": lambda: self.beside_pillow("The same, with 15 HEICs", "heic", "pillow-heif"),
            "folder": self.large_folder,
            "screenshots": self.screenshots,
            "new": self.new_game,
            "check-500": self.check_many,
            "build-500": self.build_many,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cutdeck", type=Path, default=HERE.parent / "target/release/cutdeck")
    parser.add_argument("--seconds", type=float, default=20, help="the time to spend on each row")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the photos here, for the next run")
    parser.add_argument("--only", metavar="ROW", action="append", default=[], help="run this row; may be repeated")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = PhotoBench(args.cutdeck, args.seconds, args.keep or Path(scratch), Path(scratch)).rows()
        if unknown := set(args.only) - set(rows):
            sys.exit(f"there is no row {min(unknown)}; the rows are {', '.join(rows)}")
        heading("Work", "cutdeck", "Peer", "Result")
        for name in args.only or rows:
            rows[name]()


if __name__ == "__main__":
    main()
