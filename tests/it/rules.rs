//! Rules read back: the large-print rule, tags, tables and the web page's text.

use crate::support::pdf::{Line, PT_PER_MM, Pdf};
use crate::support::{Folder, GAMES, Run, assert_holds, source};

fn build_stress(options: &[&str]) -> Folder {
    let folder = Folder::new();
    Run::of(
        folder
            .command(&["build", "--only", "rules"])
            .arg(source("tests/stress"))
            .args(options),
    )
    .ok();
    folder
}

fn with_rules(markdown: &str) -> Folder {
    let folder = Folder::with_deck("name = 't'\nrules = 'rules.md'\n[[cards]]\nname = 'a'");
    folder.write("rules.md", markdown);
    folder
}

#[track_caller]
fn assert_large_print(pdf: &Pdf, size: f64) {
    let (width, height) = pdf.size_mm();
    let margin = if size > 24.0 { 12.69 } else { 25.39 };
    assert_eq!(
        pdf.count("Italic+") + pdf.count("-Italic") + pdf.count("BoldItalic"),
        0
    );
    for page in 0..pdf.pages() {
        let mut lines = pdf.lines(page);
        for letter in lines
            .iter()
            .flat_map(|line| &line.letters)
            .filter(|letter| letter.text != " ")
        {
            assert!(
                letter.size > size - 0.01 && letter.is_black && !letter.is_slanted,
                "{letter:?}"
            );
            let cap_top = letter.y - letter.size * 0.7 / PT_PER_MM;
            assert!(
                letter.x > margin
                    && letter.x + letter.width < width - margin
                    && cap_top > margin
                    && letter.y < height - margin,
                "{letter:?}"
            );
        }
        let footer = lines.pop().unwrap();
        let (number, total) = (page + 1, pdf.pages());
        let is_short = size > 24.0 && footer.text == format!("{number}/{total}");
        assert!(is_short || footer.text == format!("Page {number} of {total}"));
        // The section's name shares the line of the page number.
        lines.retain(|line| line.letters[0].y < footer.letters[0].y - 0.01);
        assert!(
            lines
                .iter()
                .all(|line| line.text.trim().chars().count() <= 63),
            "page {page}"
        );
        let is_heading = |line: &Line| line.letters[0].size > size + 0.01;
        assert!(
            !lines.last().is_some_and(is_heading),
            "page {page} ends with a heading"
        );
        for (above, below) in lines
            .iter()
            .zip(&lines[lines.len().min(1)..])
            .map(|(a, b)| (&a.letters[0], &b.letters[0]))
        {
            assert!(
                above.x != below.x || (below.y - above.y) * PT_PER_MM > size * 1.499,
                "{above:?} {below:?}"
            );
        }
    }
}

#[test]
fn large_print_follows_the_rule_at_every_size() {
    for (size, paper) in [(18, "letter"), (36, "a4"), (48, "letter")] {
        let folder = Folder::new();
        assert_eq!(
            folder
                .run(&format!(
                    "build --only rules --rules-size {size} --paper {paper}"
                ))
                .ok()
                .stderr,
            ""
        );
        for game in GAMES {
            let [regular, large, reference] =
                ["rules", "rules-large-print", "quick-reference-large-print"]
                    .map(|file| folder.pdf(&format!("output/{game}/{file}.pdf")));
            assert_large_print(&large, size.into());
            assert_large_print(&reference, size.into());
            assert!(
                (0..regular.pages())
                    .flat_map(|page| regular.letters(page))
                    .all(|letter| letter.size > 11.99)
            );
            // No word is lost or split, and none is set in capitals.
            let large_text = large.text().replace("- ", "-");
            // The banner's line about the game is left out, and a footer may have only numbers.
            let regular_text = regular.text();
            let (_, rules) = regular_text.split_once(" min ").unwrap();
            for word in rules.split([' ', '-']).filter(|word| {
                word.len() > 3
                    && word.chars().all(char::is_alphabetic)
                    && !["Picture", "Page"].contains(word)
            }) {
                assert!(
                    large_text.contains(word) && word != word.to_uppercase(),
                    "{game} at {size}: {word}"
                );
            }
        }
    }
    for size in ["18", "48"] {
        assert_large_print(
            &build_stress(&["--rules-size", size]).pdf("output/stress/rules-large-print.pdf"),
            size.parse().unwrap(),
        );
    }
}

#[test]
fn headings_are_larger_and_grow_with_the_body() {
    let folder = with_rules("# One\n\n## Two\n\n### Three\n\nBody");
    for size in [18.0, 30.0] {
        folder.run(&format!("build --rules-size {size}")).ok();
        let sizes: Vec<f64> = folder
            .pdf("output/t/rules-large-print.pdf")
            .lines(0)
            .iter()
            .map(|line| line.letters[0].size * 18.0 / size)
            .collect();
        assert!(
            sizes[0] > sizes[1]
                && sizes[1] >= 22.0
                && sizes[2] >= 20.0
                && (sizes[3] - 18.0).abs() < 0.01,
            "{sizes:?}"
        );
    }
}

#[test]
fn no_paragraph_leaves_one_line_alone_on_a_page() {
    let paragraph = |n: usize| format!("{}\n\n", vec![format!("p{n}"); 2 + n * n % 7].join("\\\n"));
    let folder = with_rules(&(0..70).map(paragraph).collect::<String>());
    folder.run("build").ok();
    let pdf = folder.pdf("output/t/rules-large-print.pdf");
    assert!(pdf.pages() > 10);
    for page in 0..pdf.pages() {
        let lines: Vec<Line> = pdf
            .lines(page)
            .into_iter()
            .filter(|line| line.text.starts_with('p'))
            .collect();
        assert!(
            lines
                .chunk_by(|a, b| a.text == b.text)
                .all(|paragraph| paragraph.len() >= 2),
            "page {page}"
        );
    }
}

#[test]
fn tables_repeat_their_headings_and_stack_when_too_wide() {
    let folder = build_stress(&[]);
    let (regular, large) = (
        folder.pdf("output/stress/rules.pdf"),
        folder.pdf("output/stress/rules-large-print.pdf"),
    );
    assert!(!regular.text().contains("Alpha:"));
    assert_holds(
        &large.text(),
        &[
            "Alpha: understood Bravo: several",
            "Golf: here",
            "Only headings",
        ],
    );
    assert_eq!(large.text().matches("taller").count(), 150);
    let has = |page: usize, start: &str| {
        large
            .lines(page)
            .iter()
            .any(|line| line.text.starts_with(start))
    };
    let with_rows: Vec<usize> = (0..large.pages())
        .filter(|&page| has(page, "Row "))
        .collect();
    assert!(with_rows.len() > 2 && with_rows.iter().all(|&page| has(page, "Square")));
}

#[test]
fn a_name_does_not_repeat_its_caption() {
    let folder = Folder::new();
    folder.run("build snap --only rules").ok();
    assert_holds(
        &folder.pdf("output/snap/rules-large-print.pdf").text(),
        &["Poo ring Sausage ring", "First flip Poo coil"],
    );
}

#[test]
fn cards_in_the_rules_are_described_and_their_text_stays_text() {
    let folder = build_stress(&[]);
    assert_holds(
        &folder.pdf("output/stress/rules-large-print.pdf").text(),
        &["A card Pipe | star * <b>", "1 × Pipe | star * <b>"],
    );
    let page = folder.text("output/stress/rules.html");
    assert_holds(
        &page,
        &[
            "&lt;script&gt;alert(1)",
            "Pipe | star * &lt;b&gt;",
            "<html lang=\"en\"",
            "href=\"#tables\"",
            "id=\"tables\"",
        ],
    );
    assert!(!page.contains("<script") && !page.contains("src=\"http"));
}

/// The structure's tags in reading order, with the page and number of each piece of content.
fn walk(
    file: &lopdf::Document,
    element: &lopdf::Object,
    tags: &mut Vec<String>,
    content: &mut Vec<(u32, i64)>,
) {
    let element = file.dereference(element).unwrap().1.as_dict().unwrap();
    if let Ok(id) = element.get(b"MCID") {
        let page = element.get(b"Pg").unwrap().as_reference().unwrap();
        content.push((
            file.get_pages()
                .into_iter()
                .find(|(_, id)| *id == page)
                .unwrap()
                .0,
            id.as_i64().unwrap(),
        ));
    } else if let Ok(tag) = element.get(b"S") {
        tags.push(String::from_utf8_lossy(tag.as_name().unwrap()).into_owned());
        assert!(
            tag.as_name().unwrap() != b"Figure"
                || !element.get(b"Alt").unwrap().as_str().unwrap().is_empty()
        );
        element
            .get(b"K")
            .unwrap()
            .as_array()
            .unwrap()
            .iter()
            .for_each(|child| walk(file, child, tags, content));
    }
}

#[test]
fn tags_follow_the_page_from_top_to_bottom() {
    let folder = build_stress(&[]);
    for name in ["rules", "rules-large-print"] {
        let file =
            lopdf::Document::load_mem(&folder.read(&format!("output/stress/{name}.pdf"))).unwrap();
        let root = file
            .get_dict_in_dict(file.catalog().unwrap(), b"StructTreeRoot")
            .unwrap();
        let (mut tags, mut content) = (Vec::new(), Vec::new());
        walk(
            &file,
            &root.get(b"K").unwrap().as_array().unwrap()[0],
            &mut tags,
            &mut content,
        );
        assert_holds(
            &tags.join(" "),
            &[
                "Document H1 P Figure Link Link H2",
                "BlockQuote P L LI Lbl LBody P L",
                "Table TR TH P TH P TR TD P TD P",
                "H3 H4",
            ],
        );
        assert!(content.len() > 150 && content.is_sorted());
        assert_eq!(
            file.get_toc()
                .unwrap()
                .toc
                .iter()
                .map(|entry| entry.title.as_str())
                .filter(|title| *title != "Contents")
                .nth(2),
            Some("Tables")
        );
    }
}

#[test]
fn what_cannot_be_accessible_is_reported_at_its_line() {
    let folder = with_rules(
        "# One\n{% for n in [1, 2, 3] %}\nLine {{ n }}\n{% endfor %}\n\n### Three\n\n![](art/alpha.png)\n\n[run](javascript:alert(1))",
    );
    folder.input("art/alpha.png").run("check").ok().says(&[
        "skips from level 1 to 3",
        "rules.md:6:1",
        "no description",
        "rules.md:8:1",
        "leads nowhere",
        "rules.md:10:1",
    ]);
    with_rules("# One\n\n{{ totl }}")
        .run("check")
        .exits(1)
        .says(&["rules.md:3:4", "did you mean `total`"]);
    with_rules("# One\n\n{{ card('b').name }}")
        .run("check")
        .exits(1)
        .says(&["rules.md:3:", "no card is named `b`"]);
    with_rules("# One\n\n![x](gone.png) \u{10FFFD}")
        .run("check")
        .exits(1)
        .says(&["cannot find `gone.png`", "U+10FFFD"]);
    with_rules(&"w".repeat(90))
        .run("check")
        .ok()
        .says(&["too long for a line"]);
}

#[test]
fn markdown_from_other_tools_loses_nothing_in_silence() {
    let folder = with_rules(
        "---\ntitle: Meta\n---\n# ![Logo](art/alpha.png)\n\n<!-- note --> Draw two.\n\n| a | b |\n|-|-|\n| short |",
    );
    folder.input("art/alpha.png").run("build").ok();
    assert_eq!(
        folder.pdf("output/t/rules.pdf").text(),
        "Logo Draw two. a b short Page 1 of 1"
    );
    with_rules("| a | b |\n|-|-|\n| `x|y` | lost |")
        .run("check")
        .exits(1)
        .says(&["more cells", "rules.md:3:"]);
    with_rules("# One\n\n## Two {#two}\n\nMore")
        .run("check")
        .exits(1)
        .says(&["never ends", "rules.md:3:8"]);
    with_rules("<img src='a.png'>")
        .run("check")
        .ok()
        .says(&["no picture"]);
}

#[test]
fn text_between_two_rules_is_not_front_matter() {
    for top in ["", "---\ntitle: Café\n---\n"] {
        let folder = with_rules(&format!(
            "{top}# T\n\n---\nDraw two.\n\nStop.\n\n---\n\nEnd."
        ));
        folder.run("build").ok();
        assert_eq!(
            folder.pdf("output/t/rules.pdf").text(),
            "T Draw two. Stop. End. Page 1 of 1"
        );
    }
    with_rules("---\ntitle: Café\n---\n# T\n\n### Deep")
        .run("check")
        .ok()
        .says(&["rules.md:6:1"]);
}
