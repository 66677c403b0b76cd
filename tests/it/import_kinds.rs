//! `new --from FILE --as KIND`, and the built-in layouts that its decks extend.

use image::{ImageFormat, Rgb, RgbImage};

use crate::importing::{Imported, assert_lacks, assert_prints};
use crate::support::pixels::{bounds_of, encoded, plain};
use crate::support::{Folder, assert_holds};

const RED: [u8; 3] = [220, 30, 30];
const GREEN: [u8; 3] = [20, 170, 60];

const PETS: &str = "\
Name,Age,Top speed,Cuddliness,Naughtiness,Description
Rex,4,31 km/h,85,92,Eats socks.
Old Tom,6,48 km/h,70,,Sleeps all day.
Bo,2,9 km/h,20,30,
";

fn with_pictures(pictures: &[(&str, [u8; 3])]) -> Folder {
    let folder = Folder::new();
    for (path, color) in pictures {
        folder.write(path, plain(*color, ImageFormat::Png));
    }
    folder
}

fn shows(deck: &Imported, side: &str, color: [u8; 3]) -> bool {
    let pdf = deck.folder.pdf(&format!("output/game/{side}.pdf"));
    bounds_of(&pdf.render(0, 2.0), color).is_some()
}

fn made_as(kind: &str, file: &str, text: &str) -> Imported {
    Imported::within(Folder::new(), file, text, &["--as", kind])
}

#[test]
fn the_deck_is_short_and_names_the_other_kinds() {
    let deck = Imported::of("pets.csv", PETS);
    assert!(deck.folder.text("game/deck.toml").lines().count() <= 30);
    assert_holds(&deck.made.stdout, &["`game`", "--as trumps", "--as flash"]);
    assert_lacks(&deck.made.stdout, &["--as finished"]);
}

#[test]
fn cutdecks_own_headings_get_corner_indices() {
    let deck = Imported::of("a.csv", "Name,Rank,Suit,Id\nImp,7,Fire,x1\nEel,4,Sea,x2\n");
    assert_eq!(deck.fronts().matches('7').count(), 2);
    assert_prints(&deck.fronts(), &["Fire", "Sea"]);
    let advised = "let.small_print = \"{{ [id] }}\"";
    assert_holds(&deck.made.stdout, &[advised]);
    deck.folder
        .edit("game/deck.toml", "let.small_print = []", advised);
    deck.folder.run("build game").ok();
    assert_prints(&deck.fronts(), &["Fire · x1"]);
}

#[test]
fn the_pixels_of_art_are_left_for_check() {
    let folder = Folder::new();
    let tiny = RgbImage::from_pixel(20, 20, Rgb(RED));
    folder.write("rex.png", encoded(&tiny, ImageFormat::Png));
    folder.write("a.csv", "Name,Art,Age,Legs\nRex,rex.png,4,4\nBo,,2,2\n");
    let made = folder.run("new game --from a.csv --as trumps").ok();
    assert_lacks(&made.stderr, &["dpi"]);
    assert_holds(&folder.run("check game").stderr, &["dpi"]);

    folder.write("rex.png", "not a picture");
    let broken = folder.run("new broken --from a.csv --as trumps");
    broken.exits(1).says(&["rex.png"]);
}

#[test]
fn a_stat_with_a_long_heading_is_a_box_like_the_others() {
    let fronts = Imported::of("pets.csv", PETS).fronts();
    assert_prints(&fronts, &["85 Cuddliness", "92 Naughtiness"]);
}

#[test]
fn trumps_have_photos_every_row_and_rules() {
    let folder = with_pictures(&[
        ("art/rex.png", RED),
        ("art/old-tom.png", GREEN),
        ("art/spare.png", RED),
    ]);
    let deck = Imported::within(folder, "pets.csv", PETS, &["--as", "trumps"]);
    let rows = [
        "Top speed 31 km/h Cuddliness 85",
        "Naughtiness –",
        "Eats socks.",
    ];
    assert_prints(&deck.fronts(), &rows);
    assert!(shows(&deck, "cards", RED) && shows(&deck, "cards", GREEN));
    assert_holds(
        &deck.made.stdout,
        &[
            "spare.png (pictures that no card shows)",
            "1 missing picture",
        ],
    );
    assert!(!deck.folder.has("game/art/spare.png"));
    let rules = deck.folder.pdf("output/game/rules.pdf").text();
    assert_prints(&rules, &["Shuffle the 3 cards", "highest number wins"]);
    deck.folder
        .run("check game --edition large-print --strict")
        .ok();
}

#[test]
fn a_kind_that_cannot_suit_names_those_that_do() {
    let folder = Folder::new();
    folder.write("a.txt", "Juggling\nA goose\n");
    for kind in ["trumps", "flash", "finished"] {
        let run = folder.run(&format!("new game --from a.txt --as {kind}"));
        assert_holds(&run.stderr, &["which needs", "--as list", "--as memory"]);
        assert!(!folder.has("game"));
    }
}

#[test]
fn each_kind_uses_or_lists_every_column() {
    let sheet = "Name,Text,Weight\nImp,Steal a coin.,3\nEel,Swim away.,4\n";
    let flash = made_as("flash", "a.csv", sheet);
    assert_lacks(&flash.fronts(), &["Steal"]);
    assert_prints(&flash.backs(), &["Steal a coin.", "Weight: 3"]);

    let list = made_as("list", "a.csv", sheet);
    assert_prints(&list.fronts(), &["Imp", "Swim away."]);
    assert_holds(&list.made.stdout, &["Weight (no place"]);

    let memory = made_as("memory", "a.csv", sheet);
    assert_eq!(memory.fronts().matches("Imp").count(), 2);
    assert_holds(&memory.made.stdout, &["Text and Weight (no place"]);

    let game = made_as("game", "a.csv", "Question,Answer\nHeron,Reiher\nOwl,Eule\n");
    assert_prints(&game.fronts(), &["Heron", "Reiher"]);
}

#[test]
fn a_picture_goes_in_front_and_its_word_behind() {
    for (file, text) in [
        ("a.csv", "Front,Back\ncat.png,Cat\nold_dog.png,Old dog\n"),
        ("a.txt", "Cat\nOld dog\n"),
    ] {
        let folder = with_pictures(&[("cat.png", RED), ("old_dog.png", GREEN)]);
        let deck = Imported::within(folder, file, text, &[]);
        assert!(shows(&deck, "cards", RED) && shows(&deck, "cards", GREEN));
        assert!(!shows(&deck, "backs", RED));
        assert_lacks(&deck.fronts(), &["Cat", "dog"]);
        assert_prints(&deck.backs(), &["Cat", "Old dog"]);
    }
}

#[test]
fn the_picture_of_an_answer_stays_behind() {
    for answer in ["Cat", "cat.png"] {
        let sheet = format!("Question,Answer\nWho purrs?,{answer}\n");
        let deck = Imported::within(with_pictures(&[("cat.png", RED)]), "a.csv", &sheet, &[]);
        assert!(shows(&deck, "backs", RED) && !shows(&deck, "cards", RED));
    }
}

#[test]
fn rows_of_pictures_with_counts_are_asked_about_and_can_be_finished_cards() {
    let folder = Folder::new();
    for (path, color) in [("images/elm.png", RED), ("images/b.png", GREEN)] {
        let picture = RgbImage::from_pixel(750, 1050, Rgb(color));
        folder.write(path, encoded(&picture, ImageFormat::Png));
    }
    let sheet = "Image,Qty,Back\nelm.png,3,b.png\n";
    for unsettled in [sheet, "Name,Text\nElm,Give shade.\n"] {
        folder.write("a.csv", unsettled);
        let asked = folder.run("new game --from a.csv").exits(1);
        asked.says(&["--as finished", "--as game"]);
    }
    assert!(!folder.has("game"));

    let deck = Imported::within(folder, "a.csv", sheet, &["--as", "finished"]);
    assert_eq!(deck.total(), 3);
    assert!(shows(&deck, "cards", RED) && shows(&deck, "backs", GREEN));

    deck.folder
        .write("b.csv", format!("{sheet}ash.png,1,b.png\n"));
    let run = deck.folder.run("new b --from b.csv --as finished");
    assert_holds(&run.stderr, &["a picture for ash.png"]);
}

#[test]
fn a_deck_list_gives_its_counts_unless_it_is_called_a_list() {
    let text = "Trees:\n3 Fern\n4 Elm, the Old (M21) 159\n2 Ash\n";
    let deck = Imported::of("a.txt", text);
    assert_eq!(deck.total(), 9);
    assert_eq!(deck.fronts().matches("Fern").count(), 3);
    assert_lacks(&deck.fronts(), &["3 Fern", "M21", "Trees"]);
    assert_holds(&deck.made.stdout, &["Trees: (headings)"]);
    assert_prints(&made_as("list", "a.txt", text).fronts(), &["3 Fern"]);
}

#[test]
fn the_size_that_is_asked_for_is_kept() {
    let flags = ["--card-size", "70x40mm"];
    let deck = Imported::within(Folder::new(), "a.csv", "Front,Back\nOwl,Eule\n", &flags);
    assert_holds(&deck.folder.text("game/deck.toml"), &["size = \"70x40mm\""]);
}

#[test]
fn short_facts_come_before_a_long_text() {
    let text = "Roll for the road and the weather. ".repeat(70);
    let spell =
        format!(r#"[{{"name": "Walk", "range": "10 paces", "uses": 3, "desc": "{text}"}}]"#);
    let deck = Imported::of("a.json", &spell);
    assert_prints(&deck.fronts(), &["Range: 10 paces", "Uses"]);
    assert_prints(&deck.backs(), &["weather"]);
}

#[test]
fn a_column_of_colour_codes_wins_over_their_names() {
    let sheet = "Name,Color,HtmlColor,Text\nFern,Green,#14AA3C,Grow.\nPlum,Purple,#DC1E1E,Fall.\n";
    let deck = Imported::of("a.csv", sheet);
    assert!(shows(&deck, "cards", GREEN) && shows(&deck, "cards", RED));
    assert_prints(&deck.fronts(), &["Purple"]);
    assert_holds(&deck.made.stdout, &["HtmlColor"]);
}

#[test]
fn marked_answers_give_choices_and_the_right_one() {
    let quiz = r#"[{"q": "Legs of a hen?", "answers": [{"answer": "Two", "t": 1}, {"answer": "Six", "t": 0}]},
        {"q": "Legs of a cow?", "answers": [{"answer": "Ten", "t": 0}, {"answer": "Four", "t": 1}]}]"#;
    let deck = Imported::of("a.json", quiz);
    assert_prints(&deck.fronts(), &["hen? Two Six", "cow? Ten Four"]);
    assert_prints(&deck.backs(), &["Two", "Four"]);
    assert_lacks(&deck.backs(), &["Six", "Ten", "answer"]);
}

#[test]
fn objects_are_taken_apart_or_left_out() {
    let beasts = r#"[{"name": "Bear", "image": {"name": "b.png", "alt": "A photo"},
        "properties": [{"id": 1, "name": "speed", "value": 6}, {"id": 2, "name": "size", "value": 8}],
        "actions": [{"name": "Bite", "desc": "Deals two wounds.", "dice": {"sides": 6}}],
        "drops": [{"odds": 3, "table": "fur"}]},
        {"name": "Moth", "stats": {"luck": 7}, "properties": []}]"#;
    let deck = Imported::within(with_pictures(&[("img/b.png", RED)]), "a.json", beasts, &[]);
    let fronts = deck.fronts();
    assert_prints(
        &fronts,
        &["6 Speed", "8 Size", "7 Luck", "Bite: Deals two wounds."],
    );
    assert_lacks(&fronts, &["odds", "fur", "sides", "photo", "value"]);
    assert!(shows(&deck, "cards", RED));
    assert_holds(&deck.made.stdout, &["image.alt", "actions.dice", "drops"]);
}

#[test]
fn columns_that_are_named_like_the_layouts_own_names_print() {
    let sheet = "Name,Part,Words,Large,Tight,Text\nImp,left wing,no more,quite so,not very,Fly.\n";
    let fronts = made_as("game", "a.csv", sheet).fronts();
    let facts = [
        "Part: left wing",
        "Words: no more",
        "Large: quite so",
        "Tight: not very",
    ];
    assert_prints(&fronts, &facts);
}

#[test]
fn a_decks_own_layout_wins_over_a_built_in_one() {
    let folder = Folder::with_deck(
        "name = 't'\ncards = [{ name = 'Imp', layout = 'game' }, \
           { name = 'Eel', layout = 'flash-front', back = 'flash-back' }]\n\
         layouts.game.items = [{ text = 'Own {{ name }}', padding = '9mm' }]\n\
         layouts.flash-front.items = [{ text = 'Question', padding = '9mm' }]\n",
    );
    folder.run("build").ok();
    assert_prints(
        &folder.pdf("output/t/cards.pdf").text(),
        &["Own Imp", "Question"],
    );
    let backs = folder.pdf("output/t/backs.pdf").text();
    assert_prints(&backs, &["Eel"]);
    assert_lacks(&backs, &["Question"]);
}

#[test]
fn headings_may_be_emoji() {
    let rows = "Name,\u{2601}\u{fe0f},\u{1f6e0}\u{fe0f}2\nOak,41,52\nElm,43,54\n";
    let folder = Folder::new();
    folder.write("c.csv", rows);
    folder.run("new game --from c.csv").ok();
    folder.run("build game").ok();
    assert_holds(&folder.pdf("output/game/cards.pdf").text(), &["41", "54"]);
}

#[test]
fn cards_that_lie_two_lists_deep_are_asked_about() {
    let items = String::from_iter((0..30).map(|number| format!("          - Dare {number}\n")));
    let folder = Folder::new();
    let top = "sets:\n  - name: Basics\n    groups:\n      - name: Red\n        items:\n";
    folder.write("c.yaml", format!("{top}{items}"));
    let asked = folder.run("new game --from c.yaml").exits(1);
    asked.says(&["--sheet sets.groups.items"]);
    let made = folder.run("new game --from c.yaml --sheet sets.groups.items");
    made.ok().prints(&["30 cards"]);
}
