//! Cards from JSON, Anki, Quizlet and plain lists, and columns that are renamed or supplied.

use image::ImageFormat;
use serde_json::{Value, json};

use crate::support::pixels::{RED, plain};
use crate::support::{Folder, Run, assert_holds};

/// A deck of one entry. `keys` go inside `from`, after the file.
fn deck(file: &str, bytes: impl AsRef<[u8]>, keys: &str) -> Folder {
    let toml = format!("name = 't'\n[[cards]]\nfrom = {{ file = '{file}', {keys} }}\n");
    let folder = Folder::with_deck(&toml);
    folder.write(file, bytes);
    folder
}

fn read(file: &str, bytes: impl AsRef<[u8]>, keys: &str) -> Run {
    deck(file, bytes, keys).run("cards --json")
}

/// Each card's values for these fields, with "" for one that it lacks.
#[track_caller]
fn values(run: Run, fields: &[&str]) -> Value {
    let value = |card: &Value, field: &str| card.get(field).cloned().unwrap_or(json!(""));
    let row = |card: &Value| Value::from_iter(fields.iter().map(|field| value(card, field)));
    let cards = run.ok().json();
    cards.as_array().unwrap().iter().map(row).collect()
}

#[track_caller]
fn pairs(file: &str, text: &str, keys: &str) -> Value {
    values(read(file, text, keys), &["name", "answer"])
}

/// Puts the first `from` line that a hint offers in place of the deck's, and runs again.
#[track_caller]
fn follow(folder: &Folder, fault: &str) -> Run {
    let stderr = folder.run("check").stderr;
    let (_, after) = stderr.split_once(fault).expect(&stderr);
    let (_, hint) = after.split_once("hint").expect(&stderr);
    let offer = &hint[hint.find("from = {").expect(&stderr)..];
    let is_whole = |line: &&str| line.parse::<toml::Table>().is_ok();
    let mut lines = offer.match_indices('}').map(|(end, _)| &offer[..=end]);
    let line = lines.find(is_whole).expect(&stderr);
    folder.write("deck.toml", format!("name = 't'\n[[cards]]\n{line}\n"));
    let again = folder.run("check").stderr;
    assert!(!again.contains(fault), "{again}");
    folder.run("cards --json")
}

#[test]
fn every_shape_of_json_gives_the_same_cards() {
    let list = r#"[{"Name": "Ace", "Hit Points": 3}, {"name": "Two", "hit-points": null}]"#;
    let lines = "{\"name\": \"Ace\", \"hit_points\": 3}\r\n\r\n{\"name\": \"Two\"}\r\n";
    let columns = r#"{"Hit Points": [3, null], "Name": ["Ace", "Two"]}"#;
    let keyed = r#"{"Ace": {"hit_points": 3}, "Two": {}}"#;
    for (file, text, keys) in [
        ("c.json", list.to_owned(), ""),
        ("c.txt", format!("\u{feff}{list}"), ""),
        ("c.jsonl", lines.to_owned(), ""),
        ("c.json", lines.to_owned(), ""),
        ("c.json", keyed.to_owned(), ""),
        ("c.json", columns.to_owned(), ""),
        ("c.json", format!(r#"{{"v": 2, "cards": {keyed}}}"#), ""),
        (
            "c.json",
            format!(r#"{{"name": "Set", "cards": {list}}}"#),
            "",
        ),
        (
            "c.json",
            format!(r#"{{"meta": {{"v": 2}}, "data": {{"cards": {list}}}}}"#),
            "",
        ),
        (
            "c.json",
            format!(r#"{{"meta": {{"v": 2}}, "data": {keyed}}}"#),
            "",
        ),
        (
            "c.json",
            format!(r#"{{"a": [1], "b": {{"c": {list}}}}}"#),
            "key = 'b.c'",
        ),
        (
            "c.json",
            format!(r#"[{{"b": {list}}}, {{"b": []}}]"#),
            "key = 'b'",
        ),
        (
            "c.json",
            r#"[["Ace", 3], ["Two"]]"#.to_owned(),
            "headings = ['name', 'hit points']",
        ),
    ] {
        let cards = values(read(file, &text, keys), &["name", "hit_points"]);
        assert_eq!(cards, json!([["Ace", 3], ["Two", ""]]), "{text}");
    }
    let both = json!([["cat", "gato"], ["dog", "perro"]]);
    assert_eq!(
        pairs("c.json", r#"{"cat": "gato", "dog": "perro"}"#, ""),
        both
    );
    assert_eq!(
        pairs("c.json", r#"["a, b", "c"]"#, ""),
        json!([["a, b", ""], ["c", ""]])
    );
}

#[test]
fn templates_walk_nested_json_and_print_numbers_as_written() {
    let card = r#"[{"name": "Orb", "desc": ["One.", "Two."], "cost": {"gp": 1.50, "sp": 2},
        "big": 12345678901234567890, "rare": false, "uses": [{"n": 1}, {"n": 2.5}]}]"#;
    let folder = Folder::with_deck(
        "name = 't'\n[[cards]]\nfrom = 'c.json'\ntext = '{{ desc }}'\n\
         sum = \"{{ cost.gp }} {{ cost.sp + 1 }} {{ big }} {{ desc | join('+') }} {{ desc[-1] }}\
         {{ '!' if rare }}{% for use in uses %} {{ use.n * 2 }}{% endfor %}\"",
    );
    folder.write("c.json", card);
    let sum = values(folder.run("cards --json"), &["sum"]);
    assert_eq!(
        sum,
        json!([["1.50 3 12345678901234567890 One.+Two. Two. 2 5"]])
    );

    let renamed = read("c.json", card, "columns = { desc = 'text' }");
    assert_eq!(values(renamed, &["text"]), json!([["One.\nTwo."]]));
}

#[test]
fn a_layout_prints_and_repeats_lists_that_some_cards_lack() {
    let folder = Folder::with_deck(
        r#"name = 't'
        card = { layout = 'spell', back = 'none' }
        [[cards]]
        from = 'c.json'
        [[layouts.spell.items]]
        stack = 'down'
        padding = '5mm'
        items = [
          { text = '{{ name }}' },
          { text = '{{ desc }}' },
          { repeat = '{{ desc }}', text = 'Line {{ item }}' },
          { repeat = '{{ uses }}', text = 'Use {{ item.what }}' },
        ]"#,
    );
    let cards = r#"[{"name": "A", "desc": ["One", "Two"], "uses": [{"what": "fire"}]},
        {"name": "B", "desc": ["Three"]}, {"name": "C", "uses": []}]"#;
    folder.write("c.json", cards).run("export pdf").ok();
    let words = folder.pdf("output/t/pdf/single-cards.pdf").text();
    assert_holds(&words, &["Line One", "Line Two", "Use fire", "Line Three"]);
    assert_eq!(words.matches("Two").count(), 2);
    assert!(!words.contains('['), "{words}");
}

#[test]
fn faults_in_json_have_their_line_and_column() {
    let good = "{\"name\": \"É\", \"count\": 1},\n".repeat(299);
    let bad = format!("[\n{good}{{\"name\": \"É\", \"count\": \"many\"}}]");
    read("c.json", &bad, "")
        .exits(1)
        .says(&["c.json:301:24", "`many`"]);
    let one_line = read("c.json", bad.replace('\n', ""), "");
    one_line
        .exits(1)
        .says(&[&format!("c.json:1:{}", 1 + 299 * 26 + 24)]);

    for (text, pieces) in [
        (
            "[{\"name\": \"é\"},\n {\"é\": 1,}]",
            ["c.json:2:10", "invalid JSON"],
        ),
        ("[{\"name\": \"a\"}", ["c.json:1:", "ends too soon"]),
        ("[\"a\",\n \"\\ud800\"]", ["c.json:2:2", "invalid JSON"]),
        ("// cards\n[]", ["c.json:1:1", "no comments"]),
        (
            "[{\"name\": \"a\"},\n  {\"text\": \"b\"}]",
            ["c.json:2:3", "has no name"],
        ),
        ("[]", ["c.json", "is empty"]),
        (&"[".repeat(100_000), ["c.json:1:", "invalid JSON"]),
        (
            &("[".repeat(65) + &"]".repeat(65)),
            ["c.json:1:65", "the limit is 64"],
        ),
    ] {
        read("c.json", text, "").exits(1).says(&pieces);
    }
}

#[test]
fn one_of_several_lists_is_named_by_its_key() {
    let lone = deck("c.json", r#"{"name": "Pets", "words": ["cat"]}"#, "");
    let run = follow(&lone, "are taken from `words`");
    assert_eq!(values(run, &["name"]), json!([["cat"]]));

    let text = r#"{"black": ["Why?"], "white": ["A long goodbye"]}"#;
    let run = follow(
        &deck("c.json", text, ""),
        "several lists: `black` and `white`",
    );
    assert_eq!(values(run, &["name"]), json!([["A long goodbye"]]));
    read("c.json", text, "key = 'blak'")
        .exits(1)
        .says(&["did you mean `black`?"]);
}

#[test]
fn sparse_json_is_refused_at_the_limit_on_cells() {
    let objects: Vec<Value> = (0..2_100).map(|n| json!({ format!("k{n}"): 1 })).collect();
    let run = read("c.json", json!(objects).to_string(), "");
    run.exits(1).says(&["4,000,000 cells"]);
}

#[test]
fn an_anki_export_is_read_by_its_header() {
    let text = "#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n\
        #tags column:6\n\
        \"#g1\"\tBasic\tMaths::Easy\tx<sup>2</sup> &lt; {y}?\t\"<div>\"\"<b>No </b>way\"\"</div>\
        <div>2*3*&nbsp;<i>is</i> six</div>\"\ta b\n\
        # a \"comment\n\
        g2\tBasic\tWords\tname [sound:n.mp3]\t<ul><li>nom</li><li>un<i>x</i></li></ul>\t\n";
    let folder = deck("a.txt", text, "");
    let fields = ["name", "answer", "deck", "tags", "guid", "notetype"];
    assert_eq!(
        values(follow(&folder, "sounds are left out of 1 field"), &fields),
        json!([
            [
                "x^2 < {y}?",
                "<anki><div>\"<b>No </b>way\"</div><div>2*3*&nbsp;<i>is</i> six</div></anki>",
                "Maths::Easy",
                "a b",
                "#g1",
                "Basic"
            ],
            [
                "name",
                "<anki><ul><li>nom</li><li>un<i>x</i></li></ul></anki>",
                "Words",
                "",
                "g2",
                "Basic"
            ],
        ])
    );

    let named = "#separator:Semicolon\n#html:false\n#columns:Front;Back;Level\na<b>;\"b;\nc\";2\n";
    let cards = values(read("a.csv", named, ""), &["name", "answer", "level"]);
    assert_eq!(cards, json!([["a<b>", "b;\nc", 2]]));
    let broken = read("a.txt", "#html:true\na\t\"b\nc\"\nd\t\"e\n", "");
    broken.exits(1).says(&["a.txt:4:2", "quotation mark"]);
}

#[test]
fn each_cloze_deletion_is_a_card() {
    let text = "#html:false\n{{c1::Rome::city}} is {{c2::in {{c1::Italy}}}}\tSince 1871\n";
    assert_eq!(
        pairs("a.txt", text, ""),
        json!([
            [
                "[city] is in […]",
                "<anki><b>Rome</b> is in <b>Italy</b><br>Since 1871</anki>"
            ],
            [
                "Rome is […]",
                "<anki>Rome is <b>in <b>Italy</b></b><br>Since 1871</anki>"
            ],
        ])
    );
    let many: String = (1..9_000).map(|n| format!("{{{{c{n}::a}}}}")).collect();
    let run = read("a.txt", format!("#html:true\n{many}"), "");
    run.exits(1).says(&["64 MB of text"]);
    let alone = pairs("a.txt", "#html:true\n{{c1::A}} b\n", "");
    assert_eq!(alone, json!([["[…] b", "<anki><b>A</b> b</anki>"]]));
}

#[test]
fn ankis_pictures_are_found_beside_the_export() {
    let text = "#html:true\n<img src=\"a%20b.png\">\tRed<img src=gone.png>\n";
    let folder = deck("in/a.txt", text, "");
    folder.write("in/collection.media/a b.png", plain(RED, ImageFormat::Png));
    let run = folder.run("cards --json");
    let run = run.says(&["pictures are left out: `gone.png`", "a.txt:2:2"]);
    assert_eq!(
        values(run, &["name", "answer", "art"]),
        json!([["?", "Red", "in/collection.media/a b.png"]])
    );
}

#[test]
fn each_form_of_quizlets_export_gives_the_same_cards() {
    let expected = json!([["back", "\"dos\", verso"], ["well-off", "riche"]]);
    for between in ["\t", ",", " - ", "---"] {
        for after in ["\n", "\r\n\r\n", ";"] {
            let text = format!("back{between}\"dos\", verso{after}well-off{between}riche{after}");
            let run = follow(
                &deck("q.txt", &text, ""),
                "is read as cards with no headings",
            );
            assert_eq!(values(run, &["name", "answer"]), expected, "{text}");
        }
    }
    let custom = "back => \"dos\", verso##well-off => riche";
    let keys = "separator = '=>', row_separator = '##'";
    assert_eq!(pairs("q.txt", custom, keys), expected);
}

#[test]
fn pairs_that_a_spreadsheet_or_a_chat_has_wrapped_are_unwrapped() {
    for text in [
        "boy\t\"a \"\"lad\"\", say\"\ngirl\tlass\n",
        "boy,\"a \"\"lad\"\", say\"\ngirl,lass\n",
        "```txt\nboy\ta \"lad\", say\ngirl\tlass\n```\n",
    ] {
        let expected = json!([["boy", "a \"lad\", say"], ["girl", "lass"]]);
        assert_eq!(pairs("q.txt", text, ""), expected, "{text}");
    }
    let titled = read("q.txt", "Words\nboy\tlad\n", "").ok();
    titled.says(&["even where it has a tab"]);
}

#[test]
fn a_quizlet_answer_may_go_on_over_lines() {
    let run = read("q.txt", "a\tone\ntwo\nb\tthree\n", "format = 'quizlet'");
    let run = run.says(&["goes on in 1 row without a tab", "q.txt:2:1"]);
    let cards = values(run, &["name", "answer"]);
    assert_eq!(cards, json!([["a", "one\ntwo"], ["b", "three"]]));
    let titled = read("q.txt", "Title\na\tb\n", "format = 'quizlet'");
    titled.exits(1).says(&["q.txt:1:1", "lacks a tab"]);
}

#[test]
fn a_list_is_a_card_a_line() {
    let text = "\u{feff}\"Hello\" again\r\n\r\n  Fish, chips, peas \r\nBack\r\n#REF!\r\nTotal";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        let run = read("l.txt", bytes, "").ok();
        assert_eq!(run.stderr, "");
        assert_eq!(
            values(run, &["name"]),
            json!([
                ["\"Hello\" again"],
                ["Fish, chips, peas"],
                ["Back"],
                ["#REF!"],
                ["Total"]
            ])
        );
    }
    let places = deck("l.txt", "Paris, France\nRome, Italy\n", "");
    let cards = values(follow(&places, "even where it has `,`"), &["name"]);
    assert_eq!(cards, json!([["Paris, France"], ["Rome, Italy"]]));
}

#[test]
fn text_files_with_headings_are_still_tables() {
    let ace = json!([["Ace"]]);
    for text in ["Name\nAce\n", "#deck:Mine\nname\ttext\nAce\tx\n"] {
        assert_eq!(values(read("c.txt", text, ""), &["name"]), ace);
    }
    let folder = Folder::with_deck("name = 't'\n[[cards]]\nfrom = 'c.txt'\nname = '{{ answer }}'");
    folder.write("c.txt", "clue\tanswer\nOne\tAce\n");
    assert_eq!(values(folder.run("cards --json"), &["name"]), ace);
    let flash = read("c.txt", "Front\tBack\na\tb\n", "");
    flash.exits(1).says(&["has no `name` column"]);
}

#[test]
fn a_column_that_clashes_is_renamed_as_its_error_says() {
    for (heading, cell, fault) in [
        ("Size", "Huge", "`Huge`"),
        ("Back", "gato", "`gato`"),
        ("Back", "It is a cat.", "It is a cat."),
        ("Count", "1d6", "`1d6`"),
        ("Layout", "Two floors", "`Two floors`"),
        ("Suit", "Armour", "`Armour`"),
        ("Art", "Jo Bloggs", "Jo Bloggs"),
        ("Focus", "A wand", "`A wand`"),
    ] {
        let field = format!("{}_text", heading.to_lowercase());
        let csv = format!("Name,{heading},Notes\nOgre,{cell},x\n");
        let json = json!([{ "name": "Ogre", heading: cell, "notes": "x" }]).to_string();
        for (file, text) in [("c.csv", csv), ("c.json", json)] {
            let mut folder = deck(file, &text, "columns = { notes = false }");
            if heading == "Focus" {
                folder = deck(file, &text, "columns = { notes = 'art' }");
                folder.write("x", plain(RED, ImageFormat::Png));
            }
            let cards = values(follow(&folder, fault), &[&field, "notes"]);
            assert_eq!(cards, json!([[cell, ""]]), "{text}");
        }
    }
}

#[test]
fn columns_are_matched_as_headings_are() {
    let text = "Prices\nCard Title,Cost (gp),Sum\nRope,2,#REF!\n";
    let keys = "columns = { card-title = 'Name', cost_gp = 'price', SUM = false }";
    let run = read("c.csv", text, keys).ok();
    assert_eq!(
        run.json(),
        json!([{ "name": "Rope", "count": 1, "price": 2 }])
    );

    for (keys, pieces) in [
        (
            "columns = { Sise = 'a' }",
            ["no column `Sise`", "did you mean `Size`?"],
        ),
        (
            "columns = { Size = 'name' }",
            ["two columns would be called `name`", "deck.toml:3"],
        ),
        (
            "columns = { Size = true }",
            ["not a name for a column", "false to drop"],
        ),
        (
            "columns = { Size = 'a', size = 'b' }",
            ["twice", "deck.toml:3"],
        ),
        ("key = 'cards'", ["invalid JSON", "c.csv:1:1"]),
        (
            "row_separator = ';', format = 'table'",
            ["has no use", "quizlet"],
        ),
    ] {
        read("c.csv", "Name,Size\nA,Huge\n", keys)
            .exits(1)
            .says(&pieces);
    }
}

#[test]
fn repeated_headings_are_told_apart() {
    let csv = "Name,Text,Text\nA,b,c\n";
    let json = r#"[{"name": "A", "text": "b", "Text": "c"}]"#;
    for (file, text) in [("c.csv", csv), ("c.json", json)] {
        let run = follow(&deck(file, text, ""), "two columns are headed `text`");
        assert_eq!(values(run, &["text", "text_2"]), json!([["b", "c"]]));
    }
    for keys in [
        "columns = { text = [false, 'text'] }",
        "heading_row = 1, headings = ['name', '', 'text']",
    ] {
        let cards = read("c.csv", csv, keys).ok().json();
        assert_eq!(cards, json!([{ "name": "A", "count": 1, "text": "c" }]));
    }
}

#[test]
fn headings_are_supplied_and_must_fit() {
    let keys = "headings = ['Name', 'Answer']";
    let both = json!([["name", "a, b"], ["cat", "gato"]]);
    for (file, text) in [
        ("c.csv", "name;a, b\ncat;gato\n"),
        ("c.csv", "name,\"a, b\"\ncat,gato\n"),
        ("c.txt", "name,\"a, b\"\ncat,gato\n"),
        ("c.txt", "name\ta, b\ncat\tgato\n"),
        ("c.txt", "name - a, b\ncat - gato\n"),
    ] {
        assert_eq!(pairs(file, text, keys), both, "{text}");
    }
    let long = read("c.csv", "a,b\nc,d,e\n", keys).exits(1);
    long.says(&["names 2 columns, and `e` is in column 3", "c.csv:2:3"]);
    let short = read("c.csv", "a,\nc\n", keys).ok();
    short.says(&["names 2 columns, and this row has 1 cell", "c.csv:2:1"]);

    let run = follow(
        &deck("c.csv", "cat,gato\na,b\n", ""),
        "has no `name` column",
    );
    assert_eq!(
        values(run, &["name", "answer"]),
        json!([["cat", "gato"], ["a", "b"]])
    );
}

#[test]
fn answers_that_nothing_prints_are_noted() {
    let folder = deck("q.txt", "cat\tgato\n", "format = 'quizlet'");
    let hint = "text = \"{{ answer }}\"";
    folder
        .run("check --strict")
        .ok()
        .says(&["no card prints its `answer`", hint]);
    folder.write("deck.toml", folder.text("deck.toml") + hint);
    assert!(!folder.run("check").ok().stderr.contains("note"));
}

#[test]
fn json_that_a_script_assigns_is_read_with_its_places() {
    let script = "var cards = [\n  {\"name\": \"a = b\", \"count\": 2}\n];\n";
    assert_eq!(
        values(read("c.js", script, ""), &["name", "count"]),
        json!([["a = b", 2]])
    );
    read("c.js", "const c = [{name: 1}];", "")
        .exits(1)
        .says(&["c.js:1:13", "invalid JSON"]);
}

#[test]
fn the_error_for_a_web_address_names_only_its_site() {
    for address in [
        "https://example.org/secret/cards.csv",
        "https://example.org?key=secret",
        "https://example.org#secret",
        "https://me:secret@example.org/cards.csv",
    ] {
        let run = Folder::new().run(&format!("new d --from {address}"));
        let run = run.exits(1).says(&["`https://example.org` is a web"]);
        assert!(!run.stderr.contains("secret"), "{}", run.stderr);
    }
    for address in [
        "me:secret#1/2@example.org/c.csv",
        "example.org/c.csv?to=me@secret",
    ] {
        let run = Folder::new().run(&format!("new d --from https://{address}"));
        let run = run.exits(1).says(&["`https://…` is a web"]);
        assert!(!run.stderr.contains("secret"), "{}", run.stderr);
    }
}
