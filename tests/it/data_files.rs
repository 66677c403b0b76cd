//! `from` with YAML, with several files or a pattern, and with `where`.

use serde_json::{Value, json};

use crate::support::Folder;

/// A deck of one entry, with these lines in it.
fn deck(entry: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with_deck(&format!("name = 't'\n[[cards]]\n{entry}\n"));
    for (path, text) in files {
        folder.write(path, text);
    }
    folder
}

fn yaml(text: &str) -> Folder {
    deck("from = 'c.yaml'", &[("c.yaml", text)])
}

/// Each card's value for the field, with "" if it has none.
#[track_caller]
fn column(folder: &Folder, field: &str) -> Value {
    let cards = folder.run("cards --json").ok().json();
    let value = |card: &Value| card.get(field).cloned().unwrap_or(json!(""));
    cards.as_array().unwrap().iter().map(value).collect()
}

#[test]
fn every_shape_of_yaml_gives_the_same_cards() {
    for text in [
        "- name: Fern\n  cost: 1\n- name: Elm\n  cost: 3\n",
        "\u{feff}# Trees\r\n- {Name: Fern, Cost: 1}\r\n- {Name: Elm, Cost: 3}\r\n",
        "Fern:\n  cost: 1\nElm:\n  cost: 3\n",
        "version: 2\ntrees:\n  - name: Fern\n    cost: 1\n  - name: Elm\n    cost: 3\n",
        "---\nname: Fern\ncost: 1\ntags: [low]\n---\nname: Elm\ncost: 3\n---\n",
        "- name: Fern\n  cost: 1\n---\n- name: Elm\n  cost: 3\n",
        "name: [Fern, Elm]\ncost: [1, 3]\n",
        "- Fern:\n    cost: 1\n- Elm:\n    cost: 3\n",
        "// From elsewhere\n\n// 2019: forked\nFern: {cost: 1}\nElm: {cost: 3}\n",
        "defaults: &d {cost: 1}\n_big: &b {cost: 3}\nFern: {<<: *d}\nElm: {<<: *b}\n",
        "- :name: Fern\n  :cost: 1\n- :name: Elm\n  :cost: 3\n",
        "base: &base {cost: 1}\ncards:\n- {<<: *base, name: Fern}\n- {<<: [*base], name: Elm, cost: 3}\n",
    ] {
        let folder = yaml(text);
        assert_eq!(column(&folder, "name"), json!(["Fern", "Elm"]), "{text}");
        assert_eq!(column(&folder, "cost"), json!([1, 3]), "{text}");
    }
}

#[test]
fn a_yaml_value_prints_as_it_is_written() {
    let values = ["no", "1.50", "007", "0x1F", "12:30", "'null'", "~", ""];
    let cards = values.map(|value| format!("- name: A\n  mark: {value}\n"));
    let folder = yaml(&(cards.concat() + "- name: B\n  mark: |\n    one\n    two\n"));
    let marks = json!([
        "no", "1.50", "007", "0x1F", "12:30", "null", "", "", "one\ntwo"
    ]);
    assert_eq!(column(&folder, "mark"), marks);
}

#[test]
fn a_fault_in_yaml_gives_its_line() {
    for (text, pieces) in [
        (
            "- name: A\n  text: Hit: twice\n",
            ["c.yaml:2:", "invalid YAML"],
        ),
        ("- name: A\n  text: *bold\n", ["c.yaml:2:", "invalid YAML"]),
        (
            "- name: Éa\n- {name: É, count: x}\n",
            ["c.yaml:2:20", "whole number"],
        ),
        ("- name: A\n  text: {{ b }}\n", ["c.yaml:2:", "quotes"]),
        ("- &a [*a]\n", ["c.yaml:1:7", "inside the value"]),
        ("- name: A\n  <<: 3\n", ["c.yaml:2:", "no keys"]),
        ("- name: A\n\ttext: b\n", ["c.yaml:2:1", "with a tab"]),
        (
            "a: {b: c}\n// old\nd: {b: e}\n",
            ["c.yaml:2:1", "`//` does not"],
        ),
        ("one\ntwo\n", ["c.yaml:1:1", "one piece of text"]),
        ("# nothing\n", ["c.yaml", "is empty"]),
        (&("- ".repeat(100) + "a"), ["c.yaml:1:", "nested too deep"]),
    ] {
        yaml(text).run("check").exits(1).says(&pieces);
    }
}

#[test]
fn words_that_yaml_drops_get_a_note() {
    for (line, pieces) in [
        ("text: Prends l’été #3", ["c.yaml:2:21", "starts a comment"]),
        ("color: #B3362B", ["c.yaml:2:9", "starts a comment"]),
        ("text: !Boom goes it", ["c.yaml:2:", "`!Boom` is a tag"]),
    ] {
        let folder = yaml(&format!("- name: A\r\n  {line}\r\n"));
        folder.run("check").ok().says(&pieces);
    }
    let folder =
        yaml("#top\nA: #one\n  text: 'a #1' #b\nB:\n  text: |\n    c #2\nC:\nD:\n  text: d # e");
    assert_eq!(column(&folder, "text"), json!(["a #1", "c #2", "", "d"]));
    assert_eq!(folder.run("check").ok().stderr, "");
    assert_eq!(
        column(&yaml("':)': a\n':x:': b"), "name"),
        json!([":)", ":x:"])
    );
}

#[test]
fn a_star_in_the_key_takes_every_group() {
    for (key, text) in [
        ("*", "Red: [2, J]\nBlue: [2]\n"),
        (
            "suits.*",
            "order: [2, J]\nsuits:\n  Red: {2: a, J: b}\n  Blue: {2: c}\n",
        ),
    ] {
        let entry = format!("from = {{ file = 'c.yaml', key = '{key}' }}");
        let folder = deck(&entry, &[("c.yaml", text)]);
        assert_eq!(column(&folder, "name"), json!(["2", "J", "2"]));
        assert_eq!(column(&folder, "group"), json!(["Red", "Red", "Blue"]));
        let run = folder.run("new d --from c.yaml").exits(1);
        run.says(&[&format!("--sheet \"{key}\"")]);
        let run = folder.run(&format!("new d --from c.yaml --sheet {key}"));
        run.ok().prints(&["3 "]);
    }
}

#[test]
fn a_dropped_column_does_not_come_back_as_one_of_another_file() {
    let files = [
        ("a.csv", "Name,Notes\nAnt,secret\n"),
        ("b.csv", "Name,Text\nBee,Stings.\n"),
    ];
    let folder = deck(
        "from = { file = '*.csv', columns = { Notes = false } }",
        &files,
    );
    assert_eq!(column(&folder, "text"), json!(["", "Stings."]));
}

#[test]
fn name_among_pairs_of_words_is_a_card_unless_it_is_set_apart_or_has_another_heading() {
    for (text, names) in [
        (
            "hello\thola\nname\tnombre\ndog\tperro\n",
            json!(["hello", "name", "dog"]),
        ),
        ("by\tme\n\nname\tnombre\ndog\tperro\n", json!(["dog"])),
        ("by\tme\nname\ttext\ndog\tperro\n", json!(["dog"])),
    ] {
        assert_eq!(
            column(&deck("from = 'c.txt'", &[("c.txt", text)]), "name"),
            names
        );
    }
}

#[test]
fn aliases_cannot_make_a_small_file_huge_or_deep() {
    let (mut wide, mut deep) = (String::from("a0: &a0 x\n"), String::from("a0: &a0 x\n"));
    for level in 1..80 {
        let alias = format!("*a{} ,", level - 1);
        wide += &format!("a{level}: &a{level} [{}]\n", alias.repeat(9));
        deep += &format!("a{level}: &a{level} [{alias}]\n");
    }
    yaml(&wide).run("check").exits(1).says(&["copy too much"]);
    yaml(&deep).run("check").exits(1).says(&["nested too deep"]);
}

#[test]
fn a_pattern_takes_its_files_in_natural_order_and_an_object_is_one_card() {
    let files = [
        ("cards/c10.yaml", "name: Ten\ntags: [a, b]\n"),
        ("cards/c2.yaml", "name: Two\nPower: 4\n"),
        (
            "cards/c3.yaml",
            "name: Pack\ncards: [{name: X}, {name: Y}]\n",
        ),
        ("cards/notes.md", "no card"),
    ];
    let entry = "from = { file = 'cards/*.yaml', columns = { Power = 'might' } }\n\
                 text = 'Might {{ might }}'";
    let folder = deck(entry, &files);
    assert_eq!(column(&folder, "name"), json!(["Two", "X", "Y", "Ten"]));
    assert_eq!(column(&folder, "might"), json!([4, "", "", ""]));

    folder.edit("deck.toml", "Power =", "Powr =");
    let run = folder.run("check").exits(1);
    run.says(&["none of the files", "did you mean `Power`?"]);
    let run = deck("from = 'cards/*.json'", &files).run("check");
    run.exits(1).says(&["no files match `cards/*.json`"]);
}

#[test]
fn a_list_of_files_is_read_in_its_order_and_a_fault_names_its_own_file() {
    let files = [
        ("b [old].csv", "Name,Count\nBee,2\n"),
        ("a.csv", "Cost,Count,Name\n1,3,Ant\n"),
        ("c.json", r#"[{"name": "Cod"}]"#),
    ];
    let folder = deck(
        "from = ['b [old].csv', 'a.csv', 'c.json', 'a*.csv']",
        &files,
    );
    assert_eq!(column(&folder, "name"), json!(["Bee", "Ant", "Cod"]));
    assert_eq!(column(&folder, "count"), json!([2, 3, 1]));

    folder.write("a.csv", "Cost,Name,Text,Count\n1,Ant,,3\n2,Asp,,lots\n");
    folder.run("check").exits(1).says(&["a.csv:3:4", "lots"]);
    folder.write("a.csv", "Cost,Text\n1,Bites\n");
    let run = folder.run("check").exits(1);
    run.says(&[
        "`a.csv` has no `name` column",
        r#"file = ["b [old].csv", "a.csv""#,
    ]);

    for (entry, cause) in [
        ("from = []", "names no file"),
        ("from = ['a.csv', 'a.png']", "`a.png` is pictures"),
        ("from = ['c.json', 'd.csv']", "cannot find `d.csv`"),
    ] {
        deck(entry, &files).run("check").exits(1).says(&[cause]);
    }
}

fn chosen(condition: &str) -> Folder {
    let sheet = "Name,Set,Cost,Done\nAnt,Core,1,TRUE\nBee,Core,2.5,FALSE\nCod,Sea,4,TRUE\n";
    let entry = format!("from.file = 'c.csv'\nfrom.where = {condition}\n[vars]\nwanted = 'Sea'");
    deck(&entry, &[("c.csv", sheet)])
}

#[test]
fn where_keeps_some_rows() {
    for (condition, names) in [
        ("'done'", json!(["Ant", "Cod"])),
        ("'cost == 2.5'", json!(["Bee"])),
        ("\"name == '1' or cost == 1\"", json!(["Ant"])),
        ("\"cost in ['1', '2.5']\"", json!(["Ant", "Bee"])),
        ("'cost < 3'", json!(["Ant", "Bee"])),
        ("\"set == 'Core' and not done\"", json!(["Bee"])),
        ("'set == vars.wanted'", json!(["Cod"])),
        ("{ set = 'core', done = true }", json!(["Ant"])),
    ] {
        let folder = chosen(condition);
        assert_eq!(column(&folder, "name"), names, "{condition}");
        assert_eq!(folder.run("check --strict").ok().stderr, "");
    }
}

#[test]
fn a_where_that_goes_wrong_is_told() {
    for (condition, cause) in [
        ("'cots < 3'", "did you mean `cost`?"),
        ("{ sett = 'Core' }", "did you mean `set`?"),
        ("'cost <'", "deck.toml:4"),
        ("'{{ done }}'", "no braces"),
        ("'name + 1'", "row 2 of c.csv"),
        ("\"set == 'core'\"", "keeps none of 3 rows"),
    ] {
        chosen(condition).run("check").exits(1).says(&[cause]);
    }
    let folder = chosen("'cost > 0 and not done'");
    folder.write("c.csv", "Name,Cost,Done\nAnt,$1,No\nBee,$2,\n");
    let run = folder.run("check").ok();
    run.says(&["done != 'No'", "`cost` is not a number"]);

    let folder = chosen("'cost > 2'");
    folder.edit("c.csv", "Core,1,", "Core,,");
    let run = folder.run("check").ok();
    run.says(&["c.csv:2:3", "`cost is number and`"]);
    folder.edit("deck.toml", "'cost >", "'cost is number and cost >");
    assert_eq!(column(&folder, "name"), json!(["Bee", "Cod"]));
}
