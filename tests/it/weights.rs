//! A text item's `weight`. Each font's `A` is a bar as wide as its weight.

use crate::fonts::{assert_bars, assert_quiet, deck, printed};
use crate::support::Folder;
use crate::support::font::{GAP, Ink, TestFont};

fn deck_at(weight: &str, text: &str, fonts: &str) -> Folder {
    let folder = deck(text, fonts);
    folder.edit(
        "deck.toml",
        "padding",
        &format!("weight = {weight}, padding"),
    );
    folder
}

fn variable(weight: &str, text: &str) -> Folder {
    let folder = deck_at(weight, text, "body = 'own.ttf'");
    folder.write("own.ttf", TestFont::variable().bytes());
    folder
}

#[test]
fn a_variable_font_takes_any_weight_and_bold_is_bolder_still() {
    let cases = [
        ("250", "A", 250),
        ("'Semi-Bold'", "A", 600),
        ("'{{ 400 + 55 }}'", "AA", 455 + GAP + 455),
        ("250", "**A**", 550),
        ("700", "A**A**", 700 + GAP + 900),
    ];
    for (weight, text, width) in cases {
        let folder = variable(weight, text);
        assert_quiet(folder.run("check"));
        assert_bars(&folder, width);
    }
}

#[test]
fn text_is_measured_at_its_weight() {
    let size = |weight| printed(&variable(weight, "AAAAAA")).letters(0)[0].size;
    assert!((size("100") - 50.0).abs() < 0.01);
    // Six ems in 64 mm.
    assert!((size("900") - 30.25).abs() < 0.3);
}

#[test]
fn a_static_family_gives_its_nearest_face() {
    let cases = [
        ("280", "A", 300),
        ("640", "A", 600),
        ("300", "**A**", 600),
        ("500", "A", 400),
    ];
    for (weight, text, width) in cases {
        let folder = deck_at(weight, text, "body = 'Bars-Regular.ttf'");
        for (name, weight) in [
            ("Light", 300),
            ("Regular", 400),
            ("Semibold", 600),
            ("Bold", 700),
        ] {
            let font = TestFont {
                weight,
                ..TestFont::of(&[('A', Ink::Bar(weight))])
            };
            folder.write(&format!("Bars-{name}.ttf"), font.bytes());
        }
        assert_quiet(folder.run("check"));
        assert_bars(&folder, width);
    }
}

#[test]
fn a_family_with_nothing_near_gets_a_note_that_can_be_followed() {
    let folder = deck_at("'thin'", "A", "");
    let run = folder.run("check --strict").ok();
    run.says(&["note", "no weight near 100", "set weight = 400"]);
    folder.edit("deck.toml", "'thin'", "400");
    assert_quiet(folder.run("check"));
}

#[test]
fn a_weight_off_the_scale_is_an_error() {
    for weight in ["50", "1000", "'fat'", "true"] {
        let run = deck_at(weight, "A", "").run("check").exits(1);
        run.says(&["is not a weight", "100 to 900", "semibold"]);
    }
}
