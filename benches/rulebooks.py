"""Times `cutdeck rules` on a rulebook of 40 pages, and on one of 200, in each kind of file.

usage: rulebooks.py [--cutdeck PATH] [--seconds N] [FILE...]

Needs GNU time, ReportLab and python-docx. Prints the table that docs/performance.md holds, and
fails if a word is lost. Files that are named are timed in place of those, and not checked.
"""

import argparse
import itertools
import re
import tempfile
from pathlib import Path

import docx
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Frame, Image, Paragraph

import workload
from timing import heading, measure, row

Section = tuple[str, list[str]]


def sections(pages: int) -> list[Section]:
    """A heading and four paragraphs for each column, which is about 660 words to a page."""
    texts = (str(text) for *_, text in workload.rows(pages * 24))
    return [
        (f"Part {number + 1}", [" ".join(itertools.islice(texts, 3)) for _ in range(4)]) for number in range(pages * 2)
    ]


def write_pdf(file: Path, book: list[Section], has_pictures: bool) -> None:
    """Two columns with a running head and page numbers, and perhaps a photo on each page."""
    canvas, styles = Canvas(str(file)), getSampleStyleSheet()
    for index, (title, paragraphs) in enumerate(book):
        page, column = divmod(index, 2)
        parts = [Paragraph(title, styles["Heading2"]), *(Paragraph(text, styles["BodyText"]) for text in paragraphs)]
        if has_pictures and column == 1:
            photo = file.with_name(f"{page}.jpg")
            workload.write_jpeg(photo, page)
            parts.insert(3, Image(str(photo), 225, 165))
        Frame(40 + column * 265, 50, 250, 740).addFromList(parts, canvas)
        if column == 1:
            canvas.drawString(46, 810, "The rules of Bench")
            canvas.drawCentredString(297, 30, str(page + 1))
            canvas.showPage()
    canvas.save()


def write_books(folder: Path, book: list[Section]) -> dict[str, Path]:
    folder.mkdir()
    names = {
        "PDF in two columns": "columns.pdf",
        "The same, with a photo on each page": "photos.pdf",
        "Word": "book.docx",
        "Web page": "book.html",
        "Plain text": "book.txt",
        "Markdown": "book.md",
    }
    write_pdf(folder / "columns.pdf", book, has_pictures=False)
    write_pdf(folder / "photos.pdf", book, has_pictures=True)
    word = docx.Document()
    for title, paragraphs in book:
        word.add_heading(title, 2)
        for text in paragraphs:
            word.add_paragraph(text)
    word.save(str(folder / "book.docx"))
    for name, head, body in [
        ("book.html", "<h2>{}</h2>", "<p>{}</p>"),
        ("book.txt", "{}\n-------\n\n", "{}\n\n"),
        ("book.md", "## {}\n\n", "{}\n\n"),
    ]:
        parts = (head.format(title) + "".join(map(body.format, texts)) for title, texts in book)
        (folder / name).write_text("".join(parts))
    return {kind: folder / name for kind, name in names.items()}


def cell(cutdeck: Path, file: Path, scratch: Path, seconds: float, book: list[Section]) -> str:
    (result,) = measure({"run": [str(cutdeck), "rules", str(file)]}, scratch, seconds, runs=3).values()
    found = iter(re.findall(r"\w+", result.file("rules.md").read_text()))
    expected = (word for title, texts in book for word in re.findall(r"\w+", " ".join([title, *texts])))
    if not all(word in found for word in expected):
        raise SystemExit(f"{file.name} lost some words, or their order")
    return f"{result.seconds:.2f} s, {result.mebibytes:.0f} MiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cutdeck", type=Path, default=Path(__file__).parent / "../target/release/cutdeck")
    parser.add_argument("--seconds", type=float, default=2, help="the time to spend on each cell")
    parser.add_argument("files", type=Path, nargs="*")
    args = parser.parse_args()
    cutdeck = args.cutdeck.resolve()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for file in args.files:
            row(file.name, cell(cutdeck, file.resolve(), scratch, args.seconds, []))
        if args.files:
            return
        books = [sections(pages) for pages in (40, 200)]
        files = [write_books(scratch / f"book-{len(book)}", book) for book in books]
        heading("File", "40 pages", "200 pages")
        for kind in files[0]:
            sizes = zip(files, books, strict=True)
            cells = (cell(cutdeck, own[kind], scratch, args.seconds, book) for own, book in sizes)
            row(kind, *cells)


if __name__ == "__main__":
    main()
