//! "Make rules easier to read", as the studio's page asks for it.

use serde_json::{Value, json};

use crate::studio::{changed, photo, unzipped, with_files, written_by};
use crate::support::editor::Editor;
use crate::support::pdf::Pdf;
use crate::support::preview::Reply;
use crate::support::{Folder, assert_holds, files_under};

const PLAIN: &str = "Rummy\n=====\n\nSETUP:\n\nDeal seven each, and 2 * 3 * 4 more.\n";
const LARGE_PRINT: &str = "rules-large-print.pdf";

fn text_of(state: &Value) -> &str {
    state["project"]["rulebook"]["text"].as_str().unwrap()
}

fn write(page: &Editor, file: &str, text: &str) -> Reply {
    let files = [("rules.md", text.as_bytes())];
    page.change("/rulebook/write", &json!({ "file": file }), &files)
}

fn large_print(page: &Editor) -> Vec<u8> {
    page.fetch(&json!(format!("/downloads/{LARGE_PRINT}"))).body
}

#[test]
fn a_file_gives_what_the_command_makes_of_it() {
    let page_of_site = "<html lang=fr><h1>Belote</h1><p>Donnez huit cartes.</p>\
                        <img src=\"belote_files/table.jpg\" alt=\"La table\">";
    let markdown = b"Deal {{ seven }}.\n\n![The table](belote_files/table.jpg)\n";
    let folder = Folder::new();
    let page = Editor::start(&folder, "");
    let (picture, advert) = (photo(0), b"<p>Buy more</p>");
    folder.write("belote_files/table.jpg", &picture);
    for (name, bytes) in [
        ("rummy.txt", PLAIN.as_bytes()),
        ("belote.html", page_of_site.as_bytes()),
        ("gin.md", markdown),
    ] {
        let files = [
            (name, bytes),
            ("belote_files/table.jpg", &picture),
            ("belote_files/advert.html", advert),
        ];
        let state = with_files(&page, "/rulebook/read", &files);
        folder.write(name, bytes);
        let command = format!("cutdeck rules {name} --paper a4 --docx --text --booklet");
        let mut written = written_by(&folder, &command);
        written.retain(|name, _| !name.starts_with('.'));
        assert_eq!(text_of(&state).as_bytes(), written["rules.md"]);
        assert_eq!(written.len(), if name == "rummy.txt" { 6 } else { 7 });

        let mut all = unzipped(&page.get("/all.zip").body);
        assert!(all.remove("How to print.txt").is_some());
        assert_eq!(all.len(), written.len());
        for (path, bytes) in all {
            assert!(
                written[path.trim_start_matches("pictures/")] == bytes,
                "{path} of {name}"
            );
        }
    }
    let manuscript = unzipped(&page.get("/downloads/rules-and-pictures.zip").body);
    assert_eq!(
        Vec::from_iter(manuscript.keys()),
        ["pictures/table.jpg", "rules.md"]
    );
}

#[test]
fn what_is_typed_and_chosen_is_saved_built_by_the_command_and_opened_again() {
    let folder = Folder::new();
    let page = Editor::start(&folder, "");
    with_files(&page, "/rulebook/read", &[("rummy.txt", PLAIN.as_bytes())]);
    let typed = "# Gin\n\n- Frappez pour finir.\n";
    page.after(&write(&page, "rummy.txt", typed));
    let choices = json!({
        "paper": "letter", "orientation": "landscape", "language": "fr",
        "rules_size": 24, "rules_colors": "yellow-on-black",
    });
    let state = changed(&page, "/choose", choices);
    let pages = large_print(&page);
    assert_holds(&Pdf::new(pages.clone()).text(), &["Frappez pour finir."]);
    assert_eq!(Pdf::new(pages.clone()).size_mm().0.round(), 279.0);

    let saved = page.get("/project.zip").body;
    folder.write("gin-project.zip", &saved);
    assert_eq!(state["project"]["command"], "cutdeck rules gin-project.zip");
    let downloads = state["deck"]["downloads"].as_array().unwrap();
    assert_eq!(downloads.len(), 6);
    for download in downloads {
        let [name, command] = ["name", "command"].map(|key| download[key].as_str().unwrap());
        let written = written_by(&folder, command);
        assert!(page.fetch(&download["url"]).body == written[name], "{name}");
    }
    for (name, bytes) in unzipped(&saved) {
        folder.write(&format!("unzipped/{name}"), bytes);
    }
    assert!(written_by(&folder, "cutdeck rules unzipped")[LARGE_PRINT] == pages);
    for project in ["gin-project.zip", "unzipped"] {
        assert!(
            large_print(&Editor::start(&folder, project)) == pages,
            "{project}"
        );
    }
    let built = folder.run("build gin-project.zip").exits(1);
    built.says(&["run `cutdeck rules gin-project.zip`"]);

    // A deck's project has no key that an earlier release lacks.
    let state = changed(&page, "/start", json!({ "deck": "thrones" }));
    assert_eq!(state["project"]["rulebook"], Value::Null);
    let files = unzipped(&page.get("/project.zip").body);
    assert_eq!(Vec::from_iter(files.keys()), ["cutdeck-project.toml"]);
    let choices = String::from_utf8_lossy(&files["cutdeck-project.toml"]);
    assert!(!choices.contains("orientation") && !choices.contains("language"));
    write(&page, "rummy.txt", "Late").is_refusal(409, "no longer open");

    let state = with_files(&page, "/open", &[("gin-project.zip", &saved)]);
    assert_eq!(text_of(&state), typed);
    assert!(large_print(&page) == pages);
}

#[test]
fn pasted_markdown_stays_as_it_is_and_other_text_is_read_as_plain() {
    let page = Editor::start(&Folder::new(), "");
    let pasted = |text: &str| {
        let files = [("Pasted", text.as_bytes())];
        let reply = page.change("/rulebook/read", &json!({ "is_pasted": true }), &files);
        text_of(&page.after(&reply)).to_owned()
    };
    for markdown in ["# Gin\n\nSETUP:\n\nDeal.\n", "SETUP:\n\nDeal **ten**.\n"] {
        assert!(pasted(markdown).ends_with(markdown), "{markdown}");
    }
    let text = pasted(PLAIN);
    assert_holds(&text.to_lowercase(), &["# rummy", "## setup"]);
    let printed = Pdf::new(large_print(&page)).text();
    assert_holds(&printed, &["2 * 3 * 4"]);
}

#[test]
fn text_that_cannot_be_built_is_kept_and_a_problem_leads_to_its_line() {
    let page = Editor::start(&Folder::new(), "");
    with_files(&page, "/rulebook/read", &[("gin.md", b"# Gin\n\nDeal.\n")]);
    let state = page.after(&write(&page, "gin.md", "# Gin\n\n![A meld](meld.png)\n"));
    let mends = json!([{ "label": "Go to line 3", "line": 3 }]);
    assert_eq!(state["problems"][0]["mends"], mends);
    for broken in ["", "# Gin\n\nDeal\0\0\0"] {
        let state = page.after(&write(&page, "gin.md", broken));
        assert_eq!(text_of(&state), broken);
        assert_eq!(
            unzipped(&page.get("/project.zip").body)["rules.md"],
            broken.as_bytes()
        );
        let problems = state["problems"].to_string().to_lowercase();
        assert!(
            !problems.contains("card") && !problems.contains("deck"),
            "{problems}"
        );
    }
    write(&page, "whist.pdf", "Other rules").is_refusal(409, "no longer open");
}

#[test]
fn a_file_that_cannot_be_read_is_refused_and_leaves_the_work() {
    let page = Editor::start(&Folder::new(), "");
    let before = with_files(&page, "/rulebook/read", &[("gin.md", b"# Gin\n\nDeal.\n")]);
    let refused = |files: &[(&str, &[u8])], why| {
        let reply = page.change("/rulebook/read", &json!({}), files);
        reply.is_refusal(409, why);
    };
    refused(
        &[("torn.pdf", b"%PDF-1.7\n1 0 obj\n<<")],
        "PDF cannot be read",
    );
    refused(&[("page.jpg", &photo(0))], "is a picture");
    refused(&[("a.txt", b"One"), ("b.txt", b"Two")], "one file");
    refused(&[], "no file");
    let choice = page.change("/choose", &json!({ "language": "$(x)" }), &[]);
    choice.is_refusal(409, "not a language");
    assert_eq!(page.state()["version"], before["version"]);
}

#[test]
fn preview_converts_a_file_in_memory_and_keeps_what_that_found() {
    let folder = Folder::new();
    let site = "<h1>Gin</h1><p>Deal ten each.</p><img src=\"gone.png\" alt=\"A meld\">";
    folder.write("gin.html", site);
    let page = Editor::start(&folder, "gin.html --rules-size 24");
    let findings = page.state()["project"]["rulebook"]["findings"].clone();
    assert_holds(&findings.to_string(), &["gone.png"]);
    let state = page.after(&write(&page, "gin.html", "# Gin\n\nDeal seven each.\n"));
    assert_eq!(state["project"]["rulebook"]["findings"], findings);
    assert_eq!(state["deck"]["downloads"][0]["about"], "1 page at 24 pt");
    assert_eq!(folder.text("gin.html"), site);
    assert_eq!(files_under(&folder.path("")).len(), 1);

    folder.write("torn.pdf", "%PDF-1.7\n");
    let torn = folder.run("preview torn.pdf --no-open").exits(1);
    torn.says(&["PDF cannot be read"]);
}

#[test]
fn preview_follows_markdown_on_the_disk_and_never_writes_to_it() {
    let folder = Folder::new();
    folder.write("gin.md", "# Gin\n\nDeal ten each.\n");
    let page = Editor::start(&folder, "gin.md --orientation landscape");
    assert_eq!(page.state()["project"]["rulebook"]["text"], Value::Null);
    write(&page, "gin.md", "# Other").is_refusal(409, "no longer open");
    folder.edit("gin.md", "# Gin", "# Gin rummy");
    let state = page.state_when(|state| state["deck"]["name"] == "Gin rummy");
    let command = "cutdeck rules gin.md --paper a4 --orientation landscape";
    assert_eq!(state["project"]["command"], command);
    assert!(written_by(&folder, command)[LARGE_PRINT] == large_print(&page));
}
