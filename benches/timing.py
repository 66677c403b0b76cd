"""Times commands, and prints the results as Markdown tables."""

import itertools
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

LEAST_RUNS = 7


@dataclass
class Result:
    seconds: float
    mebibytes: float
    output: Path

    def megabytes(self) -> float:
        return sum(file.stat().st_size for file in self.files()) / 1e6

    def files(self) -> list[Path]:
        return sorted(file for file in self.output.rglob("[!.]*") if file.suffix in (".pdf", ".png", ".jpg"))

    def file(self, name: str) -> Path:
        return next(self.output.rglob(name))

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.mebibytes:.0f} MiB, {self.megabytes():.2f} MB"


def measure(commands: dict[str, list[str]], scratch: Path, seconds: float, runs: int = LEAST_RUNS) -> dict[str, Result]:
    """Runs the commands in turn for about `seconds`. Gives each one's median time and peak memory."""

    def run(name: str, wrapper: list[str]) -> float:
        folder = scratch / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        start = time.perf_counter()
        done = subprocess.run([*wrapper, *commands[name]], cwd=folder, capture_output=True)
        if done.returncode != 0:
            sys.exit(f"{name} failed:\n{done.stderr.decode()}")
        return time.perf_counter() - start

    def peak(name: str) -> float:
        # GNU time, because a child forked from here would start with this process's memory. It has a
        # run of its own, so that its start is not counted in the times.
        run(name, ["time", "--format=%M", f"--output={scratch / 'peak'}"])
        return int((scratch / "peak").read_text()) / 1024

    peaks = {name: peak(name) for name in commands}
    rounds: list[dict[str, float]] = []
    end = time.monotonic() + seconds
    # In every order, since a short run is slower after a long one has emptied the processor's caches.
    orders = itertools.cycle(itertools.permutations(commands))
    while len(rounds) < runs or time.monotonic() < end:
        rounds.append({name: run(name, []) for name in next(orders)})
    return {
        name: Result(statistics.median(times[name] for times in rounds), peaks[name], scratch / name)
        for name in commands
    }


def pictures_in(result: Result, expected: int) -> list[tuple[int, int]]:
    """The size of each picture in a result's cards.pdf, in order of first use. There must be as many as expected."""
    pdf = result.file("cards.pdf")
    lines = subprocess.check_output(["pdfimages", "-list", pdf], text=True).splitlines()[2:]
    by_object = {cells[10]: (int(cells[3]), int(cells[4])) for cells in map(str.split, lines)}
    if len(by_object) != expected:
        sys.exit(f"{pdf} holds {len(by_object)} pictures, not {expected}")
    return list(by_object.values())


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")
