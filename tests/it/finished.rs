//! `new --from` a folder of finished cards, with or without a deck list, and as flash cards.

use image::{ImageFormat, Rgb, RgbImage};

use crate::support::pixels::{BLUE, GREEN, RED, bounds_of, encoded};
use crate::support::{Folder, Run};

const POKER: (u32, u32) = (750, 1050);
const SHOP_POKER: (u32, u32) = (825, 1125);

fn png((width, height): (u32, u32)) -> Vec<u8> {
    framed((width, height), 0, RED)
}

/// A colour with a green frame, which is so many pixels wide.
fn framed((width, height): (u32, u32), frame: u32, color: [u8; 3]) -> Vec<u8> {
    let is_inside = |at: u32, side: u32| (frame..side - frame).contains(&at);
    let pixel = |x, y| match is_inside(x, width) && is_inside(y, height) {
        true => Rgb(color),
        false => Rgb(GREEN),
    };
    encoded(&RgbImage::from_fn(width, height, pixel), ImageFormat::Png)
}

/// A folder whose `game` holds a PNG of this size under each name.
fn game(size: (u32, u32), names: &[&str]) -> Folder {
    let (folder, bytes) = (Folder::new(), png(size));
    for name in names {
        folder.write(&format!("game/{name}.png"), &bytes);
    }
    folder
}

/// One field of each card of the deck `d`, as cutdeck reads it back.
fn field(folder: &Folder, key: &str) -> Vec<String> {
    let listed = folder.run("cards d --json").ok().json();
    let cards = listed.get("cards").unwrap_or(&listed).as_array().unwrap();
    let text = |card: &serde_json::Value| match card[key].as_str() {
        Some(text) => text.replace("pictures/", "").replace(".png", ""),
        None => card[key].to_string(),
    };
    cards.iter().map(text).collect()
}

/// The shorter and the longer side in mm of all that has the colour, on the first page of a PDF.
fn extent(folder: &Folder, pdf: &str, color: [u8; 3]) -> [f64; 2] {
    let page = folder.pdf(&format!("output/d/{pdf}.pdf")).render(0, 8.0);
    let [left, top, right, bottom] = bounds_of(&page, color).unwrap();
    let (width, height) = ((right - left) / 8.0, (bottom - top) / 8.0);
    [width.min(height), width.max(height)]
}

#[track_caller]
fn assert_about(found: [f64; 2], expected: [f64; 2]) {
    let mut sides = found.into_iter().zip(expected);
    assert!(sides.all(|(a, b)| (a - b).abs() < 0.4), "{found:?}");
}

#[test]
fn a_folder_of_fronts_gives_those_cards_with_their_back() {
    let names = ["front/a", "front/b", "front/c", "back/back", "box"];
    let folder = game(SHOP_POKER, &names);
    folder.write("game/notes.doc", "");
    let told = [
        "3 finished cards",
        "poker",
        "box.png",
        "notes.doc",
        "--as memory",
    ];
    folder.run("new d --from game").ok().prints(&told);
    assert_eq!(field(&folder, "name"), ["a", "b", "c"]);
    assert_eq!(field(&folder, "back"), ["back/back"; 3]);
    assert!(folder.text("d/deck.toml").lines().count() < 20);
    for options in ["", "--sides duplex", "--sides fold", "--marks silhouette"] {
        folder.run(&format!("check d --strict {options}")).ok();
    }
}

#[test]
fn the_cut_runs_where_each_pictures_bleed_ends() {
    // The front has a shop's bleed, and the back has none but a frame of 2.54 mm.
    let folder = Folder::new();
    folder.write("game/a.png", framed((822, 1122), 36, RED));
    folder.write("game/back.png", framed(POKER, 30, BLUE));
    folder.run("new d --from game").ok().prints(&["3.05 mm"]);
    folder.run("build d --marks none --bleed 0").ok();
    assert_about(extent(&folder, "cards", RED), [63.5, 88.9]);
    assert_about(extent(&folder, "backs", BLUE), [58.42, 83.82]);
}

#[test]
fn sizes_are_known_from_pixels() {
    for (pixels, size, bleed) in [
        ((1650, 2250), "poker", "3.175mm"),
        ((1125, 825), "88.9x63.5mm", "3.175mm"),
        ((897, 1497), "tarot", "3.048mm"),
        ((750, 1125), "bridge", "3.175mm"),
        ((745, 1040), "63x88mm", "0mm"),
        ((500, 700), "poker", "0mm"),
    ] {
        let folder = game(pixels, &["a"]);
        folder.run("new d --from game").ok();
        let deck = folder.text("d/deck.toml");
        let has = |key, value| deck.contains(&format!("{key} = \"{value}\""));
        assert!(has("size", size) && has("bleed", bleed), "{deck}");
    }
}

#[test]
fn an_svg_has_the_size_that_it_states() {
    let folder = Folder::new();
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="76mm" height="126mm"
        viewBox="0 0 76 126"><rect x="3" y="3" width="70" height="120" fill="red"/></svg>"#;
    folder.write("game/a.svg", svg);
    folder
        .run("new d --from game")
        .ok()
        .prints(&["70 x 120 mm", "3 mm"]);
    folder.run("build d --marks none --bleed 0").ok();
    assert_about(extent(&folder, "cards", RED), [70.0, 120.0]);
}

#[test]
fn a_folder_of_pdfs_is_cut_at_their_trim_boxes() {
    let ink = "0 0.5 0 rg 0 0 200 300 re f 1 0 0 rg 20 20 160 260 re f";
    let pdf = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
         2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 300]/TrimBox[20 20 180 280]\
         /Resources<<>>/Contents 4 0 R>> endobj\n\
         4 0 obj <</Length {}>> stream\n{ink}\nendstream endobj\n\
         trailer <</Root 1 0 R>>\n%%EOF\n",
        ink.len()
    );
    let folder = Folder::new();
    folder
        .write("game/a.pdf", &pdf)
        .write("game/back.pdf", &pdf);
    folder
        .run("new d --from game")
        .ok()
        .prints(&["1 finished card", "56.44 x 91.72 mm"]);
    folder.run("build d --marks none --bleed 0").ok();
    assert_about(extent(&folder, "cards", RED), [56.44, 91.72]);
    assert_about(extent(&folder, "backs", RED), [56.44, 91.72]);
}

#[test]
fn sheets_of_cards_are_not_taken_for_cards() {
    let folder = game((1000, 1400), &["sheet_00", "sheet_01"]);
    folder
        .run("new d --from game")
        .exits(1)
        .says(&["PDF", "--card-size"]);
}

#[test]
fn a_deck_list_chooses_a_pdfs_cards_by_number() {
    let deck = "name = 'A'\ncard.back = 'none'\n\
                cards = [{ name = 'Ash' }, { name = 'Elm' }, { name = 'Oak' }]";
    let folder = Folder::with_deck(deck);
    folder.write("list.txt", "4 3\n2x 1\n");
    folder.run("build").ok();
    let line = "new d --from output/a/cards.pdf --list list.txt";
    folder
        .run(line)
        .ok()
        .prints(&["6 finished cards", "Not in the list"]);
    assert_eq!(field(&folder, "count"), ["4", "2"]);
}

#[test]
fn an_unknown_size_is_asked_for_and_nothing_is_cropped_to_it() {
    let folder = game((600, 900), &["a", "card_back"]);
    let choices = [
        "--card-size 59.3x88.9mm",
        "--card-size 50.8x76.2mm",
        "--as memory",
    ];
    folder.run("new d --from game").exits(1).says(&choices);
    assert!(!folder.has("d"));
    folder
        .run("new d --from game --card-size poker")
        .ok()
        .prints(&["white edges"]);
    folder.run("build d --marks none --bleed 0").ok();
    assert!((extent(&folder, "cards", RED)[0] - 59.3).abs() < 0.4);
}

#[test]
fn a_bleed_that_no_shop_uses_is_found_or_asked_for() {
    let even = game((868, 1168), &["a"]);
    even.run("new d --from game --card-size poker")
        .ok()
        .prints(&["5 mm"]);
    let scaled = game((651, 876), &["a"]);
    let asked = scaled.run("new d --from game --card-size poker");
    asked.exits(1).says(&["--bleed 5mm", "--bleed 0mm"]);
}

#[test]
fn backs_are_found_as_people_keep_them() {
    let cases: [(&[&str], &[&str]); 12] = [
        (&["01", "01_back", "02", "back"], &["01_back", "back"]),
        (
            &["x-front", "x-back", "y-front", "y-back"],
            &["x-back", "y-back"],
        ),
        (&["a", "b", "CardBack"], &["CardBack"; 2]),
        (&["c_FRONT001", "c_BACK001"], &["c_BACK001"]),
        (&["card_00", "card_01", "back_00"], &["back_00"; 2]),
        (
            &["fronts/1", "fronts/2", "backs/1", "backs/2"],
            &["backs/1", "backs/2"],
        ),
        (&["fronts/a", "fronts/b", "backs/blue"], &["backs/blue"; 2]),
        (&["a/x", "a/back", "b/x", "back"], &["a/back", "back"]),
        (
            &["elf_1", "elf_2", "orc/a", "back_elf", "back_orc"],
            &["back_elf", "back_elf", "back_orc"],
        ),
        (&["Back Stab", "Fall Back", "back"], &["back"; 2]),
        (&["Elm", "Strike", "Strike Back", "back"], &["back"; 3]),
        (&["Back Stab", "back_alley", "Stab Wound"], &["none"; 3]),
    ];
    for (names, backs) in cases {
        let folder = game((250, 350), names);
        folder.run("new d --from game").ok();
        assert_eq!(field(&folder, "back"), backs, "{names:?}");
    }
}

#[test]
fn a_choice_of_backs_is_a_question() {
    let folder = game((250, 350), &["a", "b", "back_blue", "back_red"]);
    folder
        .run("new d --from game")
        .exits(1)
        .says(&["--backs back_red.png"]);
    folder
        .run("new d --from game --backs back_rad")
        .exits(1)
        .says(&["no picture `back_rad`"]);
    folder
        .run("new d --from game --backs back_red.png")
        .ok()
        .prints(&["back_blue.png"]);
    assert_eq!(field(&folder, "back"), ["back_red"; 2]);
}

#[test]
fn the_game_crafters_names_give_counts_and_backs() {
    let folder = game(
        (250, 350),
        &["Ash[face,2]", "Elm[face,4]", "Elm[back]", "Trees[back]"],
    );
    folder
        .run("new d --from game")
        .ok()
        .prints(&["6 finished cards"]);
    assert_eq!(field(&folder, "name"), ["Ash", "Elm"]);
    assert_eq!(field(&folder, "count"), ["2", "4"]);
    assert_eq!(field(&folder, "back"), ["Trees[back]", "Elm[back]"]);
}

#[test]
fn other_sizes_are_cards_and_other_things_are_listed() {
    let folder = game(POKER, &["a", "b", "Pandora's box", "back"]);
    for (name, size) in [
        ("wide", (1050, 750)),
        ("tile", (1125, 1125)),
        ("map", (900, 300)),
        ("logo", (750, 750)),
        ("all", (2250, 3150)),
    ] {
        folder.write(&format!("game/{name}.png"), png(size));
    }
    folder.write("game/empty.png", "");
    let told = [
        "5 finished cards",
        "map.png",
        "logo.png",
        "all.png",
        "empty.png",
        "No back",
    ];
    folder.run("new d --from game").ok().prints(&told);
    assert_eq!(
        field(&folder, "size"),
        ["poker", "poker", "poker", "square", "poker"]
    );
    let checked = folder.run("check d --strict").ok();
    assert!(!checked.stderr.contains("note"), "{}", checked.stderr);
}

#[test]
fn a_card_is_turned_to_lie_as_its_back_does() {
    let folder = game(POKER, &["back"]);
    folder.write("game/a.png", framed((1050, 750), 30, RED));
    folder.run("new d --from game").ok().prints(&["Turned"]);
    folder.run("build d --marks none --bleed 0").ok();
    assert_about(extent(&folder, "cards", RED), [58.42, 83.82]);
}

#[test]
fn names_stay_text() {
    let names = ["#REF!", "=1+1", "a, b; it's", "{{ 7 }}", "Total"];
    let folder = game((500, 700), &names);
    folder.write("game/{{ x }} card back.png", png((500, 700)));
    folder.run("new d --from game").ok();
    folder.run("check d --strict").ok();
    let mut found = Vec::from_iter(field(&folder, "name").iter().map(|it| it.trim().to_owned()));
    found.sort();
    assert_eq!(found, ["#REF!", "=1+1", "Total", "a, b; it's", "{{ 7 }}"]);
    assert!(!folder.text("d/cards.csv").contains(",="));
}

#[test]
fn a_deck_list_chooses_cards_and_counts() {
    let names = [
        "01_old-elm",
        "Éowyn's Ash",
        "Fern",
        "Fire",
        "10 of Hearts",
        "9 of Hearts",
        "back",
    ];
    let folder = game((250, 350), &names);
    let list = "Deck\n4x Old Elm (M21) 159 *F*\n// Next\n2 eowyns ash SVI 12\n1 Fire // Ice\n\
                10 of Hearts\n\nSideboard\nSB: 1 OLD ELM\n";
    folder.write("list.txt", list);
    let told = [
        "9 finished cards",
        "Not in the list",
        "Fern.png",
        "Sideboard",
    ];
    folder
        .run("new d --from game --list list.txt")
        .ok()
        .prints(&told);
    assert_eq!(
        field(&folder, "name"),
        ["01_old-elm", "Éowyn's Ash", "Fire", "10 of Hearts"]
    );
    assert_eq!(field(&folder, "count"), ["5", "2", "1", "1"]);
}

#[test]
fn a_line_that_names_no_card_or_several_is_an_error() {
    let folder = game((250, 350), &["Old Elm", "a/Ash", "b/Ash"]);
    folder.write("list.txt", "1 Old Elm\n2 Old Elk\n3 Ash\n");
    let told = [
        "list.txt:2",
        "did you mean `Old Elm`",
        "list.txt:3",
        "`b/Ash.png`",
    ];
    folder
        .run("new d --from game --list list.txt")
        .exits(1)
        .says(&told);
    assert!(!folder.has("d"));
    folder.write("list.txt", "3 b/Ash.png\n");
    folder.run("new d --from game --list list.txt").ok();
    assert_eq!(field(&folder, "art"), ["b/Ash"]);
}

#[test]
fn photos_are_a_memory_game_unless_the_user_says() {
    let folder = Folder::new();
    folder.write("game/red apple.png", png((800, 600)));
    folder.write("game/IMG_1234.png", framed((800, 600), 0, BLUE));
    folder.write("game/fruit.csv", "name\nApple\n");
    let told = [
        "2 pairs",
        "--as finished",
        "--as flash",
        "from game/fruit.csv",
    ];
    folder.run("new m --from game").ok().prints(&told);

    folder
        .run("new d --from game --as flash")
        .ok()
        .prints(&["No word", "IMG_1234.png"]);
    folder.run("build d").ok();
    let letters = |pdf: &str| folder.pdf(pdf).text().replace(' ', "");
    assert!(letters("output/d/backs.pdf").contains("Redapple"));
    let fronts = folder.pdf("output/d/cards.pdf");
    assert!(!letters("output/d/cards.pdf").contains("apple"));
    assert!(bounds_of(&fronts.render(0, 2.0), RED).is_some());
}

#[test]
fn a_round_card_keeps_its_shape() {
    let folder = game((600, 600), &["a"]);
    let args = [
        "new",
        "d",
        "--from",
        "game",
        "--card-size",
        "circle 50mm",
        "--bleed",
        "0",
    ];
    Run::of(&mut folder.command(&args)).ok();
    assert_eq!(field(&folder, "size"), ["circle 50mm"]);
    folder.run("build d --marks none --bleed 0").ok();
    assert_about(extent(&folder, "cards", RED), [50.0, 50.0]);
}

#[test]
fn an_option_with_no_meaning_is_a_mistake() {
    let folder = game((250, 350), &["a"]);
    folder.write("c.csv", "name\nAsh\n");
    for (line, hint) in [
        ("game --grid 3x3", "leave out --grid"),
        ("game --as memory --bleed 3", "leave out --bleed"),
        ("game --as trumps", "--as finished"),
        ("c.csv --list c.csv", "leave out --list"),
        ("c.csv --as finished", "--as game"),
        ("snap --as list", "leave out --as"),
    ] {
        folder
            .run(&format!("new d --from {line}"))
            .exits(2)
            .says(&[hint]);
    }
    for from in ["game", "snap"] {
        let run = folder.run(&format!("new d --from {from} --sheet A"));
        run.exits(1).says(&["leave out --sheet"]);
    }
    folder.run("new d --as finished").exits(2).says(&["--from"]);
    assert!(!folder.has("d"));
}

#[test]
fn what_is_not_a_deck_yet_points_to_new() {
    let folder = game((250, 350), &["front/a"]);
    folder.write("game.pdf", "%PDF-1.4");
    for name in ["game", "game.pdf"] {
        let hint = format!("cutdeck new my-game --from {name}`");
        folder.run(&format!("build {name}")).exits(1).says(&[&hint]);
    }
    folder.write("project/data/c.csv", "name\nAsh\n");
    folder.run("new d --from project").exits(1).says(&["c.csv"]);
}

#[test]
fn photos_and_scans_are_not_taken_for_cards_by_a_stray_word_or_their_shape() {
    let six = ["a", "b", "c", "d", "e", "f"];
    let cases: [(_, &[&str]); 5] = [
        ((800, 600), &["Cardiff/a", "Cardiff/b"]),
        ((1280, 720), &["SD card/a", "SD card/b"]),
        ((1280, 960), &["house front", "house back", "dog", "cat"]),
        ((1280, 800), &six),
        ((1240, 1754), &six),
    ];
    for (size, names) in cases {
        let run = game(size, names).run("new d --from game");
        run.ok().prints(&["`memory`"]);
    }
    let run = game((1024, 1536), &["cards/a"]).run("new d --from game");
    run.exits(1).says(&["--card-size"]);
}

#[test]
fn no_card_is_dropped_for_its_name_and_doubts_are_told() {
    let names = ["1", "2", "3", "face cards/king", "hero_back", "back"];
    let folder = game((250, 350), &names);
    folder.write("game/Take cover.png", png((251, 347)));
    let told = [
        "6 finished cards",
        "Taken as fronts   hero_back.png",
        "Slightly cropped  Take cover.png",
    ];
    folder.run("new d --from game").ok().prints(&told);
}

#[test]
fn a_card_that_its_settings_lay_across_its_back_is_refused() {
    let folder = game((250, 350), &["a", "back"]);
    folder.write("game/art.toml", "[a]\nrotate = 90\n");
    let run = folder.run("new d --from game");
    run.exits(1).says(&["a.png` lies across its back"]);
}

#[test]
fn a_deck_list_takes_no_other_card_for_the_one_that_it_names() {
    let names = ["+2", "1-2", "Zap", "10 of Hearts", "3 Wishes", "Mech MK 1"];
    let folder = game((250, 350), &names);
    let run = |list: &str| {
        folder.write("list.txt", list);
        folder.run("new d --from game --list list.txt")
    };
    for (list, fault) in [
        ("1 -2", "no card called"),
        ("1 12", "no card called"),
        ("1 Zap+", "no card called"),
        ("9 of Hearts", "no card called"),
        ("1 Zap/Fern.png", "no card called"),
        ("3 Wishes", "`1x 3 Wishes`"),
        ("Zap\n2 +2\n2 1-2", "a heading or a card"),
    ] {
        run(list).exits(1).says(&[fault]);
    }
    let told = ["Matched in part", "\"Mech MK 2\" as Mech MK 1"];
    run("2 Mech MK 2\n10 of Hearts\n1x 3 Wishes")
        .ok()
        .prints(&told);
    assert_eq!(field(&folder, "count"), ["2", "1", "1"]);
}

#[test]
fn a_flash_cards_word_is_no_markup() {
    let folder = game((80, 60), &["{gem} stone"]);
    folder.run("new d --from game --as flash").ok();
    folder.run("build d").ok();
    let letters = folder.pdf("output/d/backs.pdf").text().replace(' ', "");
    assert!(letters.contains("{gem}stone"), "{letters}");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_to_the_pictures_beside_the_folder() {
    let folder = game((250, 350), &["a"]);
    folder.write("images/own.png", png((250, 350)));
    std::os::unix::fs::symlink("../images/own.png", folder.path("game/b.png")).unwrap();
    folder.run("new d --from game").exits(1).says(&["outside"]);
    assert!(!folder.has("d"));
}

#[test]
fn shape_alone_cuts_no_bleed_off() {
    let folder = game((360, 600), &["a", "back"]);
    let asked = folder.run("new d --from game --card-size tarot").exits(1);
    asked.says(&["--bleed 0mm"]);
}
