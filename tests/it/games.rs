//! What a family holds of the three games: indices, characters and backs.

use std::collections::BTreeSet;

use image::{ImageFormat, RgbImage, imageops};

use crate::support::pixels::{GREEN, RED, WHITE, color_at, difference, is_near, plain};
use crate::support::{Folder, GAMES, source};

/// The top left corner of a card of each rank, in a deck of just those ranks.
fn indices(ranks: &str) -> Vec<RgbImage> {
    let cards = format!("[[cards]]\neach = {{ rank = {ranks} }}\nname = 'Card'");
    let folder = Folder::with_deck(&format!("name = 't'\ncard.back = 'none'\n{cards}"));
    folder.run("export pdf --bleed 0").ok();
    let pdf = folder.pdf("output/t/pdf/single-cards.pdf");
    let corner = |page| imageops::crop_imm(&pdf.render(page, 10.0), 40, 40, 100, 100).to_image();
    (0..pdf.pages()).map(corner).collect()
}

#[test]
fn six_and_nine_have_a_bar_only_in_a_deck_with_both() {
    let has_bar = |index: &RgbImage| (25..75).all(|x| is_near(index.get_pixel(x, 83).0, WHITE));
    let both = indices("[6, 8, 9]");
    assert_eq!(
        Vec::from_iter(both.iter().map(has_bar)),
        [true, false, true]
    );
    let six_alone = indices("[6, 8]");
    assert!(!has_bar(&six_alone[0]));
    assert_eq!(difference(&both[1], &six_alone[1]), 0.0);
}

#[test]
fn each_number_card_of_thrones_has_a_character_and_a_picture_that_says_its_rank() {
    let cards = Folder::new().run("cards thrones --json").ok().json();
    let mut characters = BTreeSet::new();
    for card in cards.as_array().unwrap() {
        if card["kind"] == "number" {
            let suit = card["suit"].as_str().unwrap();
            assert_eq!(card["art"], format!("{suit}-rank-{}.svg", card["rank"]));
            characters.insert(card["character"].to_string());
        }
    }
    assert_eq!(characters.len(), 26);
}

/// The ranks of the Yellow cards whose pictures are of this colour.
fn yellows_in(color: [u8; 3], folder: &Folder, flag: &str) -> Vec<usize> {
    let line = format!("export pdf thrones --where suit=yellow {flag} own");
    folder.run(&line).ok();
    let pdf = folder.pdf("output/thrones/pdf/single-cards.pdf");
    let middle = |rank: usize| color_at(&pdf.render(rank * 2 - 2, 1.0), 0.5, 0.5);
    (1..=13)
        .filter(|&rank| is_near(middle(rank), color))
        .collect()
}

#[test]
fn thrones_takes_pictures_under_the_names_of_its_groups() {
    let folder = Folder::new();
    folder.write("own/yellow-2.png", plain(RED, ImageFormat::Png));
    folder.write("own/Yellow-5.png", plain(RED, ImageFormat::Png));
    folder.write("own/yellow-rank-5.png", plain(GREEN, ImageFormat::Png));
    for flag in ["--art", "--photos"] {
        assert_eq!(yellows_in(RED, &folder, flag), [4, 6, 13], "{flag}");
        assert_eq!(yellows_in(GREEN, &folder, flag), [5], "{flag}");
    }
}

#[test]
fn a_group_with_a_picture_that_the_deck_lacks_gets_a_warning() {
    let deck = "name = 't'\npicture_groups.all = ['owl']\n[[cards]]\nname = 'Card'";
    let run = Folder::with_deck(deck).run("check --strict").exits(1);
    run.says(&["`owl` matches no picture of the deck", "deck.toml:2"]);
}

/// The mean share of cyan, magenta and yellow that a page needs.
fn ink(page: &RgbImage) -> f64 {
    let total: f64 = page.iter().map(|&level| f64::from(255 - level)).sum();
    total / 255.0 / page.len() as f64
}

#[test]
fn low_ink_backs_take_less_ink_than_the_fronts_and_have_a_white_border() {
    let folder = Folder::new();
    folder
        .run("build --edition low-ink --only cards,backs")
        .ok();
    for game in GAMES {
        let sheet = |side| {
            folder
                .pdf(&format!("output/{game}-low-ink/{side}.pdf"))
                .render(0, 2.0)
        };
        assert!(ink(&sheet("backs")) < ink(&sheet("cards")), "{game}");

        folder
            .run(&format!("export pdf {game} --edition low-ink --bleed 0"))
            .ok();
        let cards = folder.pdf(&format!("output/{game}-low-ink/pdf/single-cards.pdf"));
        let back = cards.render(1, 4.0);
        let inked = crate::support::pixels::bounds_where(&back, |color| !is_near(color, WHITE));
        let [left, top, right, bottom] = inked.unwrap().map(|pixels| pixels / 4.0);
        let border = [left, top, 63.5 - right, 88.9 - bottom];
        assert!(border.iter().all(|&mm| mm > 5.0), "{game}: {border:?}");
    }
}

/// The text of one of a game's PDFs, with no spaces, since lines break anywhere.
fn letters_of(folder: &Folder, path: &str) -> String {
    let text = folder.pdf(&format!("output/{path}.pdf")).text();
    text.split_whitespace().collect()
}

#[test]
fn a_change_to_a_rule_shows_wherever_the_rule_is_printed() {
    for (game, rule) in [
        ("stool", "A giver draws the number offered."),
        ("stool", "Or else **draw** one."),
        ("thrones", "Specials beside it stay."),
        ("thrones", "**Put down** two cards."),
        ("snap", "the two who flipped them"),
    ] {
        let folder = Folder::new();
        folder.run(&format!("new mine --from {game}")).ok();
        for file in ["rules.md", "reference.md"] {
            assert!(!folder.text(&format!("mine/{file}")).contains(rule));
        }
        folder.edit("mine/deck.toml", rule, "Hop twice.");
        folder.run("build mine --sides duplex").ok();
        let large = "build mine --edition large-print --sides duplex --only cards";
        folder.run(large).ok();
        for file in [
            "mine/cards",
            "mine/rules",
            "mine/quick-reference",
            "mine-large-print/cards",
        ] {
            let letters = letters_of(&folder, file);
            assert!(letters.contains("Hoptwice."), "{rule} in {file}");
            assert!(
                !letters.contains(&rule.replace([' ', '*'], "")),
                "{rule} in {file}"
            );
        }
    }
}

#[test]
fn no_game_has_a_short_text_that_is_not_made_from_its_text() {
    for game in GAMES {
        let deck = std::fs::read_to_string(source(&format!("decks/{game}/deck.toml"))).unwrap();
        for line in deck.lines().filter(|line| line.contains("short = \"")) {
            assert!(line.contains("\"{{ ") && line.contains("text | "), "{line}");
        }
    }
}
