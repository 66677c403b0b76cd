//! Spreadsheets as people save them.

use serde_json::{Value, json};

use crate::support::{Folder, Run};

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Run {
    Folder::with_deck(&format!("name = 't'\n[[cards]]\nfrom = '{name}'")).write(name, bytes).run("cards --json")
}

fn the_three_cards() -> Value {
    json!([
        { "name": "Piñata", "count": 2, "text": "Say \"go\", then draw" },
        { "name": "Café", "count": 1, "text": "Two\nlines" },
        { "name": "007", "count": 3, "text": "{{ 7 * 7 }} stays as typed" },
    ])
}

#[test]
fn every_awkward_sheet_gives_the_same_cards() {
    let inputs: Vec<_> =
        std::fs::read_dir(crate::support::source("tests/inputs/sheets")).unwrap().map(|entry| entry.unwrap()).collect();
    assert!(inputs.len() >= 6);
    for file in inputs {
        let name = file.file_name().into_string().unwrap();
        assert_eq!(read(&name, std::fs::read(file.path()).unwrap()).ok().json(), the_three_cards(), "{name}");
    }
}

#[test]
fn utf_16_tabs_and_old_line_ends_give_them_too() {
    let tabs = "Name\tCount\tText\r\nPiñata\t2\t\"Say \"\"go\"\", then draw\"\r\nCafé\t\t\"Two\r\nlines\"\r\n007\t3.0\t{{ 7 * 7 }} stays as typed\r\nGone\t0\t\r\n";
    let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{tabs}");
    for bytes in [
        tabs.into(),
        little(&marked),
        big(&marked),
        little(tabs),
        tabs.replace("\r\n", "\r").into(),
        format!("sep=\t\n{tabs}").into(),
    ] {
        assert_eq!(read("cards.txt", bytes).ok().json(), the_three_cards());
    }
}

#[test]
fn a_table_pasted_with_its_fence_and_spaces_reads_cleanly() {
    assert_eq!(
        read("c.csv", "```csv\nname, count, text\nImp, 2E+00, Swim\n```\n").ok().json(),
        json!([{ "name": "Imp", "count": 2, "text": "Swim" }])
    );
}

#[test]
fn a_column_under_another_name_is_not_passed_over() {
    read("c.csv", "Name,Qty,Effect,Image,Notes\nA,3,Hit,a.png,x\n").ok().says(&[
        "`qty` is not used",
        "count = \"{{ qty }}\"",
        "`effect` is not used",
        "`image` is not used",
    ]);
}

#[test]
fn a_workbooks_cells_read_as_they_are_shown() {
    let workbook = std::fs::read(crate::support::source("tests/inputs/formats.xlsx")).unwrap();
    let shown = |name: &str, cost: &str| json!({ "name": name, "count": 1, "cost": cost, "text": "Shared" });
    assert_eq!(read("c.xlsx", workbook).ok().json(), json!([shown("007", "25%"), shown("B", "£1.50")]));
}

#[test]
fn entry_keys_fill_empty_cells_and_can_rewrite_a_column() {
    let folder = Folder::with_deck(
        "name = 't'\n[[cards]]\nfrom = 'c.csv'\nkind = 'unit'\nname = '{{ card_title }}'\nart = 'art/{{ art }}.png'\nnext = '{{ cost + 1 }}'\n[[checks]]\nrequired = 'next'",
    );
    let cards = folder.write("c.csv", "Card Title,Kind,Art,Cost\nA,,a,1\nB,spell,,2\n").run("cards --json").ok().json();
    assert_eq!(
        cards[0],
        json!({ "name": "A", "count": 1, "card_title": "A", "kind": "unit", "art": "art/a.png", "cost": 1, "next": 2 })
    );
    assert_eq!((&cards[1]["kind"], &cards[1]["art"]), (&json!("spell"), &Value::Null));
}

#[test]
fn faults_give_their_row_and_column() {
    let cases: [(&[u8], &[&str]); 10] = [
        (b"name,count\na,2\nb,3\nTotal,5\n", &["row 4, column A", "a total, not a card"]),
        (b"Title\n\nname,count\n\"a\nb\",1\n\nc,lots\n", &["c.csv:6:2", "row 6, column B", "`lots`", "card \"c\""]),
        (b"name,text\na,one, two\n", &["row 2, column C", "no column heading"]),
        (b"name,text\na,\"never closed\nb,x\n", &["row 2, column B", "quotation mark"]),
        (b"name,text\na,\"Go\" now\n", &["row 2, column B", "quotation mark"]),
        (b"name,Text,text \na,b,c\n", &["row 1, column C", "two columns"]),
        (b"name,cuont\na,2\n", &["row 1, column B", "did you mean `count`"]),
        (b"name,count\n,2\n", &["row 2, column A", "no name"]),
        (b"title,count\na,2\n", &["no `name` column"]),
        (b"name\n\xcf\xf0\xe8\xe2\xe5\xf2\n", &["encoding", "UTF-8"]),
    ];
    for (bytes, messages) in cases {
        read("c.csv", bytes).exits(1).says(messages);
    }
    let unsaved = std::fs::read(crate::support::source("tests/inputs/unsaved-formula.xlsx")).unwrap();
    read("c.xlsx", unsaved).exits(1).says(&["no saved value", "row 2, column B"]);
    read("c.xlsx", b"PK\x03\x04 broken").exits(1).says(&["cannot read the workbook"]);
}

#[test]
fn a_spreadsheet_becomes_a_game_in_two_commands() {
    let folder = Folder::new();
    folder
        .input("art/alpha.png")
        .write("cards.csv", "Title;Qty;Rules;Suit;Art\nImp;2;Draw a card.;Fire;art/alpha.png\nEel;;Swim.;Blue;\n");
    folder.run("new my-game --from cards.csv").ok();
    folder.run("build my-game").ok().prints(&["3 cards on 1 sheet"]);
    assert_eq!(folder.pdf("output/my-game/cards.pdf").text().matches("Imp Draw a card.").count(), 2);
}
