//! The leaflet and the booklet, which are cut, stacked and folded here as a person would.

use hayro::kurbo::{Point, Vec2};

use crate::support::pdf::{Letter, Pdf};
use crate::support::{Folder, GAMES, assert_holds};

/// A deck whose rules have this many paragraphs, which start Q001, Q002 and so on.
fn numbered_rules(paragraphs: usize) -> Folder {
    let folder = Folder::with_deck("name = 't'\nrules = 'rules.md'\n[[cards]]\nname = 'a'");
    let filler = "and then the next player takes a card from the pile. ".repeat(4);
    let rules: String = (1..=paragraphs)
        .map(|number| format!("Q{number:03} {filler}\n\n"))
        .collect();
    folder.write("rules.md", rules);
    folder
}

/// The start of a paragraph, as seen through the paper from the front of its sheet.
struct Mark {
    number: usize,
    at: Point,
    reads_towards: Vec2,
    is_on_back: bool,
}

fn place(letter: &Letter) -> Point {
    Point::new(letter.x, letter.y)
}

fn marks(pdf: &Pdf, sheet: usize, flip: &str) -> Vec<Mark> {
    let (width, height) = pdf.size_mm();
    let mut marks = Vec::new();
    for is_on_back in [false, true] {
        let through = |letter: &Letter| match flip {
            _ if !is_on_back => place(letter),
            "long" => Point::new(width - letter.x, letter.y),
            _ => Point::new(letter.x, height - letter.y),
        };
        let letters = pdf.letters(sheet * 2 + usize::from(is_on_back));
        for word in letters.windows(4).filter(|word| word[0].text == "Q") {
            let digits: String = word[1..].iter().map(|one| one.text.as_str()).collect();
            marks.push(Mark {
                number: digits.parse().unwrap(),
                at: through(&word[0]),
                reads_towards: (through(&word[3]) - through(&word[0])).normalize(),
                is_on_back,
            });
        }
    }
    marks
}

/// The number in the fold of each piece on a sheet, with its place. The cover has none, and lies
/// in the corner of the grid that the others leave.
fn pieces(pdf: &Pdf, sheet: usize) -> Vec<(usize, Point)> {
    let letters = pdf.letters(sheet * 2);
    let mut pieces = Vec::new();
    for letter in &letters {
        let is_near = |other: &&Letter| place(other).distance(place(letter)) < 3.0;
        if let Ok(number) = letter.text.parse()
            && letters.iter().filter(is_near).count() == 1
        {
            pieces.push((number, place(letter)));
        }
    }
    if sheet == 0 {
        let (width, height) = pdf.size_mm();
        let cover = match pieces[..] {
            [] => Point::new(width / 2.0, height / 2.0),
            [(2, beside), (3, below), _] => Point::new(below.x, beside.y),
            _ => panic!("{pieces:?}"),
        };
        pieces.push((1, cover));
    }
    pieces
}

/// The paragraphs in the order in which they are met, turning the pages from the right-hand
/// cover. `None` if a page is upside down. `page` is the size of one, in millimetres.
fn folded(pdf: &Pdf, flip: &str, page: Vec2) -> Option<Vec<usize>> {
    let mut met = Vec::new();
    let right = marks(pdf, 0, flip).first()?.reads_towards;
    let right = if marks(pdf, 0, flip)[0].is_on_back {
        -right
    } else {
        right
    };
    let down = Vec2::new(-right.y, right.x);
    for sheet in 0..pdf.pages() / 2 {
        let pieces = pieces(pdf, sheet);
        for mark in marks(pdf, sheet, flip) {
            let upright = if mark.is_on_back { -right } else { right };
            if mark.reads_towards.dot(upright) < 0.99 {
                return None;
            }
            // A piece's number stands a little below its middle.
            let offset = |centre: Point| mark.at - centre + down * 2.0;
            let (piece, centre) = *pieces.iter().find(|(_, centre)| {
                let offset = offset(*centre);
                offset.dot(right).abs() < page.x && offset.dot(down).abs() < page.y / 2.0
            })?;
            // Right-hand leaves are met going into the stack, and left-hand ones coming out.
            let depth = piece * 2 + usize::from(mark.is_on_back);
            let is_right = offset(centre).dot(right) > 0.0;
            let turn = if is_right { depth } else { 1000 - depth };
            met.push((turn, offset(centre).dot(down) as i32, mark.number));
        }
    }
    met.sort();
    Some(met.into_iter().map(|(_, _, number)| number).collect())
}

const UNDER_POKER: Vec2 = Vec2::new(60.5, 85.9);

#[test]
fn a_leaflet_folds_into_order_for_the_flip_that_it_was_made_for() {
    let folder = numbered_rules(70);
    let in_order = Some(Vec::from_iter(1..=70));
    for (paper, flip, other) in [("a4", "long", "short"), ("letter", "short", "long")] {
        let line = format!("export leaflet --paper {paper} --flip {flip}");
        folder
            .run(&line)
            .ok()
            .prints(&["60.5 x 85.9 mm", "2 sheets"]);
        let pdf = folder.pdf("output/t/leaflet/leaflet.pdf");
        assert_eq!(folded(&pdf, flip, UNDER_POKER), in_order);
        assert_ne!(folded(&pdf, other, UNDER_POKER), in_order);
        assert_holds(&pdf.text(), &[&format!("turning on the {flip} edge")]);
    }
}

#[test]
fn a_booklet_folds_into_order_for_both_flips() {
    let folder = numbered_rules(90);
    for (paper, flip, page) in [
        ("a4", "short", Vec2::new(148.5, 210.0)),
        ("letter", "long", Vec2::new(139.7, 215.9)),
    ] {
        let line = format!("export leaflet --booklet --paper {paper} --flip {flip}");
        folder.run(&line).ok();
        let pdf = folder.pdf("output/t/booklet/booklet.pdf");
        assert!(pdf.pages() >= 4);
        assert_eq!(folded(&pdf, flip, page), Some(Vec::from_iter(1..=90)));
    }
}

#[test]
fn rules_that_read_from_right_to_left_are_bound_on_the_right() {
    let folder = numbered_rules(1);
    let is_right_of_spine = || {
        folder.run("export leaflet --booklet").ok();
        let pdf = folder.pdf("output/t/booklet/booklet.pdf");
        let first = &marks(&pdf, 0, "long")[0];
        (first.at - pieces(&pdf, 0)[0].1).dot(first.reads_towards) > 0.0
    };
    assert!(is_right_of_spine());
    // In a comment, the letters set the direction and need no font.
    folder.write(
        "rules.md",
        format!("Q001 go.\n\n<!-- {} -->", "א".repeat(20)),
    );
    assert!(!is_right_of_spine());
}

#[test]
fn the_games_fit_in_type_of_7_pt_within_the_printers_reach() {
    let folder = Folder::new();
    for game in GAMES {
        for paper in ["a4", "letter"] {
            let run = folder.run(&format!("export leaflet {game} --paper {paper}"));
            assert_eq!(run.ok().stderr, "");
            let pdf = folder.pdf(&format!("output/{game}/leaflet/leaflet.pdf"));
            assert!(matches!(pdf.pages(), 2 | 4));
            let (width, height) = pdf.size_mm();
            for letter in (0..pdf.pages()).flat_map(|page| pdf.letters(page)) {
                assert!(letter.size > 6.99, "{letter:?}");
                assert!((6.3..width - 6.3).contains(&letter.x), "{letter:?}");
                assert!((6.3..height - 6.3).contains(&letter.y), "{letter:?}");
            }
        }
    }
}

#[test]
fn a_printer_profile_gives_the_flip_and_moves_only_the_backs() {
    let folder = numbered_rules(10);
    let profile = "format = 1\npaper = 'a4'\nflip = 'short'\n[correction]\n\
        back_offset_mm = [2.0, -1.0]\nback_rotation_degrees = 0.0\nscale = [1.0, 1.0]";
    folder.write("config/cutdeck/printers/home.toml", profile);
    let [plain, corrected] = ["--flip short", "--printer home"].map(|options| {
        folder.run(&format!("export leaflet {options}")).ok();
        let pdf = folder.pdf("output/t/leaflet/leaflet.pdf");
        assert_eq!(pdf.count("DuplexFlipShortEdge"), 1);
        [0, 1].map(|side| place(&pdf.letters(side)[0]))
    });
    assert_eq!(corrected[0], plain[0]);
    assert!((corrected[1] - plain[1] - Vec2::new(2.0, -1.0)).length() < 0.01);
}

#[test]
fn rules_that_cannot_fit_get_hints_that_work() {
    let folder = numbered_rules(150);
    let run = folder.run("export leaflet").exits(1);
    run.says(&["2 sheets of A4", "--booklet", "--paper a3", "rules.md"]);
    assert!(!folder.has("output/t"));
    folder.run("export leaflet --booklet").ok();
    folder.run("export leaflet --paper a3").ok();

    for options in ["--card-size 12x12", "--paper 50x50", "--margin 140"] {
        let run = folder.run(&format!("export leaflet {options}")).exits(1);
        run.says(&["--booklet"]);
    }
}

#[test]
fn a_split_word_is_told_without_the_size_that_it_had_before_shrinking() {
    let folder = numbered_rules(1);
    folder.write("rules.md", "Abracadabra".repeat(8));
    let run = folder.run("export leaflet").ok();
    run.says(&[
        "is too long for a line in the leaflet, so it is split",
        "shorten the word or put a space in it\n",
    ]);
}
