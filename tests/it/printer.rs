//! Calibration, printer profiles, and reprinting only what changed.

use image::ImageFormat;

use crate::support::pixels::{BLUE, RED, bounds_of, plain};
use crate::support::preview::Preview;
use crate::support::{Folder, assert_holds, source};

const RED_CARDS: &str = "name = 't'\n[card]\nlayout = 'red'\nback = 'red'\n[layouts.red]\nbackground = 'red'\n[[cards]]\nname = 'a'\ncount = 9";

#[test]
fn the_test_sheet_has_two_sides() {
    let folder = Folder::new();
    folder
        .run("calibrate --paper letter")
        .ok()
        .prints(&["calibration.pdf", "--save NAME"]);
    let pdf = folder.pdf("output/calibration.pdf");
    assert_eq!(pdf.pages(), 2);
    assert_holds(
        &pdf.text(),
        &[
            "170 mm across and 230 mm down",
            "Top",
            "Middle",
            "Bottom",
            "-10",
            "+10",
        ],
    );
}

#[test]
fn a_saved_profile_corrects_offset_and_scale_and_sets_the_paper() {
    let folder = Folder::with_deck(RED_CARDS);
    folder.run("calibrate --paper legal --save Home --top 2 --middle -1 --bottom 2 --across 168.3 --down 310").ok();
    assert_holds(
        &folder.text("config/cutdeck/printers/home.toml"),
        &["format = 1", "paper = \"legal\""],
    );
    folder
        .run("build --printer home --bleed 0 --marks none")
        .ok()
        .prints(&["Legal (from the printer profile"]);
    let [front, back] = ["cards", "backs"].map(|side| {
        bounds_of(
            &folder.pdf(&format!("output/t/{side}.pdf")).render(0, 5.0),
            RED,
        )
        .unwrap()
    });
    let block = (front[2] - front[0]) / 5.0;
    assert!((block - 2.0 * 88.9 / 0.99).abs() < 0.4, "{block}");
    assert!((back[0] - front[0] - 10.0).abs() <= 1.0 && (back[1] - front[1] + 5.0).abs() <= 1.0);
    folder.run("calibrate --list").ok().prints(&["home"]);
    folder
        .run("calibrate --save home --top 0 --middle 0 --bottom 0")
        .exits(1)
        .says(&["already exists"]);
    folder
        .run("calibrate --printer home --save home --top 1 --middle 0 --bottom 1")
        .ok()
        .prints(&["3.00 mm right"]);
}

#[test]
fn a_profile_in_format_1_opens_and_others_are_refused() {
    let folder = Folder::with_deck(RED_CARDS);
    let file = "config/cutdeck/printers/home.toml";
    let profile = "format = 1\npaper = 'a4'\nflip = 'short'\n[correction]\nback_offset_mm = [1.0, 0.5]\nback_rotation_degrees = 0.1\nscale = [1.0, 1.0]";
    folder
        .write(file, profile)
        .run("build --printer home")
        .ok()
        .prints(&["short edge"]);
    folder
        .run("build --printer hom")
        .exits(1)
        .says(&["did you mean `home`"]);
    folder
        .edit(file, "[1.0, 1.0]", "[nan, 1.0]")
        .run("build --printer home")
        .exits(1)
        .says(&["too large"]);
    folder
        .edit(file, "format = 1", "format = 2")
        .run("build --printer home")
        .exits(1)
        .says(&["format 2", "upgrade"]);
}

#[test]
fn changed_prints_only_the_difference() {
    let deck = "name = 't'\n[[cards]]\nname = 'Ant'\ncount = 2\n[[cards]]\nname = 'Bee'\ntext = 'old'\n[[cards]]\nname = 'Cat'\nart = 'cat.png'\n[[cards]]\nname = 'Dog'\ncount = 3";
    let folder = Folder::with_deck(deck);
    folder.write("cat.png", plain(RED, ImageFormat::Png));
    folder
        .run("build --changed")
        .exits(1)
        .says(&["no full build"]);
    folder.run("build").ok();
    let full = folder.read("output/t/cards.pdf");
    folder
        .edit(
            "deck.toml",
            "name = 'Dog'",
            "name = 'Dog'\nnote = 'not printed'",
        )
        .run("build --changed")
        .ok()
        .prints(&["No card has changed"]);

    folder
        .edit("deck.toml", "count = 2", "count = 5")
        .edit("deck.toml", "'old'", "'new'")
        .edit("deck.toml", "count = 3", "count = 1");
    folder
        .write("cat.png", plain(BLUE, ImageFormat::Png))
        .run("build --where name=Bee -o output --only backs")
        .ok();
    let run = folder.run("build --changed").ok().prints(&[
        "5 cards to reprint",
        "away: 1 x Bee",
        "away: 1 x Cat",
        "away: 2 x Dog",
    ]);
    assert!(!run.stdout.contains("x Ant"));
    let text = folder.pdf("output/t/cards-changed.pdf").text();
    assert_eq!(
        ["Ant", "Bee", "Cat", "Dog"].map(|name| text.matches(name).count()),
        [3, 1, 1, 0]
    );
    assert!(folder.has("output/t/backs-changed.pdf") && folder.read("output/t/cards.pdf") == full);
    folder.run("build").ok().prints(&[
        "Removed as out of date: backs-changed.pdf, backs-selected.pdf and cards-changed.pdf",
    ]);
}

#[test]
fn a_changed_font_is_a_change() {
    let folder = Folder::with_deck(
        "name = 't'\n[fonts]\nbody = 'f.ttf'\n[[cards]]\nname = 'a'\ntext = 'words'\n[[cards]]\nname = 'b'",
    );
    let font = |name: &str| std::fs::read(source("fonts").join(name)).unwrap();
    folder
        .write("f.ttf", font("NotoSans-Regular.ttf"))
        .run("build")
        .ok();
    folder
        .write("f.ttf", font("NotoSans-Bold.ttf"))
        .run("build --changed")
        .ok()
        .prints(&["1 card to reprint"]);
}

#[test]
fn a_back_offset_does_not_move_the_previews_marks_on_a_folded_sheet() {
    let folder = Folder::with_deck(&format!(
        "name = 't'\ncards = [{{ name = 'a', back = 'full' }}]\n[[layouts.full.items]]\n\
         text = '{}'\nwidth = '20mm'\nheight = '5mm'",
        "many words ".repeat(40)
    ));
    let save = "calibrate --paper a4 --save home --top 3 --middle 3 --bottom 3";
    folder.run(save).ok();
    let [plain, corrected] = ["--paper a4", "--printer home"].map(|options| {
        let state = Preview::start(&folder, &format!("--sides fold {options}")).state();
        state["deck"]["sheets"][0]["faults"][0]["area"].clone()
    });
    assert!(!plain.is_null());
    assert_eq!(plain, corrected);
}
