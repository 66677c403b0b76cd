//! Large print of any rulebook, at any size and either way up: full pages, whole words, and
//! pictures of a sensible size.

use image::{ImageFormat, Rgb, RgbImage};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::pdf::{Line, PT_PER_MM, Pdf};
use crate::support::pixels::{BLUE, GREEN, bounds_of, encoded};
use crate::support::{Folder, assert_holds};

const SIZES: [u32; 4] = [18, 24, 36, 48];

/// Each picture's name and size in pixels. It is solid blue, or green if `scan-` leads its name.
const PICTURES: [(&str, u32, u32); 5] = [
    ("badge", 118, 118),
    ("strip", 900, 150),
    ("wide", 900, 600),
    ("page", 630, 891),
    ("tower", 200, 900),
];

/// Prose, with the long words of real rulebooks.
const WORDS: &str = "a the of to and each card draw play turn hand pile player cards discard \
    points winner round tokens score face down opponent clockwise immediately simultaneously \
    responsibilities counterclockwise Donaudampfschifffahrtsgesellschaft";

/// Large print, and where its text may stand.
struct LargePrint {
    pdf: Pdf,
    margin_mm: f64,
    size: f64,
}

impl LargePrint {
    fn of(folder: &Folder, deck: &str, size: u32, options: &str) -> Self {
        let name = if deck == "t" { "" } else { deck };
        let line = format!("build {name} --only rules --rules-size {size} {options}");
        folder.run(&line).ok();
        Self {
            pdf: folder.pdf(&format!("output/{deck}/rules-large-print.pdf")),
            margin_mm: if size > 24 { 12.7 } else { 25.4 },
            size: size.into(),
        }
    }

    /// The lines of a page, and those of its footer: all on the baseline of its number.
    fn lines(&self, page: usize) -> (Vec<Line>, Vec<Line>) {
        let lines = self.pdf.lines(page);
        let footer = lines[lines.len() - 1].letters[0].y;
        lines
            .into_iter()
            .partition(|line| line.letters[0].y < footer - 0.1)
    }

    /// The lines above the footers, without their spaces at the end.
    fn body(&self) -> Vec<String> {
        let lines = (0..self.pdf.pages()).flat_map(|page| self.lines(page).0);
        lines.map(|line| line.text.trim().to_owned()).collect()
    }

    /// The share of the room above the footer that is blank below the last ink, in the emptier
    /// half of a page that has two columns.
    fn emptiness(&self, page: usize) -> f64 {
        let (width, bottom) = (self.pdf.size_mm().0, self.bottom_mm());
        let pixels = self.pdf.render(page, 2.0);
        let middle = pixels.width() / 2;
        let mut columns = vec![(0, pixels.width())];
        if (width - self.margin_mm * 2.0) * PT_PER_MM > self.size * 34.0 {
            columns = vec![(0, middle - 4), (middle + 4, pixels.width())];
        }
        let last_ink = |(left, right): (u32, u32)| {
            let has_ink = |y: &u32| (left..right).any(|x| pixels.get_pixel(x, *y).0[0] < 230);
            (0..(bottom * 2.0) as u32).rev().find(has_ink).unwrap()
        };
        let end = f64::from(columns.into_iter().map(last_ink).min().unwrap() + 1) / 2.0;
        (bottom - end) / (bottom - self.margin_mm)
    }

    /// Whether a picture in a call-out, here or overleaf, would be under half its size in the room
    /// that is `empty`. It is the one thing that may leave a larger hole.
    fn is_kept_for_a_scan(&self, page: usize, empty: f64) -> bool {
        let room = empty * (self.bottom_mm() - self.margin_mm) - self.size / PT_PER_MM;
        let scans = [page, page + 1].map(|page| bounds_of(&self.pdf.render(page, 1.0), GREEN));
        let mut scans = scans.into_iter().flatten();
        scans.any(|[_, top, _, bottom]| (bottom - top) / 2.0 > room)
    }

    /// Where the room above the footer ends.
    fn bottom_mm(&self) -> f64 {
        let footer_ems = if self.size > 24.0 { 1.2 } else { 1.9 };
        self.pdf.size_mm().1 - self.margin_mm - self.size * footer_ems / PT_PER_MM
    }

    #[track_caller]
    fn assert_sound(&self, context: &str) {
        let (width, _) = self.pdf.size_mm();
        for page in 0..self.pdf.pages() {
            for letter in self.pdf.letters(page).iter().filter(|it| it.text != " ") {
                let edge = letter.x.min(width - letter.x - letter.width);
                let is_sound = letter.size > self.size - 0.01 && edge > self.margin_mm - 0.1;
                assert!(is_sound, "{context}: {letter:?}");
            }
            if page + 1 < self.pdf.pages() {
                let empty = self.emptiness(page);
                assert!(
                    empty <= 1.0 / 3.0 || self.is_kept_for_a_scan(page, empty),
                    "page {} is {empty} empty: {context}",
                    page + 1
                );
            }
        }
    }

    /// The width and height of all that is blue on each page that has any, in millimetres.
    fn pictures_mm(&self) -> Vec<[f64; 2]> {
        let pages = (0..self.pdf.pages()).map(|page| self.pdf.render(page, 1.0));
        let found = pages.filter_map(|page| bounds_of(&page, BLUE));
        Vec::from_iter(found.map(|[left, top, right, bottom]| [right - left, bottom - top]))
    }
}

fn rulebook(markdown: &str) -> Folder {
    let folder = Folder::with_deck("name = 't'\nrules = 'rules.md'\n[[cards]]\nname = 'a'");
    for (name, width, height) in PICTURES {
        for (path, color) in [
            (format!("{name}.png"), BLUE),
            (format!("scan-{name}.png"), GREEN),
        ] {
            if markdown.contains(&format!("({path}")) {
                let picture = RgbImage::from_pixel(width, height, Rgb(color));
                folder.write(&path, encoded(&picture, ImageFormat::Png));
            }
        }
    }
    folder.write("rules.md", markdown);
    folder
}

fn words(most: usize) -> impl Strategy<Value = String> {
    let word = select(Vec::from_iter(WORDS.split(' ')));
    prop::collection::vec(word, 1..=most).prop_map(|words| words.join(" "))
}

fn picture() -> impl Strategy<Value = String> {
    let widths = select(&["", "{width=100%}", "{width=100%}", "{width=40%}"][..]);
    (select(&PICTURES[..]), widths)
        .prop_map(|((name, ..), width)| format!("![a]({name}.png){width}"))
}

fn nested_list() -> impl Strategy<Value = String> {
    prop::collection::vec((0..5_usize, words(9)), 1..7).prop_map(|items| {
        let mut markdown = String::new();
        let mut deepest = 0;
        for (depth, words) in items {
            let depth = depth.min(deepest);
            markdown += &format!("{}- {words}\n", "  ".repeat(depth));
            deepest = depth + 1;
        }
        markdown
    })
}

fn table() -> impl Strategy<Value = String> {
    let cells = prop::collection::vec(words(3), 20);
    (select(&[2, 2, 4, 10][..]), cells).prop_map(|(columns, cells)| {
        let mut rows = Vec::from_iter(cells.chunks(columns).map(|row| row.join("|")));
        rows.insert(1, vec!["-"; columns].join("|"));
        format!("|{}|", rows.join("|\n|"))
    })
}

/// Markdown of the kind that comes of converting a PDF.
fn any_rulebook() -> impl Strategy<Value = String> {
    let block = prop_oneof![
        6 => words(45),
        2 => (words(3), words(30)).prop_map(|(name, text)| format!("## {name}\n\n{text}")),
        2 => nested_list(),
        1 => table(),
        2 => picture(),
        1 => prop::collection::vec(picture(), 2..5).prop_map(|pictures| pictures.join(" ")),
        1 => picture().prop_map(|picture| format!("> [!NOTE] a card\n>\n> {}", picture.replace('(', "(scan-"))),
    ];
    prop::collection::vec(block, 14).prop_map(|blocks| format!("# a\n\n{}", blocks.join("\n\n")))
}

#[test]
fn any_rulebook_fills_its_pages_and_splits_words_only_with_a_hyphen() {
    let mut runner = TestRunner::deterministic();
    for paper in ["a4", "letter", "a5"] {
        for orientation in ["portrait", "landscape"] {
            for size in SIZES {
                let markdown = any_rulebook().new_tree(&mut runner).unwrap().current();
                let options = format!("--paper {paper} --orientation {orientation}");
                let large = LargePrint::of(&rulebook(&markdown), "t", size, &options);
                let context = format!("{size} pt {options}\n{markdown}");
                large.assert_sound(&context);

                let text = large.body().join("\n").replace("-\n", "");
                for word in text.split(|c: char| !c.is_alphabetic()) {
                    let is_whole = WORDS.split(' ').any(|known| known == word);
                    assert!(
                        is_whole || ["", "Contents"].contains(&word),
                        "`{word}`: {context}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_games_take_few_pages_of_giant_print() {
    let folder = Folder::new();
    for (game, most) in [("stool", 24), ("thrones", 24), ("snap", 24)] {
        for paper in ["a4", "letter"] {
            let large = LargePrint::of(&folder, game, 36, &format!("--paper {paper}"));
            let pages = large.pdf.pages();
            assert!(pages <= most, "{game} on {paper}: {pages}");
            large.assert_sound(game);
            assert!(large.lines(pages - 1).0.len() > 3, "{game} on {paper}");
            for page in 1..pages {
                let (body, footer) = large.lines(page);
                let footer = String::from_iter(footer.iter().map(|line| line.text.as_str()));
                assert!(footer.starts_with(char::is_alphabetic), "{footer}");
                assert!(footer.ends_with(&pages.to_string()), "{footer}");
                let has = |words| body.iter().any(|line| line.text.contains(words));
                if game == "stool" && has("Green 6") {
                    let pixels = large.pdf.render(page, 1.0);
                    let is_green = |[r, g, b]: [u8; 3]| g > 100 && r < 60 && b < g;
                    assert!(pixels.pixels().any(|pixel| is_green(pixel.0)));
                }
            }
        }
    }
}

#[test]
fn a_caption_is_on_the_page_of_its_picture() {
    let figure = "![a](wide.png \"The market row\")";
    let mut markdown = String::new();
    for lines in 1..7 {
        let figures = vec![figure; lines % 3 + 1].join(" ");
        markdown += &format!("{}{figures}\n\n", "Words.\n\n".repeat(lines));
    }
    let folder = rulebook(&markdown);
    for (size, paper) in [(18, "a5"), (36, "a4"), (48, "a4"), (36, "297x210")] {
        let large = LargePrint::of(&folder, "t", size, &format!("--paper {paper}"));
        large.assert_sound(paper);
        let mut captions = 0;
        for page in 0..large.pdf.pages() {
            let text = String::from_iter(large.lines(page).0.into_iter().map(|line| line.text));
            let [first, last] = ["The", "row"].map(|word| text.matches(word).count());
            let has_picture = bounds_of(&large.pdf.render(page, 1.0), BLUE).is_some();
            assert_eq!((first, first > 0), (last, has_picture), "{size} {paper}");
            captions += first;
        }
        assert_eq!(captions, 12);
    }
}

#[test]
fn a_picture_grows_with_the_type_but_a_badge_stays_small() {
    let width_of = |figure: &str, size| {
        let large = LargePrint::of(&rulebook(figure), "t", size, "--paper a4");
        large.pictures_mm()[0][0]
    };
    for badge in ["![a](badge.png)", "![a](wide.png){width=20mm}"] {
        let [small, large] = [18, 48].map(|size| width_of(badge, size));
        assert!(
            small > 25.0 && large > small * 1.4 && large < 55.0,
            "{small} {large}"
        );
    }
    let [small, large] = [18, 36].map(|size| width_of("![a](wide.png)", size));
    assert!(small > 90.0 && large > 130.0, "{small} {large}");
}

#[test]
fn a_picture_in_a_call_out_takes_the_page() {
    let text = "Words.\n\n".repeat(9);
    let folder = rulebook(&format!("{text}> [!NOTE]\n>\n> ![a](page.png)\n\n{text}"));
    let large = LargePrint::of(&folder, "t", 36, "--paper a4");
    let [[_, height]] = large.pictures_mm()[..] else {
        panic!("there is one picture")
    };
    assert!(height > 220.0, "{height}");
}

#[test]
fn a_long_word_takes_the_indent_before_it_takes_a_hyphen() {
    let folder =
        rulebook("- a\n  - b\n    - c\n      - immediately\n      - counterrevolutionaries");
    let large = LargePrint::of(&folder, "t", 48, "--paper a5");
    large.assert_sound("a list");
    let lines = large.body();
    assert!(lines.iter().any(|line| line == "immediately"), "{lines:?}");
    let syllables = ["coun", "ter", "rev", "o", "lu", "tion"];
    let start = lines.iter().find(|line| line.contains("coun")).unwrap();
    let is_proper = |count| start.ends_with(&format!("{}-", syllables[..count].concat()));
    assert!((1..=6).any(is_proper), "{lines:?}");
    assert_eq!(
        folder.run("check --paper a5 --rules-size 48").ok().stderr,
        ""
    );
}

#[test]
fn an_address_gains_no_hyphen_and_a_bad_split_is_reported() {
    let address = "https://www.example.org/card-games/boardgame/9209/old_rules?page=12";
    let folder = rulebook(&format!("# T\n\n{address}"));
    let lines = LargePrint::of(&folder, "t", 48, "--paper a5").body();
    assert_eq!(lines[1..].concat(), address);
    assert!(
        !lines.iter().any(|line| line.ends_with(['-', '.'])),
        "{lines:?}"
    );
    assert_eq!(
        folder.run("check --paper a5 --rules-size 48").ok().stderr,
        ""
    );

    for (word, joint) in [("thelongestnameofanysite.org", ""), ("wwwwwwwwwwww", "-")] {
        let folder = rulebook(&format!("# T\n\n{word}"));
        let lines = LargePrint::of(&folder, "t", 48, "--paper a5").body();
        let parts = Vec::from_iter(lines[1..].iter().map(|line| line.trim_end_matches('-')));
        assert_eq!(parts.concat(), word);
        assert_eq!(lines[1..].concat(), parts.join(joint));
        let run = folder.run("check --paper a5 --rules-size 48").ok();
        run.says(&[word, "is split"]);
    }
}

#[test]
fn the_contents_of_many_sections_keep_to_a_few_pages() {
    let section = |n| {
        let text = "Words.\n\n".repeat(if n % 10 == 0 { 12 } else { 1 });
        format!("## Part {n} of it\n\n{text}")
    };
    let folder = rulebook(&String::from_iter((1..=60).map(section)));
    let large = LargePrint::of(&folder, "t", 48, "--paper a4");
    let has_text = |page: &usize| large.lines(*page).0.iter().any(|it| it.text == "Words.");
    assert!((0..large.pdf.pages()).find(has_text).unwrap() <= 2);
    let text = large.pdf.text();
    let (contents, _) = text.split_once("Words.").unwrap();
    for n in (10..=60).step_by(10) {
        assert_holds(contents, &[&format!("Part {n} of it")]);
    }
}

#[test]
fn rules_are_landscape_only_when_that_is_asked_for() {
    let folder = rulebook(&String::from_iter((0..60).map(|n| format!("p{n}\n\n"))));
    folder.edit("deck.toml", "rules =", "reference = 'rules.md'\nrules =");
    for (options, width) in [
        ("--paper 297x210 --orientation portrait", 210.0),
        ("--paper a4 --marks silhouette", 210.0),
        ("--paper 297x210", 297.0),
        ("--paper a4 --orientation landscape", 297.0),
    ] {
        let run = folder.run(&format!("build {options}")).ok();
        assert!(!run.stdout.contains("The rules are on"));
        for text in ["rules", "quick-reference"] {
            for form in ["", "-large-print"] {
                let pdf = folder.pdf(&format!("output/t/{text}{form}.pdf"));
                assert_eq!(pdf.size_mm().0.round(), width, "{options}");
            }
        }
    }
    for name in ["rules", "rules-large-print"] {
        let mut lines = folder.pdf(&format!("output/t/{name}.pdf")).lines(0);
        lines.retain(|line| line.text.starts_with('p'));
        let sides = Vec::from_iter(lines.iter().map(|line| line.letters[0].x > 148.5));
        assert!(sides.is_sorted() && !sides[0] && sides[sides.len() - 1]);
    }

    for options in ["--paper a4 --orientation landscape", "--paper 297x210"] {
        folder.run(&format!("export docx {options}")).ok();
        let file = std::io::Cursor::new(folder.read("output/t/docx/rules.docx"));
        let mut archive = zip::ZipArchive::new(file).unwrap();
        let body = std::io::read_to_string(archive.by_name("word/document.xml").unwrap()).unwrap();
        assert_holds(&body, &[r#"w:w="16838" w:h="11906" w:orient="landscape""#]);
    }
}

#[test]
fn cards_to_compare_share_a_page_or_else_a_scale() {
    let large = LargePrint::of(&Folder::new(), "stool", 36, "--paper a4");
    let text_of = |page| String::from_iter(large.lines(page).0.into_iter().map(|it| it.text));
    let mut pages = (0..large.pdf.pages()).map(text_of);
    let page = pages.find(|text| text.contains("On top")).unwrap();
    assert_holds(&page, &["An example", "Green 6", "Red 3", "No match"]);

    let cards = "![](card:a \"Yes: same colour\") ".repeat(4);
    let mut parted = 0;
    for (size, paper) in [(18, "297x210"), (36, "297x210"), (48, "a4")] {
        for lines in [1, 3, 5] {
            let text = "Words.\n\n".repeat(lines);
            let folder = rulebook(&format!("{text}{cards}\n\n{text}"));
            let [r, g, b] = BLUE;
            let layout = format!("background = '#{r:02x}{g:02x}{b:02x}'\nitems = []");
            let face = format!("name = 'a'\nlayout = 'blue'\n[layouts.blue]\n{layout}");
            folder.edit("deck.toml", "name = 'a'", &face);
            let large = LargePrint::of(&folder, "t", size, &format!("--paper {paper}"));
            let mut widths = Vec::new();
            for page in 0..large.pdf.pages() {
                // The longest run of blue in a row is the width of a card.
                let pixels = large.pdf.render(page, 2.0);
                let row = Vec::from_iter(pixels.pixels().map(|it| it.0 == BLUE));
                let longest = row.split(|is_blue| !is_blue).map(<[bool]>::len).max();
                widths.extend(longest.filter(|width| *width > 0));
            }
            parted += usize::from(widths.len() > 1);
            let is_alike = widths.iter().all(|it| it.abs_diff(widths[0]) <= 2);
            assert!(is_alike, "{size} {paper} {lines}: {widths:?}");
        }
    }
    assert!(parted > 0);
}

#[test]
fn rules_stay_upright_on_paper_that_is_too_low() {
    let folder = rulebook("Go on.");
    let run = folder.run("build --only rules --paper 210x99mm").ok();
    run.says(&["the rules are upright"]);
    let (width, height) = folder.pdf("output/t/rules-large-print.pdf").size_mm();
    assert_eq!((width.round(), height.round()), (99.0, 210.0));
}

#[test]
fn two_words_with_a_full_stop_between_them_are_no_address() {
    let folder = rulebook("# T\n\nover.misunderstandings");
    let lines = LargePrint::of(&folder, "t", 48, "--paper a5").body();
    let joined = lines[1..].join("\n").replace("-\n", "");
    assert_eq!(joined, "over.misunderstandings");
}

#[test]
fn a_line_in_bold_does_not_end_a_page() {
    let folder = rulebook(&"**Name**\n\nWords.\n\n".repeat(30));
    for size in [18, 24, 36] {
        let large = LargePrint::of(&folder, "t", size, "--paper a4");
        for page in 0..large.pdf.pages() {
            assert_eq!(large.lines(page).0.pop().unwrap().text.trim(), "Words.");
        }
    }
}

#[test]
fn small_print_is_not_shrunk_to_save_paper() {
    let height_after = |lines| {
        let text = "Words.\n\n".repeat(lines);
        let folder = rulebook(&format!("{text}> [!NOTE]\n>\n> ![a](page.png)"));
        LargePrint::of(&folder, "t", 18, "--paper a4").pictures_mm()[0][1]
    };
    for lines in [12, 16, 24, 28] {
        let height = height_after(lines);
        assert!(height > 175.0, "{lines}: {height}");
    }
}
