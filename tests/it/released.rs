//! What earlier releases accepted and wrote still works. Their files are in tests/format-1, and
//! anything may be added to what they show.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use rayon::prelude::*;
use serde_json::Value;

use crate::support::pdf::{Letter, Pdf};
use crate::support::{Folder, assert_holds, files_under, source};

/// A folder with a copy of the fixtures, and of the bundled font that one deck names by file.
fn fixtures() -> Folder {
    let folder = Folder::new();
    let stored = source("tests/format-1");
    for file in files_under(&stored) {
        folder.write(
            file.to_str().unwrap(),
            fs::read(stored.join(&file)).unwrap(),
        );
    }
    for style in ["Regular", "Bold", "Italic", "BoldItalic"] {
        let font = format!("fonts/AtkinsonHyperlegibleNext-{style}.ttf");
        folder.write(
            &format!("every-key/{font}"),
            fs::read(source(&font)).unwrap(),
        );
    }
    folder
}

fn json(folder: &Folder, path: &str) -> Value {
    serde_json::from_slice(&folder.read(path)).unwrap()
}

/// The name of each stored result in `released/cards`, and the arguments that choose its deck.
const DECKS: [(&str, &str); 8] = [
    ("every-key", "every-key"),
    ("every-key-fr", "every-key --edition fr"),
    ("every-key-dusk", "every-key --edition dusk"),
    ("snap-keys", "snap-keys"),
    ("climbing-keys", "climbing-keys"),
    ("own-fields", "own-fields"),
    ("own-columns", "own-columns"),
    ("newer-keys", "newer-keys"),
];

#[test]
fn the_decks_pass_a_strict_check() {
    let folder = fixtures();
    for (_, deck) in DECKS {
        folder.run(&format!("check --strict {deck}")).ok();
    }
}

#[test]
fn the_decks_give_the_same_cards() {
    let folder = fixtures();
    for (name, deck) in DECKS {
        let released = json(&folder, &format!("released/cards/{name}.json"));
        let released = released.as_array().unwrap();
        let now = folder.run(&format!("cards --json {deck}")).ok().json();
        let now = now.as_array().unwrap();
        assert_eq!(now.len(), released.len(), "{name}");
        for (released, now) in released.iter().zip(now) {
            for (field, value) in released.as_object().unwrap() {
                assert_eq!(&now[field], value, "{name}: `{field}` of {released}");
            }
        }
    }
}

/// The words on each page, however they are broken into lines.
fn words(pdf: &Pdf) -> Vec<String> {
    let mut pages = Vec::new();
    for page in 0..pdf.pages() {
        let lines = pdf.lines(page);
        let words = lines.iter().flat_map(|line| line.text.split_whitespace());
        pages.push(words.collect::<Vec<_>>().join(" "));
    }
    pages
}

#[test]
fn the_decks_print_the_same_words() {
    let folder = fixtures();
    for (name, deck) in DECKS {
        folder.run(&format!("export pdf {deck}")).ok();
        let now = folder.pdf(&format!("output/{name}/pdf/single-cards.pdf"));
        let released = folder.pdf(&format!("released/cards/{name}.pdf"));
        assert_eq!(words(&now), words(&released), "{name}");
    }
    for name in ["own-fields", "own-columns"] {
        let pdf = folder.pdf(&format!("output/{name}/pdf/single-cards.pdf"));
        assert_eq!(
            words(&pdf)[0],
            "Temple Shape: hex Outline: bold Number: 41, and next 42 Card: trump Columns: 6"
        );
    }
}

#[test]
fn the_rules_use_the_stored_words_and_art_toml() {
    let folder = fixtures();
    folder
        .run("build every-key --only rules --art every-key/my-art")
        .ok();
    assert_holds(
        &folder.pdf("output/every-key/rules.pdf").text(),
        &["For 2 to 3 players", "A Storm gives 2.", "Power", "Leaf 1"],
    );
    assert_holds(
        &folder.text("output/every-key/rules.html"),
        &["A peak at sunset"],
    );
}

#[test]
fn the_stored_ledger_lets_a_build_replace_and_remove_its_files() {
    let folder = fixtures();
    let cards = "reprint/output/reprint/cards.pdf";
    let written = folder.read(cards);
    folder.write(cards, "edited");
    folder
        .run("build reprint -o reprint/output")
        .exits(1)
        .says(&["has been edited"]);
    folder.write(cards, written);
    // The copy was made file by file, and that may have taken a while.
    let ledger = "reprint/output/reprint/.cutdeck-files.json";
    folder.write(ledger, folder.read(ledger));
    folder
        .run("build reprint -o reprint/output --sides duplex")
        .ok();
    assert_holds(&folder.pdf(cards).text(), &["Ant", "Back"]);
    assert!(!folder.has("reprint/output/reprint/backs.pdf"));

    let unlisted = fixtures();
    fs::remove_file(unlisted.path("reprint/output/reprint/.cutdeck-files.json")).unwrap();
    unlisted
        .run("build reprint -o reprint/output")
        .exits(1)
        .says(&["in the way"]);
}

#[test]
fn the_stored_record_finds_what_changed() {
    let folder = fixtures();
    let reprint = "build reprint -o reprint/output --changed";
    folder.run(reprint).ok().prints(&["No card has changed"]);

    folder.edit("reprint/deck.toml", "a flower", "a hive");
    folder
        .run(reprint)
        .ok()
        .prints(&["1 card to reprint", "1 x Bee"]);
    let text = folder
        .pdf("reprint/output/reprint/cards-changed.pdf")
        .text();
    assert!(text.contains("Visit a hive.") && !text.contains("Ant"));
}

#[test]
fn the_newer_hidden_files_still_know_their_deck_and_its_cards() {
    let folder = fixtures();
    let build = "build newer-keys -o newer-keys/output";
    let unchanged = folder.run(&format!("{build} --changed")).ok();
    unchanged.prints(&["No card has changed"]);

    let rebuilt = folder.run(&format!("{build} --sides duplex")).ok();
    assert!(!rebuilt.stderr.contains("warning"), "{}", rebuilt.stderr);
    assert!(!folder.has("newer-keys/output/newer-keys/backs.pdf"));
}

#[test]
fn the_newer_keys_reach_the_rules_the_labels_and_the_photos() {
    let folder = fixtures();
    folder.run("check --strict newer-keys --edition plain").ok();
    folder.run("build newer-keys --edition ruled").ok();
    assert_holds(
        &folder.pdf("output/newer-keys-ruled/rules.pdf").text(),
        &["For 2–3", "From 6 years", "10–15 minutes"],
    );

    folder.run("export labels newer-keys").ok();
    assert_eq!(
        folder.text("output/newer-keys/labels/labels.brf"),
        folder.text("released/labels.brf")
    );

    let dealt = folder.run("build newer-keys --photos newer-keys/photos");
    dealt.ok().prints(&["Replaced hill with", "one.svg"]);
}

/// How far, in millimetres, the cards' large letters lie from those of another print, at most.
fn drift(a: &Pdf, b: &Pdf) -> f64 {
    let large_letters = |pdf: &Pdf| -> Vec<Letter> {
        let letters = pdf.letters(0).into_iter();
        letters.filter(|letter| letter.size > 20.0).collect()
    };
    let [a, b] = [a, b].map(large_letters);
    assert_eq!(a.len(), b.len());
    let distances = a.iter().zip(&b).map(|(a, b)| (a.x - b.x).hypot(a.y - b.y));
    distances.reduce(f64::max).unwrap()
}

#[test]
fn the_stored_profile_moves_both_sides_as_it_did() {
    let folder = fixtures();
    folder.write(
        "config/cutdeck/printers/home.toml",
        folder.read("printer/home.toml"),
    );
    folder.run("build reprint --printer home -o with").ok();
    folder
        .run("build reprint --paper legal --flip short -o without")
        .ok();
    for side in ["cards.pdf", "backs.pdf"] {
        let released = folder.pdf(&format!("printer/{side}"));
        let with = folder.pdf(&format!("with/reprint/{side}"));
        let without = folder.pdf(&format!("without/reprint/{side}"));
        assert_eq!(with.size_mm(), released.size_mm());
        assert!(drift(&with, &released) < 0.02, "{side}");
        assert!(drift(&without, &released) > 0.5, "{side}");
    }
}

/// The schema that a reference leads to, with its name. Any other schema is itself, with none.
fn resolve<'a>(root: &'a Value, schema: &'a Value) -> (Option<&'a str>, &'a Value) {
    match schema["$ref"].as_str() {
        Some(link) => (link.rsplit('/').next(), root.pointer(&link[1..]).unwrap()),
        None => (None, schema),
    }
}

/// The schemas that `schema` is a choice or a combination of.
fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    let lists = ["allOf", "anyOf", "oneOf"].map(|word| schema[word].as_array());
    lists.into_iter().flatten().flatten()
}

/// Notes the path of every key and fixed value that a schema allows, as `.game.engine="snap"`.
fn note_allowed(root: &Value, schema: &Value, path: &str, paths: &mut BTreeSet<String>) {
    // An item holds items without end.
    if path.matches(".items").count() > 2 {
        return;
    }
    let (_, schema) = resolve(root, schema);
    for other in alternatives(schema) {
        note_allowed(root, other, path, paths);
    }
    for word in schema["enum"].as_array().into_iter().flatten() {
        paths.insert(format!("{path}={word}"));
    }
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        let path = format!("{path}.{key}");
        note_allowed(root, inner, &path, paths);
        paths.insert(path);
    }
    for (word, step) in [("items", "[]"), ("additionalProperties", ".*")] {
        if schema[word].is_object() {
            note_allowed(root, &schema[word], &format!("{path}{step}"), paths);
        }
    }
}

fn allowed_by(schema: &Value) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    note_allowed(schema, schema, "", &mut paths);
    paths
}

#[track_caller]
fn assert_none_lost(what: &str, released: &BTreeSet<String>, now: &BTreeSet<String>) {
    assert!(!released.is_empty(), "{what}");
    let lost: Vec<_> = released.difference(now).collect();
    assert!(lost.is_empty(), "{what} lacks {lost:#?}");
}

#[test]
fn every_key_is_still_in_the_schema() {
    let folder = fixtures();
    let now = allowed_by(&folder.run("schema").ok().json());
    for stored in ["released/schema.json", "released/newer-schema.json"] {
        let released = allowed_by(&json(&folder, stored));
        assert!(released.contains(".layouts.*.items[].shape=\"polygon\""));
        assert_none_lost("the schema", &released, &now);
    }
}

/// Notes each key that `value` sets, with the name of its section in the schema.
fn note_used(root: &Value, schema: &Value, value: &Value, keys: &mut BTreeSet<String>) {
    let (section, schema) = resolve(root, schema);
    for other in alternatives(schema) {
        note_used(root, other, value, keys);
    }
    for entry in value.as_array().into_iter().flatten() {
        note_used(root, &schema["items"], entry, keys);
    }
    for (key, entry) in value.as_object().into_iter().flatten() {
        if let Some(inner) = schema["properties"].get(key) {
            keys.insert(format!("{}.{key}", section.unwrap_or("deck")));
            note_used(root, inner, entry, keys);
        } else {
            note_used(root, &schema["additionalProperties"], entry, keys);
        }
    }
}

#[test]
fn the_decks_use_every_released_key() {
    let folder = fixtures();
    let schema = json(&folder, "released/newer-schema.json");
    let mut sections = schema["definitions"].as_object().unwrap().clone();
    sections.insert("deck".to_owned(), schema.clone());
    let mut released = BTreeSet::new();
    for (name, section) in &sections {
        let keys = section["properties"].as_object().unwrap().keys();
        released.extend(keys.map(|key| format!("{name}.{key}")));
    }

    let mut used = BTreeSet::new();
    let read = |path: &str| -> Value { toml::from_str(&folder.text(path)).unwrap() };
    for name in ["every-key", "snap-keys", "climbing-keys", "newer-keys"] {
        let deck = read(&format!("{name}/deck.toml"));
        note_used(&schema, &schema, &deck, &mut used);
    }
    note_used(&schema, &schema, &read("newer-keys/style.toml"), &mut used);
    let art = serde_json::json!({ "pictures": read("newer-keys/photos/art.toml") });
    note_used(&schema, &schema, &art, &mut used);
    assert_none_lost("the set of decks", &released, &used);
}

#[test]
fn every_command_flag_and_value_is_still_accepted() {
    let folder = fixtures();
    // Arguments are read in order, so a wrong one is refused before `--help` ends the run.
    let is_refused = |line: &&str| folder.run(&format!("{line} --help")).code != Some(0);
    for wrong in ["bild", "export gif", "build --sids=fold", "build --sides=x"] {
        assert!(is_refused(&wrong), "{wrong}");
    }

    let released =
        folder.text("released/commands.txt") + &folder.text("released/newer-commands.txt");
    let refused: Vec<&str> = released.par_lines().filter(is_refused).collect();
    assert!(refused.is_empty(), "no longer accepted: {refused:#?}");
}

/// Notes the path of every field, alone and with its type. Null stands for any type.
fn note_fields(value: &Value, path: &str, fields: &mut BTreeSet<String>) {
    fields.insert(path.to_owned());
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    };
    fields.insert(format!("{path} as {kind}"));
    if value.is_i64() || value.is_u64() {
        fields.insert(format!("{path} as a whole number"));
    }
    for entry in value.as_array().into_iter().flatten() {
        note_fields(entry, &format!("{path}[]"), fields);
    }
    for (key, entry) in value.as_object().into_iter().flatten() {
        note_fields(entry, &format!("{path}.{key}"), fields);
    }
}

#[track_caller]
fn assert_has_released_fields(folder: &Folder, name: &str, now: &Value) {
    let released = json(folder, &format!("released/json/{name}.json"));
    let [released, now] = [&released, now].map(|value| {
        let mut fields = BTreeSet::new();
        note_fields(value, "", &mut fields);
        fields
    });
    assert_none_lost(name, &released, &now);
}

#[test]
fn every_json_field_is_still_there_with_its_type() {
    let folder = fixtures();
    for (name, line, status) in [
        ("check", "check every-key --only cards", 0),
        ("check-faulty", "check faulty", 1),
        ("check-newer", "check newer-keys --marks silhouette", 0),
        ("list", "list every-key", 0),
        ("art", "art every-key", 0),
        ("odds", "odds every-key --where kind=value --at-most 2", 0),
        ("odds-table", "odds every-key --at-most 2", 0),
        ("playtest", "playtest every-key --games 20", 0),
        ("playtest-snap", "playtest snap-keys --games 20", 0),
        (
            "playtest-cut-short",
            "playtest climbing-keys --games 2 --max-turns 1",
            0,
        ),
        ("replay", "playtest every-key --replay 1", 0),
    ] {
        let now = folder.run(&format!("{line} --json")).exits(status).json();
        assert_has_released_fields(&folder, name, &now);
    }
}

#[test]
fn the_saved_object_for_tabletop_simulator_keeps_its_fields() {
    let folder = fixtures();
    folder
        .run("export tts reprint --dpi 10 --base-url https://example.org/")
        .ok();
    let now = json(&folder, "output/reprint/tts/reprint.json");
    assert_has_released_fields(&folder, "tts", &now);
}

#[test]
fn counts_csv_keeps_its_columns_and_file_names() {
    let folder = fixtures();
    folder.run("export png reprint --dpi 10").ok();
    let rows = |path: &str| -> Vec<BTreeMap<String, String>> {
        let mut reader = csv::Reader::from_path(folder.path(path)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    };
    let released = rows("released/counts.csv");
    let now = rows("output/reprint/png/counts.csv");
    assert_eq!(now.len(), released.len());
    for (released, now) in released.iter().zip(&now) {
        for (column, cell) in released {
            assert_eq!(now.get(column), Some(cell), "{column}");
        }
    }
}
