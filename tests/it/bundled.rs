//! The three games and their editions.

use serde_json::Value;

use crate::support::pixels::{WHITE, is_near};
use crate::support::{Folder, GAMES, assert_holds};

fn cards(folder: &Folder, options: &str) -> Vec<Value> {
    folder
        .run(&format!("cards {options} --json"))
        .ok()
        .json()
        .as_array()
        .unwrap()
        .clone()
}

fn count(cards: &[Value], field: &str, value: &str) -> u64 {
    cards
        .iter()
        .filter(|card| card[field] == value)
        .map(|card| card["count"].as_u64().unwrap())
        .sum()
}

#[test]
fn the_games_have_their_published_counts() {
    let folder = Folder::new();
    let [stool, thrones, snap] = GAMES.map(|game| cards(&folder, game));
    assert_eq!(
        ["value", "action"].map(|kind| count(&stool, "kind", kind)),
        [28, 28]
    );
    assert_eq!(
        ["yellow", "brown", "special"].map(|suit| count(&thrones, "suit", suit)),
        [13, 13, 26]
    );
    assert_eq!(count(&thrones, "kind", "marker"), 1);
    assert_eq!(
        (
            snap.len(),
            count(&snap, "kind", "poo"),
            count(&snap, "kind", "sausage")
        ),
        (14, 28, 28)
    );
}

#[test]
fn they_build_small_and_the_same_every_time() {
    let folder = Folder::new();
    for paper in ["a4", "letter"] {
        let run = folder
            .run(&format!("build --paper {paper} -o {paper}"))
            .ok()
            .prints(&["7 sheets", "6 sheets", "100%"]);
        assert_eq!(run.stderr, "");
        for (game, sheets) in GAMES.into_iter().zip([7, 6, 7]) {
            let pages = |file| folder.pdf(&format!("{paper}/{game}/{file}.pdf")).pages();
            assert_eq!(
                [
                    "cards",
                    "backs",
                    "quick-reference",
                    "quick-reference-large-print"
                ]
                .map(pages),
                [sheets, sheets, 1, 1]
            );
        }
    }
    assert!(
        folder
            .command(&["build", "-o", "again"])
            .env("RAYON_NUM_THREADS", "1")
            .output()
            .unwrap()
            .status
            .success()
    );
    for game in GAMES {
        for name in folder.names(&format!("a4/{game}")) {
            let bytes = folder.read(&format!("a4/{game}/{name}"));
            assert!(
                bytes == folder.read(&format!("again/{game}/{name}")),
                "{game}/{name} differs"
            );
            assert!(
                bytes.len() < 1_000_000,
                "{game}/{name} has {} bytes",
                bytes.len()
            );
        }
    }
}

#[test]
fn the_dealers_card_has_phase_2_behind_it() {
    let folder = Folder::new();
    folder.run("build thrones --only cards,backs").ok();
    let find = |file: &str, words: &str| {
        let lines = folder.pdf(&format!("output/thrones/{file}.pdf")).lines(5);
        lines
            .into_iter()
            .find(|line| line.text.trim() == words)
            .unwrap()
            .letters
    };
    let (front, back) = (find("cards", "Phase 1"), find("backs", "Phase 2"));
    // Both are centred on the last card of the last row, which is on the left from behind.
    assert!((front[3].x - 170.5).abs() < 3.0 && (back[3].x - 39.5).abs() < 3.0);
    assert!(front[0].y > 200.0 && back[0].y > 200.0);
    folder
        .run("build thrones --only cards --sides none --copies 2")
        .ok()
        .prints(&["106 cards", "back to back"]);
    assert_eq!(
        folder
            .pdf("output/thrones/cards.pdf")
            .text()
            .matches("Phase 2")
            .count(),
        1
    );
}

#[test]
fn adding_or_removing_any_one_card_is_caught() {
    for game in GAMES {
        let folder = Folder::new();
        folder.run(&format!("new . --from {game}")).ok();
        let all = cards(&folder, ".");
        // The same deck with its cards written out, so that any one count can be changed.
        let mut deck: toml::Table = folder.text("deck.toml").parse().unwrap();
        deck.retain(|key, _| ["name", "suits", "checks", "layouts"].contains(&key));
        let with_counts = |changes: &[(usize, i64)]| {
            let entry = |(index, card): (usize, &Value)| {
                let change: i64 = changes
                    .iter()
                    .filter(|change| change.0 == index)
                    .map(|change| change.1)
                    .sum();
                let mut card = card.as_object().unwrap().clone();
                card["count"] = (card["count"].as_i64().unwrap() + change).into();
                card.extend(
                    [("layout", "blank"), ("back", "none")].map(|(k, v)| (k.to_owned(), v.into())),
                );
                toml::Value::try_from(card).unwrap()
            };
            let mut deck = deck.clone();
            deck.insert(
                "cards".into(),
                all.iter().enumerate().map(entry).collect::<Vec<_>>().into(),
            );
            deck.insert("art_folder".into(), "art".into());
            deck["layouts"]
                .as_table_mut()
                .unwrap()
                .insert("blank".into(), toml::Table::new().into());
            folder
                .write("changed.toml", deck.to_string())
                .run("check changed.toml --only rules")
        };
        with_counts(&[]).ok();
        for (index, card) in all.iter().enumerate() {
            with_counts(&[(index, -1)]).exits(1).says(&["missing"]);
            with_counts(&[(index, 1)])
                .exits(1)
                .says(&["extra", card["name"].as_str().unwrap()]);
            // A swap keeps the total, and must be caught too.
            with_counts(&[(index, 1), ((index + 1) % all.len(), -1)])
                .exits(1)
                .says(&["missing", "extra"]);
        }
    }
}

#[test]
fn every_edition_and_all_together_pass_the_strict_check() {
    let folder = Folder::new();
    for deck in folder.run("list --json").ok().json().as_array().unwrap() {
        let editions: Vec<&str> = deck["editions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|edition| edition["name"].as_str().unwrap())
            .collect();
        assert!(editions.contains(&"large-print") && editions.contains(&"ink-saver"));
        let id = deck["id"].as_str().unwrap();
        folder
            .run(&format!("check {id} --strict --rules-size 48"))
            .ok();
        for edition in editions
            .iter()
            .copied()
            .chain([editions.join(",").as_str()])
        {
            folder
                .run(&format!("check {id} --strict --edition {edition}"))
                .ok();
        }
    }
}

#[test]
fn large_print_cards_have_18_pt_text_and_16_mm_numerals() {
    let folder = Folder::new();
    folder
        .run("build stool thrones --edition large-print --only cards")
        .ok();
    for game in ["stool", "thrones"] {
        let pdf = folder.pdf(&format!("output/{game}-large-print/cards.pdf"));
        let on_cards = (0..pdf.pages())
            .flat_map(|page| pdf.letters(page))
            .filter(|letter| (15.0..282.0).contains(&letter.y));
        let sizes: Vec<f64> = on_cards.map(|letter| letter.size).collect();
        assert!(sizes.len() > 500 && sizes.iter().all(|&size| size > 17.99));
    }
    // The ink of the 7 in the corner of a card, at 10 pixels to the millimetre.
    folder
        .run("export png thrones --edition large-print --where rank=7 --dpi 254")
        .ok();
    let card = folder.png("output/thrones-large-print/png/001-yellow-7.png");
    let corner = image::imageops::crop_imm(&card, 45, 45, 250, 225).to_image();
    let [_, top, _, bottom] = crate::support::pixels::bounds_of(&corner, [0; 3]).unwrap();
    assert!(bottom - top >= 160.0, "{}", bottom - top);
}

#[test]
fn ink_saver_is_grey_and_mostly_paper() {
    let folder = Folder::new();
    folder
        .run("build --edition ink-saver --only cards,backs")
        .ok();
    for file in GAMES.into_iter().flat_map(|game| {
        ["cards", "backs"].map(|side| format!("output/{game}-ink-saver/{side}.pdf"))
    }) {
        let page = folder.pdf(&file).render(4, 2.0);
        assert!(
            page.pixels()
                .all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]),
            "{file} has colour"
        );
        let paper = page
            .pixels()
            .filter(|pixel| is_near(pixel.0, WHITE))
            .count() as f64
            / page.pixels().len() as f64;
        assert!((0.5..0.97).contains(&paper), "{file} is {paper} paper");
    }
}

#[test]
fn the_family_edition_has_no_coarse_word() {
    let folder = Folder::new();
    folder.run("build snap stool --edition family").ok();
    for (game, coarse, mild) in [
        ("snap", "shit", "double poos"),
        ("stool", "butthole", "bottom burp"),
    ] {
        let read = |name: &String| folder.pdf(&format!("output/{game}-family/{name}")).text();
        let pdfs: String = folder
            .names(&format!("output/{game}-family"))
            .iter()
            .filter(|name| name.ends_with(".pdf"))
            .map(read)
            .collect();
        let page: String = folder
            .text(&format!("output/{game}-family/rules.html"))
            .split(['"', '('])
            .filter(|part| !part.starts_with("data:"))
            .collect();
        assert_holds(&pdfs.to_lowercase(), &[mild]);
        assert!(!(pdfs + &page).to_lowercase().contains(coarse));
    }
}

#[test]
fn the_rules_follow_the_deck() {
    let folder = Folder::new();
    folder.run("new mine --from stool").ok();
    folder.edit("mine/deck.toml", "hand = 8", "hand = 5").edit(
        "mine/deck.toml",
        "Choose **which way** play goes.",
        "Spin the table.",
    );
    folder.run("build mine --only rules").ok();
    assert_holds(
        &folder.pdf("output/mine/rules.pdf").text(),
        &["deals 5 cards", "Spin the table.", "56 cards"],
    );
}
