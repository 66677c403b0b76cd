//! One broken line of TOML gives one error.

use crate::support::Folder;

const DECK: &str = r##"name = "Orchard"
include = "style.toml"
[card]
layout = "own"
[game]
players = "2..3"
engine = "shedding"
hand = 1
[words]
contents = "Inside"
[vars]
fruit = "apple"
[suits.green]
color = "#008000"
[layouts.own]
items = [
  { text = "{{ name }}", x = "5mm", y = "5mm", width = "50mm", height = "9mm" },
  { text = "{{ cost }} {{ vars.fruit }} {{ vars.tree }}", x = "5mm", y = "20mm", height = "9mm" },
]
[[cards]]
name = "Apple {{ rank }}"
each = { rank = "1..7" }
suit = "green"
cost = "two"
[[cards]]
name = "Pear"
rank = "1"
cost = "one"
suit = "green"
"##;

fn lines_of_errors(folder: &Folder) -> Vec<u64> {
    let found = folder.run("check --json").exits(1).json();
    let mut lines = Vec::new();
    for fault in found["diagnostics"].as_array().unwrap() {
        let message = fault["message"].as_str().unwrap();
        assert!(message.starts_with("invalid TOML"), "{found:#}");
        lines.push(fault["line"].as_u64().unwrap());
    }
    lines
}

fn deck() -> Folder {
    let folder = Folder::with_deck(DECK);
    folder.write("style.toml", "[vars]\ntree = \"tall\"\n");
    folder
}

#[test]
fn any_one_missing_quote_or_bracket_gives_one_error() {
    let folder = deck();
    folder.run("check").ok();
    for (at, mark) in DECK.match_indices(['"', '[', ']']) {
        let broken = format!("{}{}", &DECK[..at], &DECK[at + 1..]);
        let lines = lines_of_errors(folder.write("deck.toml", &broken));
        assert_eq!(lines.len(), 1, "{lines:?} in\n{broken}");
        if mark == "\"" {
            assert_eq!(lines, [DECK[..=at].lines().count() as u64], "{broken}");
        }
    }
}

#[test]
fn broken_lines_in_different_tables_are_all_reported() {
    let folder = deck();
    folder.edit("deck.toml", "\"apple\"", "\"apple");
    folder.edit("deck.toml", "\"Pear\"", "\"Pear");
    assert_eq!(lines_of_errors(&folder), [12, 26]);
    let run = folder.run("build").exits(1);
    assert_eq!(run.stderr.matches("error: ").count(), 2, "{}", run.stderr);
}

#[test]
fn a_broken_line_in_an_included_file_gives_one_error() {
    let folder = deck();
    folder.edit("style.toml", "\"tall\"", "\"tall");
    assert_eq!(lines_of_errors(&folder), [2]);
}
