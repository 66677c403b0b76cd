//! `cutdeck rules` on a PDF. Each test sets its own pages, and reads the rules.md that they give.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::pixels::{BLUE, RED, bounds_of};
use crate::support::{Folder, Run, assert_holds};

/// Pages of 600 by 800 points. Their fonts are `R`, `B` and `S`: regular, bold and one of symbols.
#[derive(Default)]
struct Book {
    pages: Vec<String>,
    /// The children of the structure tree's root, where `PAGE` stands for the first page.
    tags: String,
    trailer: &'static str,
}

impl Book {
    fn of(pages: impl IntoIterator<Item = String>) -> Self {
        Self {
            pages: pages.into_iter().collect(),
            ..Self::default()
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let font = |name, more| format!("<</Type/Font/Subtype/Type1/BaseFont/{name}{more}>>");
        let latin = "/Encoding/WinAnsiEncoding";
        let resources = format!(
            "<</Font<</R {}/B {}/S {}>>>>",
            font("Helvetica", latin),
            font("Helvetica-Bold", latin),
            font("Times-Roman", "/Encoding<</Differences[65/uniE000]>>"),
        );
        let kids = (0..self.pages.len()).map(|index| format!("{} 0 R ", 3 + index * 2));
        let (kids, count) = (String::from_iter(kids), self.pages.len());
        let tags = self.tags.replace("PAGE", "3 0 R");
        let mut objects = vec![
            format!("<</Type/Catalog/Pages 2 0 R/StructTreeRoot<</K[{tags}]>>>>"),
            format!("<</Type/Pages/Kids[{kids}]/Count {count}/MediaBox[0 0 600 800]>>"),
        ];
        for page in &self.pages {
            let (content, length) = (objects.len() + 2, page.len());
            objects.push(format!(
                "<</Type/Page/Parent 2 0 R/Resources{resources}/Contents {content} 0 R>>"
            ));
            objects.push(format!("<</Length {length}>>\nstream\n{page}\nendstream"));
        }
        let mut file = "%PDF-1.7\n".to_owned();
        let size = objects.len() + 1;
        let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
        for (object, number) in objects.iter().zip(1..) {
            table += &format!("{:010} 00000 n \n", file.len());
            file += &format!("{number} 0 obj\n{object}\nendobj\n");
        }
        let (start, more) = (file.len(), self.trailer);
        format!(
            "{file}{table}trailer\n<</Size {size}/Root 1 0 R{more}>>\nstartxref\n{start}\n%%EOF\n"
        )
        .into_bytes()
    }

    fn run(&self) -> (Folder, Run) {
        let folder = Folder::new();
        let run = folder.write("game.pdf", self.bytes()).run("rules game.pdf");
        (folder, run)
    }

    /// The Markdown of a book about which there is nothing to warn.
    #[track_caller]
    fn markdown(&self) -> String {
        let (folder, run) = self.run();
        let run = run.ok();
        assert!(!run.stderr.contains("warning"), "{}", run.stderr);
        folder.text(MARKDOWN)
    }
}

const MARKDOWN: &str = "output/game/rules.md";

/// Lines 1.2 ems apart, the first of which starts `down` from the top.
fn set(font: &str, size: f32, (across, down): (u32, u32), lines: &[&str]) -> String {
    let shown = String::from_iter(lines.iter().map(|line| format!("({line}) Tj T* ")));
    let (leading, up) = (size * 1.2, 800 - down);
    format!("BT /{font} {size} Tf {leading} TL {across} {up} Td {shown}ET\n")
}

fn text(at: (u32, u32), lines: &[&str]) -> String {
    set("R", 10.0, at, lines)
}

/// An image of red, blue and white squares.
fn image([across, down, width, height]: [u32; 4]) -> String {
    let pixel = |index: usize| ["ff0000", "0000ff", "ffffff"][(index / 2 + index / 48) % 3];
    let (pixels, up) = (
        String::from_iter((0..24 * 24).map(pixel)),
        800 - down - height,
    );
    format!(
        "q {width} 0 0 {height} {across} {up} cm BI /W 24 /H 24 /BPC 8 /CS /RGB /F /AHx ID {pixels}> EI Q\n"
    )
}

const DEAL: [&str; 3] = [
    "Shuffle all of the cards and then deal seven of them",
    "to each player, and put what is left of the pack in the",
    "middle of the table.",
];
const PLAY: [&str; 3] = [
    "On your turn you may draw the top card of the pack or",
    "take the card that was thrown away by the player on",
    "your right.",
];
const SCORE: [&str; 3] = [
    "When somebody has no cards left, everybody else adds",
    "up the numbers on their own cards and writes that sum",
    "on the pad.",
];
const WIN: [&str; 3] = [
    "After five rounds the player who has the lowest total",
    "is the winner of the game, and has to put all the cards",
    "back in the box.",
];

fn paragraphs(all: &[[&str; 3]]) -> String {
    Vec::from_iter(all.iter().map(|lines| lines.join(" "))).join("\n\n")
}

#[test]
fn headings_lists_and_split_words_come_through() {
    let page = [
        set("B", 24.0, (50, 100), &["Gin"]),
        set("B", 15.0, (50, 140), &["Setting up"]),
        text(
            (50, 160),
            &[
                "Every player takes a counter and a card, and then the player on the left of the",
                "dealer gives one more card to the play-",
                "er who has a face-",
                "down card, and to no other player, face up or down.",
            ],
        ),
        set("B", 10.0, (50, 230), &["Your turn"]),
        text((50, 250), &["1. Draw a card.", "2. Then either:"]),
        text((70, 274), &["\\225 lay a run, or", "\\225 pass."]),
        set("B", 15.0, (50, 320), &["Winning"]),
        text((50, 340), &WIN),
    ];
    assert_holds(
        &Book::of([page.concat()]).markdown(),
        &[
            "# Gin\n\n## Setting up\n\nEvery player",
            "\n### Your turn\n",
            "1. Draw a card.\n",
            "2. Then either:\n",
            "   - lay a run, or\n   - pass.\n\n## Winning\n",
            "to the player who has a face-down card",
        ],
    );
    let split = [
        "The first player shuffles the pack and gives it to the next play-",
        "er, who cuts it.",
    ];
    assert_holds(
        &Book::of([text((50, 100), &split)]).markdown(),
        &["the next player, who cuts"],
    );
}

#[test]
fn columns_are_read_in_turn_however_they_are_drawn() {
    let title = set(
        "B",
        20.0,
        (50, 100),
        &["The whole of the rules of a game for five"],
    );
    let [a, b, c, d] = [
        text((50, 130), &DEAL),
        text((50, 190), &PLAY),
        text((320, 130), &SCORE),
        text((320, 190), &WIN),
    ];
    for order in [[&title, &a, &b, &c, &d], [&c, &d, &b, &a, &title]] {
        let markdown = Book::of([order.map(String::as_str).concat()]).markdown();
        assert_holds(
            &markdown,
            &[&format!(
                "for five\n\n{}\n",
                paragraphs(&[DEAL, PLAY, SCORE, WIN])
            )],
        );
    }
}

/// Whatever the layout, each paragraph is whole, and the order is right or else it is reported.
#[test]
fn no_order_is_wrong_in_silence() {
    let mut random = Pcg32::seed_from_u64(24);
    let mut trusted = 0;
    for _ in 0..16 {
        let mut frames = Vec::new();
        for column in 0..random.random_range(2..=3) {
            let mut down = 100;
            for _ in 0..random.random_range(2..=4) {
                let name = format!("Rule number {} says that you may draw", frames.len());
                let mut lines = vec![name.as_str()];
                lines.extend(vec![
                    "one card and then another one of them";
                    random.random_range(1..=3)
                ]);
                lines.push("and then stop.");
                frames.push((text((20 + column * 190, down), &lines), lines.join(" ")));
                down += 12 * lines.len() as u32 + random.random_range(10..24);
            }
        }
        let mut drawn = Vec::from_iter(frames.iter().map(|(frame, _)| frame.as_str()));
        drawn.shuffle(&mut random);
        let (folder, run) = Book::of([drawn.concat()]).run();
        let markdown = folder.text(MARKDOWN);
        let found = |(_, words): &(_, String)| markdown.find(words.as_str()).expect(&markdown);
        let places = Vec::from_iter(frames.iter().map(found));
        if !run.ok().stderr.contains("page 1 may be out of order") {
            assert!(places.is_sorted(), "{markdown}");
            trusted += 1;
        }
    }
    assert!((1..16).contains(&trusted), "{trusted}");
}

#[test]
fn an_order_that_only_the_layout_gives_is_noted() {
    let page = text((320, 100), &SCORE) + &text((50, 100), &DEAL);
    Book::of([page])
        .run()
        .1
        .ok()
        .says(&["the order of page 1 is taken from the layout"]);
}

#[test]
fn an_order_in_doubt_is_reported_and_pictured() {
    let across = [
        (50, 130, DEAL),
        (320, 130, SCORE),
        (50, 185, PLAY),
        (320, 185, WIN),
    ];
    let page = across.map(|(x, y, lines)| text((x, y), &lines)).concat();
    let (folder, run) = Book::of([text((50, 100), &DEAL), page]).run();
    run.ok().says(&["page 2 may be out of order"]);
    assert_holds(
        &folder.text(MARKDOWN),
        &[
            "how page 2 of the original has them",
            "(pictures/page-2-1.jpg){width=100%}",
        ],
    );
    assert_holds(
        &folder.pdf("output/game/rules-large-print.pdf").text(),
        &["out of order"],
    );
}

#[test]
fn columns_that_are_drawn_line_by_line_are_not_read_across() {
    let line = |index: usize| {
        let down = 100 + 12 * index as u32;
        text((50, down), &[DEAL[index]]) + &text((320, down), &[SCORE[index]])
    };
    let (folder, run) = Book::of([String::from_iter((0..3).map(line))]).run();
    run.ok().says(&["page 1 may be out of order"]);
    assert_holds(&folder.text(MARKDOWN), &[&paragraphs(&[DEAL, SCORE])]);
}

#[test]
fn tags_settle_an_order_that_the_layout_leaves_open() {
    let frames = [
        (320, 185, WIN),
        (50, 185, SCORE),
        (320, 130, PLAY),
        (50, 130, DEAL),
    ];
    let marked = |((x, y, lines), number): ((u32, u32, [&str; 3]), u32)| {
        format!("/P <</MCID {number}>> BDC {} EMC\n", text((x, y), &lines))
    };
    let heading = format!("/P <</MCID 4>> BDC {} EMC\n", text((50, 100), &["Rounds"]));
    let mut book =
        Book::of([String::from_iter(frames.into_iter().zip(0..).map(marked)) + &heading]);
    let element = |(role, number)| format!("<</S/{role}/Pg PAGE/K {number}>>");
    book.tags = [("H1", 4), ("P", 3), ("P", 2), ("P", 1), ("P", 0)]
        .map(element)
        .concat();
    assert_holds(
        &book.markdown(),
        &[&format!(
            "# Rounds\n\n{}",
            paragraphs(&[DEAL, PLAY, SCORE, WIN])
        )],
    );
}

#[test]
fn a_sentence_goes_on_over_running_heads_and_page_numbers() {
    let page = |number: u32, lines: &[&str]| {
        text((50, 30), &["Rules of Gin"])
            + &text((50, 300), lines)
            + &text((300, 770), &[&format!("- {number} -")])
    };
    let (folder, run) = Book::of([page(7, &DEAL[..2]), page(8, &DEAL[2..]), page(9, &WIN)]).run();
    run.ok().says(&["left out: `Rules of Gin` and `- 7 -`"]);
    assert!(
        folder
            .text(MARKDOWN)
            .ends_with(&format!("# Game\n\n{}\n", paragraphs(&[DEAL, WIN])))
    );
}

#[test]
fn a_heading_stays_with_its_text_and_a_sentence_with_its_end() {
    let wide = "The game ends when the pack has run out twice, or when one of the players has no cards left at all.";
    let first = [
        set("B", 20.0, (50, 70), &["Gin"]),
        text((50, 100), &DEAL),
        text((320, 100), &SCORE),
        set("B", 14.0, (50, 170), &["The end"]),
        text((50, 190), &[wide]),
        text((50, 300), &PLAY[..2]),
        text((320, 310), &WIN),
    ];
    let second =
        text((150, 200), &["Figure 1: A hand of five cards"]) + &text((50, 230), &PLAY[2..]);
    let markdown = Book::of([first.concat(), second]).markdown();
    assert_holds(
        &markdown,
        &[&format!(
            "{}\n\n## The end\n\n{wide}\n\n{}",
            paragraphs(&[SCORE]),
            paragraphs(&[PLAY, WIN])
        )],
    );
}

#[test]
fn steps_that_come_out_of_turn_are_reported() {
    let step = |at, number, lines: [&str; 3]| {
        text(
            at,
            &[&format!("{number}. {}", lines[0]), lines[1], lines[2]],
        )
    };
    let page = [
        step((30, 100), 1, DEAL),
        step((30, 150), 3, SCORE),
        step((320, 110), 2, PLAY),
    ];
    Book::of([page.concat()])
        .run()
        .1
        .ok()
        .says(&["page 1 may be out of order"]);
}

#[test]
fn a_table_keeps_its_rows_and_its_last_cell() {
    let rows = [
        ["Players", "Cards", "Rounds"],
        ["Two", "10", "3"],
        ["Five", "6", "4"],
    ];
    let cell = |(row, column): (usize, usize)| {
        text(
            (50 + 90 * column as u32, 140 + 14 * row as u32),
            &[rows[row][column]],
        )
    };
    let cells = || (0..3).flat_map(|row| (0..3).map(move |column| (row, column)));
    let page =
        text((50, 100), &DEAL) + &String::from_iter(cells().map(cell)) + &text((50, 184), &PLAY);
    assert_holds(
        &Book::of([page]).markdown(),
        &[
            "table.\n\n| Players | Cards | Rounds |\n",
            "| Two | 10 | 3 |\n| Five | 6 | 4 |\n\nOn your turn",
        ],
    );

    // Typed column by column, it cannot be told from three lists.
    let page = String::from_iter(cells().map(|(column, row)| cell((row, column))));
    Book::of([page])
        .run()
        .1
        .ok()
        .says(&["page 1 may be out of order"]);
}

#[test]
fn a_table_over_two_pages_is_one_and_loses_no_row() {
    let row = |number: u32| {
        let down = 80 + 18 * (number % 37);
        let cells = [
            format!("Sword {number}"),
            format!("{}", number + 100),
            format!("{}", number % 7),
        ];
        String::from_iter(
            cells
                .iter()
                .zip([50, 200, 300])
                .map(|(cell, across)| text((across, down), &[cell])),
        )
    };
    let markdown =
        Book::of([0..37, 37..74, 74..111].map(|rows| String::from_iter(rows.map(row)))).markdown();
    assert_eq!(markdown.matches("| Sword ").count(), 111);
    assert_eq!(markdown.matches("| --- | --- | --- |").count(), 1);
}

#[test]
fn headings_that_differ_by_a_number_are_no_running_heads() {
    let page = |players| {
        set(
            "B",
            20.0,
            (50, 80),
            &[&format!("Setup for {players} players")],
        ) + &text((50, 300), &DEAL)
    };
    assert_eq!(
        Book::of((2..6).map(page))
            .markdown()
            .matches("# Setup for ")
            .count(),
        4
    );
}

#[test]
fn rules_that_differ_by_their_numbers_are_no_running_heads() {
    let page = |players| {
        text(
            (50, 80),
            &[&format!(
                "With {players} players, deal {} cards each",
                9 - players
            )],
        ) + &text((50, 300), &DEAL)
    };
    assert_eq!(
        Book::of((2..7).map(page))
            .markdown()
            .matches("cards each")
            .count(),
        5
    );
}

#[test]
fn signs_powers_and_decimal_points_keep_their_meaning() {
    let page = [
        text((50, 100), &["+ 3 points for a set", "- 2 points for a joker"]),
        text((50, 200), &["Chance of a hit.......... .5"]),
        "BT /R 10 Tf 50 500 Td (Score 2) Tj /R 6 Tf 4 Ts (n) Tj /R 10 Tf 0 Ts ( on the 1) Tj /R 6 Tf 4 Ts (st) Tj /R 10 Tf 0 Ts ( turn.) Tj ET".to_owned(),
    ];
    let markdown = Book::of([page.concat()]).markdown();
    assert_holds(
        &markdown,
        &["\\- 2 points", "hit … .5", "2<sup>n</sup> on the 1st turn"],
    );
}

#[test]
fn words_that_are_painted_out_are_reported() {
    let page = text((50, 100), &["Deal 7 cards to each."])
        + "q 1 g 48 697 120 12 re f Q "
        + &text((50, 100), &["Deal 5 cards to each."]);
    Book::of([page])
        .run()
        .1
        .ok()
        .says(&["page 1 may be out of order"]);
}

#[test]
fn a_sidebar_is_set_apart_with_its_heading() {
    let main = [
        "The game ends when the pack has run out twice, or when one of the players",
        "has no cards left at all, and then everybody adds up the numbers that are on",
        "their own cards.",
    ];
    let side = [
        "In short, it ends when",
        "the pack has run out",
        "or a hand is empty.",
    ];
    let page = [
        text((30, 100), &main),
        set("B", 10.0, (450, 100), &["The end"]),
        text((450, 114), &side),
    ];
    let (folder, run) = Book::of([page.concat()]).run();
    run.ok().says(&["the sidebars of page 1"]);
    assert_holds(
        &folder.text(MARKDOWN),
        &["own cards.\n\n> **The end**\n>\n> In short, it ends when the pack"],
    );
}

#[test]
fn symbols_that_differ_only_in_what_is_drawn_on_them_have_their_own_pictures() {
    let line = |(down, mark): (u32, &str)| {
        let up = 798 - down;
        text((50, down), &["To build you must pay"])
            + &format!("q 1 0 0 1 152 {up} cm 1 0 0 rg 0 0 12 12 re f 0 g {mark} re f Q\n")
    };
    let lines = [(100, "5 1 2 10"), (140, "1 5 10 2"), (180, "5 1 2 10")];
    let (folder, _) = Book::of([lines.map(line).concat()]).run();
    let markdown = folder.text(MARKDOWN);
    assert_eq!(
        ["[symbol 1]", "[symbol 2]"].map(|it| markdown.matches(it).count()),
        [2, 1]
    );
}

#[test]
fn symbols_with_no_text_stay_in_their_line_as_pictures() {
    let page = [
        text((50, 100), &["To build a road you must pay one"]),
        "q 1 0 0 rg 202 698 10 10 re f Q\n".to_owned(),
        text((216, 100), &["and one"]),
        set("S", 10.0, (256, 100), &["A"]),
        text((267, 100), &["to the bank."]),
    ];
    let (folder, run) = Book::of([page.concat()]).run();
    run.ok().says(&["page 1 has symbols with no text"]);
    let line = "pay one ![symbol 1](pictures/symbol-1.jpg){icon} and one ![symbol 2](pictures/symbol-2.jpg){icon} to the bank.";
    assert_holds(&folder.text(MARKDOWN), &[line]);
    let printed = folder
        .pdf("output/game/rules-large-print.pdf")
        .render(0, 4.0);
    let [_, top, _, bottom] = bounds_of(&printed, RED).unwrap();
    assert!((bottom - top) / 4.0 > 5.0, "{top} to {bottom}");
}

#[test]
fn a_picture_is_enlarged_and_waits_for_the_end_of_its_paragraph() {
    let page = [
        text((50, 300), &DEAL[..2]),
        image([80, 330, 100, 100]),
        text((110, 440), &["The pack"]),
        text((320, 100), &DEAL[2..]),
    ];
    let book = Book::of([page.concat()]);
    let figure =
        "![Picture from page 1 of the original](pictures/page-1-1.jpg \"The pack\"){width=64mm}";
    assert_holds(
        &book.markdown(),
        &[&format!("{}\n\n{figure}", paragraphs(&[DEAL]))],
    );
    assert!(bounds_of(&book.run().0.png("output/game/pictures/page-1-1.jpg"), BLUE).is_some());
}

#[test]
fn a_pictures_labels_are_listed_from_the_left() {
    let page = [
        text((50, 100), &DEAL),
        image([50, 200, 200, 100]),
        text((200, 311), &["Spy"]),
        text((60, 311), &["Leader"]),
    ];
    assert_holds(&Book::of([page.concat()]).markdown(), &["\"Leader; Spy\")"]);
}

#[test]
fn long_captions_side_by_side_are_doubted() {
    let page = [
        text((50, 100), &DEAL),
        image([320, 200, 220, 200]),
        image([50, 200, 220, 200]),
        text((50, 411), &["Here the red pawn is about to jump the wall"]),
        text((320, 411), &["Here the red pawn has got to the other side"]),
    ];
    let (_, run) = Book::of([page.concat()]).run();
    run.ok().says(&["page 1 may be out of order"]);
}

#[test]
fn scans_are_reported_by_page_and_shown() {
    let scan = image([0, 0, 600, 800]);
    let recognised = format!("{scan}3 Tr {}", text((50, 100), &PLAY));
    let (folder, run) = Book::of([text((50, 100), &DEAL), scan.clone(), recognised]).run();
    run.ok()
        .says(&["page 2 could not be read as text", "page 3 is a scan"]);
    assert_holds(
        &folder.text(MARKDOWN),
        &[
            "page 2 of the original could not be read",
            "(pictures/page-2-1.jpg)",
            "Page 3 of the original is a scan",
            &paragraphs(&[PLAY]),
        ],
    );

    let (folder, run) = Book::of([scan]).run();
    run.exits(1).says(&["the PDF has no text", "OCR"]);
    assert!(!folder.has("output"));
}

#[test]
fn shadows_turned_pages_and_what_is_off_the_page_change_nothing() {
    let plain = Book::of([text((50, 100), &DEAL)]).markdown();
    for page in [
        text((51, 101), &DEAL) + &text((50, 100), &DEAL),
        format!("0 1 -1 0 800 0 cm {}", text((50, 300), &DEAL)),
        text((50, 100), &DEAL) + &text((700, 100), &WIN),
    ] {
        assert_eq!(Book::of([page]).markdown(), plain);
    }
}

#[test]
fn our_own_two_columns_come_back_in_order() {
    let folder = Folder::new();
    folder.run("build thrones --only rules").ok();
    folder.run("export text thrones").ok();
    folder
        .run("rules output/thrones/rules.pdf -o back --text")
        .ok();
    let letters = |text: &str| text.replace(|c: char| !c.is_ascii_alphabetic(), "");
    let back = folder
        .names("back")
        .into_iter()
        .find(|name| !name.starts_with('.'))
        .unwrap();
    let mut rest = &letters(&folder.text(&format!("back/{back}/rules.txt")))[..];
    let original = folder.text("output/thrones/text/rules.txt");
    // The glossary is a table in the PDF, and lines in the text.
    let (before_glossary, _) = original.split_once("Card: ").unwrap();
    let sentences = before_glossary.split(['\n', '.']);
    let prose =
        Vec::from_iter(sentences.filter(|it| it.len() > 50 && !it.contains(['[', ']', ':'])));
    assert!(prose.len() > 8);
    for paragraph in prose {
        rest = rest.split_once(&letters(paragraph)).expect(paragraph).1;
    }
}

#[test]
fn a_damaged_locked_or_overlong_file_is_refused() {
    let whole = Book::of([text((50, 100), &DEAL)]).bytes();
    let mut locked = Book::of([text((50, 100), &DEAL)]);
    locked.trailer = "/ID[(0123456789abcdef)(0123456789abcdef)]/Encrypt<</Filter/Standard/V 1/R 2/P -4\
        /O(0123456789abcdef0123456789abcdef)/U(0123456789abcdef0123456789abcdef)>>";
    for (bytes, why) in [
        (whole[..whole.len() / 2].to_vec(), "its end is missing"),
        (b"%PDF-1.7\nnothing\n%%EOF".to_vec(), "it is damaged"),
        (locked.bytes(), "locked with a password"),
        (
            Book::of(vec![String::new(); 501]).bytes(),
            "501 pages, over the limit of 500",
        ),
    ] {
        let folder = Folder::new();
        folder
            .write("game.pdf", bytes)
            .run("rules game.pdf")
            .exits(1)
            .says(&["game.pdf", why, "hint:"]);
        assert!(!folder.has("output"));
    }
}
