//! Styles that decks share through `include`, and drawings picked from a sheet of them.

use image::{ImageFormat, RgbImage};

use crate::support::pixels::{BLUE, GREEN, RED, WHITE, assert_color, bounds_of, plain};
use crate::support::{Folder, source};

const STYLE: &str = r#"
card = { layout = "house", back = "none", size = "50x50", unread = 1 }
suits.fire = { color = "blue", symbol = "art/mark.png" }
icons.coin = "art/mark.png"
fonts = { body = "Own.ttf", spare = "Own.ttf" }

[layouts.house]
background = "{{ suit_color }}"
items = [
  { id = "logo", picture = "art/mark.png", width = "50%", height = "50%" },
  { id = "art", picture = "{{ art }}", x = "50%", width = "50%", height = "50%" },
  { id = "text", text = "{coin}", y = "60%", x = "10%", height = "20%" },
]
"#;

/// A deck in `game`, beside the style in `shared`. Its `more` keys come first.
fn deck(more: &str) -> Folder {
    let folder = Folder::new();
    let card = "cards = [{ name = 'a', suit = 'fire', art = 'mark.png' }]";
    let include = "include = ['../shared/style.toml']";
    folder.write(
        "game/deck.toml",
        format!("name = 't'\n{include}\n{card}\n{more}"),
    );
    folder.write(".git/HEAD", "");
    folder.write("shared/style.toml", STYLE);
    folder.write("shared/art/mark.png", plain(RED, ImageFormat::Png));
    folder.write("shared/Own.ttf", std::fs::read(source(FONT)).unwrap());
    for place in ["game", "pictures"] {
        folder.write(&format!("{place}/mark.png"), plain(GREEN, ImageFormat::Png));
    }
    folder
}

const FONT: &str = "fonts/NotoSans-Regular.ttf";

fn first_card(folder: &Folder, deck: &str) -> RgbImage {
    folder.run(&format!("export pdf {deck} --bleed 0")).ok();
    folder.pdf("output/t/pdf/single-cards.pdf").render(0, 2.0)
}

#[test]
fn paths_start_from_the_file_that_writes_them() {
    for more in ["", "art_folder = '../pictures'"] {
        let card = first_card(&deck(more), "game");
        assert_color(&card, 0.25, 0.25, RED);
        assert_color(&card, 0.75, 0.25, GREEN);
        assert_color(&card, 0.75, 0.9, BLUE);
    }
}

#[test]
fn the_deck_wins_and_may_extend_the_layout_that_it_replaces() {
    let folder = deck(
        "suits.fire.color = 'white'
         layouts.house = { extends = 'house', items = [{ id = 'logo', if = false }] }",
    );
    let card = first_card(&folder, "game");
    assert_color(&card, 0.25, 0.25, WHITE);
    assert_color(&card, 0.75, 0.25, GREEN);
}

#[test]
fn includes_nest_and_later_ones_win() {
    let folder = deck("");
    folder.edit("game/deck.toml", "../shared/style.toml", "../all.toml");
    folder.write("all.toml", "include = ['shared/style.toml', 'red.toml']");
    folder.write("red.toml", "suits.fire.color = 'red'");
    let card = first_card(&folder, "game");
    assert_color(&card, 0.25, 0.25, RED);
    assert_color(&card, 0.75, 0.9, RED);
}

#[test]
fn faults_of_an_include_are_told_at_their_place() {
    let cases = [
        ("include = 'style.toml'", "includes itself"),
        ("include = '../game/deck.toml'", "includes itself"),
        ("include = 'styel.toml'", "did you mean `style.toml`"),
        ("name = 'other'", "an included file cannot set `name`"),
        ("format = 9", "format 9"),
        ("vars = 'open", "invalid TOML"),
    ];
    for (line, message) in cases {
        let folder = deck("");
        folder.write("shared/style.toml", format!("{line}\n{STYLE}"));
        folder
            .run("check game")
            .exits(1)
            .says(&[message, "style.toml:1"]);
    }
}

const SHEET: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:l="http://www.w3.org/1999/xlink"
    width="10" height="10" style="display: none" fill="blue">
  <style>.hot { fill: url(#fire) }</style>
  <linearGradient id="stops"><stop stop-color="red"/></linearGradient>
  <linearGradient id="fire" l:href="#stops"/>
  <symbol id="flag" viewBox="10 10 20 20"><title>A flag</title>
    <rect x="10" y="10" width="10" height="20"/></symbol>
  <g transform="translate(500 500) scale(2 1)" style="fill: red; display: none">
    <rect id="bar" width="10" height="10"/>
    <g id="pair"><use l:href="#bar"/><rect y="10" width="10" height="10" fill="blue"/></g>
  </g>
  <circle id="Ember" class="hot" cx="-40" r="3"/>
  <g id="nothing"/>
</svg>"##;

fn picking(id: &str) -> Folder {
    let folder = Folder::with_deck(&format!(
        "name = 't'
         layouts.own.items = [{{ picture = '{{{{ art }}}}' }}]
         cards = [{{ name = 'a', size = '50x50', layout = 'own', art = 'sheet.svg#{id}' }}]"
    ));
    folder.write("sheet.svg", SHEET);
    folder
}

#[test]
fn an_id_picks_one_drawing_with_all_that_it_inherits() {
    let cases = [
        ("flag", BLUE, [0.0, 0.0, 50.0, 100.0]),
        ("bar", RED, [0.0, 25.0, 100.0, 75.0]),
        ("pair", BLUE, [0.0, 50.0, 100.0, 100.0]),
        ("pair", RED, [0.0, 0.0, 100.0, 50.0]),
        ("Ember", RED, [0.0, 0.0, 100.0, 100.0]),
    ];
    for (id, color, expected) in cases {
        let found = bounds_of(&first_card(&picking(id), ""), color).unwrap();
        let is_near = found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() <= 1.0);
        assert!(is_near, "{id}: {found:?}");
    }
}

#[test]
fn a_picked_drawing_is_named_for_its_id() {
    let folder = picking("flag");
    let listed = &folder.run("art --json").ok().json()[0];
    assert_eq!(listed["name"], "flag");
    assert_eq!(listed["description"], "A flag");
    folder.write("own/flag.png", plain(GREEN, ImageFormat::Png));
    assert_color(&first_card(&folder, "--art own"), 0.75, 0.5, GREEN);
}

#[test]
fn a_wrong_id_is_an_error_and_a_file_may_have_a_hash_in_its_name() {
    let folder = picking("falg");
    folder
        .run("check")
        .exits(1)
        .says(&["no drawing with the id `falg`", "`flag`"]);
    folder.write("sheet.svg#falg", plain(GREEN, ImageFormat::Png));
    assert_color(&first_card(&folder, ""), 0.5, 0.5, GREEN);
    picking("nothing")
        .run("check")
        .exits(1)
        .says(&["draws nothing"]);
}

#[test]
fn line_icons_that_leave_their_strokes_to_a_web_page_get_a_warning() {
    let folder = picking("cross");
    let symbol = "<symbol id='cross' viewBox='0 0 9 9'><line x2='9' y2='9'/></symbol>";
    let sheet = format!("<svg xmlns='http://www.w3.org/2000/svg'>{symbol}</svg>");
    folder.write("sheet.svg", sheet);
    folder
        .run("check --strict")
        .exits(1)
        .says(&["have no stroke"]);
    folder.edit("sheet.svg", "<svg", "<svg stroke='blue'");
    folder.run("check --strict").ok();
    assert_color(&first_card(&folder, ""), 0.5, 0.5, BLUE);
}
