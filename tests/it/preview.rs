//! The preview's server: what it says of a deck, and how it follows saves.

use std::fs;

use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::support::font::{Ink, TestFont};
use crate::support::preview::Preview;
use crate::support::{Folder, assert_holds};

const DECK: &str = r#"name = "Bakery"
rules = "rules.md"
game = { players = "2..2", hand = 2 }
card = { layout = "own", back = "plain", size = "60x80" }

[[cards]]
name = "Éclair"
text = "A **bold**ly filled bun"
description = "A long pastry"
secret = "unprinted"
count = 3

[[cards]]
name = "Joker"
text = "Wild"
back_text = "Surprise"
count = 2

[[extras]]
name = "Reminder"

[layouts.own]
items = [
  { text = "{{ name }}", if = "secret | default(1)", x = "5mm", y = "5mm", width = "50mm", height = "10mm" },
  { text = "{{ text }}", x = "5mm", y = "40mm", width = "50mm", height = "20mm" },
]

[layouts.plain]
background = "white"
items = [{ text = "{{ back_text | default('') }}", x = "10mm", y = "10mm", width = "40mm", height = "10mm" }]
"#;

fn deck() -> Folder {
    let folder = Folder::with_deck(DECK);
    folder.write("rules.md", "# Bakery\n\nKnead the *dough* well.\n");
    folder
}

/// Writes in one step, so that the preview never sees half a file.
fn save(folder: &Folder, path: &str, bytes: impl AsRef<[u8]>) {
    fs::rename(folder.write("new", bytes).path("new"), folder.path(path)).unwrap();
}

#[track_caller]
fn edit(folder: &Folder, path: &str, old: &str, new: &str) {
    let text = folder.text(path);
    assert_holds(&text, &[old]);
    save(folder, path, text.replacen(old, new, 1));
}

fn long_text() -> String {
    format!("First {}", "many words ".repeat(60))
}

/// One key of each picture in a view.
fn each(state: &Value, view: &str, key: &str) -> Value {
    let pictures = state["deck"][view].as_array().into_iter().flatten();
    pictures.map(|picture| picture[key].clone()).collect()
}

fn says(value: &Value, words: &str) -> bool {
    value.to_string().contains(words)
}

fn has_errors(state: &Value) -> bool {
    state["counts"]["error"] != 0
}

#[track_caller]
fn assert_area(fault: &Value, expected: [f64; 4]) {
    for (index, length) in expected.into_iter().enumerate() {
        let found = fault["area"][index].as_f64().unwrap();
        assert!((found - length).abs() < 0.01, "{fault}");
    }
}

#[test]
fn a_deck_that_starts_with_an_overflow_is_drawn_with_the_fault_in_its_place() {
    let folder = deck();
    edit(&folder, "deck.toml", "Wild", &long_text());
    let mut preview = Preview::start(&folder, "");
    let state = preview.state();
    assert_eq!(
        state["counts"],
        json!({"error": 1, "warning": 0, "note": 0})
    );
    assert_eq!(state["stale"], false);
    assert_eq!(preview.next_remark(), "1 error: see the page.");

    let problem = &state["problems"][0];
    assert_eq!(problem["kind"], "overflow");
    assert_eq!(problem["pictures"], json!(["card:Joker", "cards.pdf:1"]));
    let cards = &state["deck"]["cards"];
    assert_eq!(cards[0]["faults"], json!([]));
    assert_eq!(cards[1]["faults"][0]["problem"], problem["id"]);
    assert_area(&cards[1]["faults"][0], [5.0, 40.0, 50.0, 20.0]);
    assert!(says(&cards[1]["words"], "Joker First many words"));
    assert!(!says(&cards[1]["words"], "overflow"));
    preview.fetch(&cards[1]["url"]);
    let on_sheet = state["deck"]["sheets"][0]["faults"].as_array().unwrap();
    assert_eq!(on_sheet.len(), 2, "one for each copy");
    assert_ne!(on_sheet[0]["area"], on_sheet[1]["area"]);
    assert_eq!(state["deck"]["downloads"], json!([]));
    assert_eq!(preview.get("/downloads/cards.pdf").status, 409);

    edit(&folder, "deck.toml", "bun\"", "roll\"\n\n");
    let edited = preview.state_when(|state| says(&each(state, "cards", "words"), "roll"));
    assert_eq!(edited["problems"][0]["id"], problem["id"]);
    edit(&folder, "deck.toml", &long_text(), "Wild");
    assert_eq!(preview.next_remark(), "No problems.");
}

#[test]
fn a_fault_on_a_back_is_marked_there_alone() {
    let folder = deck();
    edit(&folder, "deck.toml", "Surprise", &long_text());
    let state = Preview::start(&folder, "").state();
    let pictures = &state["problems"][0]["pictures"];
    assert_eq!(*pictures, json!(["back:card:Joker", "backs.pdf:1"]));
    let back = &state["deck"]["backs"][1];
    assert_area(&back["faults"][0], [10.0, 10.0, 40.0, 10.0]);
    assert_eq!(back["cards"], json!(["card:Joker"]));
}

#[test]
fn a_problem_has_all_its_cards_and_the_counts_go_past_the_list() {
    let folder = Folder::with_deck(
        r#"name = "t"
        cards = [{ each = { n = "1..120" }, name = "C{{ n }}", layout = "own", art = "{{ n }}.png" }]
        layouts.own.items = [
          { picture = "{{ art }}", height = "20mm" },
          { text = "Small", size = "4pt", x = "9mm", y = "40mm" },
        ]"#,
    );
    let preview = Preview::start(&folder, "");
    let state = preview.state();
    assert_eq!(state["counts"]["error"], 120);
    assert_eq!(state["counts"]["warning"], 1);
    assert_eq!(state["problems"].as_array().unwrap().len(), 100);
    assert_eq!(
        state["deck"]["cards"][119]["faults"][0]["severity"],
        "error"
    );

    edit(&folder, "deck.toml", "{{ n }}.png", "");
    let state = preview.state_when(|state| state["counts"]["warning"] == 1 && !has_errors(state));
    let pictures = state["problems"][0]["pictures"].as_array().unwrap();
    assert_eq!(
        pictures[..120],
        each(&state, "cards", "id").as_array().unwrap()[..]
    );
}

#[test]
fn characters_that_no_font_has_are_one_problem_of_all_their_cards() {
    let folder = deck();
    edit(&folder, "deck.toml", "Wild", "\u{13000}");
    edit(&folder, "deck.toml", "bun", "\u{13001}");
    let state = Preview::start(&folder, "--only cards").state();
    assert_eq!(state["counts"]["error"], 1);
    let pictures = state["problems"][0]["pictures"].as_array().unwrap();
    for id in ["card:Éclair", "card:Joker"] {
        assert!(pictures.contains(&id.into()), "{pictures:?}");
    }
}

#[test]
fn a_card_or_a_layout_that_cannot_be_made_hides_no_other() {
    let folder = deck();
    let more = "[[cards]]\nname = 'Odd'\nsize = 'huge'\n[[cards]]\nname = 'Lost'\nlayout = 'bad'\n\
                [layouts.bad]\nitems = [{ text = '{{ nmae }}' }]";
    folder.write("deck.toml", format!("{DECK}{more}"));
    let state = Preview::start(&folder, "").state();
    let ids = each(&state, "cards", "id");
    assert_eq!(
        ids,
        json!([
            "card:Éclair",
            "card:Joker",
            "card:Odd",
            "card:Lost",
            "card:Reminder"
        ])
    );
    assert!(says(&state["deck"]["sheets"][0]["words"], "Wild"));
    let mut problems = state["problems"].as_array().unwrap().iter();
    let of_layout = problems.find(|problem| says(&problem["message"], "nmae"));
    assert_eq!(of_layout.unwrap()["pictures"], json!(["card:Lost"]));
}

#[test]
fn a_file_that_cannot_be_parsed_keeps_the_last_cards() {
    let folder = deck();
    folder.write("deck.toml", format!("{DECK}[[cards]]\nfrom = 'more.json'"));
    folder.write("more.json", r#"[{"name": "Tart"}]"#);
    let preview = Preview::start(&folder, "");
    let urls = each(&preview.state(), "cards", "url");
    for (file, sound) in [("deck.toml", "\"Joker\""), ("more.json", "\"Tart\"")] {
        let broken = sound.strip_suffix('"').unwrap();
        edit(&folder, file, sound, broken);
        let state = preview.state_when(|state| says(&state["problems"], file));
        assert_eq!(state["stale"], true);
        assert_eq!(state["counts"]["error"], 1);
        assert_eq!(each(&state, "cards", "url"), urls);
        preview.fetch(&urls[0]);
        edit(&folder, file, broken, sound);
        preview.state_when(|state| state["stale"] == false && !has_errors(state));
    }
}

#[test]
fn words_are_what_is_printed_and_alt_is_the_description() {
    let state = Preview::start(&deck(), "").state();
    let deck = &state["deck"];
    assert_eq!(deck["cards"][0]["words"], "Éclair A boldly filled bun");
    assert_eq!(
        deck["cards"][0]["alt"],
        "Éclair. A boldly filled bun. A long pastry."
    );
    assert_eq!(deck["backs"][1]["words"], "Surprise");
    assert!(says(&deck["sheets"][0]["words"], "Joker Wild"));
    assert!(says(&deck["sheets"][0]["cards"], "card:Joker"));
    assert!(says(
        &deck["sheets"][0]["alt"],
        "page 1, with Éclair, Joker"
    ));
    assert!(says(&deck["rules"][0]["words"], "Knead the dough well."));
    assert_eq!(deck["hand"], 2);
}

#[test]
fn words_are_whole_and_in_reading_order() {
    let folder = deck();
    edit(&folder, "deck.toml", "Wild", "Incomprehensibilities");
    edit(
        &folder,
        "deck.toml",
        "width = \"50mm\", height = \"20mm\"",
        "width = \"22mm\", height = \"20mm\", hyphenate = true",
    );
    edit(&folder, "deck.toml", "Surprise", "אב 12 בבא");
    edit(
        &folder,
        "deck.toml",
        "rules =",
        "fonts.fallback = ['f.ttf']\nrules =",
    );
    let font = TestFont::of(&[('א', Ink::Bar(400)), ('ב', Ink::Bar(300))]);
    folder.write("f.ttf", font.bytes());
    let state = Preview::start(&folder, "").state();
    let words = &state["deck"]["cards"][1]["words"];
    assert!(
        says(words, "-") && says(words, "Incomprehensibilities"),
        "{words}"
    );
    assert_eq!(state["deck"]["backs"][1]["words"], "אב 12 בבא");
}

#[test]
fn the_options_apply_to_every_view() {
    let folder = deck();
    let state_with = |options| Preview::start(&folder, options).state();

    let state = state_with("--copies 2");
    assert_eq!(each(&state, "cards", "count"), json!([6, 4, 1]));
    assert_eq!(
        each(&state, "cards", "is_dealt"),
        json!([true, true, false])
    );
    assert_eq!(state["deck"]["cards"][0]["caption"], "6 × Éclair");

    let state = state_with("--where name=Joker");
    assert_eq!(each(&state, "cards", "id"), json!(["card:Joker"]));
    assert_eq!(each(&state, "backs", "words"), json!(["Surprise"]));
    assert_eq!(
        each(&state, "sheets", "cards"),
        json!([["card:Joker"], ["card:Joker"]])
    );

    for (options, expected) in [
        ("--sides none", [true, false, true, true]),
        ("--only cards", [true, false, true, false]),
        ("--only cards --sides duplex", [true, true, true, false]),
        ("--only backs", [false, true, true, false]),
        ("--only rules", [false, false, false, true]),
    ] {
        let state = state_with(options);
        let views = ["cards", "backs", "sheets", "rules"];
        let filled = views.map(|view| state["deck"][view] != json!([]));
        assert_eq!(filled, expected, "{options}");
    }
}

#[test]
fn a_text_that_continues_has_a_picture_for_each_face() {
    let folder = deck();
    edit(
        &folder,
        "deck.toml",
        "Wild",
        &format!("{} last", long_text()),
    );
    edit(
        &folder,
        "deck.toml",
        "\"20mm\"",
        "\"20mm\", continue = true",
    );
    let state = Preview::start(&folder, "--where name=Joker --sides none").state();
    let cards = state["deck"]["cards"].as_array().unwrap();
    assert_eq!(cards[1]["id"], "card:Joker/2");
    assert_eq!(cards[1]["is_dealt"], false);
    assert!(says(&cards[1]["caption"], "Joker (2 of "));
    assert!(says(&cards.last().unwrap()["words"], "last"));
    assert!(says(&state["deck"]["sheets"][0]["cards"], "card:Joker/2"));
}

#[test]
fn it_recovers_when_the_folder_goes_and_comes_back() {
    for (within, deck) in [("", "game"), ("game", "")] {
        let folder = Folder::new();
        let write = |name: &str| {
            folder.write(
                "game/deck.toml",
                format!("name = 't'\ncards = [{{ name = '{name}' }}]"),
            )
        };
        write("Before");
        let preview = Preview::start_in(&folder, within, deck);
        fs::remove_dir_all(folder.path("game")).unwrap();
        let gone = preview.state_when(|state| state["stale"] == true);
        preview.fetch(&gone["deck"]["cards"][0]["url"]);
        write("After");
        preview.state_when(|state| says(&each(state, "cards", "words"), "After"));
    }
}

#[test]
fn an_outdated_address_does_no_harm() {
    let folder = deck();
    let preview = Preview::start(&folder, "");
    let first = preview.state();
    let old = &first["deck"]["cards"][1]["url"];
    assert_holds(&preview.fetch(old).head, &["immutable"]);
    drop(preview);

    edit(&folder, "deck.toml", "Wild", "Tame");
    let preview = Preview::start(&folder, "");
    let reply = preview.get(&format!("/state?after={}", first["version"]));
    let second: Value = serde_json::from_slice(&reply.body).unwrap();
    assert_ne!(second["version"], first["version"]);
    assert_ne!(second["run"], first["run"]);
    preview.fetch(&first["deck"]["cards"][0]["url"]);
    let missing = preview.get(old.as_str().unwrap());
    assert_eq!(missing.status, 404);
    assert_holds(&missing.head, &["no-store"]);
}

#[test]
fn the_rules_page_is_the_built_one_and_follows_saves() {
    let folder = deck();
    folder.run("build").ok();
    let preview = Preview::start(&folder, "");
    let url = preview.state()["deck"]["html"].clone();
    assert!(preview.fetch(&url).text() == folder.text("output/bakery/rules.html"));

    edit(&folder, "deck.toml", "Wild", &long_text());
    edit(&folder, "rules.md", "Knead", "Punch");
    let state = preview.state_when(|state| says(&each(state, "rules", "words"), "Punch"));
    assert_ne!(state["deck"]["html"], url);
    assert!(preview.fetch(&url).text().contains("Punch"));
}

#[test]
fn it_answers_only_to_this_computers_names_at_any_port() {
    let preview = Preview::start(&deck(), "");
    let status = |host: &str| {
        preview
            .send("GET /", &[format!("Host: {host}")], &[])
            .status
    };
    for host in [
        "LocalHost",
        "localhost:9000",
        "127.0.0.1:1",
        "[::1]",
        "[::1]:9000",
    ] {
        assert_eq!(status(host), 200, "{host}");
    }
    for host in ["cards.example", "localhost.example:80", "localhost:x", ""] {
        assert_eq!(status(host), 403, "{host}");
    }
    assert_eq!(preview.get("/deck.toml").status, 404);
}

#[track_caller]
fn assert_downloads_are_built(preview: &Preview, state: &Value, folder: &Folder, output: &str) {
    let mut names = Vec::new();
    let downloads = state["deck"]["downloads"].as_array().unwrap().iter();
    for download in downloads.filter(|it| says(&it["command"], "cutdeck build")) {
        let name = download["name"].as_str().unwrap();
        let built = folder.read(&format!("{output}/{name}"));
        assert!(preview.fetch(&download["url"]).body == built, "{name}");
        names.push(name);
    }
    names.sort_unstable();
    let mut built = folder.names(output);
    built.retain(|name| !name.starts_with('.'));
    assert_eq!(names, built);
}

#[test]
fn the_downloads_are_the_files_that_build_writes() {
    for options in ["", "--sides duplex --copies 2 --paper letter"] {
        let folder = deck();
        folder.run(&format!("build {options}")).ok();
        let preview = Preview::start(&folder, options);
        assert_downloads_are_built(&preview, &preview.state(), &folder, "output/bakery");
    }
}

/// Noise, so that the file is too large for cutdeck to hold its bytes.
fn photo(seed: u64) -> Vec<u8> {
    let mut samples = vec![0; 900 * 700 * 3];
    rand_pcg::Pcg32::seed_from_u64(seed).fill_bytes(&mut samples);
    let mut file = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut file, 95);
    let kind = image::ExtendedColorType::Rgb8;
    encoder.encode(&samples, 900, 700, kind).unwrap();
    assert!(file.len() > 500_000);
    file
}

/// Two cards with a photo each, one of which the rules show.
fn photo_deck() -> Folder {
    let folder = Folder::with_deck(
        r#"name = "t"
        rules = "rules.md"
        [[cards]]
        each = { n = "1..2" }
        name = "Card {{ n }}"
        art = "art-{{ n }}.jpg"
        text = "Short""#,
    );
    folder.write("rules.md", "# t\n\n![The first](<card:Card 1>)\n");
    for n in 1..=2 {
        folder.write(&format!("art-{n}.jpg"), photo(n));
        folder.write(&format!("photos/p{n}.jpg"), photo(n + 2));
    }
    folder
}

/// Gives a file other bytes, but not another length or time of saving.
fn swap_unseen(folder: &Folder, path: &str, bytes: &[u8]) {
    let saved = fs::metadata(folder.path(path)).unwrap().modified().unwrap();
    folder.write("swap", bytes);
    let file = fs::File::options().write(true).open(folder.path("swap"));
    file.unwrap().set_modified(saved).unwrap();
    fs::rename(folder.path("swap"), folder.path(path)).unwrap();
}

fn fetch_every_picture(preview: &Preview, state: &Value) {
    assert!(!has_errors(state), "{:#}", state["problems"]);
    for view in ["cards", "sheets", "rules"] {
        for url in each(state, view, "url").as_array().unwrap() {
            preview.fetch(url);
        }
    }
    let card = preview.fetch(&state["deck"]["cards"][0]["url"]);
    assert!(card.text().contains("data:image/jpeg"));
}

#[test]
fn a_text_edit_reads_no_photo_again() {
    for options in ["", "--photos photos"] {
        let folder = photo_deck();
        let preview = Preview::start(&folder, options);
        fetch_every_picture(&preview, &preview.state());
        for path in ["art-1.jpg", "art-2.jpg", "photos/p1.jpg", "photos/p2.jpg"] {
            swap_unseen(&folder, path, &vec![0; folder.read(path).len()]);
        }
        let mut text = "Short";
        for next in [
            "Longer",
            "So long that it takes a second line on the card",
            "Brief",
        ] {
            edit(&folder, "deck.toml", text, next);
            let state = preview.state_when(|state| says(&each(state, "cards", "words"), next));
            fetch_every_picture(&preview, &state);
            text = next;
        }
    }
}

#[test]
fn a_photo_that_is_saved_or_framed_anew_prints_as_build_prints_it() {
    let folder = photo_deck();
    let options = "--photos photos --only cards";
    let preview = Preview::start(&folder, options);
    let mut state = preview.state();
    for (file, bytes) in [
        ("photos/p1.jpg", photo(9)),
        ("photos/art.toml", b"p1.rotate = 90".into()),
        (
            "photos/art.toml",
            b"p1 = { rotate = 180, caption = 'Fog' }".into(),
        ),
    ] {
        let old = state["deck"]["cards"][0]["url"].clone();
        save(&folder, file, bytes);
        state = preview.state_when(|state| state["deck"]["cards"][0]["url"] != old);
        folder.run(&format!("build {options}")).ok();
        assert_downloads_are_built(&preview, &state, &folder, "output/t");
    }
}

#[test]
fn a_photo_that_could_not_be_read_is_tried_again() {
    let folder = photo_deck();
    let preview = Preview::start(&folder, "--only cards");
    let url = preview.state()["deck"]["cards"][0]["url"].clone();
    let sound = folder.read("art-1.jpg");
    swap_unseen(&folder, "art-1.jpg", &vec![0; sound.len()]);
    let failure = preview.get(url.as_str().unwrap());
    assert_eq!(failure.status, 409);
    assert_holds(&failure.head, &["no-store"]);

    swap_unseen(&folder, "art-1.jpg", &sound);
    preview.fetch(&url);
    edit(&folder, "deck.toml", "Short", "Brief");
    let state = preview.state_when(|state| says(&each(state, "cards", "words"), "Brief"));
    fetch_every_picture(&preview, &state);
}

#[test]
fn a_card_with_a_faulty_field_keeps_its_place_and_is_blamed() {
    let faults = [
        "text = '{{ amont }}'",
        "text = '{{ 1 + }}'",
        "text = '{{ name + 1 }}'",
        "text = '{{ short }}'\nshort = '{{ text }}'",
        "text = { a = 1 }",
        "text = 'Wild'\nsize = 'huge'",
        "text = 'Wild'\nlayout = 'nonesuch'",
        "text = 'Wild'\nback = 'nonesuch'",
        "text = 'Wild'\nsuit = 'nonesuch'",
    ];
    for fault in faults {
        let folder = Folder::with_deck(&DECK.replace("text = \"Wild\"", fault));
        folder.write("rules.md", "# Bakery\n");
        let state = Preview::start(&folder, "").state();
        let ids = json!(["card:Éclair", "card:Joker", "card:Reminder"]);
        assert_eq!(each(&state, "cards", "id"), ids, "{fault}");
        let counts = json!({"error": 1, "warning": 0, "note": 0});
        assert_eq!(state["counts"], counts, "{fault}");
        let marks = each(&state, "cards", "faults");
        assert_eq!([&marks[0], &marks[2]], [&json!([]); 2], "{fault}");
        assert_eq!(marks[1][0]["problem"], state["problems"][0]["id"]);
        let run = folder.run("check").exits(1);
        assert_eq!(run.stderr.matches("error:").count(), 1, "{fault}");
    }
}

#[test]
fn each_faulty_row_keeps_its_place_and_is_blamed() {
    let deck = "name = 'T'\n[[cards]]\nfrom = 'a.csv'\ntext = 'Pay {{ cost + 1 }}'";
    let folder = Folder::with_deck(deck);
    folder.write(
        "a.csv",
        "name,cost,count\nA,x,1\nB,1,1\nC,1,lots\n,1,1\nE,y,1\n",
    );
    let state = Preview::start(&folder, "").state();
    let ids = ["A", "B", "C", "The card on row 5", "E"].map(|name| format!("card:{name}"));
    assert_eq!(each(&state, "cards", "id"), json!(ids));
    let marks = each(&state, "cards", "faults");
    let marks = marks.as_array().unwrap().iter();
    let counts = Vec::from_iter(marks.map(|own| own.as_array().unwrap().len()));
    assert_eq!(counts, [1, 0, 1, 1, 1]);
}

#[test]
fn a_misspelt_name_in_a_copy_of_a_game_marks_only_its_card() {
    let folder = Folder::new();
    folder.run("new . --from stool").ok();
    let ids = each(&Preview::start(&folder, "").state(), "cards", "id");
    folder.edit("deck.toml", "1 to {{ amount }} other", "{{ amont }}");
    let state = Preview::start(&folder, "").state();
    assert_eq!(each(&state, "cards", "id"), ids);
    assert_eq!(state["problems"].as_array().unwrap().len(), 1);
    assert_eq!(state["problems"][0]["pictures"][0], "card:Joker");
}

#[test]
fn a_memory_game_with_no_photos_yet_asks_for_some() {
    let folder = Folder::new();
    folder.write("p/art.toml", "");
    let state = Preview::start(&folder, "memory --photos p --edit").state();
    assert_eq!(state["counts"]["error"], 1);
    assert_eq!(state["problems"][0]["kind"], "too-few-pictures");
}

#[test]
fn a_new_file_that_matches_a_pattern_gives_its_cards() {
    let folder = Folder::with_deck("name = 't'\n[[cards]]\nfrom = 'cards/*.yaml'\n");
    folder.write("cards/a.yaml", "name: Ant\n");
    let preview = Preview::start(&folder, "");
    assert!(says(&each(&preview.state(), "cards", "words"), "Ant"));
    save(&folder, "cards/b.yaml", "name: Bee\n");
    preview.state_when(|state| says(&each(state, "cards", "words"), "Bee"));
}
