//! `--photos`: pictures of any name dealt onto a deck, and words that stay true of them.

use image::{ImageFormat, Rgb, RgbImage};

use crate::support::pixels::{self, BLUE, GREEN, RED, WHITE, assert_color};
use crate::support::{Folder, assert_holds};

/// A wide JPEG of one colour.
pub fn photo(color: [u8; 3]) -> Vec<u8> {
    pixels::encoded(
        &RgbImage::from_pixel(800, 600, Rgb(color)),
        ImageFormat::Jpeg,
    )
}

pub fn add_photos(folder: &Folder, path: &str, count: u8) {
    for number in 1..=count {
        let shade = number * 15 + path.len() as u8;
        folder.write(&format!("{path}/IMG_{number}.JPG"), photo([shade, 90, 200]));
    }
}

/// The face of the one card that `options` choose.
pub fn face(folder: &Folder, deck: &str, options: &str) -> RgbImage {
    folder
        .run(&format!("export pdf {deck} --bleed 0 -o one {options}"))
        .ok();
    folder
        .pdf(&format!("one/{deck}/pdf/single-cards.pdf"))
        .render(0, 2.0)
}

#[test]
fn photos_are_dealt_in_natural_order_and_never_onto_signs() {
    let folder = Folder::new();
    add_photos(&folder, "p", 16);
    folder
        .write("p/IMG_3.MOV", "film")
        .write("p/back.jpg", photo(RED))
        .write("p/Joker.jpg", photo(BLUE));
    let run = folder.run("build stool --photos p --only cards,backs").ok();
    let summary = run.stdout.replace('\\', "/");
    assert_holds(
        &summary,
        &[
            "Replaced type-2 with p/IMG_2.JPG, on Leaf 2, Star 2 and 2 more",
            "Replaced direction with p/IMG_10.JPG, on Direction",
            "Replaced joker with p/Joker.jpg, on Joker",
            "Replaced back with p/back.jpg, on the backs",
            "Left over: IMG_15.JPG and IMG_16.JPG",
            "Not pictures: IMG_3.MOV",
        ],
    );
    assert_eq!(summary.matches("Replaced").count(), 16);
    assert!(
        !summary.contains("sign-") && !summary.contains("suit-"),
        "{summary}"
    );
}

#[test]
fn a_photo_fills_its_window_by_either_option() {
    let folder = Folder::new();
    folder
        .write("any/IMG_1.jpg", photo(RED))
        .write("named/poo-coil.jpg", photo(RED));
    let stool = face(&folder, "stool", "--photos any --where rank=1");
    let snap = face(&folder, "snap", "--art named --where kind=poo");
    for (card, least_height) in [(stool, 80.0), (snap, 74.0)] {
        let [left, top, right, bottom] = pixels::bounds_of(&card, RED).unwrap().map(|at| at / 2.0);
        assert!(
            right - left > 50.0 && bottom - top > least_height,
            "{left} {top} {right} {bottom}"
        );
        // Its corners are round.
        let corner = card
            .get_pixel((right * 2.0) as u32 - 1, (top * 2.0) as u32)
            .0;
        assert!(!pixels::is_near(corner, RED));
    }
}

#[test]
fn art_toml_pins_captions_and_is_obeyed_in_every_folder() {
    let folder = Folder::with_deck("name = 'T'\n[[cards]]\nfrom = 'p'\nlayout = 'picture'");
    folder
        .write("p/a.jpg", photo(RED))
        .write("p/b.jpg", photo(BLUE));
    folder.write(
        "p/art.toml",
        "['b.jpg']\nreplaces = ['type-7', 'joker']\ncaption = 'Rex'",
    );
    for option in ["--photos", "--art"] {
        let card = face(&folder, "stool", &format!("{option} p --where name=Joker"));
        assert_color(&card, 0.5, 0.4, BLUE);
        assert_holds(
            &folder.pdf("one/stool/pdf/single-cards.pdf").text(),
            &["Rex"],
        );
    }
    folder.run("build").ok().says(&["`replaces` has no effect"]);
    assert_holds(&folder.pdf("output/t/cards.pdf").text(), &["Rex"]);

    folder.edit("p/art.toml", "joker", "jocker");
    folder
        .run("check stool --photos p")
        .exits(1)
        .says(&["art.toml:1", "did you mean `joker`?"]);
    folder.edit("p/art.toml", "b.jpg", "c");
    folder
        .run("check")
        .ok()
        .says(&["`c` matches no picture in the folder"]);
}

#[test]
fn art_points_to_photos_when_nothing_matches() {
    let folder = Folder::new();
    add_photos(&folder, "p", 2);
    folder
        .run("check stool --art p --only cards")
        .ok()
        .says(&["--photos"]);
}

#[test]
fn a_picture_that_an_edition_does_not_print_is_not_called_replaced() {
    let folder = Folder::new();
    folder.write("p/joker.png", pixels::plain(RED, ImageFormat::Png));
    let run = folder
        .run("build stool --art p --edition large-print --only cards")
        .ok();
    assert!(
        !run.prints(&["this edition prints no joker"])
            .stdout
            .contains("Replaced")
    );
}

#[test]
fn art_lists_the_cards_that_use_each_picture() {
    let pictures = Folder::new().run("art thrones --json").ok().json();
    let mut pictures = pictures.as_array().unwrap().iter();
    let king = pictures
        .find(|picture| picture["name"] == "brown-rank-13")
        .unwrap();
    assert_eq!(king["cards"], serde_json::json!(["Brown 13"]));
}

#[test]
fn any_deck_takes_photos_and_a_back() {
    let folder = Folder::with_deck(
        r#"name = "T"
        card.layout = "l"
        cards = [{ name = "one", description = "An owl" }, { name = "two" }]
        layouts.l.items = [
          { picture = "frame.jpg" },
          { picture = "{{ name }}.jpg", padding = "10mm" },
        ]"#,
    );
    for name in ["frame", "one", "two"] {
        folder.write(&format!("{name}.jpg"), photo(GREEN));
    }
    folder
        .write("p/x.jpg", photo(RED))
        .write("p/back.jpg", photo(BLUE));
    folder
        .run("build --photos p")
        .ok()
        .prints(&["Replaced one", "Without a photo: two"]);
    folder.run("export pdf --photos p").ok();
    let pdf = folder.pdf("output/t/pdf/single-cards.pdf");
    assert_color(&pdf.render(0, 1.0), 0.5, 0.5, RED);
    assert_color(&pdf.render(0, 1.0), 0.1, 0.5, GREEN);
    assert_color(&pdf.render(1, 1.0), 0.5, 0.5, BLUE);
    assert_color(&pdf.render(2, 1.0), 0.5, 0.5, GREEN);
}

/// All the words of a built game, alt text included, in lower case.
pub fn all_words(folder: &Folder, game: &str) -> String {
    let mut words = String::new();
    for file in [
        "cards",
        "backs",
        "rules",
        "rules-large-print",
        "quick-reference",
    ] {
        words += &folder.pdf(&format!("output/{game}/{file}.pdf")).text();
    }
    words += &folder.pdf(&format!("output/{game}/box/box.pdf")).text();
    for piece in folder
        .text(&format!("output/{game}/rules.html"))
        .split("aria-label=\"")
        .skip(1)
    {
        words += piece.split('"').next().unwrap();
    }
    words.to_lowercase()
}

#[track_caller]
fn assert_words(game: &str, folder: &Folder, there: &[&str], gone: &[&str]) {
    folder.run(&format!("build {game} --photos p")).ok();
    folder.run(&format!("export box {game} --photos p")).ok();
    let words = all_words(folder, game);
    assert_holds(&words, there);
    for word in gone {
        assert!(!words.contains(word), "{word:?} is still in:\n{words}");
    }
}

const POO_WORDS: [&str; 8] = [
    "poo",
    "sausage",
    "shits",
    "flies",
    "grill",
    "toilet",
    "coil",
    "ends are tied",
];

#[test]
fn two_folders_make_snap_a_game_of_cats_and_dogs() {
    let folder = Folder::new();
    add_photos(&folder, "p/Cats", 7);
    add_photos(&folder, "p/Big dogs", 6);
    let run = folder.run("build snap --photos p").exits(1);
    run.says(&["Big dogs", "needs 7, and there are 6", "add 1 more"]);
    add_photos(&folder, "p/Big dogs", 7);
    let there = ["big dogs or cats", "“double big dogs” or “double cats”"];
    assert_words("snap", &folder, &there, &POO_WORDS);
    assert_holds(&folder.pdf("output/snap/backs.pdf").text(), &["Cats"]);

    add_photos(&folder, "p/Small fish", 7);
    folder
        .run("build snap --photos p")
        .ok()
        .says(&["2 sets", "3 folders", "dealt as one"])
        .prints(&["Photo Snap"]);
}

#[test]
fn one_folder_makes_it_plain_snap() {
    let folder = Folder::new();
    add_photos(&folder, "p", 9);
    folder
        .run("check snap --photos p")
        .exits(1)
        .says(&["needs 14, and there are 9"]);
    add_photos(&folder, "p", 14);
    assert_words("snap", &folder, &["photo snap", "“snap!”"], &POO_WORDS);
}

#[test]
fn snap_numbers_a_photo_whose_name_its_fonts_cannot_print() {
    let folder = Folder::new();
    add_photos(&folder, "p", 11);
    for name in ["Zoë’s Việt trip", "海边", "שלום"] {
        folder.write(&format!("p/{name}.jpg"), photo([name.len() as u8; 3]));
    }
    let run = folder.run("build snap --photos p").ok();
    run.prints(&["on Zoë’s Việt trip", "on Picture 13", "on Picture 14"])
        .prints(&["on Picture 1, and on backs"]);
}

#[test]
fn words_about_a_replaced_picture_go_and_the_others_stay() {
    let folder = Folder::new();
    add_photos(&folder, "p", 1);
    assert_words(
        "stool",
        &folder,
        &["all lumps"],
        &["pellets", "bristol", "stool type"],
    );
    add_photos(&folder, "p", 2);
    assert_words("thrones", &folder, &["laundress"], &["peasant", "mopper"]);
}

#[test]
fn the_memory_game_has_a_border_captions_rules_and_a_box() {
    let folder = Folder::new();
    folder
        .write("p/IMG_0001.jpg", photo(RED))
        .write("p/02_grandma_and_rex.jpg", photo(BLUE));
    folder
        .write("p/DSC_7.jpg", photo(GREEN))
        .write("p/art.toml", "DSC_7.caption = 'The beach'");
    folder.run("new summer-holiday --from p").ok();
    for edition in ["", "--edition large-print", "--edition ink-saver"] {
        folder
            .run(&format!("check summer-holiday --strict {edition}"))
            .ok();
    }
    folder
        .run("build summer-holiday")
        .ok()
        .prints(&["rules-large-print.pdf", "rules.html"]);
    folder.run("export box summer-holiday").ok();
    let words = all_words(&folder, "summer-holiday");
    assert_holds(&words, &["grandma and rex", "the beach", "3 pairs"]);
    assert!(
        !folder
            .pdf("output/summer-holiday/cards.pdf")
            .text()
            .contains("IMG")
    );
    assert_holds(
        &folder.pdf("output/summer-holiday/box/box.pdf").text(),
        &["Summer holiday"],
    );

    let card = face(
        &folder,
        "summer-holiday",
        "--where art=pictures/IMG_0001.jpg",
    );
    for (x, y) in [(0.03, 0.5), (0.97, 0.5), (0.5, 0.03), (0.5, 0.97)] {
        assert_color(&card, x, y, WHITE);
    }
    assert_color(&card, 0.1, 0.9, RED);
}

#[test]
fn a_memory_game_from_a_folder_is_the_one_that_new_makes_of_it() {
    let folder = Folder::new();
    let names = ["Gran", "IMG_1", "back", "joker", "trip/Gran", "trip/out"];
    for (shade, name) in (1..).zip(names) {
        folder.write(&format!("p/{name}.jpg"), photo([shade * 40, 90, 160]));
    }
    folder
        .write(
            "p/art.toml",
            "IMG_1 = { caption = 'Rex', replaces = 'joker' }",
        )
        .write("p/trip/art.toml", "out.unused = true");
    folder.run("new decks/memory --from p").ok();
    for (edition, id) in [
        ("", "memory"),
        ("--edition large-print", "memory-large-print"),
    ] {
        let run = folder.run(&format!("build memory --photos p {edition}"));
        let run = run.ok().prints(&["Marked unused: trip/out.jpg"]);
        assert_eq!(run.stderr, "");
        let copy = folder.run(&format!("build decks/memory -o copy {edition}"));
        assert_eq!(copy.ok().stderr, "");
        for file in ["cards", "backs", "rules"] {
            let [direct, copied] =
                ["output", "copy"].map(|it| folder.pdf(&format!("{it}/{id}/{file}.pdf")));
            assert_eq!(direct.text(), copied.text());
            assert!(direct.render(0, 1.0) == copied.render(0, 1.0), "{file}");
        }
    }
    let cards = folder.pdf("output/memory/cards.pdf").text();
    let counts = ["Gran", "Rex", "Joker", "Out"].map(|word| cards.matches(word).count());
    assert_eq!(counts, [4, 2, 0, 0]);
    let rules = folder.text("output/memory/rules.html");
    assert_holds(&rules, &["4 pairs", "1 to 4 players"]);
    folder
        .run("check memory --photos p/trip --copies 2 --strict")
        .ok()
        .prints(&["Memory: 2 cards", "up to 4 players"]);
    folder.run("export box memory --photos p --title Ours").ok();
    assert_holds(&folder.pdf("output/memory/box/box.pdf").text(), &["Ours"]);
}

#[test]
fn a_game_that_is_made_from_photos_asks_for_them() {
    let folder = Folder::new();
    folder.write("p/back.jpg", photo(RED));
    for (line, words) in [
        ("", "was given none"),
        ("--photos p", "no photos for the cards"),
    ] {
        let run = folder.run(&format!("build memory {line}")).exits(1);
        assert_eq!(
            run.says(&[words, "--photos"])
                .stderr
                .matches("error:")
                .count(),
            1
        );
    }
    let listing = "memory: made from your photos, with --photos DIR";
    folder.run("list").ok().prints(&[listing]);
}

#[test]
fn the_settings_of_a_photo_that_has_gone_are_only_noted() {
    let folder = Folder::new();
    folder
        .write("p/IMG_1235.jpg", photo(RED))
        .write("p/art.toml", "IMG_1234.caption = 'Rex'");
    for game in ["stool", "memory"] {
        let run = folder.run(&format!("check {game} --photos p --strict --json"));
        let words = [
            "orphan-settings",
            "a photo called `IMG_1234`, which is not in `p`",
        ];
        run.ok().prints(&words);
    }
}
