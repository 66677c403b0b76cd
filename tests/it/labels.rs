//! Braille labels: how they are made up, chosen and written.

use std::collections::BTreeSet;

use crate::support::{Folder, GAMES, assert_holds};

/// A deck called `t` with these cards, and then `more`.
fn deck(cards: &[&str], more: &str) -> Folder {
    let cards: Vec<String> = cards.iter().map(|card| format!("{{ {card} }}")).collect();
    let cards = cards.join(",\n");
    Folder::with_deck(&format!("name = 't'\ncards = [{cards}]\n{more}"))
}

/// The label of each card that is printed, having checked that it comes twice.
fn embossed(folder: &Folder, id: &str) -> Vec<String> {
    let file = folder.text(&format!("output/{id}/labels/labels.brf"));
    let labels: Vec<&str> = file.split_whitespace().collect();
    let mut once = Vec::new();
    for pair in labels.chunks(2) {
        assert_eq!(pair[0], pair[1]);
        once.push(pair[0].to_lowercase());
    }
    once
}

fn labels(folder: &Folder) -> Vec<String> {
    folder.run("export labels").ok();
    embossed(folder, "t")
}

#[test]
fn a_label_is_rank_then_suit_or_else_initials() {
    let cards = [
        "name = 'Axe Head'",
        "name = 'One', rank = 1, suit = 'hearts'",
        "name = 'Ten', rank = 10, suit = 'hearts', count = 2",
        "name = 'Twenty', rank = 20, suit = 'horns'",
        "name = 'King', rank = 'King', suit = 'horns'",
        "name = 'Knight', rank = 'Knight', suit = 'horns'",
        "name = 'Draw 2', suit = 'hearts'",
        "name = 'Forest'",
        "name = 'Fort'",
        "name = 'Épée'",
    ];
    let folder = deck(&cards, "suits = { hearts = {}, horns = {} }");
    let expected = [
        "ax", "ah", "xh", "xh", "bjo", "ko", "kno", "dbh", "fo", "fr", "ep",
    ];
    assert_eq!(labels(&folder), expected);

    std::fs::remove_dir_all(folder.path("output")).unwrap();
    folder
        .run("export labels --where name=Fort --copies 2")
        .ok();
    assert_eq!(embossed(&folder, "t"), ["fr", "fr"]);
}

#[test]
fn namesakes_that_differ_get_different_labels_on_pages_of_40_by_25() {
    let folder = deck(&["name = 'Ox', each = { power = '1..120' }"], "");
    let all = labels(&folder);
    assert_eq!(BTreeSet::from_iter(&all).len(), 120);
    assert!(all.iter().all(|label| label.len() <= 4));

    let file = folder.text("output/t/labels/labels.brf");
    let pages: Vec<&str> = file.split_terminator('\u{c}').collect();
    assert_eq!(pages.len(), 4);
    for page in pages {
        assert!(page.lines().count() <= 25 && page.ends_with("\r\n"));
        assert!(page.lines().all(|line| line.len() <= 40));
    }
}

#[test]
fn a_deck_chooses_labels_and_made_up_ones_keep_clear_of_them() {
    let cards = [
        "name = 'Farm'",
        "name = 'Mill', rank = 10",
        "name = 'Well'",
        "name = 'Well', description = 'By night'",
    ];
    let table = "[labels]\ntemplate = \"{{ 'r' ~ rank if rank }}\"\nnames = { Well = 'FA' }";
    assert_eq!(labels(&deck(&cards, table)), ["fr", "rx", "fa", "fa"]);
}

#[test]
fn labels_that_clash_or_cannot_be_written_are_errors() {
    let cards = [
        "name = 'Ox', text = 'Pull'",
        "name = 'Ox', text = 'Rest'",
        "name = 'Hen'",
    ];
    for (table, message) in [
        ("names.Ox = 'o'", "would share the braille label `o`"),
        (
            "template = \"{{ '1b' if text == 'Pull' else 'AB' if text }}\"",
            "label `ab`",
        ),
        ("names.Hen = 'h+'", "cannot hold '+'"),
        ("names.Hen = 'é'", "cannot hold 'é'"),
        ("names.Hen = 'chicken'", "limit of 6 cells"),
        ("names.Hem = 'h'", "did you mean `Hen`?"),
        ("template = '{{ nmae }}'", "nmae"),
    ] {
        let folder = deck(&cards, &format!("[labels]\n{table}"));
        let run = folder.run("export labels").exits(1);
        run.says(&[message, "deck.toml:6"]);
        assert!(!folder.has("output/t"));
    }
}

#[test]
fn names_in_another_script_are_numbered_until_the_deck_chooses() {
    let cards = ["name = 'Волк'", "name = 'Лиса'"];
    let folder = deck(&cards, "");
    let run = folder.run("export labels").ok();
    run.says(&["note", "no Latin letters", "[labels]"]);
    assert_eq!(embossed(&folder, "t"), ["a", "b"]);

    let folder = deck(&cards, "[labels.names]\n'Волк' = 'wo'\n'Лиса' = 'li'");
    assert_eq!(folder.run("export labels").ok().stderr, "");
}

#[test]
fn the_games_have_short_labels_and_a_tagged_list_in_large_print() {
    let folder = Folder::new();
    for (game, distinct) in GAMES.into_iter().zip([45, 37, 14]) {
        folder.run(&format!("export labels {game}")).ok();
        let all = embossed(&folder, game);
        assert_eq!(BTreeSet::from_iter(&all).len(), distinct);
        assert!(all.iter().all(|label| matches!(label.len(), 2 | 3)));
    }
    let list = folder.pdf("output/thrones/labels/labels.pdf");
    let pieces = [
        "106 labels for 53 cards",
        "top left",
        "Yellow 10 xy 2",
        "sk 8",
        "Every brown card ends in b.",
        "y 1-3-4-5-6",
    ];
    assert_holds(&list.text(), &pieces);
    assert!(list.count("/StructTreeRoot") > 0);
    let mut letters = (0..list.pages()).flat_map(|page| list.letters(page));
    assert!(letters.all(|letter| letter.size > 17.99));
}

#[test]
fn a_name_of_one_letter_and_a_figure_has_a_label() {
    let folder = Folder::with_deck("name = 't'\ncards = [{ name = 'A1' }, { name = 'A2' }]");
    folder.run("export labels").ok().prints(&["2 cards"]);
}
