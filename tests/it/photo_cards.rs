//! What a deck becomes once a photo is on a card: its words, its faces, its back and its name.

use image::{ImageFormat, Rgba, RgbaImage};

use crate::photos::{add_photos, all_words, face, photo};
use crate::support::pixels::{self, BLUE, GREEN, RED, WHITE, assert_color};
use crate::support::{Folder, Run, assert_holds, source};

/// No photo may be labelled with one of these.
const SLURS: [&str; 24] = [
    "yellow", "brown", "red", "green", "blue", "black", "white", "colour", "colours", "stool",
    "poo", "poos", "shits", "butthole", "bottom", "burp", "toilet", "skid", "smell", "smelt",
    "flush", "clog", "rubbish", "feeble",
];

#[track_caller]
fn assert_no_slur(text: &str) {
    let text = text.to_lowercase();
    for word in text.split(|c: char| !c.is_alphabetic()) {
        assert!(!SLURS.contains(&word), "{word:?} is in:\n{text}");
    }
}

/// The back of a deck's first card.
fn back(folder: &Folder, deck: &str, options: &str) -> image::RgbImage {
    face(folder, deck, options);
    let pdf = folder.pdf(&format!("one/{deck}/pdf/single-cards.pdf"));
    pdf.render(1, 2.0)
}

#[test]
fn no_word_of_a_full_photo_deck_is_a_colour_or_an_insult() {
    let folder = Folder::new();
    for number in 0..37 {
        folder.write(&format!("p/{number}.jpg"), photo([number * 6, 90, 200]));
    }
    for game in ["stool", "thrones", "snap"] {
        folder.run(&format!("build {game} --photos p")).ok();
        folder.run(&format!("export box {game} --photos p")).ok();
        assert_no_slur(&all_words(&folder, game));
    }
    for game in ["stool", "thrones"] {
        let options = format!("{game} --photos p --edition large-print");
        folder.run(&format!("build {options}")).ok();
        folder.run(&format!("export box {options}")).ok();
        assert_no_slur(&all_words(&folder, &format!("{game}-large-print")));
    }
}

#[test]
fn one_photo_renames_the_suits_however_it_is_placed() {
    let folder = Folder::new();
    folder
        .write("dealt/a.jpg", photo(RED))
        .write("named/brown-1.jpg", photo(RED))
        .write("pinned/a.jpg", photo(RED))
        .write("pinned/art.toml", "a.replaces = 'brown-rank-9'");
    for options in [
        "--photos dealt",
        "--photos named",
        "--photos pinned",
        "--art named",
        "--art pinned",
    ] {
        folder
            .run(&format!("build thrones {options} --only cards"))
            .ok();
        let text = folder.pdf("output/thrones/cards.pdf").text();
        assert_holds(&text, &["Any Moon beats any Sun"]);
        assert_no_slur(&text);
    }
    folder
        .run("build stool --photos dealt --edition family --only cards")
        .ok();
    let text = folder.pdf("output/stool-family/cards.pdf").text();
    assert_holds(&text, &["All Draw"]);
    assert_no_slur(&text);
}

#[test]
fn drawn_art_and_a_back_alone_leave_the_game_as_it_is() {
    let folder = Folder::new();
    folder
        .write("a/type-1.png", pixels::plain(RED, ImageFormat::Png))
        .write("p/back.jpg", photo(RED));
    for options in ["--art a", "--photos p", "--art p"] {
        folder
            .run(&format!("build stool {options} --only cards"))
            .ok()
            .prints(&["Stool School"]);
    }
}

#[test]
fn a_caption_is_the_title_and_keeps_its_words() {
    let folder = Folder::new();
    add_photos(&folder, "p", 8);
    folder.write("p/Red Rum.jpg", photo(RED));
    let captions = "IMG_1.caption = 'Mr Green'\nIMG_2.caption = '*Bo* {x}'\nIMG_8.caption = 'Gran'";
    folder.write("p/art.toml", captions);
    for (edition, id) in [
        ("", "stool"),
        ("--edition large-print", "stool-large-print"),
    ] {
        folder
            .run(&format!("build stool --photos p {edition}"))
            .ok();
        let text = folder.pdf(&format!("output/{id}/cards.pdf")).text();
        assert_holds(
            &text,
            &["Mr Green", "*Bo* {x}", "Gran", "Red Rum", "Give 2"],
        );
    }
}

#[test]
fn a_long_caption_or_a_long_word_still_prints() {
    let folder = Folder::new();
    add_photos(&folder, "p", 15);
    let mut captions = String::new();
    for number in 1..=15 {
        let caption = [
            "Grandma and Grandpa at the seaside, August 2024",
            "Llanfairpwllgwyngyllgogerychwyrndrobwll",
            "Weihnachtsfeier WWWW",
        ][number % 3];
        captions += &format!("IMG_{number}.caption = '{caption}'\n");
    }
    folder.write("p/art.toml", captions);
    for game in ["stool", "thrones", "snap", "playing-cards"] {
        let check = format!("check {game} --photos p --only cards");
        folder.run(&format!("{check} --strict")).ok();
        // Nothing is shortened, though a large-print card with much text has no room for a caption.
        let run = folder.run(&format!("{check} --edition large-print")).ok();
        for warning in run.stderr.lines().filter(|it| it.starts_with("warning")) {
            assert_holds(warning, &["the card does not print the caption"]);
        }
    }
}

#[test]
fn a_photo_fills_a_card_without_text_under_indices_of_their_own_colour() {
    let folder = Folder::with_deck(
        "name = 'T'\nsuits.a.color = '#00FF00'\ncards = [{ name = 'Owl', suit = 'a', rank = 1, art = 'a.jpg' }]",
    );
    folder
        .write("a.jpg", photo(BLUE))
        .write("p/x.jpg", photo(RED));
    folder.run("export pdf --bleed 0 --photos p").ok();
    let pdf = folder.pdf("output/t/pdf/single-cards.pdf");
    assert_holds(&pdf.text(), &["Owl"]);
    let card = pdf.render(0, 4.0);
    for (x, y) in [
        (0.9, 0.07),
        (0.5, 0.07),
        (0.08, 0.5),
        (0.92, 0.5),
        (0.5, 0.75),
    ] {
        assert_color(&card, x, y, RED);
    }
    assert_color(&card, 0.02, 0.5, WHITE);
    for (x, y) in [(0.13, 0.042), (0.87, 0.958)] {
        assert_color(&card, x, y, [0, 255, 0]);
    }
}

#[test]
fn a_picture_that_is_shown_whole_keeps_clear_of_the_indices() {
    let folder = Folder::new();
    let cut_out = RgbaImage::from_fn(500, 900, |x, y| {
        let [r, g, b] = BLUE;
        Rgba([
            r,
            g,
            b,
            if x < 200 && (300..600).contains(&y) {
                0
            } else {
                255
            },
        ])
    });
    folder.write("p/1.png", "");
    cut_out.save(folder.path("p/1.png")).unwrap();
    let card = face(
        &folder,
        "stool",
        "--photos p --where rank=1 --where suit=red",
    );
    let [left, top, right, bottom] = pixels::bounds_of(&card, BLUE).unwrap().map(|at| at / 2.0);
    assert!(top > 20.0 && bottom < 69.0, "{top} {bottom}");
    let shape = (right - left) / (bottom - top);
    assert!((shape - 5.0 / 9.0).abs() < 0.03, "{shape}");
}

#[test]
fn a_spare_photo_goes_on_the_back_unless_the_user_says_otherwise() {
    let folder = Folder::new();
    add_photos(&folder, "p", 15);
    let one = "--photos p --where name=Joker";
    let own = back(&folder, "stool", one);
    let poo = back(&folder, "stool", "--where name=Joker");
    assert_ne!(own, poo);

    folder
        .write("p/z1.jpg", photo(RED))
        .write("p/z2.jpg", photo(GREEN));
    assert_color(&back(&folder, "stool", one), 0.5, 0.5, RED);
    assert_eq!(back(&folder, "stool", &format!("{one} --keep-back")), own);
    folder
        .run("build stool --photos p --only backs")
        .ok()
        .prints(&["z1.jpg, on the backs", "--keep-back"]);
    folder
        .run("build stool --photos p --only backs --edition low-ink")
        .ok()
        .prints(&["Left over: z1.jpg and z2.jpg"]);

    folder.write("p/art.toml", "z1.unused = true");
    assert_color(&back(&folder, "stool", one), 0.5, 0.5, GREEN);
    folder.write("p/back.jpg", photo(BLUE));
    assert_color(&back(&folder, "stool", one), 0.5, 0.5, BLUE);
}

#[test]
fn title_names_the_backs_the_box_and_the_rules() {
    let folder = Folder::with_deck(
        "name = 'Zoo'\nrules = 'r.md'\ncard.back = 'b.jpg'\ncards = [{ name = 'Owl', count = 9 }]",
    );
    folder
        .write("r.md", "# Zoo\n\nPlay.")
        .write("b.jpg", photo(BLUE));
    add_photos(&folder, "p", 16);
    for (deck, id) in [
        ("stool", "stool"),
        ("thrones --photos p", "thrones"),
        ("snap --photos p", "snap"),
        ("playing-cards --photos p", "playing-cards"),
        ("deck.toml", "zoo"),
    ] {
        for command in ["build", "export box"] {
            folder
                .run(&format!("{command} {deck} --title *Brown*s"))
                .ok();
        }
        for file in ["backs", "box/box", "rules"] {
            let pdf = folder.pdf(&format!("output/{id}/{file}.pdf"));
            // Each sheet's label has the name once.
            let least = if file == "backs" { 9 } else { 1 };
            let text = pdf.text();
            assert!(
                text.matches("*Brown*s").count() >= least,
                "{id} {file}: {text}"
            );
            assert!(!text.contains("Zoo") && !text.contains("Stool School"));
        }
    }
    folder.run("build stool --title=").exits(2);
}

/// Writes 14 photos, each pinned to one of `names`.
fn pin(folder: &Folder, names: &[String]) {
    add_photos(folder, "p", 14);
    let line = |(number, name)| format!("IMG_{number}.replaces = '{name}'\n");
    folder.write("p/art.toml", String::from_iter((1..).zip(names).map(line)));
}

fn snap_names() -> Vec<String> {
    let outlines = [
        "coil",
        "horseshoe",
        "links",
        "log",
        "ring",
        "cross",
        "wiggle",
    ];
    let pair = |outline| ["poo", "sausage"].map(|kind| format!("{kind}-{outline}"));
    outlines.into_iter().flat_map(pair).collect()
}

#[test]
fn snap_whose_photos_are_all_pinned_is_photo_snap() {
    let folder = Folder::new();
    pin(&folder, &snap_names());
    folder.run("build snap --photos p").ok();
    folder.run("export box snap --photos p").ok();
    let words = all_words(&folder, "snap");
    assert_holds(&words, &["photo snap", "“snap!”"]);
    assert_no_slur(&words);
}

#[test]
fn snap_refuses_one_picture_twice() {
    let folder = Folder::new();
    folder
        .write("p/a.jpg", photo(RED))
        .write("p/art.toml", "a.replaces = ['poo-log', 'poo-coil']")
        .write("a/poo-log.jpg", photo(RED))
        .write("a/sausage-log.jpg", photo(RED));
    let run = folder.run("check snap --photos p").exits(1);
    run.says(&["must all differ", "a.jpg` is both `poo-coil` and `poo-log`"]);
    for option in ["--photos", "--art"] {
        let run = folder.run(&format!("check snap {option} a")).exits(1);
        run.says(&["sausage-log.jpg` are the same"]);
    }
    folder.write("a/art.toml", "poo-log.crop = '0% 0% 60% 100%'");
    folder.run("check snap --art a").ok();
}

#[test]
fn a_folder_that_was_arranged_for_stool_serves_the_other_games() {
    let folder = Folder::new();
    let types = Vec::from_iter((1..=7).map(|rank| format!("type-{rank}")));
    pin(&folder, &types);
    folder
        .write("p/butthole (1).jpg", photo(RED))
        .write("p/Brown-2.jpg", photo(BLUE));
    for game in ["stool", "thrones", "snap", "playing-cards"] {
        folder
            .run(&format!("check {game} --photos p --strict"))
            .ok();
        let run = folder.run(&format!("build {game} --photos p")).ok();
        assert!(
            run.stdout.matches("Replaced").count() >= 15,
            "{}",
            run.stdout
        );
        assert_no_slur(&folder.pdf(&format!("output/{game}/cards.pdf")).text());
    }
    assert_no_slur(&folder.pdf("output/snap/rules.pdf").text());
}

#[test]
fn the_standard_pack_gives_each_court_and_joker_and_the_back_a_photo() {
    let folder = Folder::new();
    add_photos(&folder, "p", 15);
    let run = folder.run("build playing-cards --photos p").ok();
    assert_eq!(run.stdout.matches("Replaced").count(), 15);
    run.prints(&[
        "IMG_1.JPG, on King of hearts",
        "IMG_12.JPG, on Jack of spades",
        "IMG_14.JPG, on Joker 2",
        "IMG_15.JPG, on the backs",
    ]);

    folder.write("dark/king-spades.jpg", photo([0, 0, 0]));
    let options = "--photos dark --where rank=K --where suit=spades";
    let card = face(&folder, "playing-cards", options);
    assert_color(&card, 0.5, 0.5, [0, 0, 0]);
    // The pip is dark, and has paper between it and the photo.
    assert_color(&card, 0.117, 0.18, [0x1b, 0x1b, 0x26]);
    assert_color(&card, 0.16, 0.15, WHITE);
}

#[test]
fn the_standard_pack_is_whole_in_each_edition_and_is_built_only_by_name() {
    let folder = Folder::new();
    folder.run("build --only cards").ok();
    assert!(!folder.has("output/playing-cards"));
    for editions in ["low-ink", "large-print", "large-print,four-colour"] {
        let options = format!("playing-cards --edition {editions}");
        folder.run(&format!("check {options} --strict")).ok();
        folder
            .run(&format!("build {options}"))
            .ok()
            .prints(&["54 cards on 6 sheets"]);
    }
    let text = folder.pdf("output/playing-cards-low-ink/cards.pdf").text();
    assert_eq!(text.matches('Q').count(), 8, "{text}");
}

#[test]
fn a_later_editions_swap_wins() {
    let folder = Folder::with_deck(
        "name = 'T'\ncards = [{ name = 'Wasp' }]\neditions.a.replace.wasp = 'bee'\neditions.b.replace.wasp = 'ant'",
    );
    folder.run("cards --edition a,b").ok().prints(&["Ant"]);
}

#[test]
fn a_memory_game_leaves_off_a_name_that_is_a_cards_or_cannot_be_printed() {
    let folder = Folder::new();
    for (name, color) in [("butthole", RED), ("海边", GREEN), ("Gran", BLUE)] {
        folder.write(&format!("p/{name}.jpg"), photo(color));
    }
    folder.write("p/art.toml", "butthole.rotate = 180");
    let run = folder.run("new m --from p").ok();
    run.prints(&["butthole.jpg and 海边.jpg"]);
    folder.run("build m").ok();
    let words = ["cards", "rules"]
        .map(|file| folder.pdf(&format!("output/m/{file}.pdf")).text())
        .join(" ");
    assert_holds(&words, &["Gran"]);
    assert_no_slur(&words);
}

#[test]
fn a_memory_game_of_the_first_release_takes_a_cards_shape() {
    let layout = std::fs::read_to_string(source("decks/memory-0.1.toml")).unwrap();
    let top =
        "name = 'M'\ncard = { size = '2.5x2.5in', layout = 'photo' }\ncards = [{ from = 'p' }]";
    let folder = Folder::with_deck(&format!("{top}\n{layout}"));
    folder.write("p/Bo Lind.jpg", photo(RED));
    for size in ["hex 70mm", "circle 85mm"] {
        let command = ["export", "pdf", "--bleed", "0", "--card-size", size];
        Run::of(&mut folder.command(&command)).ok();
        let pdf = folder.pdf("output/m/pdf/single-cards.pdf");
        assert_holds(&pdf.text(), &["Bo Lind"]);
        let card = pdf.render(0, 2.0);
        assert_color(&card, 0.5, 0.1, RED);
        assert_color(&card, 0.1, 0.1, WHITE);
    }
}

#[test]
fn a_deck_of_mostly_photos_has_no_cartoons_unless_they_are_asked_for() {
    let folder = Folder::new();
    add_photos(&folder, "p", 13);
    for game in ["stool", "thrones"] {
        folder.run(&format!("build {game} --photos p")).ok();
        folder.run(&format!("export box {game} --photos p")).ok();
        // The alt text of a cartoon says what it is.
        assert_no_slur(&all_words(&folder, game));
    }
    assert_holds(&all_words(&folder, "thrones"), &["eight moons"]);
    let options = "thrones --photos p --edition cartoons --only cards";
    folder.run(&format!("build {options}")).ok();
    let text = folder.pdf("output/thrones-cartoons/cards.pdf").text();
    assert_holds(&text, &["Plumber", "Moon 3"]);
}

#[test]
fn large_print_keeps_the_photo_and_tells_of_a_caption_that_has_no_room() {
    let folder = Folder::new();
    folder
        .write("p/turn-back.jpg", photo(RED))
        .write("p/colour.jpg", photo(BLUE));
    let captions =
        "turn-back.caption = 'My second cousin Maximilian'\ncolour.caption = 'Cousin Ferdinanda'";
    folder.write("p/art.toml", captions);
    let run = folder.run("build stool --photos p --edition large-print --only cards");
    let run = run.ok().prints(&["on Turn Back", "on Free Choice"]);
    assert_eq!(run.stderr.matches("not print the caption").count(), 1);
    run.says(&["turn-back.jpg`"]);
    let text = folder.pdf("output/stool-large-print/cards.pdf").text();
    assert_holds(&text, &["Ferdinanda"]);

    folder.write("p/art.toml", "turn-back.caption = 'Christopher'");
    let run = folder.run("build stool --photos p --edition large-print --only cards");
    assert_eq!(run.ok().prints(&["on Turn Back"]).stderr, "");
}

#[test]
fn a_file_that_is_named_after_a_card_gives_no_caption() {
    let folder = Folder::new();
    folder
        .write("p/Brown 9.jpg", photo(RED))
        .write("p/Butthole 2.jpg", photo(BLUE))
        .write("p/Give 2 (yellow).jpg", photo(GREEN));
    for game in ["stool", "thrones", "playing-cards"] {
        folder
            .run(&format!("build {game} --photos p --only cards"))
            .ok();
        assert_no_slur(&folder.pdf(&format!("output/{game}/cards.pdf")).text());
    }
}

#[test]
fn two_uneven_folders_make_photo_snap() {
    let folder = Folder::new();
    add_photos(&folder, "p/Day 1", 10);
    add_photos(&folder, "p/Second day", 5);
    let run = folder.run("build snap --photos p --only cards").ok();
    run.prints(&["Photo Snap"])
        .says(&["with 7 pictures or more"]);
}

#[test]
fn a_translation_does_not_bring_a_colour_word_back() {
    let folder = Folder::with_deck(
        r#"name = "T"
        photos.edition.replace.brown = "moon"
        editions.de = { language = "de", translation = "de.toml" }
        cards = [{ name = "Brown 9", art = "a.jpg" }, { name = "Brown 8", layout = "own" }]
        layouts.own.items = [{ text = "{{ name }}, a Brown", padding = "9mm" }]"#,
    );
    let lines = "T = 'T'\n'Brown 9' = 'Braun 9'\n'Brown 8' = 'Braun 8'\n'Moon 8' = 'Mond 8'";
    let lines = format!("{lines}\n'{{{{ name }}}}, a Brown' = '{{{{ name }}}}, ein Braun'");
    folder.write("de.toml", lines).write("a.jpg", photo(BLUE));
    folder.write("p/1.jpg", photo(RED));
    let run = folder.run("build --edition de --photos p").ok();
    run.says(&["untranslated", "Moon 9"]);
    let text = folder.pdf("output/t-de/cards.pdf").text();
    assert_holds(&text, &["Moon 9", "Mond 8"]);
    assert!(!text.contains("Braun"), "{text}");
}

#[test]
fn a_layout_that_extends_the_standard_keeps_its_own_items_under_a_photo() {
    for size in ["poker", "circle 60mm"] {
        let folder = Folder::with_deck(&format!(
            r#"name = "T"
            cards = [{{ name = "Owl", art = "a.jpg", size = "{size}" }}]
            [layouts.standard]
            extends = "standard"
            items = [{{ id = "foot", if = true, height = "5mm", items = [{{ text = "Seven" }}] }}]"#
        ));
        folder
            .write("a.jpg", photo(BLUE))
            .write("p/1.jpg", photo(RED));
        folder.run("build --photos p").ok();
        assert_holds(&folder.pdf("output/t/cards.pdf").text(), &["Seven"]);
    }
}

#[test]
fn a_memory_game_can_be_made_in_the_folder_of_its_pictures() {
    let folder = Folder::new();
    let mut with_video = photo(RED);
    with_video.extend(b"a film");
    let settings = "[a]\nreplaces = 'joker'\n";
    folder
        .write("pictures/a.jpg", &with_video)
        .write("pictures/art.toml", settings);
    folder.run("new . --from pictures").ok();
    assert_eq!(folder.read("pictures/a.jpg"), with_video);
    assert_eq!(folder.text("pictures/art.toml"), settings);
    folder.run("build").ok();
}

#[test]
fn a_copy_of_a_game_keeps_art_of_its_own_among_the_plain_pictures() {
    let folder = Folder::new();
    folder.run("new . --from stool").ok();
    folder.write("art/dog.jpg", photo(RED)).edit(
        "deck.toml",
        "art = \"joker.svg\"",
        "art = \"dog.jpg\"",
    );
    add_photos(&folder, "p", 7);
    folder.run("check --photos p --strict").ok();
}

#[test]
fn a_name_that_a_deck_keeps_off_photos_does_not_come_back_as_a_caption() {
    let folder = Folder::with_deck(
        "name = 'T'\nphotos.edition.replace.Glutton = 'Keeper'\ncards = [{ name = 'Glutton', art = 'a.jpg' }]",
    );
    folder
        .write("a.jpg", photo(BLUE))
        .write("p/Glutton.jpg", photo(RED));
    folder.run("build --photos p").ok();
    let text = folder.pdf("output/t/cards.pdf").text();
    assert!(
        text.contains("Keeper") && !text.contains("Glutton"),
        "{text}"
    );
}

#[test]
fn a_photo_with_round_corners_still_fills_its_card() {
    let folder = Folder::new();
    let rounded = RgbaImage::from_fn(600, 800, |x, y| {
        let [r, g, b] = BLUE;
        Rgba([r, g, b, if x + y < 20 { 0 } else { 255 }])
    });
    folder.write("p/1.png", "");
    rounded.save(folder.path("p/1.png")).unwrap();
    let card = face(&folder, "stool", "--photos p --where rank=1");
    assert_color(&card, 0.5, 0.1, BLUE);
    assert_color(&card, 0.5, 0.9, BLUE);
}
