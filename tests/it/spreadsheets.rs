//! Spreadsheets as people save them.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Folder, Run};

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Run {
    Folder::with_deck(&format!("name = 't'\n[[cards]]\nfrom = '{name}'"))
        .write(name, bytes)
        .run("cards --json")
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
    let inputs: Vec<_> = std::fs::read_dir(crate::support::source("tests/inputs/sheets"))
        .unwrap()
        .map(|entry| entry.unwrap())
        .collect();
    assert!(inputs.len() >= 6);
    for file in inputs {
        let name = file.file_name().into_string().unwrap();
        assert_eq!(
            read(&name, std::fs::read(file.path()).unwrap()).ok().json(),
            the_three_cards(),
            "{name}"
        );
    }
}

#[test]
fn utf_16_tabs_and_old_line_ends_give_them_too() {
    let tabs = "Name\tCount\tText\r\nPiñata\t2\t\"Say \"\"go\"\", then draw\"\r\nCafé\t\t\"Two\r\nlines\"\r\n007\t3.0\t{{ 7 * 7 }} stays as typed\r\nGone\t0\t\r\n";
    let little = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    let big = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect::<Vec<u8>>()
    };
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
        read(
            "c.csv",
            "```csv\nname, count, text\nImp, 2E+00, Swim\n```\n"
        )
        .ok()
        .json(),
        json!([{ "name": "Imp", "count": 2, "text": "Swim" }])
    );
}

#[test]
fn a_column_under_another_name_is_not_passed_over() {
    read("c.csv", "Name,Qty,Effect,Image,Notes\nA,3,Hit,a.png,x\n")
        .ok()
        .says(&[
            "`qty` is not used",
            "count = \"{{ qty }}\"",
            "`effect` is not used",
            "`image` is not used",
        ]);
}

#[test]
fn a_workbooks_cells_read_as_they_are_shown() {
    let shown = |name: &str, cost: &str| json!({ "name": name, "count": 1, "cost": cost, "text": "Shared" });
    for name in ["formats.xlsx", "formats.ods"] {
        let workbook = std::fs::read(crate::support::source("tests/inputs").join(name)).unwrap();
        assert_eq!(
            read(name, workbook).ok().json(),
            json!([shown("007", "25%"), shown("B", "£1.50")]),
            "{name}"
        );
    }
}

/// An ODS file with a hidden sheet, and then one with these rows under the headings `name` and `text`.
fn ods(rows: &str) -> Vec<u8> {
    let headings = format!(
        "<table:table-row>{}{}</table:table-row>",
        cell("name"),
        cell("text")
    );
    let content = format!(
        "\u{feff}<office:document-content><style:style style:name='off'><style:table-properties table:display='false'/></style:style>\
         <table:table table:name='Old' table:style-name='off'>{headings}</table:table>\
         <table:table table:name='New'><table:table-header-rows>{headings}</table:table-header-rows>{rows}</table:table>\
         </office:document-content>"
    );
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", &content),
    ] {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn cell(text: &str) -> String {
    format!(
        "<table:table-cell office:value-type='string'><text:p>{text}</text:p></table:table-cell>"
    )
}

/// A card named `a`, whose text is this cell.
fn row(repeats: u32, text: &str) -> String {
    format!(
        "<table:table-row table:number-rows-repeated='{repeats}'>{}{text}</table:table-row>",
        cell("a")
    )
}

#[test]
fn an_ods_cell_gives_its_own_text_and_nothing_else() {
    let cases = [
        (
            cell("a<text:s text:c='2'/><text:span>b</text:span><text:line-break/>&lt;&#233;"),
            "a  b\n<é",
        ),
        (
            cell("Shown").replace(
                "<text:p>",
                "<office:annotation><text:p>Note</text:p></office:annotation>\n<text:p>",
            ),
            "Shown",
        ),
        (
            "<table:table-cell office:value-type='float' office:value='1.5'/>".to_owned(),
            "1.5",
        ),
        (
            cell("31.01.30").replace("'string'", "'date' office:date-value='2030-01-31'"),
            "2030-01-31",
        ),
        (
            cell("31.01.30").replace("'string'", "'date' office:date-value='2030-01-31T09:05:00'"),
            "2030-01-31 9:05",
        ),
        (
            cell("10:30").replace("'string'", "'time' office:time-value='PT10H30M00S'"),
            "10:30",
        ),
        (
            cell("WAHR").replace("'string'", "'boolean' office:boolean-value='true'"),
            "TRUE",
        ),
    ];
    for (xml, text) in cases {
        let card = json!({ "name": "a", "count": 1, "text": text });
        assert_eq!(
            read("c.ods", ods(&row(2, &xml))).ok().json(),
            json!([card, card])
        );
    }
}

#[test]
fn ods_faults_give_their_cause() {
    let gap =
        |columns: u32| format!("<table:table-cell table:number-columns-repeated='{columns}'/>");
    let after_blanks =
        |row: String| format!("<table:table-row table:number-rows-repeated='3'/>{row}");
    let cases: [(String, &[&str]); 9] = [
        (
            after_blanks(row(
                1,
                &cell("#DIV/0!").replace("'string'", "'string' calcext:value-type='error'"),
            )),
            &["#DIV/0!", "row 5, column B"],
        ),
        (
            row(1, "<table:table-cell table:formula='of:=1+1'/>"),
            &["no saved value", "row 2, column B"],
        ),
        (
            row(1, &(gap(2) + &cell("stray"))),
            &["no column heading", "row 2, column D"],
        ),
        (row(u32::MAX, ""), &["100,000"]),
        (
            row(1, &(gap(u32::MAX - 9) + &cell("far"))),
            &["20,000 columns"],
        ),
        (row(999, &(gap(9_999) + &cell("far"))), &["4,000,000 cells"]),
        (row(999, &cell("a<text:s text:c='999999'/>")), &["64 MB"]),
        (row(1, &cell("a<text:s text:c='4000000000'/>")), &["64 MB"]),
        (row(1, "<table:table-cell>"), &["cannot read the workbook"]),
    ];
    for (rows, messages) in cases {
        read("c.ods", ods(&rows)).exits(1).says(messages);
    }
}

#[test]
fn entry_keys_fill_empty_cells_and_can_rewrite_a_column() {
    let folder = Folder::with_deck(
        "name = 't'\n[[cards]]\nfrom = 'c.csv'\nkind = 'unit'\nname = '{{ card_title }}'\nart = 'art/{{ art }}.png'\nnext = '{{ cost + 1 }}'\n[[checks]]\nrequired = 'next'",
    );
    let cards = folder
        .write("c.csv", "Card Title,Kind,Art,Cost\nA,,a,1\nB,spell,,2\n")
        .run("cards --json")
        .ok()
        .json();
    assert_eq!(
        cards[0],
        json!({ "name": "A", "count": 1, "card_title": "A", "kind": "unit", "art": "art/a.png", "cost": 1, "next": 2 })
    );
    assert_eq!(
        (&cards[1]["kind"], &cards[1]["art"]),
        (&json!("spell"), &Value::Null)
    );
}

#[test]
fn faults_give_their_row_and_column() {
    let cases: [(&[u8], &[&str]); 10] = [
        (
            b"name,count\na,2\nb,3\nTotal,5\n",
            &["row 4, column A", "a total, not a card"],
        ),
        (
            b"Title\n\nname,count\n\"a\nb\",1\n\nc,lots\n",
            &["c.csv:6:2", "row 6, column B", "`lots`", "card \"c\""],
        ),
        (
            b"name,text\na,one, two\n",
            &["row 2, column C", "no column heading"],
        ),
        (
            b"name,text\na,\"never closed\nb,x\n",
            &["row 2, column B", "quotation mark"],
        ),
        (
            b"name,text\na,\"Go\" now\n",
            &["row 2, column B", "quotation mark"],
        ),
        (
            b"name,Text,text \na,b,c\n",
            &["row 1, column C", "two columns"],
        ),
        (
            b"name,cuont\na,2\n",
            &["row 1, column B", "did you mean `count`"],
        ),
        (b"name,count\n,2\n", &["row 2, column A", "no name"]),
        (b"title,count\na,2\n", &["no `name` column"]),
        (b"name\n\0\x01\n", &["is not text", "UTF-8"]),
    ];
    for (bytes, messages) in cases {
        read("c.csv", bytes).exits(1).says(messages);
    }
    let unsaved =
        std::fs::read(crate::support::source("tests/inputs/unsaved-formula.xlsx")).unwrap();
    read("c.xlsx", unsaved)
        .exits(1)
        .says(&["no saved value", "row 2, column B"]);
    read("c.xlsx", b"PK\x03\x04 broken")
        .exits(1)
        .says(&["cannot read the workbook"]);
}

#[test]
fn a_spreadsheet_becomes_a_game_in_two_commands() {
    let folder = Folder::new();
    folder.input("art/alpha.png").write(
        "cards.csv",
        "Title;Qty;Rules;Suit;Art\nImp;2;Draw a card.;Fire;art/alpha.png\nEel;;Swim.;Blue;\n",
    );
    folder.run("new my-game --from cards.csv").ok();
    folder
        .run("build my-game")
        .ok()
        .prints(&["3 cards on 1 sheet"]);
    assert_eq!(
        folder
            .pdf("output/my-game/cards.pdf")
            .text()
            .matches("Imp Draw a card.")
            .count(),
        2
    );
}

fn deck_with(sheet: &str, keys: &str) -> Folder {
    let folder = Folder::with_deck(&format!("name = 't'\n[[cards]]\nfrom = 'c.csv'\n{keys}"));
    folder.write("c.csv", sheet);
    folder
}

#[test]
fn true_and_false_are_conditions_and_words_at_once() {
    let cases = [
        ("rare", "FALSE"),
        ("rare | lower ~ '!'", "false!"),
        ("'y' if rare else 'n'", "n"),
        ("not rare", "true"),
        ("rare == false", "true"),
        ("rare != true", "true"),
        ("false == rare", "true"),
        ("rare is false", "true"),
        ("rare == 'FALSE'", "true"),
        ("'FALSE' == card.rare", "true"),
        ("card['rare'] != 'FALSE'", "false"),
        ("rare | lower == 'false'", "true"),
        ("rare in ['no', 'FALSE']", "true"),
        ("rare not in [false]", "false"),
        ("[rare, foil] | select | join", "WAHR"),
        ("[rare, foil] | select('eq', false) | join", "FALSE"),
        ("[rare, foil] | select('eq', 'FALSE') | join", "FALSE"),
        ("name == 'True'", "true"),
        ("'rare == true'", "rare == true"),
    ];
    let mut keys = String::new();
    for (index, (expression, _)) in cases.iter().enumerate() {
        keys += &format!("case{index} = \"={{{{ {expression} }}}}\"\n");
    }
    keys += "lone = \"{{ rare == false }}\"\n";
    keys += "text = \"{% for x in ['TRUE'] %}{{ x }}{% endfor %} {% raw %}{{ a == true }}{% endraw %}\"";
    let folder = deck_with("name,rare,foil\nTrue,FALSE,WAHR\n", &keys);
    let card = &folder.run("cards --json --where rare=false").ok().json()[0];
    for (index, (expression, value)) in cases.iter().enumerate() {
        assert_eq!(
            card[format!("case{index}")],
            format!("={value}"),
            "{expression}"
        );
    }
    assert_eq!(card["lone"], true);
    assert_eq!(card["text"], "TRUE {{ a == true }}");
    assert_eq!(card["rare"], "FALSE");
}

#[test]
fn layouts_and_rules_understand_true_and_false_too() {
    let layout = "layout = 'l'\n[layouts.l]\nitems = [\
                  { text = '{{ name }} is rare', if = 'rare', padding = '6mm' }, \
                  { text = '{{ name }} is {{ rare }}', if = 'rare == false', padding = '6mm' }]";
    let folder = deck_with("name,rare\nImp,TRUE\nEel,FALSE\n", layout);
    let rules =
        "# Rules\n\n{% for c in cards if c.rare == 'FALSE' %}Common: {{ c.name }}{% endfor %}";
    folder.write("rules.md", rules);
    folder.edit("deck.toml", "name = 't'", "name = 't'\nrules = 'rules.md'");
    folder.run("build").ok();
    let cards = folder.pdf("output/t/cards.pdf").text();
    assert!(cards.contains("Imp is rare") && cards.contains("Eel is FALSE"));
    assert!(!cards.contains("Eel is rare") && !cards.contains("Imp is TRUE"));
    assert!(
        folder
            .pdf("output/t/rules.pdf")
            .text()
            .contains("Common: Eel")
    );
}

#[test]
fn an_error_value_is_an_error_in_any_language() {
    for code in [
        "#REF!",
        "#N/A",
        "#DIV/0!",
        "Err:502",
        "#BEZUG!",
        "#¡VALOR!",
        "#ЗНАЧ!",
    ] {
        let run = read("c.csv", format!("name,text\na,{code}\n{code},b\n")).exits(1);
        run.says(&[code, "row 2, column B", "row 3, column A"]);
    }
    let sheet = "name\n#1\n#FF0000\n#WIN!\nErr:1\nSay #REF!\n#REF! \n";
    assert_eq!(
        read("c.csv", sheet).ok().json().as_array().unwrap().len(),
        6
    );
}

#[test]
fn only_a_plain_title_is_skipped_without_a_word() {
    for title in ["My deck\nname,count\nImp,1\n", "My deck\n\nname\nImp\n"] {
        assert_eq!(read("c.csv", title).ok().stderr, "");
    }
    read("c.csv", "Imp,2\nname,count\nEel,1\n")
        .ok()
        .says(&["note", "1 row above", "`Imp`"]);
    read("c.csv", "name,text\na,b\nName,Text\n")
        .ok()
        .says(&["row 3 repeats the headings"]);

    let folder = deck_with("word\nDog\nCat\nName\nTree\n", "");
    let line = "from = { file = \"c.csv\", heading_row = 4 }";
    folder
        .run("check --strict")
        .ok()
        .says(&["row 4 (`Name`)", "3 rows above", line]);
    let mended = "from = { file = 'c.csv', heading_row = 1 }\nname = '{{ word }}'";
    let run = folder
        .edit("deck.toml", "from = 'c.csv'", mended)
        .run("cards")
        .ok();
    assert_eq!(run.prints(&["Dog", "Cat", "Name", "Tree"]).stderr, "");
    folder.edit("deck.toml", "row = 1", "row = 9");
    folder.run("cards").exits(1).says(&["row 9 is empty"]);

    folder.write("list.csv", "Dog\nCat\n");
    folder
        .run("new list --from list.csv")
        .ok()
        .prints(&["2 cards", "seems to have no headings"]);
}

#[test]
fn a_punctuated_heading_has_a_plain_name_too() {
    let keys = "text = '{{ cost_gp }} {{ rare }} {{ _2nd_use }}'\n\
                [[checks]]\nrequired = 'cost_(gp)'";
    let folder = deck_with(
        "Name,Cost (gp),Rare?,2nd use,Size (),Image #\nRope,2,no,Tie,Huge,4\n",
        keys,
    );
    assert_eq!(folder.run("check --strict").ok().stderr, "");
    for field in ["cost_gp", "cost_(gp)"] {
        let cards = folder
            .run(&format!("cards --json --where {field}=2"))
            .ok()
            .json();
        assert_eq!(cards[0]["text"], "2 no Tie");
    }
    folder.edit("deck.toml", "{{ cost_gp }}", "{{ cost_(gp) }}");
    let run = folder.run("check").exits(1);
    run.says(&["the choices are `_2nd_use`, `cost_gp`, "]);
}

#[test]
fn the_list_of_counts_holds_no_formula() {
    let folder = deck_with("name\n=1+1\n+3 Sword\n-1\n@SUM(A1)\n\"a;=2\"\nPlain\n", "");
    folder.run("export png --dpi 10").ok();
    let counts = folder.text("output/t/png/counts.csv");
    let names: Vec<&str> = counts
        .lines()
        .map(|line| line.split(',').next().unwrap())
        .collect();
    assert_eq!(
        names,
        [
            "name",
            "'=1+1",
            "'+3 Sword",
            "'-1",
            "'@SUM(A1)",
            "\"a;=2\"",
            "Plain"
        ]
    );
}
