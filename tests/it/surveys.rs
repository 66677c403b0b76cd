//! `new` reads a file as `from` does, and asks what the file leaves open.

use serde_json::{Value, json};

use crate::support::{Folder, Run, assert_holds};

fn holding(file: &str, text: &str) -> Folder {
    let folder = Folder::new();
    folder.write(file, text);
    folder
}

fn start(file: &str, text: &str) -> (Folder, Run) {
    let folder = holding(file, text);
    let run = folder.run(&format!("new d --from {file}"));
    (folder, run)
}

/// That field of each card of the new deck.
#[track_caller]
fn column(folder: &Folder, field: &str) -> Value {
    let cards = folder.run("cards d --json").ok().json();
    let cards = cards.as_array().unwrap().iter();
    cards.map(|card| card[field].clone()).collect()
}

#[test]
fn counts_are_read_as_from_reads_them_and_an_odd_one_is_named() {
    let (folder, run) = start(
        "c.csv",
        "Name,Count,Text\nTroll,2.0,Crush.\nWisp,3.0,Float.\n",
    );
    run.ok().prints(&["5 cards"]);
    assert_eq!(column(&folder, "count"), json!([2, 3]));

    let (folder, run) = start("c.csv", "Name,Qty\nTroll,2\nWisp,3\nGate,TBD\n");
    run.exits(1).says(&["c.csv:4:2", "TBD"]);
    folder.edit("d/c.csv", "TBD", "4");
    assert_eq!(column(&folder, "count"), json!([2, 3, 4]));
}

#[test]
fn the_headings_are_found_under_a_row_that_groups_them() {
    let cards = "Troll,2,4,Beast,Crush a wall.\nWisp,3,1,Spirit,Float.\n";
    for top in [
        "Details,Values,,,\nName,Count,Cost,Type,Text\n",
        "Details,Values,,,\nTitle,Qty,Cost,Type,Effect\n",
        "Who,How many,Price,Sort,Says\nName,Count,Cost,Type,Text\n",
    ] {
        let (folder, run) = start("c.csv", &format!("{top}{cards}"));
        run.ok();
        assert_eq!(column(&folder, "name"), json!(["Troll", "Wisp"]), "{top}");
        assert_eq!(column(&folder, "count"), json!([2, 3]), "{top}");
    }
}

#[test]
fn a_word_to_learn_is_no_heading_though_it_names_a_field() {
    for (file, text) in [
        ("c.txt", "hello\thola\nname\tnombre\ndog\tperro\n"),
        ("c.txt", "hello\t\"Hallo\" du\nname\tName\ndog\tHund\n"),
        ("c.csv", "hello,hola\nname,nombre\ndog,perro\n"),
        ("c.txt", "hello\nname\ndog\n"),
    ] {
        let (folder, run) = start(file, text);
        run.ok();
        let names = json!(["hello", "name", "dog"]);
        assert_eq!(column(&folder, "name"), names, "{text}");
    }
}

#[test]
fn a_deletion_may_be_in_any_field_and_a_broken_one_is_text() {
    let notes = "#html:true\nCapitals\t{{c1::Paris}} is in {{c2::France}}\n\
                 {{c1::One}} and {{c2::two\t\n{{c0::Nil}} or {{c1::all}}\t\n";
    let (folder, run) = start("c.txt", notes);
    run.ok().prints(&["4 "]);
    let fronts = column(&folder, "name").to_string();
    let wanted = [
        "Capitals",
        "[…] is in France",
        "Paris is in […]",
        "[…] and {{c2::two",
        "Nil or […]",
    ];
    assert_holds(&fronts, &wanted);
    assert!(!column(&folder, "answer").to_string().contains("c1::"));
}

#[test]
fn an_image_occlusion_is_left_out_with_a_warning() {
    let occlusion = "#html:true\n{{c1::image-occlusion:rect:left=.04:top=.06}}\t<img src=h.png>\n";
    let (folder, run) = start("c.txt", &format!("{occlusion}la pomme\tapple\n"));
    run.ok()
        .says(&["warning", "1 image occlusion note", "c.txt:2"]);
    assert_eq!(column(&folder, "name"), json!(["la pomme"]));

    let (_, run) = start("c.txt", occlusion);
    run.exits(1).says(&["every note is an image occlusion"]);
}

#[test]
fn packs_of_cards_are_a_question_and_each_answer_works() {
    let white = Vec::from_iter((0..25).map(|number| json!({ "text": format!("W{number}") })));
    let pack = |name: &str| json!({ "name": name, "white": white, "black": [{ "text": name }] });
    for (packs, black, whole) in [
        (json!([pack("A"), pack("B")]), "black", "."),
        (
            json!({ "packs": [pack("A"), pack("B")] }),
            "packs.black",
            "packs",
        ),
        (json!({ "A": pack("A"), "B": pack("B") }), "black", "."),
    ] {
        let (folder, run) = start("c.json", &packs.to_string());
        let choices = [black, whole].map(|part| format!("--sheet {part}"));
        run.exits(1)
            .says(&["`white` (50 in all)", &choices[0], &choices[1]]);
        assert!(!folder.has("d"));
        folder
            .run(&format!("new d --from c.json {}", choices[0]))
            .ok();
        assert_eq!(column(&folder, "name"), json!(["A", "B"]));
        let run = folder.run(&format!("new e --from c.json {}", choices[1]));
        run.prints(&["2 cards"]);
    }
}

#[test]
fn yaml_gives_its_objects() {
    let text = "trees:\n- {name: Fern, qty: 2}\n- {name: Elm}\nbirds:\n- {name: Owl}\n";
    let (folder, run) = start("c.yml", text);
    run.exits(1).says(&["--sheet trees or --sheet birds"]);
    folder.run("new d --from c.yml --sheet trees").ok();
    assert_eq!(column(&folder, "count"), json!([2, 1]));
}

#[test]
fn a_folder_of_like_files_is_one_deck_and_of_unlike_ones_a_question() {
    let folder = holding("data/b.csv", "Name,Qty\nBee,2\n");
    folder.write("data/a.csv", "Name,Text\nAnt,Bites.\n");
    folder.write("data/plans.txt", "More bees");
    let run = folder.run("new d --from data").ok().prints(&["3 cards"]);
    run.says(&["no card is made from", "plans.txt"]);
    assert_eq!(column(&folder, "name"), json!(["Ant", "Bee"]));

    folder.write("data/c.json", "[]");
    let run = folder.run("new e --from data").exits(1);
    run.says(&["not laid out alike", "a.csv", "b.csv", "c.json"]);
    assert!(!folder.has("e"));
}

#[test]
fn characters_under_the_heading_kanji_are_japanese() {
    for (heading, language) in [("Kanji", "ja"), ("Hanzi", "zh")] {
        let (folder, _) = start("c.csv", &format!("{heading},Meaning\n骨,bone\n海,sea\n"));
        let line = format!("language = \"{language}\"");
        assert_holds(&folder.text("d/deck.toml"), &[&line]);
    }
}
