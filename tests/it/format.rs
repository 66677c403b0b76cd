//! The deck format, through `cards --json`.

use serde_json::json;

use crate::support::{Folder, assert_holds};

#[test]
fn each_makes_every_combination_and_templates_keep_their_types() {
    let deck = r#"
        name = "t"
        vars = { base = 10 }
        card = { size = "mini" }
        suits = { green = { color = "green" }, gold = { color = "gold" } }
        [[cards]]
        name = "{{ label }}!"
        label = "{{ suit | title }} {{ rank }}"
        each = { suit = ["green", "gold"], rank = ["1..2", "K"] }
        count = "{{ 0 if rank == 'K' and suit == 'gold' else 2 }}"
        power = "{{ vars.base + 1 }}"
        tags = ["a", "b"]
    "#;
    let cards = Folder::with_deck(deck).run("cards --json").ok().json();
    let names: Vec<_> = cards
        .as_array()
        .unwrap()
        .iter()
        .map(|card| card["name"].as_str().unwrap())
        .collect();
    assert_eq!(
        names,
        ["Green 1!", "Green 2!", "Green K!", "Gold 1!", "Gold 2!"]
    );
    let second = json!({ "name": "Green 2!", "count": 2, "suit": "green", "rank": 2, "label": "Green 2", "power": 11, "tags": ["a", "b"], "size": "mini" });
    assert_eq!(cards[1], second);
}

#[test]
fn a_name_and_one_card_are_enough() {
    let folder = Folder::with_deck("name = 'Tiny Game'\n[[cards]]\nname = 'Only'");
    assert_eq!(folder.run("build").ok().stderr, "");
    let files: Vec<String> = folder
        .names("output/tiny-game")
        .into_iter()
        .filter(|name| !name.starts_with('.'))
        .collect();
    assert_eq!(files, ["backs.pdf", "cards.pdf"]);
}

#[test]
fn files_saved_on_windows_work() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let folder = Folder::with_deck(&windows(
        "name = 't'\nrules = 'text\\rules.md'\n[[cards]]\nname = 'a'\nart = 'art\\alpha.png'\ntext = '''\none\ntwo'''\n",
    ));
    folder
        .input("art/alpha.png")
        .write("text/rules.md", windows("# Title\n\n- one\n- two\n"));
    assert_eq!(
        folder.run("cards --json").ok().json()[0]["text"],
        "one\ntwo"
    );
    folder.run("build").ok();
    assert_holds(
        &folder.pdf("output/t/rules.pdf").text(),
        &["Title • one • two"],
    );
}

#[test]
fn a_newer_format_is_refused() {
    Folder::with_deck("format = 2\nname = 't'\nhologram = true")
        .run("check")
        .exits(1)
        .says(&["format 2", "upgrade"])
        .prints(&["1 error"]);
}

const FRENCH: &str = r#"
    name = "Fruit"
    rules = "rules.md"
    [[cards]]
    name = "Apple"
    text = "Darn it, DARN, darned."
    [[cards]]
    name = "Pear"
    [[checks]]
    where = { name = "Apple" }
    total = 1
    [editions.mild]
    replace = { darn = "oh dear" }
    [editions.fr]
    language = "fr"
    translation = "fr.toml"
    cards = [{ where = { name = "Pear" }, rank = 2 }]
"#;

#[test]
fn an_edition_swaps_whole_words_and_keeps_their_case() {
    let folder = Folder::with_deck(FRENCH);
    folder.write("rules.md", "# Darn");
    assert_eq!(
        folder.run("cards --json --edition mild").ok().json()[0]["text"],
        "Oh dear it, OH DEAR, darned."
    );
    folder.run("build --edition mild --edition jumbo").ok();
    assert_holds(
        &folder.pdf("output/fruit-mild-jumbo/rules.pdf").text(),
        &["Oh dear"],
    );
    folder
        .run("build --edition mold")
        .exits(1)
        .says(&["did you mean `mild`"]);
}

#[test]
fn an_edition_leaves_a_pictures_name_alone_whatever_the_case_of_its_extension() {
    let folder = Folder::with_deck(
        "name = 't'\neditions.cats.replace = { dog = 'cat' }\n\
         cards = [{ name = 'Dog', front = 'dog.jpg', rear = 'dog.JPG' }]",
    );
    let card = &folder.run("cards --json --edition cats").ok().json()[0];
    assert_eq!(card["name"], "Cat");
    assert_eq!(card["front"], "dog.jpg");
    assert_eq!(card["rear"], "dog.JPG");
}

#[test]
fn only_the_users_own_rich_key_makes_a_decks_text_rich() {
    let deck = |item: &str| {
        Folder::with_deck(&format!(
            "name = 't'\ncards = [{{ name = 'A', text = ['One', 'Two'] }}]\n\
             layouts.aid = {{ extends = 'extra', items = [{item}] }}"
        ))
    };
    deck("").run("cards").exits(1).says(&["only in rich text"]);
    deck("{ id = 'text', rich = true }").run("cards").ok();
}

#[test]
fn a_translation_reports_what_it_misses() {
    let folder = Folder::with_deck(FRENCH);
    folder
        .write("rules.md", "# {{ card('Apple').name }}")
        .write(
            "fr.toml",
            "Apple = 'Pomme'\nPlum = 'Prune'\n'Page {page} of {pages}' = 'Page {page} sur {pages}'",
        );
    let run = folder.run("build --edition fr").ok().says(&[
        "untranslated text: \"Pear\"",
        "all of `rules.md`",
        "no text \"Plum\"",
    ]);
    assert!(!run.stderr.contains("untranslated text: \"Apple\""));
    assert_holds(
        &folder.pdf("output/fruit-fr/rules.pdf").text(),
        &["Pomme", "Page 1 sur 1"],
    );
    assert_eq!(folder.run("cards --json --edition fr").json()[1]["rank"], 2);
    folder.run("check --edition fr --strict").exits(1);
}

#[test]
fn a_layouts_own_words_are_translated_or_reported() {
    let layout = r#"
        let = { word = "Attack" }
        items = [{ text = "{{ word }}", x = "9mm", y = "9mm" }, { text = "{{ 'Free' if name != 'x' }}", x = "9mm", y = "29mm" }]
    "#;
    let deck = format!(
        "name = '1'\neditions.fr.translation = 'fr.toml'\n[[cards]]\nname = '2'\nlayout = 'own'\n[layouts.own]{layout}"
    );
    let folder = Folder::with_deck(&deck);
    folder
        .write("fr.toml", "Attack = 'Attaque'")
        .run("check --edition fr")
        .ok()
        .says(&["'Free'"])
        .prints(&["1 warning"]);
    folder.run("build --edition fr").ok();
    assert_holds(&folder.pdf("output/1-fr/cards.pdf").text(), &["Attaque"]);
}
