//! A workbook's cells are what its program shows, in XLSX, XLS and ODS alike.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::support::{Folder, Run};

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        let options = zip::write::SimpleFileOptions::default();
        archive.start_file(*name, options).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[derive(Clone, Copy)]
enum Format {
    BuiltIn(u16),
    Own(&'static str),
}

#[derive(Clone, Copy)]
enum Cell {
    Text(&'static str),
    Number(f64, Format),
    Flag(bool),
}

use Cell::{Flag, Number, Text};
use Format::{BuiltIn, Own};

/// One sheet, to be saved in either of Excel's ways. Rows and columns count from 0.
#[derive(Default)]
struct Book {
    rows: Vec<Vec<Cell>>,
    hidden_row: Option<u16>,
    hidden_column: Option<u16>,
    /// The first and last rows of a merged cell in the first column.
    merged: Option<(u16, u16)>,
    counts_from_1904: bool,
    /// The row in whose second column some words are bold.
    bold_row: Option<u16>,
    /// The row on which a picture's top left corner lies, in the third column.
    picture_row: Option<u16>,
}

impl Book {
    fn of(rows: &[&[Cell]]) -> Self {
        Self {
            rows: rows.iter().map(|row| row.to_vec()).collect(),
            ..Self::default()
        }
    }

    /// A format's number and any code of its own, for the plain style and then for each number.
    fn styles(&self) -> Vec<(u16, Option<&'static str>)> {
        let mut styles = vec![(0, None)];
        for cell in self.rows.iter().flatten() {
            match cell {
                Number(_, BuiltIn(id)) => styles.push((*id, None)),
                Number(_, Own(code)) => styles.push((164 + styles.len() as u16, Some(*code))),
                _ => {}
            }
        }
        styles
    }

    /// With a chart on the first tab.
    fn xlsx(&self) -> Vec<u8> {
        self.xlsx_with(&self.worksheet())
    }

    fn xlsx_with(&self, worksheet: &str) -> Vec<u8> {
        let mut codes = String::new();
        let mut styles = String::new();
        for (id, code) in self.styles() {
            styles += &format!("<xf numFmtId='{id}'/>");
            if let Some(code) = code {
                codes += &format!("<numFmt numFmtId='{id}' formatCode='{code}'/>");
            }
        }
        let styles = format!(
            "<styleSheet><numFmts>{codes}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>"
        );
        let book = format!(
            "<workbook xmlns:r='{OFFICE}'><workbookPr date1904='{}'/><sheets>\
             <sheet name='Chart' r:id='c'/><sheet name='Cards' r:id='s'/></sheets></workbook>",
            u8::from(self.counts_from_1904)
        );
        let root = format!(
            "<Relationships><Relationship Id='w' Type='{OFFICE}/officeDocument' \
             Target='xl/workbook.xml'/></Relationships>"
        );
        let links = format!(
            "<Relationships>\
             <Relationship Id='c' Type='{OFFICE}/chartsheet' Target='chartsheets/sheet1.xml'/>\
             <Relationship Id='s' Type='{OFFICE}/worksheet' Target='worksheets/sheet1.xml'/>\
             </Relationships>"
        );
        let drawing_link = format!(
            "<Relationships><Relationship Id='d' Type='{OFFICE}/drawing' \
             Target='../drawings/drawing1.xml'/></Relationships>"
        );
        let drawing = self.picture_row.map(|row| {
            format!(
                "<wsDr><twoCellAnchor><from><col>2</col><row>{row}</row></from>\
                 <to><col>5</col><row>9</row></to><pic><blipFill/></pic></twoCellAnchor></wsDr>"
            )
        });
        let strings = "<sst><si><r><rPr><b val='0'/></rPr><t>Plain</t></r></si>\
                       <si><r><t xml:space='preserve'>A </t></r><r><rPr><b/></rPr><t>b</t></r></si></sst>";
        zipped(&[
            ("xl/sharedStrings.xml", strings),
            ("xl/worksheets/_rels/sheet1.xml.rels", &drawing_link),
            ("xl/drawings/drawing1.xml", &drawing.unwrap_or_default()),
            ("_rels/.rels", &root),
            ("xl/workbook.xml", &book),
            ("xl/_rels/workbook.xml.rels", &links),
            ("xl/styles.xml", &styles),
            ("xl/chartsheets/sheet1.xml", "<chartsheet></chartsheet>"),
            ("xl/worksheets/sheet1.xml", worksheet),
        ])
    }

    fn worksheet(&self) -> String {
        let mut xml = "<worksheet>".to_owned();
        if let Some(column) = self.hidden_column {
            xml += &format!(
                "<cols><col min='{0}' max='{0}' hidden='1'/></cols>",
                column + 1
            );
        }
        xml += "<sheetData>";
        let mut style = 0;
        for (row, cells) in (0..).zip(&self.rows) {
            xml += &format!("<row hidden='{}'>", u8::from(self.hidden_row == Some(row)));
            for cell in cells {
                xml += &match cell {
                    Text(text) => format!("<c t='inlineStr'><is><r><t>{text}</t></r></is></c>"),
                    Flag(flag) => format!("<c t='b'><v>{}</v></c>", u8::from(*flag)),
                    Number(number, _) => {
                        style += 1;
                        format!("<c s='{style}'><v>{number}</v></c>")
                    }
                };
            }
            if self.bold_row == Some(row) {
                xml += &format!("<c r='B{}' t='s'><v>1</v></c>", row + 1);
            }
            xml += "</row>";
        }
        xml += "</sheetData>";
        if let Some((top, bottom)) = self.merged {
            let range = format!("A{}:A{}", top + 1, bottom + 1);
            xml += &format!("<mergeCells><mergeCell ref='{range}'/></mergeCells>");
        }
        xml + "</worksheet>"
    }

    fn xls(&self) -> Vec<u8> {
        let mut stream = record(0x809, &[0x600, 5, 0, 0, 0, 0, 0, 0], &[]);
        stream.extend(record(0x22, &[self.counts_from_1904.into()], &[]));
        for (id, code) in self.styles() {
            if let Some(code) = code {
                stream.extend(record(0x41e, &[id], &wide(code)));
            }
            stream.extend(record(0xe0, &[0, id], &[0; 16]));
        }
        // The first string goes on in another record, and the second changes its font once.
        stream.extend(record(0xfc, &[2, 0, 2, 0, 5], b"\0Pla"));
        stream.extend(record(
            0x3c,
            &[],
            b"\x01i\0n\0\x03\0\x08\x01\0A b\x02\0\x01\0",
        ));
        // The sheet comes after this record, of 13 bytes, and the closing one.
        let start = stream.len() as u16 + 13 + 4;
        stream.extend(record(0x85, &[start, 0, 0], &[1, 0, b'C']));
        stream.extend(record(0xa, &[], &[]));
        stream.extend(self.sheet_records());

        let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
        file.create_stream("Workbook")
            .unwrap()
            .write_all(&stream)
            .unwrap();
        file.into_inner().into_inner()
    }

    fn sheet_records(&self) -> Vec<u8> {
        let mut stream = record(0x809, &[0x600, 0x10, 0, 0, 0, 0, 0, 0], &[]);
        if let Some(column) = self.hidden_column {
            stream.extend(record(0x7d, &[column, column, 0, 0, 1, 0], &[]));
        }
        if let Some(row) = self.hidden_row {
            stream.extend(record(0x208, &[row, 0, 0, 0, 0, 0, 0x120, 0], &[]));
        }
        let mut style = 0;
        for (row, cells) in (0..).zip(&self.rows) {
            for (column, cell) in (0..).zip(cells) {
                stream.extend(match cell {
                    Text(text) => record(0x204, &[row, column, 0], &wide(text)),
                    Flag(flag) => record(0x205, &[row, column, 0, (*flag).into()], &[]),
                    Number(number, _) => {
                        style += 1;
                        record(0x203, &[row, column, style], &number.to_le_bytes())
                    }
                });
            }
        }
        if let Some(row) = self.bold_row {
            stream.extend(record(0xfd, &[row, 1, 0, 1, 0], &[]));
        }
        if let Some(row) = self.picture_row {
            stream.extend(record(0xec, &[0, 0xf010, 18, 0, 0, 2, 0, row, 0], &[0; 8]));
            stream.extend(record(0x5d, &[0x15, 18, 8], &[0; 20]));
        }
        if let Some((top, bottom)) = self.merged {
            stream.extend(record(0xe5, &[1, top, bottom, 0, 0], &[]));
        }
        stream.extend(record(0xa, &[], &[]));
        stream
    }

    /// A deck for each way of saving it. `options` go in its `from`, and `keys` beside that.
    fn decks(&self, options: &str, keys: &str) -> [Folder; 2] {
        [self.xlsx(), self.xls()].map(|bytes| deck(bytes, options, keys))
    }
}

const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

fn record(kind: u16, words: &[u16], tail: &[u8]) -> Vec<u8> {
    let head = [kind, (2 * words.len() + tail.len()) as u16];
    let words = head.iter().chain(words).flat_map(|word| word.to_le_bytes());
    words.chain(tail.iter().copied()).collect()
}

fn wide(text: &str) -> Vec<u8> {
    let mut bytes = vec![text.encode_utf16().count() as u8, 0, 1];
    bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    bytes
}

fn deck(workbook: Vec<u8>, options: &str, keys: &str) -> Folder {
    let deck = format!("name = 't'\n[[cards]]\nfrom = {{ file = 'book'{options} }}\n{keys}");
    let folder = Folder::with_deck(&deck);
    folder.write("book", workbook);
    folder
}

fn column(folder: &Folder, field: &str) -> Value {
    let cards = folder.run("cards --json").ok().json();
    let cards = cards.as_array().unwrap().iter();
    cards.map(|card| card[field].clone()).collect()
}

fn assert_quiet(folder: &Folder) {
    assert_eq!(folder.run("cards").ok().stderr, "");
}

#[test]
fn numbers_are_shown_in_their_formats() {
    const LAST_OF_JANUARY_2030: f64 = 47514.0;
    let cases = [
        (0.25, BuiltIn(9), "25%"),
        (7.0, Own("000"), "007"),
        (1.0 / 3.0, BuiltIn(0), "0.333333333"),
        (5012345678900.0, BuiltIn(0), "5012345678900"),
        (3.0, Own("General\" VP\""), "3 VP"),
        (3.0, Own("\"Level \"General"), "Level 3"),
        (-2.5, Own("General\" VP\""), "-2.5 VP"),
        (2.0, Own("+General;-General"), "+2"),
        (-2.0, Own("+General;-General"), "-2"),
        (1.0, Own("\"Yes\";;\"No\""), "Yes"),
        (1234.5, BuiltIn(7), "$1,234.50"),
        (-5.0, BuiltIn(5), "($5)"),
        (5.5, BuiltIn(44), "$5.50"),
        (5.5, Own("#,##0.00\\ [$€-407]"), "5.50 €"),
        (2.5, BuiltIn(12), "2 1/2"),
        (30.0 / 86400.0, BuiltIn(45), "00:30"),
        (90.0 / 86400.0, Own("m:ss"), "1:30"),
        (90.5 / 86400.0, BuiltIn(47), "01:30.5"),
        (1.5, Own("[h]:mm"), "36:00"),
        (0.75, BuiltIn(18), "6:00 PM"),
        (LAST_OF_JANUARY_2030, BuiltIn(14), "2030-01-31"),
        (LAST_OF_JANUARY_2030 + 0.375, BuiltIn(22), "2030-01-31 9:00"),
        (LAST_OF_JANUARY_2030, Own("d mmmm yyyy"), "31 January 2030"),
        (LAST_OF_JANUARY_2030, Own("dd.mm.yy"), "31.01.30"),
    ];
    let mut book = Book::of(&[&[Text("name")]]);
    for (number, format, _) in cases {
        book.rows.push(vec![Number(number, format)]);
    }
    for folder in book.decks("", "") {
        assert_eq!(
            column(&folder, "name"),
            json!(cases.map(|(.., shown)| shown))
        );
        assert_quiet(&folder);
    }
}

#[test]
fn a_macs_dates_count_from_1904() {
    let mut book = Book::of(&[&[Text("name")], &[Number(46052.0, BuiltIn(14))]]);
    book.counts_from_1904 = true;
    for folder in book.decks("", "") {
        assert_eq!(column(&folder, "name"), json!(["2030-01-31"]));
    }
}

#[test]
fn a_date_format_that_cannot_be_followed_gets_a_note() {
    for code in ["[$-407]d. mmmm", "ss.0000000000000000000000000"] {
        let book = Book::of(&[&[Text("name")], &[Number(47514.0, Own(code))]]);
        for folder in book.decks("", "") {
            let run = folder.run("cards").ok().prints(&["2030-01-31"]);
            run.says(&["note", code, "row 2, column A"]);
        }
    }
}

#[test]
fn a_count_is_its_number_however_it_is_shown() {
    let book = Book::of(&[
        &[Text("count"), Text("name")],
        &[Number(2.0, Own("General\" copies\"")), Text("a")],
        &[Number(0.0, Own("0;-0;;@")), Text("none")],
    ]);
    for folder in book.decks("", "") {
        assert_eq!(column(&folder, "count"), json!([2]));
    }
}

#[test]
fn runs_of_text_are_joined_and_carriage_returns_are_line_ends() {
    let text = "Dr</t></r><r><rPr><b/></rPr><t>aw_x000D_\none_x000D_card";
    let book = Book::of(&[&[Text("name")], &[Text(text)]]);
    assert_eq!(
        column(&deck(book.xlsx(), "", ""), "name"),
        json!(["Draw\none\ncard"])
    );
}

#[test]
fn a_boolean_cell_is_true_or_false() {
    let book = Book::of(&[
        &[Text("name"), Text("rare")],
        &[Text("a"), Flag(true)],
        &[Text("b"), Flag(false)],
    ]);
    for folder in book.decks(
        "",
        "text = \"{{ 'rare' if rare else 'common' }}: {{ rare }}\"",
    ) {
        assert_eq!(
            column(&folder, "text"),
            json!(["rare: TRUE", "common: FALSE"])
        );
    }
}

#[test]
fn a_merged_cell_fills_its_rows() {
    let mut book = Book::of(&[
        &[Text("kind"), Text("name")],
        &[Text("fire"), Text("a")],
        &[Text(""), Text("b")],
    ]);
    book.merged = Some((1, 2));
    for folder in book.decks("", "") {
        assert_eq!(column(&folder, "kind"), json!(["fire", "fire"]));
    }
}

#[test]
fn headings_on_two_rows_make_no_card() {
    let mut book = Book::of(&[
        &[Text("Name"), Text("Cost"), Text("Stats")],
        &[Text(""), Text("(gold)"), Text("Attack"), Text("Defence")],
        &[Text("Sword"), Text("3"), Text("2"), Text("1")],
    ]);
    book.merged = Some((0, 1));
    let sword = json!([{ "name": "Sword", "count": 1, "cost": 3, "attack": 2, "defence": 1 }]);
    for folder in book.decks("", "") {
        let run = folder.run("cards --json").ok();
        assert_eq!(run.says(&["1 row merged", "heading_row = 1"]).json(), sword);
    }
    for folder in book.decks(", heading_row = 1", "") {
        assert_quiet(&folder);
    }
}

fn ods(styles: &str, table: &str) -> Vec<u8> {
    let content = format!("<document>{styles}<table name='Cards'>{table}</table></document>");
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", &content),
    ])
}

#[test]
fn hidden_rows_and_columns_get_a_note_until_the_deck_decides() {
    let mut book = Book::of(&[
        &[Text("name"), Text("text")],
        &[Text("old")],
        &[Text("new")],
    ]);
    book.hidden_row = Some(1);
    book.hidden_column = Some(1);
    let filtered = ods(
        "",
        "<table-column/><table-column visibility='collapse'/>\
         <table-row><table-cell><p>name</p></table-cell><table-cell><p>text</p></table-cell>\
         </table-row>\
         <table-row visibility='filter'><table-cell><p>old</p></table-cell></table-row>\
         <table-row><table-cell><p>new</p></table-cell></table-row>",
    );
    for bytes in [book.xlsx(), book.xls(), filtered] {
        let undecided = deck(bytes.clone(), "", "");
        undecided.run("check --strict").ok().says(&[
            "note: hidden or filtered rows are made into cards too: 2",
            "from = { file = \"book\", hidden = \"skip\" }",
            "note: hidden columns are used too: `text`",
        ]);
        for (choice, names) in [("read", json!(["old", "new"])), ("skip", json!(["new"]))] {
            let folder = deck(bytes.clone(), &format!(", hidden = '{choice}'"), "");
            assert_eq!(column(&folder, "name"), names);
            assert_quiet(&folder);
        }
    }
}

#[test]
fn an_ods_date_keeps_a_format_of_its_own() {
    let styles = "<date-style name='short' automatic-order='true'><day/><month/><year/></date-style>\
         <date-style name='long' automatic-order='true'><day/><month textual='true'/><year/>\
         </date-style>\
         <style name='a' data-style-name='short'/><style name='b' data-style-name='long'/>";
    let row = |style: &str, shown: &str| {
        format!(
            "<table-row><table-cell {style} date-value='2030-01-31'><p>{shown}</p></table-cell></table-row>"
        )
    };
    let table = [
        "<table-column default-cell-style-name='b'/>".to_owned(),
        "<table-row><table-cell><p>name</p></table-cell></table-row>".to_owned(),
        row("style-name='a'", "31.01.30"),
        row("", "31. Januar 2030"),
    ];
    let folder = deck(ods(styles, &table.concat()), "", "");
    assert_eq!(
        column(&folder, "name"),
        json!(["2030-01-31", "31. Januar 2030"])
    );
}

#[test]
fn a_binary_workbook_is_refused() {
    let folder = deck(zipped(&[("xl/workbook.bin", "")]), "", "");
    folder
        .run("cards")
        .exits(1)
        .says(&["XLSB", "save it as XLSX"]);
}

#[test]
fn bold_words_and_pictures_get_a_note_unless_they_are_above_the_cards() {
    let rows: [&[Cell]; 3] = [
        &[Text("Our game")],
        &[Text("name"), Text("text")],
        &[Text("Fern")],
    ];
    for row in [0, 2] {
        let mut book = Book::of(&rows);
        book.bold_row = Some(row);
        book.picture_row = Some(row);
        let mut cells = [
            "<p>Our game</p>",
            "<p>name</p></table-cell><table-cell><p>text</p>",
            "<p>Fern</p>",
        ]
        .map(|cells| format!("<table-cell>{cells}</table-cell>"));
        cells[usize::from(row)] += "<table-cell><p>A <span style-name='T1'>b</span></p></table-cell>\
             <table-cell><draw:frame><draw:image/></draw:frame></table-cell>";
        let open = ods(
            "<style name='T1'><text-properties font-weight='bold'/></style>",
            &cells
                .map(|cells| format!("<table-row>{cells}</table-row>"))
                .concat(),
        );
        for bytes in [book.xlsx(), book.xls(), open] {
            let folder = deck(bytes, ", heading_row = 2", "");
            let run = folder.run("check --strict").ok();
            if row == 0 {
                assert_eq!(run.stderr, "");
                continue;
            }
            run.says(&["within a cell are not printed", "book:3:2"])
                .says(&["pictures in this sheet", "book:3:3"]);
            assert_eq!(column(&folder, "text"), json!(["A b"]));
        }
    }
}

#[test]
fn a_deck_in_another_language_is_told_of_english_numbers_and_dates() {
    let cases = [
        (Number(1.5, BuiltIn(0)), true),
        (Number(47514.0, Own("d mmmm")), true),
        (Number(47514.0, Own("dd.mm.yy")), false),
        (Number(0.25, BuiltIn(9)), false),
    ];
    for (cell, is_told) in cases {
        for folder in Book::of(&[&[Text("name")], &[cell]]).decks("", "") {
            assert_quiet(&folder);
            folder.edit("deck.toml", "[[", "language = 'de'\n[[");
            let said = folder.run("cards").ok().stderr;
            assert_eq!(said.contains("written as in English"), is_told, "{said}");
        }
    }
}

#[test]
fn a_workbook_that_stops_its_decoder_is_an_error_that_names_it() {
    let mut bytes = Book::of(&[&[Text("name")]]).xls();
    // The table of strings ends halfway through the count of a string's fonts.
    let second_part = memchr::memmem::find(&bytes, b"\x3c\0\x11\0\x01i").unwrap();
    bytes[second_part + 2] = 9;
    bytes[second_part + 13..][..4].copy_from_slice(&[0xff, 0xff, 4, 0]);
    let folder = deck(bytes.clone(), "", "");
    folder.write("book.xls", bytes);
    for command in ["check", "new other --from book.xls"] {
        let run = folder.run(command).exits(1);
        run.says(&["cannot read the workbook", "stops its decoder", "book"]);
    }
}

#[test]
fn too_many_values_are_refused_before_any_is_read() {
    let mut sheet = String::from("<worksheet><sheetData><row><c r='?'/>");
    sheet += &"<v></v>".repeat(4_001_000);
    let book = Book::of(&[]).xlsx_with(&sheet);
    deck(book, "", "")
        .run("check")
        .exits(1)
        .says(&["4,000,000 cells"]);
}

#[test]
fn an_xls_file_with_a_cell_past_its_last_column_is_damaged() {
    let book = Book::of(&[&[Text("name")], &[Flag(true); 257]]);
    let run = deck(book.xls(), "", "").run("cards");
    run.exits(1).says(&["beyond the last column"]);
}

/// A folder with a workbook, and what `new` makes of that.
fn new_deck_from(name: &str, workbook: Vec<u8>) -> (Folder, Run) {
    let folder = Folder::new();
    folder.write(name, workbook);
    let run = folder.run(&format!("new d --from {name}"));
    (folder, run)
}

/// Sheets of plain cells, each with its name.
fn ods_of(sheets: &[(&str, &[&str])]) -> Vec<u8> {
    let mut content = String::new();
    for (name, rows) in sheets {
        content += &format!("<table name='{name}'>");
        for row in *rows {
            let cells = row.replace(',', "</p></table-cell><table-cell><p>");
            content += &format!("<table-row><table-cell><p>{cells}</p></table-cell></table-row>");
        }
        content += "</table>";
    }
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", &format!("<document>{content}</document>")),
    ])
}

#[test]
fn new_takes_the_first_sheet_of_cards_and_asks_only_if_nothing_shows_that_it_has_cards() {
    let few: (&str, &[&str]) = ("Few", &["Name,Cost", "Ant,1"]);
    let many: (&str, &[&str]) = ("Many", &["Name,Cost", "Oak,1", "Ivy,2"]);
    let notes: (&str, &[&str]) = ("Plans", &["Soon", "Later", "Never", "Perhaps"]);
    let (_, run) = new_deck_from("c.ods", ods_of(&[notes, many, few]));
    run.ok().prints(&["2 cards", "Few", "Plans"]);

    let (_, run) = new_deck_from("c.ods", ods_of(&[few, many]));
    run.ok().prints(&["1 card", "Many"]);

    let cover: (&str, &[&str]) = ("Cover", &["Mine"]);
    let bare: (&str, &[&str]) = ("Many", &["Oak,1", "Ivy,2"]);
    let (folder, run) = new_deck_from("c.ods", ods_of(&[cover, bare]));
    run.exits(1).says(&["--sheet Cover or --sheet Many"]);
    assert!(!folder.has("d"));
    let run = folder.run("new d --from c.ods --sheet Many");
    run.ok().prints(&["2 two-sided flash cards"]);
}

#[test]
fn new_joins_merged_headings_reads_shown_counts_and_tells_of_bold_words_and_pictures() {
    let mut book = Book::of(&[
        &[Text("Name"), Text("Text"), Text("Qty"), Text("Stats")],
        &[
            Text(""),
            Text(""),
            Text(""),
            Text("Attack"),
            Text("Defence"),
        ],
        &[
            Text("Sword"),
            Text("Cuts"),
            Number(2.0, Own("0\" copies\"")),
            Text("3"),
            Text("1"),
        ],
        &[Text("Fern")],
    ]);
    book.merged = Some((0, 1));
    book.bold_row = Some(3);
    book.picture_row = Some(3);
    let (_, run) = new_deck_from("c.xlsx", book.xlsx());
    let run = run.ok().prints(&["3 cards", "Attack", "Defence"]);
    run.says(&["within a cell are not printed", "pictures in this sheet"]);
}

#[test]
fn a_very_wide_sheet_is_refused() {
    let wide = |columns: u32| {
        let cell = format!("<table-cell number-columns-repeated='{columns}'><p>a</p></table-cell>");
        ods("", &format!("<table-row>{cell}</table-row>"))
    };
    let (folder, run) = new_deck_from("c.ods", wide(9_000));
    run.exits(1).says(&["over 500 columns"]);
    assert!(!folder.has("d"));

    let (_, made) = new_deck_from("c.ods", wide(1_000_000));
    for run in [made, deck(wide(1_000_000), "", "").run("check")] {
        run.exits(1).says(&["20,000 columns"]);
    }
}

#[test]
fn an_anki_package_is_told_how_to_export_text() {
    let package = zipped(&[("collection.anki2", "SQLite"), ("media", "{}")]);
    let (_, made) = new_deck_from("notes.apkg", package.clone());
    for run in [made, deck(package, "", "").run("check")] {
        run.exits(1).says(&["Anki package", "Notes in Plain Text"]);
    }
}
