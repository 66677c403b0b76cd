//! The studio as its page uses it: starting, choosing, downloading, and saving a project.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use image::ImageFormat;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::support::editor::Editor;
use crate::support::pdf::Pdf;
use crate::support::{Folder, Run, assert_holds, files_under, pixels, source};

const WORDS: &[u8] = b"cat\tle chat\ndog\tle chien\nhorse\tle cheval\n";

/// The state after a change that must be taken.
#[track_caller]
pub fn changed(page: &Editor, address: &str, details: Value) -> Value {
    page.after(&page.change(address, &details, &[]))
}

#[track_caller]
pub fn with_files(page: &Editor, address: &str, files: &[(&str, &[u8])]) -> Value {
    page.after(&page.change(address, &json!({}), files))
}

pub fn photo(shade: u8) -> Vec<u8> {
    let pixel = |x, y| image::Rgb([shade, (x / 4) as u8, (y / 4) as u8]);
    let picture = image::RgbImage::from_fn(900, 900, pixel);
    pixels::encoded(&picture, ImageFormat::Jpeg)
}

pub fn unzipped(zip: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let mut files = BTreeMap::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        let name = entry.name().unwrap().into_owned();
        entry.read_to_end(files.entry(name).or_default()).unwrap();
    }
    files
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Runs a command that the page shows, and returns the files that it writes, by name.
#[track_caller]
pub fn written_by(folder: &Folder, command: &str) -> BTreeMap<String, Vec<u8>> {
    let mut words = Vec::new();
    for (index, part) in command.split('"').enumerate() {
        match index % 2 {
            0 => words.extend(part.split_whitespace()),
            _ => words.push(part),
        }
    }
    let output = tempfile::tempdir().unwrap();
    Run::of(folder.command(&words[1..]).arg("-o").arg(output.path())).ok();
    let mut files = BTreeMap::new();
    for path in files_under(output.path()) {
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        files.insert(name, std::fs::read(output.path().join(path)).unwrap());
    }
    files
}

/// Compares each download, alone and in the ZIP, with what its command writes. Returns their names.
#[track_caller]
fn assert_commands_agree(page: &Editor, state: &Value, folder: &Folder) -> Vec<String> {
    let mut all = unzipped(&page.get("/all.zip").body);
    let mut written = BTreeMap::new();
    let mut names = Vec::new();
    for download in state["deck"]["downloads"].as_array().unwrap() {
        let [name, command] = ["name", "command"].map(|key| download[key].as_str().unwrap());
        let files = written.entry(command);
        let files = files.or_insert_with(|| written_by(folder, command));
        assert!(page.fetch(&download["url"]).body == files[name], "{name}");
        assert!(all.remove(name).unwrap() == files[name], "{name}");
        names.push(name.to_owned());
    }
    assert_eq!(Vec::from_iter(all.keys()), ["How to print.txt"]);
    names
}

#[test]
fn with_no_deck_it_waits_in_the_gallery_and_a_game_starts_in_its_family_wording() {
    let folder = Folder::new();
    let page = Editor::start(&folder, "");
    let state = page.state();
    assert_eq!(state["project"]["is_started"], false);
    assert_eq!(state["counts"]["error"], 0);

    let state = changed(&page, "/start", json!({ "deck": "snap" }));
    let command = "cutdeck build snap --paper a4 --edition family";
    assert_eq!(state["project"]["command"], command);
    let choices = json!({ "editions": ["family", "large-print"], "title": "Ours" });
    changed(&page, "/choose", choices);
    let state = changed(&page, "/start", json!({ "deck": "thrones" }));
    let command = "cutdeck build thrones --paper a4 --edition large-print --title Ours";
    assert_eq!(state["project"]["command"], command);

    for deck in ["nothing", "../decks/snap", ""] {
        let reply = page.change("/start", &json!({ "deck": deck }), &[]);
        reply.is_refusal(409, "no deck");
    }
    assert!(folder.names("").is_empty());
}

#[test]
fn every_download_is_what_its_command_writes() {
    let folder = Folder::new();
    let page = Editor::start(
        &folder,
        "--margin 5 --marks lines --no-extras --back-offset 2,1 --dpi 100",
    );
    changed(&page, "/start", json!({ "deck": "stool" }));
    with_files(&page, "/edit/add", &[("Rex.jpg", &photo(0))]);
    let choices = json!({
        "editions": ["family", "low-ink"], "title": " Our\ngame ", "copies": 2, "paper": "letter",
        "sides": "duplex", "flip": "short", "rules_size": 24, "rules_colors": "yellow-on-black",
    });
    let state = changed(&page, "/choose", choices);
    folder.write("our-game-project.zip", page.get("/project.zip").body);
    let names = assert_commands_agree(&page, &state, &folder).join(" ");
    let some = ["cards.pdf", "rules.html", "rules.docx", "box.pdf"];
    assert_holds(&names, &some);
    assert_holds(&names, &["leaflet.pdf", "drawing-sheets.pdf", "labels.brf"]);
    assert_holds(&state["deck"]["steps"].to_string(), &["on the short edge"]);
    let cards = Pdf::new(page.get("/downloads/cards.pdf").body);
    assert_eq!(cards.size_mm().0.round(), 216.0);
    assert_holds(&cards.text(), &["Our game"]);
}

#[test]
fn a_choice_that_cannot_be_is_refused_and_changes_nothing() {
    let page = Editor::start(&Folder::new(), "snap");
    let before = page.state();
    for (choice, why) in [
        (json!({ "copies": 0 }), "0 copies"),
        (json!({ "rules_size": 12 }), "from 18 to 48"),
        (json!({ "paper": "vellum" }), "vellum"),
        (json!({ "sides": "three" }), "no choice"),
        (json!({ "root": "/" }), "no choice"),
    ] {
        page.change("/choose", &choice, &[]).is_refusal(409, why);
    }
    let start = page.change("/start", &json!({ "deck": "stool" }), &[]);
    start.is_refusal(409, "preview is of");
    assert_eq!(page.state()["version"], before["version"]);
}

#[test]
fn a_saved_project_is_built_as_it_is_and_opens_again() {
    let folder = Folder::new();
    let page = Editor::start(&folder, "");
    let photos = [("Rex.jpg", &photo(0)[..]), ("Gran.jpg", &photo(200))];
    with_files(&page, "/edit/add", &photos);
    changed(&page, "/start", json!({ "deck": "stool" }));
    let choices = json!({ "title": "Us", "paper": "letter", "keep_back": true });
    changed(&page, "/choose", choices);
    let readings = json!({ "top": 1.5, "middle": -1, "bottom": 2 });
    let state = changed(&page, "/calibrate", readings);
    assert_holds(&state["project"]["printer"].to_string(), &["1.75 mm right"]);
    let [cards, backs] = ["cards", "backs"].map(|it| page.get(&format!("/downloads/{it}.pdf")));
    assert_holds(&Pdf::new(cards.body.clone()).text(), &["Rex", "Gran"]);
    assert!(folder.names("").is_empty());

    let saved = page.get("/project.zip").body;
    folder.write("us-project.zip", &saved);
    for (name, bytes) in unzipped(&saved) {
        folder.write(&format!("unzipped/{name}"), bytes);
    }
    assert_eq!(state["project"]["command"], "cutdeck build us-project.zip");
    for command in ["cutdeck build us-project.zip", "cutdeck build unzipped"] {
        let built = written_by(&folder, command);
        assert!(built["cards.pdf"] == cards.body && built["backs.pdf"] == backs.body);
    }
    let tuckbox = written_by(&folder, "cutdeck export box us-project.zip");
    assert!(tuckbox["box.pdf"] == page.get("/downloads/box.pdf").body);
    let on_a4 = written_by(&folder, "cutdeck build us-project.zip --paper a4");
    let on_a4 = Pdf::new(on_a4["cards.pdf"].clone());
    assert_eq!(on_a4.size_mm().0.round(), 210.0);

    folder.write("others/Tom.jpg", photo(99));
    let with_others = Editor::start(&folder, "us-project.zip --photos others");
    let names = unzipped(&with_others.get("/project.zip").body).into_keys();
    let photos = Vec::from_iter(names.filter(|name| name.ends_with(".jpg")));
    assert_eq!(photos, ["my-photos/Tom.jpg"]);

    let forgotten = changed(&page, "/forget", json!({}));
    assert_eq!(forgotten["deck"], Value::Null);
    assert_eq!(unzipped(&page.get("/project.zip").body).len(), 1);
    with_files(&page, "/open", &[("us-project.zip", &saved)]);
    assert!(page.get("/downloads/cards.pdf").body == cards.body);
}

/// The file as the first release with projects wrote it. This text never changes.
#[test]
fn a_project_in_format_1_is_built_in_its_own_folder() {
    let folder = Folder::new();
    folder.write(
        "cutdeck-project.toml",
        "format = 1\ndeck = \"snap\"\neditions = [\"family\"]\ntitle = \"Ours\"\nkeep_back = true\n\
         copies = 2\npaper = \"letter\"\nsides = \"duplex\"\nflip = \"short\"\nrules_size = 24.0\n\
         rules_colors = \"white-on-black\"\n",
    );
    let typed = "cutdeck build snap --edition family --title Ours --copies 2 --paper letter \
                 --sides duplex --flip short --rules-size 24 --rules-colors white-on-black";
    assert!(written_by(&folder, "cutdeck build") == written_by(&folder, typed));
    folder.run("build . thrones").exits(2).says(&["a project"]);
    folder.edit("cutdeck-project.toml", "format = 1", "format = 2\nnew = 1");
    folder.run("build").exits(1).says(&["newer cutdeck"]);
}

#[test]
fn a_word_list_becomes_a_deck_that_the_command_builds() {
    let folder = Folder::new();
    let page = Editor::start(&folder, "");
    let reply = page.change("/import", &json!({}), &[("French words.txt", WORDS)]);
    assert_holds(&reply.text(), &["3 two-sided flash cards"]);
    let state = page.after(&reply);
    assert_eq!(state["deck"]["name"], "French words");
    folder.write("french-words-project.zip", page.get("/project.zip").body);
    assert_commands_agree(&page, &state, &folder);

    let again = Editor::start(&folder, "french-words-project.zip");
    assert!(again.get("/project.zip").body == folder.read("french-words-project.zip"));

    let wide = format!("a{}b\n1,2\n", ",".repeat(500));
    let refused = page.change("/import", &json!({}), &[("a.csv", wide.as_bytes())]);
    refused.is_refusal(409, "over 500 columns");
    let unsaved = std::fs::read(source("tests/inputs/unsaved-formula.xlsx")).unwrap();
    let refused = page.change("/import", &json!({}), &[("a.xlsx", &unsaved)]);
    refused.is_refusal(409, ", in row ");
    let refused = page.change("/import", &json!({}), &[("a.doc", WORDS)]);
    refused.is_refusal(409, "not a spreadsheet");
    assert_eq!(page.state()["deck"]["name"], "French words");
}

#[test]
fn photos_that_are_held_for_a_deck_on_disk_are_reached_through_the_saved_file() {
    let folder = Folder::with_deck("name = 'Pets'\n[[cards]]\nname = 'a'\nart = 'a.jpg'");
    folder.write("a.jpg", photo(9));
    let page = Editor::start(&folder, "");
    let state = with_files(&page, "/edit/add", &[("Rex.jpg", &photo(200))]);
    folder.write("pets-project.zip", page.get("/project.zip").body);
    let command = state["project"]["command"].as_str().unwrap();
    assert_holds(command, &["deck.toml --photos pets-project.zip"]);
    let cards = page.get("/downloads/cards.pdf").body;
    assert!(written_by(&folder, command)["cards.pdf"] == cards);
    assert!(written_by(&folder, "cutdeck build")["cards.pdf"] != cards);
}

#[test]
fn a_file_that_is_no_project_loses_no_work() {
    let folder = Folder::new();
    let page = Editor::start(&folder, "");
    with_files(&page, "/import", &[("words.txt", WORDS)]);
    let project = |text: &str| zipped(&[("cutdeck-project.toml", text.as_bytes())]);
    let whole = project("deck = 'snap'");
    for (bytes, why) in [
        (b"Dear Sam".to_vec(), "cannot be unzipped"),
        (whole[..whole.len() - 9].to_vec(), "cannot be unzipped"),
        (zipped(&[("../deck.toml", b"")]), "no cutdeck project"),
        (project("format = 2"), "newer cutdeck"),
        (project("deck = 'chess'"), "no deck"),
        (project("output = '/'"), "has a mistake"),
    ] {
        let reply = page.change("/open", &json!({}), &[("it.zip", &bytes)]);
        reply.is_refusal(409, why);
        folder.write("it.zip", bytes);
        folder.run("build it.zip").exits(1).says(&[why]);
    }
    assert_eq!(page.state()["deck"]["name"], "Words");

    let zipped_again = zipped(&[("Ours/cutdeck-project.toml", b"deck = 'snap'")]);
    let state = with_files(&page, "/open", &[("it.zip", &zipped_again)]);
    assert_eq!(state["deck"]["name"], "Sausage Snap");
}

#[test]
fn a_project_reads_nothing_outside_itself() {
    let folder = Folder::new();
    folder.write("private.jpg", photo(1));
    let path = folder.path("private.jpg");
    for art in ["../private.jpg", path.to_str().unwrap()] {
        let deck = format!("name = 't'\n[[cards]]\nname = 'a'\nart = '''{art}'''");
        let zip = zipped(&[("deck.toml", deck.as_bytes())]);
        folder.write("it.zip", &zip);
        folder.run("build it.zip").exits(1).says(&["cannot find"]);
        let page = Editor::start(&folder, "");
        let state = with_files(&page, "/open", &[("it.zip", &zip)]);
        assert_eq!(state["problems"][0]["kind"], "missing-file");
    }
    #[cfg(unix)]
    {
        folder.write("theirs/cutdeck-project.toml", "deck = 'stool'");
        std::os::unix::fs::symlink(folder.path(""), folder.path("theirs/my-photos")).unwrap();
        folder.run("build theirs").exits(1).says(&["is a link"]);
    }
}

#[test]
fn a_saved_photo_does_not_say_where_it_was_taken() {
    let place = b"Exif\0\0MM\0*\0\0\0\x08\0\0\0\0\0\0 51.5 N 0.12 W";
    let length = (place.len() as u16 + 2).to_be_bytes();
    let tagged = [b"\xff\xd8\xff\xe1", &length[..], place, &photo(0)[2..]].concat();
    let page = Editor::start(&Folder::new(), "stool");
    with_files(&page, "/edit/add", &[("Rex.jpg", &tagged)]);
    let saved = &unzipped(&page.get("/project.zip").body)["my-photos/Rex.jpg"];
    assert!(memchr::memmem::find(saved, b"51.5 N").is_none());
    assert_eq!(image::load_from_memory(saved).unwrap().width(), 900);
}

#[cfg(unix)]
#[test]
fn a_games_name_stays_text_in_the_command() {
    let page = Editor::start(&Folder::new(), "snap");
    for title in ["-x", "Sam's \"$(date)\" `id`!", "a;b & c"] {
        let state = changed(&page, "/choose", json!({ "title": title }));
        let command = state["project"]["command"].as_str().unwrap();
        let script = format!("cutdeck() {{ printf '%s\\n' \"$@\"; }}; {command}");
        let words = Run::of(std::process::Command::new("sh").args(["-c", &script])).ok();
        let words = words.stdout.replace("--title=", "--title\n");
        assert!(words.ends_with(&format!("--title\n{title}\n")), "{words}");
    }
}

/// The problems of a state, which must name no flag, key or file of ours.
#[track_caller]
fn plain_problems(state: &Value) -> &[Value] {
    let problems = state["problems"].as_array().unwrap();
    for problem in problems {
        let words = format!("{} {}", problem["message"], problem["advice"]);
        for jargon in ["--", "`", "toml", "my-photos", " = "] {
            assert!(!words.contains(jargon), "{words}");
        }
        assert_eq!(problem["text"], Value::Null);
    }
    problems
}

#[test]
fn a_problem_is_in_plain_words_with_a_button_that_mends_it() {
    let page = Editor::start(&Folder::new(), "");
    changed(&page, "/start", json!({ "deck": "snap" }));
    let state = changed(&page, "/choose", json!({ "paper": "3x5", "sides": "fold" }));
    let error = &plain_problems(&state)[0];
    let mend = &error["mends"][0];
    let state = changed(
        &page,
        mend["post"].as_str().unwrap(),
        mend["details"].clone(),
    );
    let left = plain_problems(&state);
    assert!(left.iter().all(|it| it["id"] != error["id"]), "{left:?}");

    changed(&page, "/choose", json!({ "paper": "a4" }));
    let small = pixels::encoded(&image::RgbImage::new(60, 60), ImageFormat::Png);
    let state = with_files(&page, "/edit/add", &[("dot.png", &small)]);
    assert_eq!(
        plain_problems(&state)[0]["mends"][0]["control"],
        "add-photos"
    );
    page.get("/downloads/cards.pdf").is_refusal(409, "nothing");
    let state = changed(&page, "/start", json!({ "deck": "stool" }));
    let blurred = &plain_problems(&state)[0];
    assert_holds(&blurred["message"].to_string(), &["“dot.png” prints at"]);
    assert_eq!(blurred["mends"][0]["photo"], "my-photos/dot.png");
}

#[test]
fn an_import_tells_which_encoding_it_took_and_what_does_not_fit() {
    let folder = Folder::new();
    let page = Editor::start(&folder, "");
    let import = |name: &str, bytes: &[u8]| {
        let reply = page.change("/import", &json!({}), &[(name, bytes)]);
        let answer: Value = serde_json::from_str(&reply.text()).unwrap();
        (answer["summary"].clone(), page.after(&reply))
    };
    let (summary, _) = import("old.csv", b"name\nCaf\xe9 cr\xe8me\nTh\xe9\n");
    assert_holds(&summary["warnings"].to_string(), &["“old.csv”"]);

    let long = format!("name,cost\n{},1\nAnt,2\n", "Long name ".repeat(400));
    let (_, state) = import("long.csv", long.as_bytes());
    let message = plain_problems(&state)[0]["message"].to_string();
    assert_holds(&message, &["too much text to fit on the card"]);
}

#[test]
fn a_missing_folder_is_made_only_when_that_is_asked_for() {
    let folder = Folder::new();
    let looking = Editor::start(&folder, "stool --photos new");
    assert_ne!(looking.post("/edit/folder").status, 200);
    let page = Editor::start(&folder, "stool --photos new --edit");
    let state = page.state();
    assert!(!folder.has("new"));
    let address = state["problems"][0]["mends"][0]["post"].as_str().unwrap();
    assert_eq!(page.post(address).status, 200);
    page.state_when(|state| state["counts"]["error"] == 0);
    assert!(folder.has("new"));
}

#[test]
fn the_printer_test_is_read_in_the_page() {
    let page = Editor::start(&Folder::new(), "snap");
    let sheet = Pdf::new(page.get("/calibration.pdf").body).text();
    assert!(sheet.contains("Type your five readings") && !sheet.contains("--"));
    let off_the_scale = json!({ "top": 11, "middle": 0, "bottom": 0 });
    let reply = page.change("/calibrate", &off_the_scale, &[]);
    reply.is_refusal(409, "from -10 to 10");

    let plain = page.get("/downloads/backs.pdf").body;
    let readings = json!({ "top": 1, "middle": 2, "bottom": 1 });
    changed(&page, "/calibrate", readings.clone());
    let state = changed(&page, "/calibrate", readings);
    let words = state["project"]["printer"].to_string();
    assert_holds(&words, &["1.00 mm right and 2.00 mm down"]);
    assert!(page.get("/downloads/backs.pdf").body != plain);
    let state = changed(&page, "/choose", json!({ "paper": "letter" }));
    let mends = plain_problems(&state)[0]["mends"]
        .as_array()
        .unwrap()
        .iter();
    let labels = Vec::from_iter(mends.map(|it| it["label"].as_str().unwrap()));
    assert_eq!(labels, ["Use A4 paper", "Go to the printer test"]);
    changed(&page, "/choose", json!({ "paper": "a4" }));
    changed(&page, "/uncalibrate", json!({}));
    assert!(page.get("/downloads/backs.pdf").body == plain);
}

#[test]
fn the_photos_of_another_game_do_not_replace_a_spreadsheets_pictures() {
    let page = Editor::start(&Folder::new(), "");
    with_files(&page, "/edit/add", &[("Rex.jpg", &photo(0))]);
    let files = [
        ("c.csv", &b"name,picture\none,one.jpg\n"[..]),
        ("one.jpg", &photo(200)),
    ];
    let state = with_files(&page, "/import", &files);
    assert_eq!(state["edit"]["photos"], json!([]));
    assert_eq!(state["project"]["steps"]["undo"], Value::Null);
}

#[test]
fn a_damaged_photo_does_not_stop_a_project_from_being_saved() {
    let folder = Folder::new();
    folder.write("photos/whole.jpg", photo(0));
    folder.write("photos/half.jpg", &photo(9)[..100]);
    let page = Editor::start(&folder, "stool --photos photos");
    let mends = page.state()["problems"][0]["mends"].clone();
    assert_holds(&mends[0]["photo"].to_string(), &["half.jpg"]);
    let saved = page.get("/project.zip");
    assert_holds(&saved.head, &["left%20out"]);
    let names = Vec::from_iter(unzipped(&saved.body).into_keys());
    assert_eq!(names, ["cutdeck-project.toml", "my-photos/whole.jpg"]);
}

#[test]
fn a_memory_game_is_counted_from_its_project_and_has_no_sheets_to_draw_on() {
    let folder = Folder::new();
    let page = Editor::start(&folder, "");
    let photos = [("Rex.jpg", &photo(0)[..]), ("Gran.jpg", &photo(200))];
    with_files(&page, "/edit/add", &photos);
    let state = changed(&page, "/start", json!({ "deck": "memory" }));
    assert!(!state["deck"]["downloads"].to_string().contains("drawing"));
    let tuckbox = page.get("/downloads/box.pdf");
    assert!(tuckbox.head.contains("Print%20on%20card") && !tuckbox.head.contains("sleeve"));
    folder.write("it.zip", page.get("/project.zip").body);
    folder.run("cards it.zip").ok().prints(&["Rex", "Gran"]);
    let sheets = folder.run("export drawing it.zip");
    sheets.exits(1).says(&["would become a card"]);

    // A game that keeps its photos has others dealt onto it, as any deck does.
    folder.write("old/Rex.jpg", photo(0));
    folder.write("new/Tom.jpg", photo(99));
    folder.run("new kept --from old").ok();
    let built = folder.run("build kept --photos new").ok();
    built.prints(&["Replaced rex with new"]);
}
