//! The tuck box: its measures, its pieces, and what is printed on it.

use crate::support::pdf::Pdf;
use crate::support::pixels::{bounds_of, bounds_where};
use crate::support::{Folder, assert_holds};

const RED: [u8; 3] = [160, 0, 0];

/// A red box called `t`, with these top-level keys and this many cards.
fn deck(keys: &str, count: u32) -> Folder {
    Folder::with_deck(&format!(
        "name = 't'\ntheme.color = '#A00000'\n{keys}\n[[cards]]\nname = 'a'\ncount = {count}"
    ))
}

fn box_of(folder: &Folder) -> Pdf {
    let id = folder.names("output").remove(0);
    folder.pdf(&format!("output/{id}/box/box.pdf"))
}

/// Every letter, without the spaces, since turned words are not read as lines.
fn letters(pdf: &Pdf) -> String {
    let all = (0..pdf.pages()).flat_map(|page| pdf.letters(page));
    let text: String = all.map(|letter| letter.text).collect();
    text.replace(' ', "")
}

#[test]
fn the_walls_and_lids_are_sized_from_the_count_and_the_stock() {
    let folder = deck("", 40);
    for (thickness, depth) in [("0.25", 11.5), ("0.5", 21.5)] {
        let run = folder.run(&format!("export box --thickness {thickness}"));
        run.ok().prints(&[
            "1 piece on 1 sheet",
            &format!("65 x 90.4 mm inside, and {depth} mm deep for 40 cards of {thickness} mm."),
        ]);
        let red = bounds_of(&box_of(&folder).render(0, 4.0), RED).unwrap();
        let [left, top, right, bottom] = red.map(|pixels| pixels / 4.0);
        let bleed = 4.0;
        assert!((right - left - bleed - 2.0 * (65.0 + depth)).abs() < 1.0);
        assert!((bottom - top - bleed - 90.4 - 2.0 * (depth - 0.3)).abs() < 1.0);
    }
}

#[test]
fn a_sleeve_sets_the_walls_whichever_way_up_it_is_given() {
    let folder = deck("", 40);
    for sleeve in ["66x91mm", "91x66"] {
        let run = folder.run(&format!("export box --sleeve {sleeve}")).ok();
        run.prints(&["67.5 x 92.5 mm inside, and 25.5 mm deep for 40 cards of 0.6 mm."]);
        let [left, _, right, _] = bounds_of(&box_of(&folder).render(0, 4.0), RED).unwrap();
        assert!(((right - left) / 4.0 - 4.0 - 2.0 * (67.5 + 25.5)).abs() < 1.0);
    }
    let run = folder.run("export box --sleeve 59x92mm").exits(1);
    run.says(&["does not fit", "--sleeve 66x91mm"]);
    let landscape = deck("card.size = '3.5x2.5in'", 40);
    let run = landscape.run("export box --sleeve 66x91mm --thickness 0.5");
    run.ok()
        .prints(&["92.5 x 67.5 mm inside, and 21.5 mm deep"]);
}

#[test]
fn tokens_are_not_called_cards_and_lie_side_by_side() {
    let tokens = "[[cards]]\nname = 'b'\nkind = 'marker'\ncount = 8\nlayout = 'dot'\n\
                  back = 'none'\nsize = { shape = 'circle', width = '25mm' }";
    let folder = deck(
        &format!("layouts.dot = {{ background = 'red', items = [] }}\n{tokens}"),
        40,
    );
    let run = folder.run("export box --thickness 0.5").ok();
    run.prints(&["22.5 mm deep for 40 cards of 0.5 mm and 8 tokens in 2 layers"]);
    assert_holds(&letters(&box_of(&folder)), &["40cards+8tokens"]);
}

#[test]
fn the_depth_holds_the_leaflet() {
    let folder = deck("rules = 'rules.md'", 40);
    for (breaks, pages, depth) in [(1, 4, "12.4"), (60, 8, "12.6")] {
        let rules = "# T\n\n".to_owned() + &"Play a card.\n\n".repeat(breaks);
        folder.write("rules.md", rules);
        let run = folder.run("export leaflet").ok();
        run.prints(&[&format!("{pages} pages")]);
        folder.run("export box --thickness 0.25").ok().prints(&[
            &format!("{depth} mm deep"),
            &format!("a leaflet of {pages} pages"),
        ]);
    }
}

#[test]
fn the_depth_holds_only_the_extras_that_are_printed_and_the_rear_counts_none() {
    let folder = Folder::new();
    let run = folder.run("export box stool").ok();
    run.prints(&["23.16 mm deep for 56 cards of 0.32 mm, 7 extras and a leaflet"]);
    assert_holds(&letters(&box_of(&folder)), &["56cards"]);

    // `build --where` prints no extras, so its box needs no room for any.
    let part = folder.run("export box stool --where kind=value").ok();
    part.prints(&["deep for 28 cards of 0.32 mm and a leaflet"]);
}

#[test]
fn a_large_box_comes_in_two_labelled_pieces_within_the_margins() {
    for (size, count, sheets) in [("jumbo", 56, 1), ("tarot", 150, 2), ("poker", 300, 2)] {
        for paper in ["a4", "letter"] {
            let folder = deck(&format!("card.size = '{size}'"), count);
            let run = folder.run(&format!("export box --paper {paper}")).ok();
            run.prints(&[&format!("2 pieces on {sheets} sheet")]);
            let pdf = box_of(&folder);
            assert_eq!(pdf.pages(), sheets);
            assert_holds(&letters(&pdf), &["GlueinsidesideA", "GlueinsidesideB"]);

            let (width, height) = pdf.size_mm();
            for page in 0..pdf.pages() {
                let ink = bounds_where(&pdf.render(page, 2.0), |color| color != [255; 3]);
                let [left, top, right, bottom] = ink.unwrap().map(|pixels| pixels / 2.0);
                let least = left.min(top).min(width - right).min(height - bottom);
                // Only bleed may enter the margin.
                assert!(least > 6.35 - 2.5, "{size} on {paper}");
            }
        }
    }
}

#[test]
fn a_half_that_does_not_fit_is_an_error() {
    let run = deck("", 40).run("export box --thickness 4").exits(1);
    run.says(&["does not fit on A4", "even in two pieces", "--paper a3"]);
}

#[test]
fn the_name_is_on_five_faces_with_the_facts_and_the_rules_opening() {
    let folder = Folder::new();
    assert_eq!(folder.run("export box thrones").ok().stderr, "");
    let letters = letters(&box_of(&folder));
    assert_eq!(letters.matches("ThroneRoom").count(), 5);
    assert_holds(
        &letters,
        &[
            "2–10players",
            "Age8+",
            "15–30min",
            "Beatthecardonthetoilet",
            "Thereisonlyonethrone",
            "52+1cards",
        ],
    );
}

#[test]
fn a_large_print_box_has_nothing_under_18_pt() {
    let folder = Folder::new();
    let run = folder.run("export box stool --edition large-print").ok();
    assert_eq!(run.stderr, "");
    let pdf = box_of(&folder);
    assert_holds(&letters(&pdf), &["Matchthecolour", "Age6+", "56cards"]);
    for letter in pdf.letters(0) {
        assert!(letter.size > 17.99, "{letter:?}");
    }
}

#[test]
fn another_language_gets_its_own_words_or_none() {
    let polish = "name = 'Gra'\nlanguage = 'pl'\ngame.players = '2..4'\n\
                  cards = [{ name = 'a', count = 12 }]\n";
    let own = "words = { players = '{n} graczy', cards = '{n} kart' }";
    for (words, expected) in [("", &["×12"][..]), (own, &["2–4graczy", "12kart"])] {
        let folder = Folder::with_deck(&format!("{polish}{words}"));
        folder.run("export box").ok();
        let letters = letters(&box_of(&folder));
        assert_holds(&letters, expected);
        assert!(!letters.contains("players") && !letters.contains("cards"));
    }
}

#[test]
fn letters_that_no_font_has_are_reported() {
    let folder = deck("description = '動物'", 3);
    let run = folder.run("export box").ok();
    run.says(&["warning", "which the box leaves out", "fallback"]);
}

#[test]
fn words_that_have_no_room_are_reported() {
    let folder = deck(&format!("description = '{}'", "word ".repeat(900)), 3);
    let name = format!("name = '{}'", "Long name ".repeat(18));
    folder.edit("deck.toml", "name = 't'", &name);
    folder.run("export box").ok().says(&[
        "no room for the description",
        "no room for the name on its sides",
    ]);
}
