//! Neither an edited output nor a whole deck's is lost to a later run.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;

use crate::support::{Folder, assert_holds, files_under};

const LEDGER: &str = "output/t/.cutdeck-files.json";

fn deck() -> Folder {
    let folder = Folder::with_deck(
        "name = 't'\nrules = 'rules.md'\ncard.art = 'dot.svg'\ncards = [{ name = 'Ant' }, { name = 'Bee' }]",
    );
    let dot = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><circle r='1'/></svg>";
    folder
        .write("rules.md", "# T\n\nPlay.")
        .write("dot.svg", dot);
    folder
}

/// Every file of the output but its lists.
fn outputs(folder: &Folder) -> BTreeMap<PathBuf, Vec<u8>> {
    let output = folder.path("output");
    let mut files = BTreeMap::new();
    for file in files_under(&output) {
        if !file.ends_with(".cutdeck-files.json") {
            files.insert(file.clone(), fs::read(output.join(file)).unwrap());
        }
    }
    files
}

/// Changes one byte, and leaves the size and the time of saving as they were.
fn tamper(folder: &Folder, path: &str) {
    let mut bytes = folder.read(path);
    bytes[9] ^= 1;
    let saved = fs::metadata(folder.path(path)).unwrap().modified().unwrap();
    let file = File::options()
        .write(true)
        .open(folder.write(path, bytes).path(path));
    file.unwrap().set_modified(saved).unwrap();
}

#[test]
fn an_edited_output_is_replaced_only_by_force() {
    for (line, file) in [
        ("build", "output/t/rules.html"),
        ("export docx", "output/t/docx/rules.docx"),
        ("export png --dpi 10", "output/t/png/counts.csv"),
        ("calibrate", "output/calibration.pdf"),
    ] {
        let folder = deck();
        folder.run(line).ok();
        let written = outputs(&folder);
        tamper(&folder, file);
        let edited = outputs(&folder);
        let name = file.rsplit('/').next().unwrap();
        folder
            .run(line)
            .exits(1)
            .says(&[name, "has been edited", "--force"]);
        assert!(outputs(&folder) == edited, "{line}");
        folder.run(&format!("{line} --force")).ok();
        assert!(outputs(&folder) == written, "{line}");
    }
}

#[test]
fn an_edited_output_is_removed_only_by_force_however_many_runs_pass_it_by() {
    let folder = deck();
    folder.run("build").ok();
    tamper(&folder, "output/t/backs.pdf");
    let edited = folder.read("output/t/backs.pdf");
    folder.run("build --only rules").ok();
    folder
        .run("build --sides duplex -q")
        .ok()
        .says(&["backs.pdf", "is kept"]);
    folder.run("build").exits(1);
    assert!(folder.read("output/t/backs.pdf") == edited);
    folder.run("build --sides duplex --force").ok();
    assert!(!folder.has("output/t/backs.pdf"));
}

/// Makes the list one of an earlier release, which gave only sizes, and wrote it so long ago.
fn age_ledger(folder: &Folder, seconds: u64) {
    let ledger: serde_json::Value = serde_json::from_str(&folder.text(LEDGER)).unwrap();
    let old = serde_json::json!({ "format": 1, "files": ledger["files"] });
    let then = fs::metadata(folder.path(LEDGER))
        .unwrap()
        .modified()
        .unwrap()
        - Duration::from_secs(seconds);
    folder.write(LEDGER, old.to_string());
    for name in folder.names("output/t") {
        let file = File::options()
            .write(true)
            .open(folder.path("output/t").join(name));
        file.unwrap().set_modified(then).unwrap();
    }
}

#[test]
fn an_earlier_releases_list_tells_an_edit_by_its_size_or_its_time() {
    let folder = deck();
    folder.run("build").ok();
    age_ledger(&folder, 60);
    folder.run("build --paper letter").ok();

    age_ledger(&folder, 60);
    folder.edit("output/t/rules.html", "Play.", "Stop.");
    folder.run("build --only cards").ok();
    folder
        .run("build")
        .exits(1)
        .says(&["rules.html` has been edited"]);
    folder.run("build --force").ok();

    folder.edit("output/t/rules.html", "Play.", "Play on.");
    age_ledger(&folder, 60);
    folder
        .run("build")
        .exits(1)
        .says(&["rules.html` has been edited"]);
}

#[test]
fn a_part_or_a_draft_has_names_of_its_own_beside_the_whole_deck() {
    for is_old in [false, true] {
        let folder = deck();
        folder.run("build").ok();
        if is_old {
            age_ledger(&folder, 0);
        }
        let whole = outputs(&folder);
        let run = folder.run("build --where name=Bee --paper letter").ok();
        run.prints(&["cards-selected.pdf", "rules-selected.html"]);
        folder
            .run("build --where name=Ant --sides duplex --force")
            .ok();
        folder.run("build --draft --sides none").ok();
        let now = outputs(&folder);
        assert!(whole.iter().all(|(file, bytes)| now[file] == *bytes));
        let selected = folder.pdf("output/t/cards-selected.pdf").text();
        assert!(selected.contains("Ant") && !selected.contains("Bee"));
        assert!(!folder.has("output/t/backs-selected.pdf"));
        assert_holds(&folder.pdf("output/t/cards-draft.pdf").text(), &["DRAFT"]);

        folder
            .run("build --changed")
            .ok()
            .prints(&["No card has changed"]);
        folder.run("build").ok();
        assert!(outputs(&folder) == whole);
    }
}

#[test]
fn with_no_whole_deck_there_the_names_are_the_usual_ones() {
    let folder = deck();
    folder.run("build --where name=Ant").ok();
    let names = folder.names("output/t");
    folder.run("build --draft").ok();
    age_ledger(&folder, 0);
    folder.run("build --where name=Bee").ok();
    assert_eq!(folder.names("output/t"), names);
    assert!(!folder.pdf("output/t/cards.pdf").text().contains("Ant"));

    folder.run("export pdf --where name=Ant").ok();
    folder.run("export pdf --where name=Bee").ok();
    assert!(folder.has("output/t/pdf") && !folder.has("output/t/pdf-selected"));
}

#[test]
fn a_part_of_any_export_gets_a_folder_of_its_own() {
    for export in [
        "png --dpi 10",
        "pdf",
        "contact --dpi 10",
        "tts --dpi 10",
        "cut",
        "cricut",
        "drawing",
        "box",
        "leaflet",
        "docx",
        "text",
        "labels",
    ] {
        let folder = deck();
        folder.run(&format!("export {export}")).ok();
        let whole = outputs(&folder);
        let own = format!("{}-selected", export.split(' ').next().unwrap());
        let run = folder.run(&format!("export {export} --where name=Bee"));
        run.ok().prints(&[&own]);
        let now = outputs(&folder);
        assert!(
            whole.iter().all(|(file, bytes)| now[file] == *bytes),
            "{export}"
        );
        assert!(folder.names(&format!("output/t/{own}")).len() > 1);
        if export.starts_with("tts") {
            assert_holds(
                &folder.text("output/t/tts-selected/t.json"),
                &["/tts-selected/faces"],
            );
        }
    }
}
