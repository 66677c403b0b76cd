//! `card.number` and `deck.total`.

use crate::support::{Folder, assert_holds};

const CARDS: &str = r#"
[[cards]]
each = { rank = "1..2" }
name = "Pip {{ rank }}"
count = 3

[[cards]]
name = "Gone"
count = 0

[[cards]]
name = "Dealer"
kind = "marker"

[[cards]]
name = "Last"

[editions.short]
cards = [{ where = { rank = 1 }, count = 0 }]
"#;

fn printed(head: &str, options: &str) -> String {
    let folder = Folder::with_deck(&format!("name = 't'\n{head}\n{CARDS}"));
    folder.run(&format!("export pdf {options}")).ok();
    let deck = &folder.names("output")[0];
    folder
        .pdf(&format!("output/{deck}/pdf/single-cards.pdf"))
        .text()
}

#[test]
fn layouts_and_fields_number_each_different_card_that_is_dealt() {
    let words = "{{ name }} is {{ card.number }}/{{ deck.total }}.";
    let layout = format!("layouts.own.items = [{{ text = '{words}', padding = '5mm' }}]");
    let on_face = format!("card.layout = 'own'\n{layout}");
    let on_back = format!("card.back = 'own'\n{layout}");
    let in_field = format!("card.text = '{words}'");
    for head in [on_face, on_back, in_field] {
        let expected = [
            "Pip 1 is 1/3.",
            "Pip 2 is 2/3.",
            "Dealer is /3.",
            "Last is 3/3.",
        ];
        assert_holds(&printed(&head, ""), &expected);
        assert_holds(&printed(&head, "--where name=Last"), &["Last is 3/3."]);
        assert_holds(&printed(&head, "--edition short"), &["Last is 2/2."]);
    }
}

#[test]
fn backs_that_differ_only_by_number_are_each_drawn() {
    let head = "card.back = 'own'
        layouts.own.items = [{ text = 'No. {{ card.number }}!', padding = '5mm' }]";
    assert_holds(&printed(head, ""), &["No. 1!", "No. 2!", "No. 3!"]);
}

#[test]
fn a_field_called_number_wins_and_the_bare_name_stays_unknown() {
    let own = "card = { number = 'X9', text = 'No. {{ card.number }}' }";
    assert_holds(&printed(own, ""), &["No. X9"]);
    let bare = Folder::with_deck(&format!(
        "name = 't'\ncard.text = '{{{{ number }}}}'\n{CARDS}"
    ));
    bare.run("check").exits(1).says(&["unknown field `number`"]);
}

#[test]
fn a_faulty_card_is_blamed_once_when_fields_read_numbers() {
    let folder = Folder::with_deck(
        "name = 't'\ncards = [{ name = 'Odd', text = '{{ card.number }} {{ name + 1 }}' }]",
    );
    let json = folder.run("check --json").exits(1).json().to_string();
    assert_eq!(json.matches("\"Odd\"").count(), 1, "{json}");
}

#[test]
fn a_faulty_card_hides_no_fault_that_only_a_number_shows() {
    let folder = Folder::with_deck(
        "name = 't'\nvars.list = ['x']\ncards = [{ name = 'A' }, \
         { name = 'B{{ vars.list[card.number - 1] }}' }, { name = 'C', text = '{{ name + 1 }}' }]",
    );
    assert_eq!(folder.run("check --json").exits(1).json()["errors"], 2);
}
