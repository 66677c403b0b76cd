//! `new --from FILE`: each kind of file gives a deck that passes `check --strict` and prints its words.

use crate::support::{Folder, Run, assert_holds};

/// A deck that has been made from one file, and built.
pub struct Imported {
    pub folder: Folder,
    pub made: Run,
}

impl Imported {
    pub fn of(file: &str, text: &str) -> Self {
        Self::within(Folder::new(), file, text, &[])
    }

    pub fn within(folder: Folder, file: &str, text: &str, flags: &[&str]) -> Self {
        folder.write(file, text);
        let arguments = [&["new", "game", "--from", file], flags].concat();
        let made = Run::of(&mut folder.command(&arguments)).ok();
        let said = folder.run("check game --strict").ok().stderr;
        // In a language that cutdeck lacks, the sheets' labels are in English.
        let mut notes = said.lines().filter(|line| line.starts_with("note:"));
        assert!(notes.all(|note| note.contains("has no words in")), "{said}");
        folder.run("build game").ok();
        Self { folder, made }
    }

    pub fn fronts(&self) -> String {
        self.folder.pdf("output/game/cards.pdf").text()
    }

    pub fn backs(&self) -> String {
        self.folder.pdf("output/game/backs.pdf").text()
    }

    pub fn total(&self) -> u64 {
        let checked = self.folder.run("check game --json").ok().json();
        checked["decks"][0]["total"].as_u64().unwrap()
    }
}

/// The reader finds a space after each letter of a card that is turned on its sheet.
fn squeezed(text: &str) -> String {
    text.replace(' ', "")
}

pub fn assert_prints(text: &str, pieces: &[&str]) {
    for piece in pieces {
        let is_there = squeezed(text).contains(&squeezed(piece));
        assert!(is_there, "`{piece}` is not in:\n{text}");
    }
}

pub fn assert_lacks(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(
            !squeezed(text).contains(&squeezed(piece)),
            "`{piece}` is in:\n{text}"
        );
    }
}

const BEASTS: &str = "\
ID,Title,Qty,Cost,Type,Size,Layout,Attack,Upkeep,Rules,Flavor,Link,Notes
b-1,Bog Troll,2,4,Beast,Huge,Wide,7,,Crush a <b>wall</b>.,It smells.,https://example.com/1,nerf later
b-2,Wisp,1,0,Spirit,Tiny,Tall,0,One candle,Pay {coin} to float.,,https://example.com/2,
";

#[test]
fn every_column_for_the_player_is_printed_and_no_bookkeeping() {
    let deck = Imported::of("beasts.csv", BEASTS);
    let fronts = deck.fronts();
    let words = [
        "Bog Troll",
        "Beast",
        "Size: Huge",
        "Layout: Tall",
        "Crush a wall.",
        "It smells.",
        "Upkeep: One candle",
        "Pay {coin} to float.",
    ];
    assert_holds(&fronts, &words);
    assert_lacks(&fronts, &["b-1", "example.com", "nerf", "<b>"]);
    assert_eq!(
        fronts.matches("Upkeep").count(),
        1,
        "an empty cell has no label"
    );
    assert_eq!(fronts.matches("Attack").count(), 3, "a zero is printed");
    assert_eq!(deck.total(), 3);
    assert_holds(
        &deck.made.stdout,
        &["Notes (a designer's notes)", "`own_size`"],
    );
}

#[test]
fn a_column_that_is_left_out_prints_once_the_advice_is_followed() {
    let deck = Imported::of("beasts.csv", BEASTS);
    let line = "let.small_print = \"{{ [id] }}\"";
    assert_holds(&deck.made.stdout, &[line]);
    let added = format!("{line}\nlet.title");
    deck.folder.edit("game/deck.toml", "let.title", &added);
    deck.folder.run("build game").ok();
    assert_prints(&deck.fronts(), &["b-1", "b-2"]);
}

#[test]
fn questions_go_on_the_front_and_answers_on_the_back() {
    let files = [
        ("a.csv", "Front,Back\nHeron,Reiher\nOwl,Eule\n"),
        ("a.csv", "Answer,Question\nReiher,Heron\nEule,Owl\n"),
        ("a.csv", "Name,Back\nHeron,Reiher\nOwl,Eule\n"),
        ("a.csv", "Heron,Reiher\nOwl,Eule\n"),
        ("a.txt", "English\tGerman\nHeron\tReiher\nOwl\tEule\n"),
        ("a.txt", "Heron\tReiher\nOwl\tEule\n"),
        (
            "a.txt",
            "#separator:tab\n#html:true\n#tags column:3\n<b>Heron</b>\tReiher\tbirds\nOwl\tEule\t\n",
        ),
        (
            "a.jsonl",
            "{\"term\":\"Heron\",\"definition\":\"Reiher\"}\n{\"term\":\"Owl\",\"definition\":\"Eule\"}\n",
        ),
    ];
    for (file, text) in files {
        let deck = Imported::of(file, text);
        assert_eq!(deck.total(), 2, "{text}");
        assert_prints(&deck.fronts(), &["Heron", "Owl"]);
        assert_lacks(&deck.fronts(), &["Reiher", "Eule"]);
        assert_prints(&deck.backs(), &["Reiher", "Eule"]);
    }
}

#[test]
fn the_right_answer_is_mixed_with_the_wrong_ones() {
    let quiz = r#"[{"question": "Which swims?", "correct_answer": "Eel", "incorrect_answers": ["Yak", "Ant"]}]"#;
    let deck = Imported::of("quiz.json", quiz);
    assert_prints(&deck.fronts(), &["Which swims? Ant Eel Yak"]);
    assert_lacks(&deck.backs(), &["Yak"]);
}

#[test]
fn a_list_keeps_its_first_line_and_loses_only_a_heading() {
    let lists = [
        ("a.txt", "Juggling\nSlow, loud chewing\nA goose\n"),
        ("a.csv", "Juggling\nSlow, loud chewing\nA goose\n"),
        (
            "a.csv",
            "Prompt\nJuggling\n\"Slow, loud chewing\"\nA goose\n",
        ),
    ];
    for (file, text) in lists {
        let deck = Imported::of(file, text);
        assert_eq!(deck.total(), 3, "{text}");
        assert_prints(&deck.fronts(), &["Juggling", "chewing", "goose"]);
    }
}

#[test]
fn plain_words_are_headings_if_they_are_usual_ones_or_once_the_advice_is_followed() {
    let usual = Imported::of("a.csv", "Animal,Sound\nCow,moo\nDog,woof\n");
    assert_eq!(usual.total(), 2);
    assert_prints(&usual.fronts(), &["Sound: moo"]);

    let wide = Imported::of(
        "a.csv",
        "Ship,Port,Cargo\nArgo,Iolcus,Wool\nPequod,Nantucket,Oil\n",
    );
    assert_eq!(wide.total(), 2);

    let odd = Imported::of("a.csv", "Ship,Port\nArgo,Iolcus\nPequod,Nantucket\n");
    assert_eq!(odd.total(), 3);
    assert_holds(&odd.made.stdout, &["add from.heading_row = 1"]);
    let added = "[[cards]]\nfrom.heading_row = 1";
    odd.folder.edit("game/deck.toml", "[[cards]]", added);
    assert_eq!(odd.total(), 2);
}

#[test]
fn nested_json_prints_as_words() {
    let spells = r#"[
        {"name": "Spark", "ritual": true, "classes": [{"name": "Bard", "url": "/b"}, {"name": "Monk"}],
         "reach": {"feet": 30}, "desc": ["First.", "Second."]},
        {"name": "Hush", "ritual": false, "classes": [], "desc": ["Quiet."]}]"#;
    let fronts = Imported::of("spells.json", spells).fronts();
    assert_holds(
        &fronts,
        &["Classes: Bard, Monk", "30 Reach feet", "First. Second."],
    );
    assert_lacks(&fronts, &["[", "{", "/b", "true", "false"]);
    assert_eq!(fronts.matches("Ritual").count(), 1);
    assert_eq!(fronts.matches("Classes").count(), 1);
}

#[test]
fn lines_of_commands_print_without_the_commands() {
    let cards = r#"[{"title": "Spark", "color": "Maroon", "contents":
        ["subtitle | Cantrip", "rule", "property | Range | 5 ft", "fill | 2", "text | It <b>burns</b>."]}]"#;
    let fronts = Imported::of("cards.json", cards).fronts();
    assert_holds(&fronts, &["Cantrip Range 5 ft It burns."]);
    assert_lacks(&fronts, &["|", "rule", "fill", "property", "Maroon"]);
}

#[test]
fn long_text_continues_and_loses_no_word() {
    let words: Vec<String> = (0..700).map(|number| format!("w{number}x")).collect();
    let sheet = format!("Name,Text\nSaga,{}\nQuip,Short.\n", words.join(" "));
    let deck = Imported::of("a.csv", &sheet);
    let printed = deck.fronts() + &deck.backs();
    for word in &words {
        assert_eq!(printed.matches(word).count(), 1, "{word}");
    }
    assert_eq!(deck.total(), 2);
}

#[test]
fn our_own_headings_keep_their_meaning() {
    let sheet = "Name,Cuont,Suit,Rank,Size,Back\nImp,2,Fire,3,tarot,back-red\nEel,1,Sea,4,mini,\n";
    let deck = Imported::of("a.csv", sheet);
    assert_eq!(deck.total(), 3);
    assert_prints(&deck.fronts(), &["Imp", "Fire", "Sea"]);
    assert_lacks(&deck.fronts(), &["tarot", "back-red", "Cuont"]);
    deck.folder
        .run("cards game --where suit=fire")
        .ok()
        .prints(&["Imp"]);
}

#[test]
fn awkward_headings_and_file_names_stay_text() {
    let sheet = "Count,Card,If,{{ 7*7 }},It's \"$x\",Stats,Stats,,Game\n\
                 1d4,Imp,wet day,curly,quoted,first,second,unheaded,Chess\n";
    let fronts = Imported::of("it's {{ a }}.csv", sheet).fronts();
    let words = [
        "1d4",
        "Imp",
        "wet day",
        "{{ 7*7 }}: curly",
        "It's \"$x\": quoted",
        "first",
        "second",
        "unheaded",
        "Chess",
    ];
    assert_holds(&fronts, &words);
}

#[test]
fn pictures_are_copied_from_nearby_and_a_missing_one_is_named() {
    let folder = Folder::new();
    let disc = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="2"/></svg>"#;
    folder.write("art/alpha.svg", disc);
    let sheet = "Name,Image,Attack\nImp,alpha,1\nEel,gone,2\n";
    let deck = Imported::within(folder, "a.csv", sheet, &[]);
    assert_eq!(
        deck.folder.read("game/art/alpha.svg"),
        deck.folder.read("art/alpha.svg")
    );
    deck.folder.run("art game").ok().prints(&["alpha", "Imp"]);
    assert_holds(&deck.made.stdout, &["1 missing picture", "gone"]);
}

#[test]
fn short_names_in_braces_become_icons() {
    let deck = Imported::of("a.csv", "Name,Mana cost,Text\nElf,{1}{G},{T}: Add {G/W}.\n");
    assert_eq!(deck.folder.names("game/symbols").len(), 4);
    assert_lacks(&deck.fronts(), &["{"]);
}

#[test]
fn the_language_is_named_where_it_can_be_told() {
    let sheet = "Название,Текст\nЁж,\"Это не мяч, и на него не сесть\"\n";
    let deck = Imported::of("a.csv", sheet);
    assert_holds(&deck.folder.text("game/deck.toml"), &["language = \"ru\""]);
    assert_eq!(deck.total(), 1);
}

#[test]
fn each_layout_has_large_print() {
    let files = [
        (BEASTS, "smells"),
        ("Front,Back\nHeron,Reiher\n", "Reiher"),
        ("Juggling\nA goose\n", "goose"),
    ];
    for (sheet, word) in files {
        let folder = Imported::of("a.csv", sheet).folder;
        folder.run("check game --edition large-print --strict").ok();
        folder.run("build game --edition large-print").ok();
        let text = |name: &str| {
            folder
                .pdf(&format!("output/game-large-print/{name}.pdf"))
                .text()
        };
        assert_prints(&(text("cards") + &text("backs")), &[word]);
    }
}

#[test]
fn a_deck_that_cannot_be_mended_is_written_and_the_command_fails() {
    let folder = Folder::new();
    folder.write("a.csv", "Name,Text\nImp,No font has \u{10fffd}\n");
    let run = folder.run("new game --from a.csv").exits(1);
    let run = run.says(&["U+10FFFD", "does not build yet"]);
    assert_lacks(&run.stdout, &["cutdeck build"]);
    folder.edit("game/a.csv", "\u{10fffd}", "it");
    folder.run("check game --strict").ok();
}

#[test]
fn a_file_that_cannot_be_read_leaves_nothing() {
    let folder = Folder::new();
    folder.write("a.csv", "Name,Text\nImp,Draw, then pass\n");
    folder
        .run("new game --from a.csv")
        .exits(1)
        .says(&["no column heading"]);
    assert!(!folder.has("game"));
}

#[test]
fn one_of_several_lists_is_chosen_with_sheet() {
    let folder = Folder::new();
    folder.write(
        "a.json",
        r#"{"dares": ["Sing"], "truths": ["Fear", "Hope"]}"#,
    );
    folder
        .run("new game --from a.json")
        .exits(1)
        .says(&["--sheet"]);
    let run = folder.run("new game --from a.json --sheet truths");
    run.ok().prints(&["2 cards"]);
}

#[test]
fn a_spreadsheet_named_as_a_deck_gets_a_command_that_can_be_pasted() {
    let folder = Folder::new();
    let run = Run::of(&mut folder.command(&["build", "my cards.csv"]));
    run.exits(1).says(&["--from \"my cards.csv\"`"]);
}
