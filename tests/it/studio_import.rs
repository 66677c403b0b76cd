//! The studio's imports: the kinds that it pictures, the questions that it asks, and what it makes.

use image::ImageFormat;
use serde_json::{Value, json};

use crate::studio::{photo, unzipped, with_files, written_by};
use crate::support::editor::Editor;
use crate::support::pdf::Pdf;
use crate::support::{Folder, assert_holds, pixels};

type Files<'a> = [(&'a str, &'a [u8])];

const RED: [u8; 3] = [220, 0, 0];
const BLUE: [u8; 3] = [0, 0, 220];

/// The answer to a request that must be met, and that must show no flag.
#[track_caller]
fn answer(page: &Editor, address: &str, details: Value, files: &Files) -> Value {
    let reply = page.change(address, &details, files);
    assert_eq!(reply.status, 200, "{}", reply.text());
    assert!(!reply.text().contains(" --"), "{}", reply.text());
    serde_json::from_str(&reply.text()).unwrap()
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    let items = list.as_array().unwrap().iter();
    items.map(|it| it[key].as_str().unwrap()).collect()
}

fn card(color: [u8; 3], width: u32, height: u32) -> Vec<u8> {
    let picture = image::RgbImage::from_pixel(width, height, image::Rgb(color));
    pixels::encoded(&picture, ImageFormat::Png)
}

fn cards_pdf(page: &Editor) -> Pdf {
    Pdf::new(page.get("/downloads/cards.pdf").body)
}

#[test]
fn each_kind_is_pictured_with_the_first_cards_and_nothing_is_made() {
    let page = Editor::start(&Folder::new(), "");
    let sample = |answers: Value, rows: &str| {
        let files = [("Beasts.csv", rows.as_bytes())];
        let details = json!({ "answers": answers });
        answer(&page, "/import/sample", details, &files)["sample"].take()
    };
    let rows = "name,text\nAnt,Small\nBee,Busy\nCat,Idle\n";
    let likeliest = sample(json!({}), rows);
    let kinds = each(&likeliest["kinds"], "kind");
    assert!(kinds.contains(&"flash") && kinds.contains(&"game"));
    let mut seen = Vec::new();
    for kind in &kinds {
        let faces = sample(json!({ "as": kind }), rows)["faces"].take();
        assert_eq!(faces.as_array().unwrap().len(), 2, "{kind}");
        assert!(!seen.contains(&faces), "{kind}");
        seen.push(faces);
    }
    assert_eq!(seen[0], likeliest["faces"]);
    assert!(sample(json!({}), &rows.replace("Ant", "Asp"))["faces"] != seen[0]);
    assert!(sample(json!({}), &rows.replace("Cat", "Cow"))["faces"] == seen[0]);
    assert_eq!(page.state()["project"]["is_started"], false);
}

#[test]
fn loose_photos_can_be_pairs_or_flash_cards() {
    let page = Editor::start(&Folder::new(), "");
    let files = [("Rex.jpg", &photo(0)[..]), ("Gran.jpg", &photo(200))];
    let details = json!({ "door": "page" });
    let sample = &answer(&page, "/import/sample", details, &files)["sample"];
    let names = each(&sample["kinds"], "name");
    assert_eq!(names[0], "Pairs to match");
    assert!(names.contains(&"Flash cards"));
    assert_eq!(sample["faces"][0], sample["faces"][1]);

    let details = json!({ "door": "page", "answers": { "as": "flash" } });
    page.after(&page.change("/import", &details, &files));
    let backs = Pdf::new(page.get("/downloads/backs.pdf").body).text();
    assert_holds(&backs.replace(' ', ""), &["Rex", "Gran"]);
    assert!(!cards_pdf(&page).text().replace(' ', "").contains("Rex"));
}

#[test]
fn which_file_and_which_list_are_asked_and_the_answers_add_up() {
    let page = Editor::start(&Folder::new(), "");
    with_files(&page, "/import", &[("Before.txt", b"Ash\nElm\n")]);
    let lists = br#"{"beasts": [{"name": "Ant"}], "plants": [{"name": "Oak"}, {"name": "Ivy"}]}"#;
    let files = [("g/all.json", &lists[..]), ("g/notes.txt", b"To do\n")];
    let import = |answers: &Value| answer(&page, "/import", json!({ "answers": answers }), &files);

    let mut answers = json!({});
    for (labels, taken) in [
        (&["Use “all.json”", "Use “notes.txt”"][..], 0),
        (&["Use “beasts”", "Use “plants”", "Use all the lists"], 1),
    ] {
        let buttons = &import(&answers)["question"]["buttons"];
        assert_eq!(each(buttons, "label"), labels);
        assert_eq!(page.state()["deck"]["name"], "Before");
        let more = buttons[taken]["answers"].as_object().unwrap().clone();
        answers.as_object_mut().unwrap().extend(more);
    }
    let summary = import(&answers)["summary"].to_string();
    assert_holds(&summary, &["2 cards", "plants", "Not read", "notes.txt"]);
    let text = cards_pdf(&page).text();
    assert!(text.contains("Ivy") && !text.contains("Ant"));
}

#[test]
fn finished_pictures_are_asked_their_size_and_counted_from_a_deck_list() {
    let page = Editor::start(&Folder::new(), "");
    let files = [
        ("Old Elm.png", &card(RED, 500, 900)[..]),
        ("Fern.png", &card(BLUE, 500, 900)),
        ("list.txt", b"3 Old Elm\n1x fern\n"),
    ];
    let details = |size: &str| {
        let answers = json!({ "card-size": size, "bleed": "0" });
        json!({ "door": "cards", "has_list": true, "answers": answers })
    };
    let question = &answer(&page, "/import", details(""), &files)["question"];
    assert!(each(&question["fields"], "setting").contains(&"card-size"));
    let refused = page.change("/import", &details("big"), &files);
    refused.is_refusal(409, "Size of a cut card");

    let summary = &answer(&page, "/import", details("50x90mm"), &files)["summary"];
    assert_holds(summary["headline"].as_str().unwrap(), &["4 "]);
    assert_eq!(
        each(&summary["offer"]["fields"], "value"),
        ["50x90mm", "0", ""]
    );
    let sheet = cards_pdf(&page).render(0, 2.0);
    let area = |color| {
        let near = sheet.pixels().filter(|it| pixels::is_near(it.0, color));
        (near.count() as f64 / (4.0 * 50.0 * 90.0)).round()
    };
    assert_eq!([area(RED), area(BLUE)], [3.0, 1.0]);
}

#[test]
fn a_pdfs_cards_are_shown_and_saved_and_the_command_builds_the_same() {
    let deck = "name = 'Trees'\n[[cards]]\neach = { tree = ['Ash', 'Elm', 'Oak', 'Yew'] }\nname = '{{ tree }}'";
    let folder = Folder::with_deck(deck);
    let pdf = &written_by(&folder, "cutdeck build --paper letter")["cards.pdf"];
    let page = Editor::start(&Folder::new(), "");
    let details = json!({ "door": "cards" });
    let state = page.after(&page.change("/import", &details, &[("trees.pdf", pdf)]));
    assert_eq!(state["counts"]["error"], 0);
    let cards = state["deck"]["cards"].as_array().unwrap();
    assert_eq!(cards.len(), 4);
    assert!(page.fetch(&cards[0]["url"]).body != page.fetch(&cards[1]["url"]).body);

    let (printed, saved) = (cards_pdf(&page), page.get("/project.zip").body);
    assert_eq!(printed.size_mm().0.min(printed.size_mm().1).round(), 210.0);
    assert!(unzipped(&saved)["trees.pdf"] == *pdf);
    folder.write("trees-project.zip", &saved);
    let command = state["project"]["command"].as_str().unwrap();
    assert!(written_by(&folder, command)["cards.pdf"] == printed.bytes);
    let later = Editor::start(&Folder::new(), "");
    with_files(&later, "/open", &[("it.zip", &saved)]);
    assert!(cards_pdf(&later).bytes == printed.bytes);
}

#[test]
fn the_door_for_finished_cards_takes_no_spreadsheet_and_asks_between_pictures_and_a_pdf() {
    let page = Editor::start(&Folder::new(), "");
    let details = json!({ "door": "cards" });
    let refused = page.change("/import", &details, &[("a.csv", b"name\nAnt\n")]);
    refused.is_refusal(409, "no PDF or picture");
    let files = [("g/a.png", &card(RED, 750, 1050)[..]), ("g/b.pdf", b"")];
    let question = &answer(&page, "/import", details, &files)["question"];
    let labels = each(&question["buttons"], "label");
    assert_eq!(labels, ["Use the picture", "Use “b.pdf”"]);
}

#[test]
fn a_question_lets_an_earlier_answer_be_changed() {
    let page = Editor::start(&Folder::new(), "");
    let details = json!({ "door": "cards", "answers": { "bleed": "0" } });
    let files = [("Fern.png", &card(BLUE, 500, 900)[..])];
    let fields = &answer(&page, "/import", details, &files)["question"]["fields"];
    assert_eq!(each(fields, "setting"), ["card-size", "bleed"]);
    assert_eq!(each(fields, "value"), ["", "0"]);
}

#[test]
fn neither_a_lock_file_nor_a_damaged_picture_is_offered_as_the_cards() {
    let page = Editor::start(&Folder::new(), "");
    let files = [
        ("g/sky.csv", &b"name,text,art\nSun,Hot,sun.png\n"[..]),
        ("g/~$old.xlsx", b"Someone"),
        ("g/sun.png", &card(RED, 500, 400)[..60]),
    ];
    for address in ["/import/sample", "/import"] {
        let reply = page.change(address, &json!({}), &files).text();
        assert!(!reply.contains("\"question\""), "{reply}");
    }
}
