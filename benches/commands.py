"""Times every command and export on the built-in layouts, at a usual size and at ten times that.

usage: commands.py [--cutdeck PATH] [--seconds N] [--only WORD]

Needs GNU time and Pillow. Prints the tables that docs/performance.md holds, and fails if a command
fails or has no row. `preview` is timed by preview.mjs, and `rules` by rulebooks.py.
"""

import argparse
import csv
import itertools
import re
import subprocess
import tempfile
from pathlib import Path

import workload
from timing import Result, heading, measure, row

USUAL = 56
DECK = """name = "Bench"
rules = "rules.md"

[game]
players = "2..4"
hand = 5

[suits]
ember = { color = "#c0392b" }
tide = { color = "#2471a3" }
grove = { color = "#1e8449" }
dusk = { color = "#6c3483" }

[[cards]]
from = "cards.csv"
rank = "{{ cost }}"
"""
LONG_DECK = """name = "Long"

[layouts.standard]
extends = "standard"
let = { rich_text = true, long_text = true }

[[cards]]
from = "CSV"
"""

# DECK is the deck's folder, and GAMES is 1,000 for a usual size.
SIZED = [
    "build DECK",
    "build DECK --sides duplex",
    "build DECK --only cards --edition ink-saver",
    "build DECK/long.toml",
    "build DECK/long.toml --edition large-print",
    "build DECK/longer.toml",
    "build DECK/longer.toml --edition large-print",
    "check DECK",
    "cards DECK",
    "art DECK",
    "new game --from DECK/cards.csv",
    "odds DECK --where suit=ember --and 2:cost=3",
    "playtest stool --players 4 --games GAMES",
    "export png DECK",
    "export pdf DECK",
    "export contact DECK",
    "export tts DECK",
    "export cut DECK",
    "export cricut DECK",
    "export drawing DECK",
    "export box DECK --thickness 0.1mm",
    "export leaflet DECK --booklet",
    "export docx DECK",
    "export text DECK",
    "export labels DECK",
    "export translation DECK --language fr",
]
UNSIZED = ["list", "new game", "calibrate", "schema", "completions bash"]


def write_long_texts(deck: Path, cards: int, runs: int) -> None:
    """Each card has so many runs of two paragraphs round a list, of about 165 words."""
    deck.write_text(LONG_DECK.replace("CSV", f"{deck.stem}.csv"))
    texts = (text for *_, text in workload.rows(cards * runs * 6))
    form = "**Effect.** {} {}\n\n- {}\n- *{}*\n\n{} {}"
    with open(deck.with_suffix(".csv"), "w", newline="") as file:
        out = csv.writer(file)
        out.writerow(["name", "text"])
        for card in range(cards):
            text = [form.format(*itertools.islice(texts, 6)) for _ in range(runs)]
            out.writerow([f"Spell {card + 1}", "\n\n".join(text)])


def write_deck(folder: Path, cards: int) -> Path:
    """The benchmark's vector cards on the standard layout, and two decks whose texts may continue."""
    workload.main(folder, cards)
    deck = folder / "vector"
    (deck / "deck.toml").write_text(DECK)
    write_long_texts(deck / "long.toml", cards, runs=1)
    write_long_texts(deck / "longer.toml", cards, runs=3)
    # The rules grow with the deck: a section and a picture for every eight cards.
    rules = "# Bench\n"
    for number, (name, _, _, text) in enumerate(list(workload.rows(cards))[::8], 1):
        rules += f"\n## Part {number}\n\n{text} {text}\n\n{{{{ card({name!r}) }}}}\n"
    (deck / "rules.md").write_text(rules)
    return deck


def check_complete(cutdeck: str) -> None:
    """Fails if `--help` lists a command or an export that has no row."""
    for parent in ([], ["export"]):
        listing = subprocess.check_output([cutdeck, *parent, "--help"], text=True).split("\nOptions:")[0]
        for name in set(re.findall(r"^  ([a-z]+)  ", listing, re.MULTILINE)) - {"help", "preview", "rules"}:
            words = [*parent, name]
            if not any(line.split()[: len(words)] == words for line in SIZED + UNSIZED):
                raise SystemExit(f"`{' '.join(words)}` has no row")


def cell(result: Result) -> str:
    return f"{result.seconds:.3f} s, {result.mebibytes:.0f} MiB"


def glossary(cutdeck: str, scratch: Path, seconds: float) -> None:
    """The rules' sizes, with a picture of each of 100 cards of text."""
    deck = scratch / "glossary"
    deck.mkdir()
    lines = ['name = "Glossary"', 'rules = "rules.md"']
    for name, _, _, text in workload.rows(100):
        lines += ["[[cards]]", f'name = "{name}"', f'text = "{text}"']
    (deck / "deck.toml").write_text("\n".join(lines))
    (deck / "rules.md").write_text("# Glossary\n\n{{ glossary() }}\n")
    (result,) = measure({"run": [cutdeck, "build", str(deck), "--only=rules"]}, scratch, seconds).values()
    sizes = [f"{file.name} {file.stat().st_size / 1e3:.0f} kB" for file in sorted(result.output.rglob("rules*"))]
    print(f"\nRules with a glossary of 100 text cards: {cell(result)}; {', '.join(sizes)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cutdeck", type=Path, default=Path(__file__).parent / "../target/release/cutdeck")
    parser.add_argument("--seconds", type=float, default=2, help="the time to spend on each row")
    parser.add_argument("--only", metavar="WORD", default="", help="run the rows that hold this word")
    args = parser.parse_args()
    cutdeck = str(args.cutdeck.resolve())
    check_complete(cutdeck)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        decks = {times: write_deck(scratch / f"deck-{times}", USUAL * times) for times in (1, 10)}
        heading("Command", "Usual size", "Ten times that")
        for line in (line for line in SIZED + UNSIZED if args.only in line):
            commands = {}
            for times, deck in decks.items():
                words = [word.replace("DECK", str(deck)).replace("GAMES", f"{times}000") for word in line.split()]
                if times == 1 or line in SIZED:
                    commands[str(times)] = [cutdeck, *words]
            cells = [cell(result) for result in measure(commands, scratch, args.seconds, runs=3).values()]
            row(f"`{line}`", *[*cells, ""][:2])
        if args.only in "glossary":
            glossary(cutdeck, scratch, args.seconds)


if __name__ == "__main__":
    main()
