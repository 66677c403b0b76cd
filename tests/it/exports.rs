//! PNGs, print shops and Tabletop Simulator.

use image::RgbImage;

use crate::support::pdf::Pdf;
use crate::support::pixels::{RED, assert_color, worst_patch};
use crate::support::{Folder, Run, assert_holds};

/// The most that a square millimetre may differ, out of 255. The two renderers smooth edges
/// differently, which costs about 15, and two swapped letters cost about 100.
const SAME_LOOK: f64 = 40.0;

/// Exports one card of the deck in `game`, with bleed and at a whole number of millimetres.
fn export_card(folder: &Folder, card: &str, options: &str) {
    let line = format!("export {options} game --bleed 3 --card-size 64x90");
    let mut command = folder.command(&line.split_whitespace().collect::<Vec<_>>());
    Run::of(command.arg(format!("--where=name={card}"))).ok();
}

/// Compares a card's face and back, at 254 dpi, with the first two pages of a PDF.
fn worst_square_millimetre(sides: &[RgbImage; 2], pdf: &Pdf) -> f64 {
    let [face, back] = [0, 1].map(|page| worst_patch(&sides[page], &pdf.render(page, 10.0001), 10));
    face.max(back)
}

#[test]
fn png_and_pdf_look_the_same() {
    // Each wrong word is as wide as the right one, so that nothing else moves. Snap has
    // words only on its back.
    for (game, card, slip) in [
        ("stool", "Joker", "replace.wins = 'wisn'"),
        ("thrones", "Clog", "replace.beat = 'beta'"),
        ("snap", "Poo ring", "name = 'Sausage Sanp'"),
    ] {
        let folder = Folder::new();
        folder.run(&format!("new game --from {game}")).ok();
        let deck = folder.text("game/deck.toml");
        folder.write("game/deck.toml", format!("{deck}\n[editions.slip]\n{slip}"));
        export_card(&folder, card, "png --dpi 254");
        export_card(&folder, card, "pdf");
        export_card(&folder, card, "pdf --edition slip");

        let id = &folder.names("output")[0];
        let pngs = folder.names(&format!("output/{id}/png"));
        let pdf = folder.pdf(&format!("output/{id}/pdf/single-cards.pdf"));
        let sides = [1, 2].map(|index| folder.png(&format!("output/{id}/png/{}", pngs[index])));
        let worst = worst_square_millimetre(&sides, &pdf);
        assert!(worst < SAME_LOOK, "{game}: {worst}");
        assert_eq!(pdf.count("/BleedBox"), pdf.pages());
        assert_eq!(pdf.count("/TrimBox[8.50"), pdf.pages());

        let wrong = folder.pdf(&format!("output/{id}-slip/pdf/single-cards.pdf"));
        let worst = worst_square_millimetre(&sides, &wrong);
        assert!(worst > SAME_LOOK, "{game} passes with {slip}: {worst}");
    }
}

#[test]
fn shops_get_their_exact_sizes_with_real_bleed() {
    let folder = Folder::with_deck(
        "name = 't'\nlayouts.red.background = 'red'\n[[cards]]\nname = 'a'\nlayout = 'red'\nback = 'none'",
    );
    let sizes = [
        ("poker", 825, 1125),
        ("bridge", 750, 1125),
        ("mini", 600, 825),
        ("tarot", 900, 1500),
        ("square", 1125, 1125),
    ];
    for ((size, width, height), (shop, less)) in sizes
        .into_iter()
        .flat_map(|size| [(size, ("tgc", 0)), (size, ("mpc", 3))])
    {
        folder
            .run(&format!("export png --shop {shop} --card-size {size}"))
            .ok();
        let card = folder.png(&format!("output/t/png-{shop}/001-a.png"));
        assert_eq!(card.dimensions(), (width - less, height - less));
        assert_color(&card, 0.0, 0.999, RED);
    }
    let file = std::io::Cursor::new(folder.read("output/t/png-tgc/001-a.png"));
    assert_eq!(
        png::Decoder::new(file)
            .read_info()
            .unwrap()
            .info()
            .pixel_dims
            .unwrap()
            .xppu,
        11811
    );
}

#[test]
fn file_names_are_safe_and_unique_and_counts_are_listed() {
    let folder = Folder::with_deck(
        "name = '../t'\n[[cards]]\neach.name = ['../../a', 'A', 'a?', '???', 'CON', 'Ünï, b']\ncount = 2",
    );
    folder.run("export png --dpi 20").ok();
    let names = [
        "001-a.png",
        "002-a.png",
        "003-a.png",
        "004.png",
        "005-con-cards.png",
        "006-ünï-b.png",
        "back-1.png",
        "counts.csv",
    ];
    assert_eq!(folder.names("output/t/png")[1..], names);
    assert_holds(
        &folder.text("output/t/png/counts.csv"),
        &[
            "name,count,face,back\n../../a,2,001-a.png,back-1.png\n",
            "\"Ünï, b\",2,",
        ],
    );
    folder
        .edit("deck.toml", ", 'Ünï, b'", "")
        .run("export png --dpi 20")
        .ok();
    assert!(!folder.has("output/t/png/006-ünï-b.png"));
}

#[test]
fn a_contact_sheet_shows_each_distinct_card() {
    let folder = Folder::with_deck(
        "name = 't'\nlayouts.red.background = 'red'\n[[cards]]\nname = 'a'\ncount = 5\n[[cards]]\nname = 'b'\nlayout = 'red'",
    );
    folder.run("export contact --dpi 100").ok();
    assert_color(&folder.png("output/t/contact/contact-1.png"), 0.5, 0.4, RED);
}

#[test]
fn tabletop_simulator_finds_every_card_in_its_slot() {
    let tone = |n: u64| [(n % 9 * 30) as u8, (n / 9 * 30) as u8, 100];
    for (distinct, unique_backs) in [(1, false), (2, true), (69, false), (70, true), (71, false)] {
        let back = if unique_backs { "tone" } else { "back" };
        let layout = "layouts.tone.background = 'rgb({{ n % 9 * 30 }},{{ n // 9 * 30 }},100)'";
        let folder = Folder::with_deck(&format!(
            "name = 't'\n{layout}\n[[cards]]\neach.n = '1..{distinct}'\nname = '{{{{ n }}}}'\nlayout = 'tone'\nback = '{back}'"
        ));
        folder
            .run("export tts --base-url https://example.org/t --dpi 20")
            .ok();
        let saved: serde_json::Value =
            serde_json::from_slice(&folder.read("output/t/tts/t.json")).unwrap();
        let pile = &saved["ObjectStates"][0];
        let cards = if distinct == 1 {
            std::slice::from_ref(pile)
        } else {
            pile["ContainedObjects"].as_array().unwrap()
        };
        assert_eq!(
            (pile["Name"] == "Card", cards.len()),
            (distinct == 1, distinct)
        );
        for (index, card) in cards.iter().enumerate() {
            let id = card["CardID"].as_u64().unwrap();
            assert!(distinct == 1 || pile["DeckIDs"][index] == id);
            let sheet = &pile["CustomDeck"][(id / 100).to_string()];
            let [columns, rows] = ["NumWidth", "NumHeight"].map(|key| sheet[key].as_u64().unwrap());
            assert!(
                (2..=10).contains(&columns)
                    && (2..=7).contains(&rows)
                    && sheet["BackIsHidden"] == true
                    && sheet["UniqueBack"] == unique_backs
            );
            for url in ["FaceURL", "BackURL"]
                .into_iter()
                .take(1 + usize::from(unique_backs))
            {
                let picture = folder.png(
                    &sheet[url]
                        .as_str()
                        .unwrap()
                        .replace("https://example.org/t/", "output/t/tts/"),
                );
                assert!(
                    u64::from(picture.width()) % columns == 0
                        && u64::from(picture.height()) % rows == 0
                );
                let (x, y) = (
                    (id % 100 % columns) as f64 + 0.5,
                    (id % 100 / columns) as f64 + 0.5,
                );
                assert_color(
                    &picture,
                    x / columns as f64,
                    y / rows as f64,
                    tone(card["Nickname"].as_str().unwrap().parse().unwrap()),
                );
            }
        }
    }
}

#[test]
fn tabletop_sheets_stay_within_4096_pixels_and_markers_lie_apart() {
    let folder = Folder::with_deck(
        "name = 't'\nlayouts.blank = {}\n[[cards]]\neach.name = '1..70'\nlayout = 'blank'\n[[cards]]\nname = 'm'\nkind = 'marker'",
    );
    folder.run("export tts").ok();
    assert_eq!(
        image::image_dimensions(folder.path("output/t/tts/faces-1.png")).unwrap(),
        (4090, 4011)
    );
    let saved: serde_json::Value =
        serde_json::from_slice(&folder.read("output/t/tts/t.json")).unwrap();
    assert_eq!(saved["ObjectStates"][1]["Name"], "Card");
}

fn saved_object(folder: &Folder, path: &str) -> serde_json::Value {
    serde_json::from_slice(&folder.read(path)).unwrap()
}

#[test]
fn a_tabletop_sheet_has_an_escaped_address_that_changes_with_it() {
    let folder = Folder::with_deck("name = 'é'\n[[cards]]\nname = 'Ant'");
    let addresses = || {
        Run::of(&mut folder.command(&["export", "tts", "--dpi=20", "-o", "a #1 5%"])).ok();
        let saved = saved_object(&folder, "a #1 5%/é/tts/é.json");
        let sheet = &saved["ObjectStates"][0]["CustomDeck"]["1"];
        ["FaceURL", "BackURL"].map(|key| sheet[key].as_str().unwrap().to_owned())
    };
    let [face, back] = addresses();
    assert_holds(&face, &["file:///", "/a%20%231%205%25/%C3%A9/tts/faces-1-"]);

    folder.edit("deck.toml", "Ant", "Bee");
    let [new_face, new_back] = addresses();
    assert!(new_face != face && new_back == back);
    let file = |address: &str| format!("a #1 5%/é/tts/{}", address.rsplit('/').next().unwrap());
    assert!(!folder.has(&file(&face)));
    assert!(folder.read(&file(&new_face)) == folder.read(&file("faces-1.png")));
}

#[test]
fn tabletop_piles_are_scaled_to_their_cards_and_lie_clear_of_each_other() {
    let folder = Folder::with_deck(
        "name = 't'\n[[cards]]\neach.name = ['mini', '7x7in', 'poker']\nsize = '{{ name }}'",
    );
    folder.run("export tts --dpi 10").ok();
    let saved = saved_object(&folder, "output/t/tts/t.json");
    for (pile, (x, scale)) in [(0, 0.714), (6, 2.0), (12, 1.0)].into_iter().enumerate() {
        let place = &saved["ObjectStates"][pile]["Transform"];
        assert!(
            place["posX"] == x && place["scaleX"] == scale && place["scaleZ"] == scale,
            "{place}"
        );
    }
}
