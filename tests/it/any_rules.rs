//! `cutdeck rules`, and decks whose rules come from another program.

use std::io::{Cursor, Read};

use image::{ImageFormat, Rgb, RgbImage};

use crate::support::pixels::{BLUE, GREEN, RED, bounds_of, encoded, plain};
use crate::support::{Folder, Run, assert_holds};

const PAGES: &str = "output/rummy/rules-large-print.pdf";
const MARKDOWN: &str = "output/rummy/rules.md";

fn with_file(path: &str, text: &str) -> Folder {
    let folder = Folder::new();
    folder.write(path, text);
    folder
}

fn block(color: [u8; 3], width: u32, height: u32) -> Vec<u8> {
    let picture = RgbImage::from_pixel(width, height, Rgb(color));
    encoded(&picture, ImageFormat::Png)
}

#[track_caller]
fn speaks_of_no_deck(run: Run) -> Run {
    for line in run.stderr.lines().filter(|line| line.contains("hint:")) {
        for word in [" deck", "card", "--only", "[fonts]", "[words]", "CSV"] {
            assert!(!line.contains(word), "{line}");
        }
    }
    run
}

#[test]
fn the_summary_gives_the_command_that_makes_the_same_pages() {
    let folder = with_file("gin_rummy.txt", "Mischen Sie die Karten.\n");
    let line =
        "rules|gin_rummy.txt|-o|my rules|--language|de|--rules-size|24|--paper|letter|--text";
    let again =
        "cutdeck rules \"my rules/gin-rummy/rules.md\" --rules-size 24 --paper letter --text\n";
    let run = |line: &str| Run::of(&mut folder.command(&Vec::from_iter(line.split('|'))));
    run(line).ok().prints(&["Proofread", again]);
    let files = [
        "rules-large-print.pdf",
        "rules.html",
        "rules.md",
        "rules.txt",
    ];
    let paths = files.map(|name| format!("my rules/gin-rummy/{name}"));
    assert_eq!(folder.names("my rules/gin-rummy")[1..], files);
    assert_holds(
        &folder.pdf(&paths[0]).text(),
        &["Gin rummy", "Seite 1 von 1"],
    );

    let first = paths.each_ref().map(|path| folder.read(path));
    run("rules|my rules/gin-rummy/rules.md|--rules-size|24|--paper|letter|--text").ok();
    assert!(first == paths.map(|path| folder.read(&path)));
    assert!(!folder.has("output"));
}

#[test]
fn edits_survive_every_later_run() {
    let folder = with_file(
        "rummy.md",
        "# Rummy\n\nDeal ten.\n\n![A table](table.png)\n",
    );
    folder.write("table.png", plain(RED, ImageFormat::Png));
    folder.run("rules rummy.md --docx").ok();
    folder.edit(MARKDOWN, "ten", "seven");
    let edited = folder.read(MARKDOWN);
    for line in ["", "--force", "-o output"] {
        folder.run(&format!("rules {MARKDOWN} {line}")).ok();
        let again = folder.run("rules rummy.md").exits(1);
        again.says(&["has been edited", "`cutdeck rules output/rummy/rules.md`"]);
    }
    assert_eq!(folder.read(MARKDOWN), edited);
    assert_holds(&folder.pdf(PAGES).text(), &["Deal seven."]);
    assert!(folder.has("output/rummy/pictures/table.png"));
    assert!(
        !folder.has("output/rummy/rules.docx"),
        "it has the old words"
    );
    assert_eq!(folder.names("output"), ["rummy"]);

    folder.write("rummy.md", "# Rummy\n\nDeal nine.\n");
    folder.run("rules rummy.md --force").ok();
    assert_holds(&folder.text(MARKDOWN), &["nine"]);
    assert!(!folder.has("output/rummy/pictures/table.png"));
}

#[test]
fn files_of_one_name_keep_their_own_folders() {
    let folder = with_file("a/rules.md", "# Rummy\n");
    folder.write("b/rules.md", "# Whist\n");
    for file in ["a", "b", "a", "b"] {
        folder.run(&format!("rules {file}/rules.md --force")).ok();
    }
    assert_eq!(folder.names("output"), ["rules", "rules-2"]);
    assert_eq!(folder.text("output/rules/rules.md"), "# Rummy\n");
    assert_eq!(folder.text("output/rules-2/rules.md"), "# Whist\n");
    assert_eq!(folder.names("a"), ["rules.md"]);
}

#[test]
fn the_file_that_is_read_is_never_written() {
    let folder = with_file("rules/rules.txt", "Deal ten.\n");
    let run = folder.run("rules rules/rules.txt -o . --text --force");
    run.exits(1).says(&["is inside"]);
    assert_eq!(folder.text("rules/rules.txt"), "Deal ten.\n");
}

#[test]
fn markdown_is_no_template() {
    let words = "Pay {{ cost }} {% if %} {# or {coin}.";
    let folder = with_file("rummy.md", &format!("# Rummy\n\n{words}\n"));
    folder.run("rules rummy.md --strict").ok();
    assert_holds(&folder.pdf(PAGES).text(), &[words]);
}

#[test]
fn markdown_from_the_web_prints_with_warnings() {
    let text = "<p align=center><img src='/art/the%20logo.png?raw=true' alt=Logo></p>\n\n\
        # Rummy\n\n#### Deal\n\nSee [scoring](SCORING.md)[^a].\n\n##\n\n\
        ![Badge](https://example.org/a.svg) ![Gone](gone.png) ![Ace](card:Ace) ![Torn](torn.jpg)\n\
        ![Secret](../secret.png) ![Board][b]{width=300}\n\n\
        | One |\n|---|\n| 1 | surplus |\n\n<video src=a></video>\n\n[^a]: Twice\n\n[b]: art/b.png\n";
    let folder = with_file("game/rummy.md", text);
    let jpeg = plain(RED, ImageFormat::Jpeg);
    folder.write("game/torn.jpg", &jpeg[..jpeg.len() - 20]);
    folder.write("game/art/the logo.png", block(RED, 90, 30));
    folder.write("game/art/b.png", block(GREEN, 90, 30));
    folder.write("secret.png", block(BLUE, 90, 30));
    let run = speaks_of_no_deck(folder.run("rules game/rummy.md --text").ok());
    run.says(&[
        "on the web",
        "`gone.png`",
        "torn.jpg",
        "may not be read",
        "skips",
    ]);

    let printed = folder.pdf(PAGES).text();
    assert!(printed.starts_with("Rummy"), "{printed}");
    assert_holds(&printed, &["scoring[a].", "[a] Twice", "surplus"]);
    for lost in ["Badge", "Gone", "Ace", "Torn", "Secret"] {
        assert_holds(&printed, &[&format!("[Picture: {lost}]")]);
    }
    assert_holds(
        &folder.text("output/rummy/rules.txt"),
        &["[Logo]", "[Board]"],
    );
    let copies = folder.names("output/rummy/pictures");
    assert_eq!(copies[1..], ["b.png", "the-logo.png"]);

    let first = folder.read(PAGES);
    std::fs::remove_dir_all(folder.path("game")).unwrap();
    folder.run(&format!("rules {MARKDOWN}")).ok();
    assert!(folder.read(PAGES) == first);
}

#[test]
fn copied_pictures_lose_their_metadata_and_keep_apart() {
    let folder = with_file(
        "rummy.md",
        "![A](a/p.jpg \"It's \\\"A\\\"\") ![B](b/p.jpg)\n",
    );
    let mut tagged = plain(RED, ImageFormat::Jpeg);
    tagged.splice(2..2, *b"\xff\xfe\x00\x0cGPS secret");
    folder.write("a/p.jpg", tagged);
    folder.write("b/p.jpg", plain(BLUE, ImageFormat::Jpeg));
    folder.run("rules rummy.md --strict").ok();
    let copied = "![A](pictures/p.jpg \"It's \\\"A\\\"\") ![B](pictures/p-2.jpg)";
    assert_holds(&folder.text(MARKDOWN), &[copied]);
    let copy = folder.read("output/rummy/pictures/p.jpg");
    assert!(memchr::memmem::find(&copy, b"secret").is_none());
    assert!(folder.png("output/rummy/pictures/p-2.jpg")[(0, 0)][2] > 150);
}

#[test]
fn a_marked_picture_stands_in_the_line_in_every_form() {
    let text = "# Rummy\n\nPay ![coin](a.png){icon} or ![coin](b.png){icon} now.\n";
    let folder = with_file("rummy.md", text);
    folder.write("a.png", block(RED, 40, 40));
    folder.write("b.png", block(BLUE, 80, 40));
    folder.run("rules rummy.md --docx --text --strict").ok();
    let pdf = folder.pdf(PAGES);
    assert_holds(&pdf.text(), &["Pay or now."]);
    let page = pdf.render(0, 10.0);
    let [red, blue] = [RED, BLUE].map(|color| bounds_of(&page, color).unwrap());
    let height = red[3] - red[1];
    assert_eq!((red[1], red[3]), (blue[1], blue[3]));
    assert!(((blue[2] - blue[0]) / (red[2] - red[0]) - 2.0).abs() < 0.1);
    // Type of 18 pt is 6.35 mm.
    assert!((80.0..90.0).contains(&height), "{height}");

    let plain_text = folder.text("output/rummy/rules.txt");
    assert_holds(&plain_text, &["Pay [coin] or [coin] now."]);
    let html = folder.text("output/rummy/rules.html");
    assert_eq!(html.matches("aria-label=\"coin\"").count(), 2);
    let mut word =
        zip::ZipArchive::new(Cursor::new(folder.read("output/rummy/rules.docx"))).unwrap();
    let mut xml = String::new();
    word.by_name("word/document.xml")
        .unwrap()
        .read_to_string(&mut xml)
        .unwrap();
    assert!(xml.contains("descr=\"coin\"") && !xml.contains("a.png"));

    folder.write("deck.toml", "name = \"Deck\"\nrules = \"rummy.md\"\n");
    folder.run("build").ok();
    let page = folder.pdf("output/deck/rules.pdf").render(0, 4.0);
    assert!(bounds_of(&page, BLUE).is_some());
}

#[test]
fn pictures_with_no_description_get_plain_words_and_one_warning() {
    let text = "---\nlang: de\n---\n![](a.png)\n\n![](b.png)\n\nZahle ![](a.png){icon}.\n";
    let folder = with_file("rummy.md", text);
    folder.write("a.png", block(RED, 40, 40));
    folder.write("b.png", block(BLUE, 40, 40));
    let run = folder.run("rules rummy.md --text").ok();
    assert_eq!(run.stderr.matches("warning:").count(), 1);
    run.says(&["this picture and 2 others have no description"]);
    let text = folder.text("output/rummy/rules.txt");
    assert_holds(&text, &["[Bild]", "Zahle [Symbol 1]."]);
}

#[test]
fn small_pictures_are_not_encoded_again() {
    let folder = with_file("rummy.md", "![A](a.jpg)\n\n![B](b.png)\n");
    let stripes = RgbImage::from_fn(300, 200, |x, _| Rgb(if x < 150 { GREEN } else { BLUE }));
    let png = encoded(&stripes, ImageFormat::Png);
    folder.write("a.jpg", plain(RED, ImageFormat::Jpeg));
    folder.write("b.png", &png);
    folder.run("rules rummy.md").ok();
    let pdf = folder.pdf(PAGES);
    assert_eq!(pdf.count(&png[41..png.len() - 16]), 1);
    let page = pdf.render(0, 2.0);
    let [green, blue] = [GREEN, BLUE].map(|color| bounds_of(&page, color).unwrap());
    assert!(green[2] <= blue[0] + 1.0);
    let html = folder.text("output/rummy/rules.html");
    for copy in ["a.jpg", "b.png"] {
        use base64::prelude::*;
        let file = folder.read(&format!("output/rummy/pictures/{copy}"));
        assert!(html.contains(&BASE64_STANDARD.encode(file)), "{copy}");
    }
}

#[test]
fn a_character_that_no_font_has_is_marked_at_its_line() {
    let folder = with_file("rummy.txt", "Deal ten.\n\nThen pay \u{f0e0} twice.\n");
    let run = speaks_of_no_deck(folder.run("rules rummy.txt").ok());
    let markdown = folder.text(MARKDOWN);
    let line = 1 + markdown
        .lines()
        .position(|it| it.contains("twice"))
        .unwrap();
    run.says(&["U+F0E0", &format!("{MARKDOWN}:{line}:10")]);
    assert_holds(&folder.pdf(PAGES).text(), &["Then pay [?] twice."]);
}

#[test]
fn letters_that_the_bundled_fonts_lack_come_from_an_installed_one() {
    let folder = with_file("rummy.md", &format!("# Rummy\n\n{}\n", "שלום ".repeat(9)));
    let run = speaks_of_no_deck(folder.run("rules rummy.md --language he"));
    // Which of these holds depends on the computer's fonts.
    if run.code == Some(0) {
        run.says(&["what cutdeck's own fonts lack is set in"]);
        assert_eq!(folder.pdf(PAGES).text().matches('ש').count(), 9);
    } else {
        run.says(&["no font has the letters", "install a font"]);
    }
}

#[test]
fn the_markdown_is_written_if_only_it_can_mend_the_fault() {
    let folder = with_file("rummy.txt", "Pay \u{f0e0} twice.\n");
    let run = folder.run("rules rummy.txt --strict").exits(1);
    run.says(&[
        "No pages were made",
        "cutdeck rules output/rummy/rules.md --strict",
    ]);
    assert!(!folder.has(PAGES));
    folder.edit(MARKDOWN, "\u{f0e0}", "gold");
    folder.run("rules output/rummy/rules.md --strict").ok();
    assert_holds(&folder.pdf(PAGES).text(), &["Pay gold twice."]);
}

#[test]
fn bad_input_gets_an_error_for_a_carer() {
    let folder = with_file("empty.md", "\n");
    folder
        .write("binary.md", b"\x01\x02\x00\x00")
        .write("fine.md", "Deal.");
    for (line, error) in [
        ("empty.md", "has no text"),
        ("binary.md", "is not text"),
        ("whist.pdf", "cannot find"),
        ("fine.md --paper a6 --rules-size 48", "too small"),
        ("fine.md --paper a5 --rules-size 48 --booklet", "half of"),
    ] {
        speaks_of_no_deck(folder.run(&format!("rules {line}")).exits(1)).says(&[error]);
    }
    assert!(!folder.has("output"));
    let run = folder.run("rules stool").exits(1);
    run.says(&["cutdeck build stool --only rules"]);
}

#[test]
fn a_booklet_keeps_the_type_size_and_folds_in_order() {
    let text = "Draw a card, and then discard one.\n\n".repeat(50);
    let folder = with_file("rummy.md", &text);
    let run = folder.run("rules rummy.md --booklet --rules-size 24").ok();
    run.prints(&["flipping on the long edge", "fold them"]);
    let pdf = folder.pdf("output/rummy/booklet.pdf");
    assert!(pdf.pages() >= 4 && pdf.pages().is_multiple_of(2));
    let mut all = String::new();
    for side in 0..pdf.pages() {
        let letters = pdf.letters(side);
        assert!(letters.iter().all(|letter| letter.size > 23.99));
        let words = String::from_iter(letters.iter().map(|letter| letter.text.trim()));
        assert_holds(&words, &[&format!("Page{}of", side + 1)]);
        all += &words;
    }
    assert_eq!(all.matches("discard").count(), 50);
}

#[test]
fn the_pages_may_be_landscape() {
    let folder = with_file("rummy.md", "Deal ten.");
    let run = folder.run("rules rummy.md --orientation landscape").ok();
    run.prints(&["rules.md --orientation landscape\n"]);
    let (width, height) = folder.pdf(PAGES).size_mm();
    assert_eq!((width.round(), height.round()), (297.0, 210.0));
}

#[test]
fn other_commands_point_to_this_one() {
    let folder = with_file("rummy.md", "# Rummy\n");
    folder
        .write("rummy.pdf", b"%PDF-1.4\n\x00")
        .write("rummy.docx", b"PK\x00");
    for file in ["rummy.md", "rummy.pdf", "rummy.docx"] {
        for command in ["build", "check", "export text", "new a --from"] {
            // `new` reads a PDF, and points here once it finds no cards: see `pdf_cards`.
            if command.starts_with("new") && file.ends_with(".pdf") {
                continue;
            }
            let run = folder.run(&format!("{command} {file}")).exits(1);
            run.says(&[&format!("`cutdeck rules {file}`")]);
        }
    }
}

#[test]
fn only_from_stops_a_decks_text_file_being_a_template() {
    let folder = Folder::with_deck("name = \"Rummy\"\nrules = \"rules.txt\"\n");
    folder.write("rules.txt", "Play {{ name }}.\n");
    folder
        .run("check --strict")
        .ok()
        .says(&["rules = { from = \"rules.txt\" }"]);
    folder.run("build").ok();
    assert_holds(&folder.pdf(PAGES).text(), &["Play Rummy."]);

    folder.edit("deck.toml", "\"rules.txt\"", "{ from = \"rules.txt\" }");
    folder.run("build").ok();
    assert_holds(&folder.pdf(PAGES).text(), &["Play {{ name }}."]);
    let files = ["rules-large-print.pdf", "rules.html", "rules.pdf"];
    assert_eq!(folder.names("output/rummy")[1..], files);
    folder.run("export png").exits(1).says(&["has no cards"]);
}

#[test]
fn a_decks_rules_may_be_a_pdf_with_pictures() {
    let folder = with_file(
        "rummy.md",
        "# Rummy\n\nDeal ten each.\n\n![A table](a.png)\n\nThen play.\n",
    );
    let square = |x: u32, y: u32| Rgb([BLUE, RED, GREEN][(x / 40 + y / 40) as usize % 3]);
    let board = RgbImage::from_fn(400, 300, square);
    folder.write("a.png", encoded(&board, ImageFormat::Png));
    folder.run("rules rummy.md").ok();
    let deck = "name = \"Gin\"\nrules = \"book.pdf\"\ncards = [{ name = \"Ace\" }]\n";
    folder
        .write("gin/deck.toml", deck)
        .write("gin/book.pdf", folder.read(PAGES));
    for command in [
        "build",
        "art",
        "export docx",
        "export translation --language de",
    ] {
        folder.run(&format!("{command} gin")).ok();
    }
    let pdf = folder.pdf("output/gin/rules.pdf");
    assert_holds(&pdf.text(), &["Deal ten each.", "Then play."]);
    assert!(bounds_of(&pdf.render(0, 2.0), BLUE).is_some());
    assert_eq!(folder.names("gin"), ["book.pdf", "deck.toml"]);
}

#[test]
fn a_lists_own_label_stays_text_in_the_web_page() {
    let folder = with_file("rummy.md", "- {label=';display:none;x:'} Deal.\n");
    folder.run("rules rummy.md").ok();
    let html = folder.text("output/rummy/rules.html");
    let (_, rest) = html.split_once("<li style=\"list-style: '").unwrap();
    let (label, _) = rest.split_once(" '\">").unwrap();
    assert_eq!(label, r"\27 ;display:none;x:\27 ");
}

#[test]
fn what_is_hidden_in_a_png_reaches_no_page() {
    use std::io::Write;

    use base64::prelude::*;
    let chunk = |kind: &[u8], data: &[u8]| {
        let (body, mut crc) = ([kind, data].concat(), flate2::Crc::new());
        crc.update(&body);
        let length = (data.len() as u32).to_be_bytes();
        [&length[..], &body, &crc.sum().to_be_bytes()].concat()
    };
    let stored = |bytes: &[u8]| {
        let mut stream = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
        stream.write_all(bytes).unwrap();
        stream.finish().unwrap()
    };
    let secret = &b"\0a hidden row"[..];
    let rows = [&[0][..], &BLUE.repeat(4)].concat().repeat(4);
    let (header, end) = (b"\0\0\0\x04\0\0\0\x04\x08\x02\0\0\0", chunk(b"IEND", b""));
    let start = [&b"\x89PNG\r\n\x1a\n"[..], &chunk(b"IHDR", header)].concat();
    for (stream, after) in [
        (stored(&rows), chunk(b"IDAT", secret)),
        (stored(&[&rows, secret].concat()), Vec::new()),
        ([&stored(&rows), secret].concat(), Vec::new()),
    ] {
        let folder = with_file("rummy.md", "![A](a.png)\n");
        let parts = [start.clone(), chunk(b"IDAT", &stream), end.clone(), after];
        folder.write("a.png", parts.concat());
        folder.run("rules rummy.md").ok();
        assert!(bounds_of(&folder.pdf(PAGES).render(0, 1.0), BLUE).is_some());
        let html = folder.text("output/rummy/rules.html");
        let (_, data) = html.split_once("data:image/").unwrap();
        let (_, data) = data.split_once(";base64,").unwrap();
        let shown = BASE64_STANDARD.decode(data.split(['"', '\'']).next().unwrap());
        for bytes in [folder.read(PAGES), shown.unwrap()] {
            assert!(memchr::memmem::find(&bytes, secret).is_none());
        }
    }
}

#[test]
fn an_svg_that_is_copied_without_its_pictures_has_a_warning() {
    let folder = with_file("rummy.md", "![A](a.svg)\n");
    let image = "<image href='b.png' width='9' height='9'/>";
    let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>{image}</svg>");
    folder.write("a.svg", svg).write("b.png", block(RED, 9, 9));
    let run = folder.run("rules rummy.md").ok();
    run.says(&["a.svg` is copied", "without the pictures that it links to"]);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_root_is_the_only_error() {
    let folder = with_file("game/rummy.md", "![A](../secret.png)\n\n![B](link.png)\n");
    folder.write("secret.png", block(BLUE, 9, 9));
    std::os::unix::fs::symlink("../secret.png", folder.path("game/link.png")).unwrap();
    let run = folder.run("rules game/rummy.md").exits(1);
    let errors = Vec::from_iter(run.stderr.lines().filter(|it| it.contains("error: ")));
    let is_true = |line: &&str| line.contains("link.png` leads by a link");
    assert!(errors.first().is_some_and(is_true), "{}", run.stderr);
    assert!(!errors.concat().contains("in its place"), "{}", run.stderr);
    assert!(!folder.has(PAGES));
}

#[test]
fn a_title_in_any_form_needs_no_front_matter() {
    for text in ["Gin\n===\n\nDeal.\n", "<h1>Gin</h1>\n\nDeal.\n"] {
        let folder = with_file("rummy.md", text);
        folder.run("rules rummy.md").ok();
        assert_eq!(folder.text(MARKDOWN), text);
    }
}
