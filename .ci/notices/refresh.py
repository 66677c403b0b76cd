#!/usr/bin/env python3
"""Rebuilds NOTICES.txt from the crates' own licence files, the fonts', and more.toml.

With --check, only says whether it is current.
"""

import argparse
import json
import re
import subprocess
import sys
import textwrap
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
MORE = tomllib.loads(Path(__file__).with_name("more.toml").read_text("utf-8"))
TARGETS = [
    "x86_64-unknown-linux-gnu",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "wasm32-unknown-unknown",
]

# The accepted licences, each with words that only its text has. Where a crate gives a choice, the first is taken.
ACCEPTED = {
    "MIT": "free of charge to any person obtaining a copy of this software .* shall be included",
    "Zlib": "altered source versions must be plainly marked",
    "BSD-3-Clause": "redistribution and use in source .* endorse or promote",
    "BSD-2-Clause": "redistribution and use in source",
    "ISC": "with or without fee is hereby granted provided",
    "BSL-1.0": "boost software license version",
    "Apache-2.0": "terms and conditions for use reproduction and distribution",
    "Unicode-3.0": "unicode license v3",
}
# Texts that crates offer beside an accepted one.
PASSED_OVER = r"(?i)unlicense|0bsd|cc0|mit0"
NOTICE_FILE = r"(?i)licen[cs]e|copying|copyright|notice"
NOT_COMPILED = {"tests", "examples", "benches", "scripts"}
# The first words of a licence's terms. What stands before them says whose work it is.
OPENING = (
    r"Permission is hereby granted|Permission to use, copy|Redistribution and use|This software is provided ['‘]as-is"
    r"|This Font Software is licensed|Apache License\s+Version 2.0, January|UNICODE LICENSE V3|Boost Software License"
)
TITLE = r"(?i)\W*(the )?(mit|isc|zlib|bsd.*)? ?licen[cs]e( \(\w+\))?\W*|\W*"


class Notice(NamedTuple):
    work: str
    copyright: str
    terms: str


def cargo(*args: str) -> str:
    command = ["cargo", *args, "--locked", "--all-features"]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def compiled_crates() -> list[dict[str, Any]]:
    """The metadata of each crate in a released program. `cargo metadata` alone lists unused optional ones too."""
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    used = set(re.findall(r"(?m)^(\S+) v(\S+)", tree))
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [crate for crate in packages if (crate["name"], crate["version"]) in used and crate["name"] != "cutdeck"]


def read(path: Path) -> str:
    data = path.read_bytes()
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252")
    return "\n".join(line.rstrip() for line in text.splitlines())


def words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def licence_of(text: str) -> str | None:
    return next((name for name, mark in ACCEPTED.items() if re.search(mark, words(text))), None)


def chosen_licences(crate: dict[str, Any], at_hand: set[str | None]) -> set[str]:
    """From each part of an SPDX expression such as `(A OR B) AND C`, an accepted licence whose text is at hand."""
    name, expression = crate["name"], crate["license"] or "no stated licence"
    chosen = set()
    for part in expression.split(" AND "):
        offered = re.split(r" OR | ?/ ?", re.sub(r"^\((.*)\)$", r"\1", part))
        accepted = [licence for licence in ACCEPTED if licence in offered]
        if not accepted:
            sys.exit(f"{name}: `{expression}` is not among the accepted licences: {', '.join(ACCEPTED)}")
        if not at_hand.intersection(accepted):
            sys.exit(f"{name} comes with no text of `{part}`: add it to [crates] in .ci/notices/more.toml")
        chosen.add(next(licence for licence in accepted if licence in at_hand))
    return chosen


def split(work: str, text: str) -> Notice:
    """Parts the copyright lines from the terms, so that many works can share one copy of the terms."""
    opening = re.search(rf"(?m)^ *({OPENING})", text)
    start = opening.start() if opening else 0
    terms = text[start:]
    lines = [line.strip() for line in text[:start].splitlines() if not re.fullmatch(TITLE, line)]
    if terms.lstrip().startswith("Apache License"):
        # Its appendix is a form for authors. Few fill it in.
        terms, _, appendix = terms.partition("END OF TERMS AND CONDITIONS")
        lines += re.findall(r"(?m)^ *(Copyright (?![\[{]).*)", appendix)
    return Notice(work, "\n".join(lines), textwrap.dedent(terms).strip("\n "))


def crate_notices(crate: dict[str, Any]) -> list[Notice]:
    """The crate's notices under the chosen licences, and those of any other works inside it."""
    name, folder = crate["name"], Path(crate["manifest_path"]).parent
    own = [stated(name, MORE["crates"][name])] if name in MORE["crates"] else []
    borrowed = []
    for path in folder.rglob("*"):
        place = path.relative_to(folder)
        is_notice = path.is_file() and path.suffix != ".rs" and re.search(NOTICE_FILE, path.name)
        if not is_notice or NOT_COMPILED.intersection(place.parts) or re.search(PASSED_OVER, path.name):
            continue
        text, whole_name = read(path), f"{name}/{place.as_posix()}"
        if excerpt := MORE["excerpts"].get(whole_name):
            text = re.findall(excerpt, text, re.DOTALL)[0]
        if path.parent == folder and not path.name.upper().startswith("NOTICE"):
            own.append(split(name, text))
        else:
            borrowed.append(split(whole_name, text))
    chosen = chosen_licences(crate, {licence_of(notice.terms) for notice in own})
    declined = {licence for licence in ACCEPTED if licence in crate["license"]} - chosen
    return [notice for notice in own if licence_of(notice.terms) not in declined] + borrowed


def stated(work: str, entry: dict[str, str]) -> Notice:
    return Notice(work, entry["copyright"].strip(), MORE["terms"][entry["terms"]].strip())


def other_notices() -> list[Notice]:
    notices = [stated(work, entry) for work, entry in MORE["works"].items()]
    notices.append(split("cutdeck", read(ROOT / "LICENSE")))
    for path in ROOT.glob("fonts/*-LICENSE.txt"):
        notices.append(split(f"The font {path.name.removesuffix('-LICENSE.txt')}", read(path)))
    model = split("The BlazeFace face detector", read(ROOT / "models/LICENSE-Apache-2.0.txt"))
    notices.append(model._replace(copyright="Copyright the MediaPipe Authors. Its file is changed in form only."))
    manifest = tomllib.loads(read(ROOT / "Cargo.toml"))
    for language in sorted(set(manifest["dependencies"]["hypher"]["features"]) - {"alloc"}):
        if language not in MORE["hyphenation"]:
            sys.exit(f"The patterns for {language} have no notice: add it to [hyphenation] in .ci/notices/more.toml")
        notices.append(stated(f"{language.title()} hyphenation patterns", MORE["hyphenation"][language]))
    return notices


def section(notices: list[Notice]) -> str:
    """Works with the same terms, each under its copyright lines, and then the terms."""
    works = defaultdict(list)
    for notice in notices:
        works[notice.copyright].append(notice.work)
    lines = ["=" * 80]
    for copyright_lines, names in works.items():
        lines += textwrap.wrap(", ".join(dict.fromkeys(names)), 80, break_on_hyphens=False)
        lines += [f"    {line}" for line in copyright_lines.splitlines()]
    return "\n".join([*lines, "-" * 80, notices[0].terms])


def document() -> str:
    notices = other_notices()
    for crate in compiled_crates():
        notices += crate_notices(crate)
    by_terms = defaultdict(list)
    for notice in sorted(notices):
        by_terms[words(notice.terms)].append(notice)
    sections = [section(group) for group in sorted(by_terms.values(), key=len, reverse=True)]
    return "\n\n".join([MORE["preface"].strip(), *sections]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    path, fresh = ROOT / "NOTICES.txt", document().encode()
    if not check:
        path.write_bytes(fresh)
    elif not path.exists() or path.read_bytes() != fresh:
        sys.exit("NOTICES.txt is out of date: run .ci/notices/refresh.py")


if __name__ == "__main__":
    main()
