//! `build --draft`: faults are marked on their cards, and the build does not count.

use crate::support::pixels::bounds_of;
use crate::support::{Folder, assert_holds};

const MARK: [u8; 3] = [204, 0, 0];

fn deck() -> Folder {
    let long = "Many words. ".repeat(90);
    Folder::with_deck(&format!(
        r#"name = "t"
        card = {{ layout = "own", size = "80x80", back = "none" }}
        icons.coin = "coin.svg"
        cards = [
          {{ name = "Long", text = "First {long}" }},
          {{ name = "Lost", art = "lost.png", text = "Pay a {{coin}}" }},
          {{ name = "Sound", text = "All is well" }},
        ]
        layouts.own.items = [
          {{ picture = "{{{{ art }}}}", x = "10mm", y = "10mm", width = "60mm", height = "20mm" }},
          {{ text = "{{{{ text }}}}", x = "10mm", y = "40mm", width = "60mm", height = "30mm" }},
        ]"#
    ))
}

#[test]
fn a_draft_prints_in_spite_of_overflow_and_missing_art() {
    let folder = deck();
    folder.run("build").exits(1).says(&["--draft"]);
    let run = folder.run("build --draft").ok().prints(&["draft"]);
    run.says(&["warning: overflow", "warning: cannot find `lost.png`"]);
    let text = folder.pdf("output/t/cards.pdf").text();
    let expected = [
        "DRAFT",
        "First Many words.",
        "overflow",
        "lost.png",
        "All is well",
    ];
    assert_holds(&text, &expected);
}

#[test]
fn each_fault_is_framed_where_it_is() {
    let folder = deck();
    folder.edit("deck.toml", "Pay a {coin}", "Pay");
    let marked = |name: &str| {
        let sheet = "--paper 100x100 --margin 0 --marks none";
        folder
            .run(&format!("build --draft --where name={name} {sheet}"))
            .ok();
        bounds_of(&folder.pdf("output/t/cards.pdf").render(0, 6.0), MARK)
    };
    for (name, expected) in [("Long", [20, 50, 80, 80]), ("Lost", [20, 20, 80, 40])] {
        let found = marked(name).unwrap();
        assert_eq!(found.map(|side| (side / 6.0).round() as i32), expected);
    }
    assert_eq!(marked("Sound"), None);
}

#[test]
fn a_draft_is_no_full_build() {
    let folder = Folder::with_deck("name = 't'\ncards = [{ name = 'One' }, { name = 'Two' }]");
    folder.run("build --draft").ok();
    folder
        .run("build --changed")
        .exits(1)
        .says(&["no full build"]);

    folder.run("build").ok();
    assert!(!folder.pdf("output/t/cards.pdf").text().contains("DRAFT"));
    folder.edit("deck.toml", "Two", "Three");
    folder.run("build --draft").ok();
    folder
        .run("build --changed")
        .ok()
        .prints(&["1 card to reprint"]);
}

#[test]
fn a_draft_still_stops_at_a_fault_that_is_on_no_card() {
    let folder = deck();
    folder.edit(
        "deck.toml",
        "icons.coin",
        "checks = [{ total = 9 }]\nicons.coin",
    );
    folder.run("build --draft").exits(1);
    assert!(!folder.has("output"));
}

#[test]
fn a_fault_that_a_card_has_many_times_gets_one_tag() {
    let folder = deck();
    folder.edit("deck.toml", "{ picture =", "{ repeat = 9, picture =");
    folder.run("build --draft --where name=Lost").ok();
    let text = folder.pdf("output/t/cards.pdf").text();
    assert_eq!(text.matches("lost.png").count(), 1);
}
