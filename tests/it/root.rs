//! A deck reads only inside its root, however it names a file and whichever command runs it.

use image::ImageFormat;

use crate::support::pixels::{RED, plain};
use crate::support::preview::Preview;
use crate::support::{Folder, Run, assert_holds, source};

const OUTSIDE: &str = "outside the deck's root";
const CARD: &str = "cards = [{ name = 'a' }]";
const PICTURE: &str = "cards = [{ name = 'a', art = '../own/a.png' }]";

/// A deck with these keys in `game`, and the user's own files in `own` beside it.
fn deck(keys: &str) -> Folder {
    let folder = Folder::new();
    let font = std::fs::read(source("fonts/NotoSans-Regular.ttf")).unwrap();
    folder
        .write("game/deck.toml", format!("name = 't'\n{keys}"))
        .write("game/figure.md", "# T\n\n![A wall](../own/a.png)")
        .write("own/a.png", plain(RED, ImageFormat::Png))
        .write("own/font.ttf", font)
        .write("own/rows.csv", "name\nSecret")
        .write("own/rules.md", "# Secret")
        .write("own/empty.toml", "");
    folder
}

/// The command fails with the deck as it is, and works once its hint is followed.
#[track_caller]
fn assert_refused(folder: &Folder, line: &str) {
    let run = folder.run(line).exits(1).says(&[OUTSIDE]);
    assert!(!folder.has("output"), "{line}");
    assert!(!(run.stdout + &run.stderr).contains("Secret"), "{line}");
    assert!(!run.stderr.contains("--draft"), "{}", run.stderr);
    let hint = &run.stderr[run.stderr.find("--root").unwrap()..];
    folder
        .run(&format!("{line} {}", hint.lines().next().unwrap()))
        .ok();
    let _ = std::fs::remove_dir_all(folder.path("output"));
}

/// The refusal is the one thing that `check` finds, and it has a place.
#[track_caller]
fn assert_one_placed_error(folder: &Folder) {
    let findings = folder.run("check game --json").exits(1).json();
    let found = findings["diagnostics"].as_array().unwrap();
    assert_eq!(found.len(), 1, "{findings:#}");
    assert_eq!(found[0]["severity"], "error");
    assert_eq!(found[0]["kind"], "outside-root");
    assert!(found[0]["line"].is_u64(), "{findings:#}");
}

#[test]
fn a_refused_picture_on_an_extra_is_not_put_down_to_its_size() {
    let folder = deck(&format!(
        "extras = [{{ name = 'e', art = '../own/a.png' }}]\n{CARD}"
    ));
    let run = folder.run("check game --card-size 60x85mm").exits(1);
    assert!(!run.says(&["deck.toml:2:"]).stderr.contains("left out"));
}

#[test]
fn a_refused_font_or_rules_picture_is_one_error_with_its_place() {
    for key in ["fonts.body = '../own/font.ttf'", "rules = 'figure.md'"] {
        assert_one_placed_error(&deck(&format!("{key}\n{CARD}")));
    }
}

#[test]
fn root_may_be_given_both_before_and_after_the_command() {
    let folder = deck(&format!("icons.coin = '../more/b.png'\n{PICTURE}"));
    folder.write("more/b.png", folder.read("own/a.png"));
    folder.run("--root own check game").exits(1);
    folder.run("--root own check game --root more").ok();
    folder.run("export --root more pdf game --root own").ok();
}

#[test]
fn no_key_leads_outside() {
    for keys in [
        PICTURE,
        "cards = [{ from = '../own/rows.csv' }]",
        r"cards = [{ from = '..\own\rows.csv' }]",
        "cards = [{ from = '../own' }]",
        "cards = [{ from = '../**/*.png' }]",
        "cards = [{ from = '../o*/a.p?g' }]",
        "cards = [{ name = 'a', back = '../own/a.png' }]",
        "cards = [{ name = 'a', art = \"{{ '.' ~ './own/a.png' }}\" }]",
        "art_folder = '../own'\ncards = [{ name = 'a', art = 'a.png' }]",
        "art_folder = '..'\ncards = [{ from = 'own' }]",
    ] {
        assert_refused(&deck(keys), "build game -q");
    }
    for key in [
        "include = '../own/empty.toml'",
        "icons.coin = '../own/a.png'",
        "suits.red = { color = 'red', symbol = '../own/a.png' }",
        "fonts.body = '../own/font.ttf'",
        "fonts.fallback = ['../own/font.ttf']",
        "rules = '../own/rules.md'",
        "reference = '../own/rules.md'",
        "rules = 'figure.md'",
    ] {
        assert_refused(&deck(&format!("{key}\n{CARD}")), "build game -q");
    }
    for key in ["art = '../own'", "translation = '../own/empty.toml'"] {
        let folder = deck(&format!("{CARD}\n[editions.e]\n{key}"));
        assert_refused(&folder, "build game -q --edition e");
    }
}

#[test]
fn a_full_path_must_lead_inside() {
    let folder = deck("");
    let name = |path: &str| {
        let art = toml::Value::from(path);
        folder.write(
            "game/deck.toml",
            format!("name = 't'\ncards = [{{ name = 'a', art = {art} }}]"),
        );
    };
    let real = |path| {
        let path = folder.path(path);
        // Windows would give a spelling that no deck uses.
        let real = path.canonicalize().ok().filter(|_| cfg!(unix));
        real.unwrap_or(path).display().to_string()
    };
    name(r"\\nas.invalid\share\a.png");
    folder.run("check game").exits(1).says(&[OUTSIDE]);
    name(&real("own/a.png"));
    assert_refused(&folder, "build game");
    folder.write("game/a.png", folder.read("own/a.png"));
    for inside in [&real("game/a.png"), "../game/a.png"] {
        name(inside);
        folder.run("check game").ok();
    }
    // What is refused is not looked for, so no error tells what is there.
    name("../own/b.png");
    let run = folder
        .run("check game")
        .exits(1)
        .says(&[OUTSIDE, "deck.toml:2"]);
    assert!(!run.stderr.contains("a.png"));
}

#[test]
fn every_command_refuses() {
    let folder = deck("cards = [{ from = '../own/rows.csv' }]");
    for command in [
        "check",
        "list",
        "cards",
        "art",
        "odds --hand 1",
        "export pdf",
    ] {
        assert_refused(&folder, &format!("{command} game -q"));
    }
    folder.run("playtest game").exits(1).says(&[OUTSIDE]);
    let findings = folder.run("check game --json").exits(1).json();
    assert_eq!(findings["errors"], 1);

    let problems = |line| Preview::start(&folder, line).state()["problems"].to_string();
    assert_holds(&problems("game"), &[OUTSIDE, "--root ."]);
    assert!(!problems("game --root .").contains(OUTSIDE));
}

#[test]
fn neither_a_draft_nor_a_filter_lets_it_pass() {
    let folder = deck(&PICTURE.replace("}]", "}, { name = 'b' }]"));
    assert_refused(&folder, "build game -q --draft");
    assert_refused(&folder, "build game -q --where name=b");
}

#[test]
fn the_root_is_the_repository_but_never_the_home_folder() {
    let folder = deck(PICTURE);
    let check = |variable, path| {
        let mut command = folder.command(&["check", "game"]);
        command.env(variable, folder.path(path));
        Run::of(&mut command)
    };
    let home = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
    check("CUTDECK_ROOT", ".").ok();
    check("CUTDECK_ROOT", "game").exits(1);
    folder.write(".git/HEAD", "");
    check(home, "elsewhere").ok();
    check(home, ".").exits(1).says(&[OUTSIDE]);
    check(home, "own").exits(1).says(&[OUTSIDE]);
    folder.write("game/.git", "gitdir: a submodule");
    folder.run("check game").exits(1);
    folder.run("check game --root nowhere").exits(2);
}

#[test]
fn folders_of_pictures_are_allowed_but_not_another_decks_or_the_output() {
    let folder = deck(PICTURE);
    folder.write("own/deck.toml", format!("name = 'own'\n{CARD}"));
    for line in ["build game own/deck.toml", "build game -o own"] {
        folder.run(line).exits(1).says(&[OUTSIDE]);
    }
    folder.run("check game --art own").ok();
    let run = folder.run("check game --photos missing").exits(1);
    run.says(&["cannot find `missing`"]);
    let run = folder.run("check stool --photos missing").exits(1);
    assert!(!run.stderr.contains(OUTSIDE));
}

#[test]
fn a_reading_of_a_path_that_is_not_the_one_meant_is_no_fault() {
    let folder = deck("");
    let deck = "name = 't'
        art_folder = '.'
        layouts.own.items = [{ text = '{{ name }}{{ deck.pictures[art].title }}' }]
        cards = [{ name = 'a', layout = 'own' }]";
    folder.write("game/deck.toml", deck).run("check game").ok();

    let deck = "name = 't'\nart_folder = '..'\ncards = [{ from = '../own/rows.csv' }]";
    folder.write(".git/HEAD", "").write("game/deck.toml", deck);
    folder.run("check game").ok();
}

#[test]
fn a_new_deck_has_its_own_copy_of_pictures_from_nearby() {
    let folder = Folder::new();
    folder
        .write("old/data/cards.csv", "name,image\nAnt,../images/a.png")
        .write("old/images/a.png", plain(RED, ImageFormat::Png));
    folder.run("new game --from old/data/cards.csv").ok();
    assert_eq!(folder.run("art game --json").ok().json()[0]["name"], "a");
}

#[test]
#[cfg(unix)]
fn only_a_link_that_the_user_names_is_trusted() {
    let folder = deck(CARD);
    folder.write("gift/cards/c.csv", "name,art\nA,a.png\nB,a.png\n");
    std::os::unix::fs::symlink("../own", folder.path("gift/photos")).unwrap();
    let run = folder.run("new copy --from gift/cards/c.csv");
    run.exits(1).says(&[OUTSIDE]);
    assert!(!folder.has("copy"));

    std::os::unix::fs::symlink("../game/deck.toml", folder.path("gift/mine.toml")).unwrap();
    folder.run("check gift/mine.toml").ok();
}

#[test]
fn a_web_address_is_to_be_downloaded() {
    let sheet = "https://example.org/spreadsheets/d/abc/export?format=csv";
    let told = ["`https://example.org` is a web address", "download"];
    let folder = deck(&format!("cards = [{{ from = '{sheet}' }}]"));
    for line in ["build game".to_owned(), format!("new d --from {sheet}")] {
        folder
            .run(&line)
            .exits(1)
            .says(&told)
            .says(&["File > Download"]);
    }
    folder
        .run("build https://example.org/deck")
        .exits(1)
        .says(&told);
    for keys in [
        "cards = [{ from = 'https://example.org/a.csv' }]",
        "cards = [{ name = 'a', art = 'https://example.org/a.png?w=9' }]",
        "cards = [{ name = 'a' }]\nfonts.body = 'https://example.org/a.ttf'",
        "cards = [{ name = 'a' }]\ninclude = 'https://example.org/a.toml'",
        "cards = [{ name = 'a' }]\nrules = 'https://example.org/a.md'",
    ] {
        let run = deck(keys).run("build game").exits(1).says(&told);
        assert!(!run.says(&["deck.toml:"]).stderr.contains("Google"));
    }
}

#[cfg(unix)]
mod links {
    use super::*;
    use crate::support::editor::Editor;

    fn link(folder: &Folder, path: &str, target: &str) {
        let path = folder.path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
    }

    #[test]
    fn no_link_leads_outside() {
        let art = |path| format!("cards = [{{ name = 'a', art = '{path}' }}]");
        let from = |path| format!("cards = [{{ from = '{path}' }}]");
        let font = format!("fonts.body = 'F-Regular.ttf'\n{CARD}");
        for (keys, path, target) in [
            (art("a.png"), "a.png", "../own/a.png"),
            (art("way/a.png"), "way", "../own"),
            (art("way/../own/a.png"), "way", "../game"),
            (art("frame.svg"), "a.png", "../own/a.png"),
            (art("in.png"), "art.toml", "../own/empty.toml"),
            (from("**/*.png"), "way", "../own"),
            (from("anki.txt"), "collection.media", "../own"),
            (font, "F-Bold.ttf", "../own/font.ttf"),
        ] {
            let folder = deck(&keys);
            let frame = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>\
                         <image width='9' height='9' href='a.png'/></svg>";
            folder
                .write("game/frame.svg", frame)
                .write("game/in.png", folder.read("own/a.png"))
                .write("game/F-Regular.ttf", folder.read("own/font.ttf"))
                .write(
                    "game/anki.txt",
                    "#separator:tab\n#html:true\nAnt<img src=\"a.png\">\tBee",
                );
            link(&folder, &format!("game/{path}"), target);
            assert_refused(&folder, "build game -q");
        }
    }

    #[test]
    fn a_link_inside_an_svg_is_one_error_with_its_place() {
        let folder = deck("cards = [{ name = 'a', art = 'frame.svg' }]");
        let frame = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>\
                     <image width='9' height='9' href='a.png'/></svg>";
        link(&folder, "game/a.png", "../own/a.png");
        assert_one_placed_error(folder.write("game/frame.svg", frame));
    }

    #[test]
    fn links_inside_the_root_and_on_the_users_way_to_it_are_followed() {
        let folder = deck("cards = [{ name = 'a', art = 'b.png' }]");
        folder.write("game/art/a.png", folder.read("own/a.png"));
        link(&folder, "game/b.png", "art/a.png");
        link(&folder, "game/unused", "../own");
        link(&folder, "shortcut", "game");
        folder.run("build shortcut").ok();
        link(&folder, "game/loop.png", "loop.png");
        folder.edit("game/deck.toml", "b.png", "loop.png");
        folder.run("build game").exits(1).says(&["loop"]);
    }

    #[test]
    fn a_link_among_photos_is_not_dealt_shown_or_copied() {
        let folder = deck("cards = [{ name = 'a', art = 'a.png' }]");
        folder.write("game/a.png", folder.read("own/a.png"));
        folder.write("photos/1.png", folder.read("own/a.png"));
        link(&folder, "photos/2.png", "../own/a.png");
        assert_refused(&folder, "build game --photos photos -q");
        assert_refused(&folder, "new memory --from photos -q");

        let editor = Editor::start(&folder, "game --photos photos --edit");
        let state = editor.state();
        assert_holds(&state["problems"].to_string(), &[OUTSIDE]);
        for photo in state["edit"]["photos"].as_array().unwrap() {
            let reply = editor.get(&format!(
                "/thumbnails/{}-small.png",
                photo["key"].as_str().unwrap()
            ));
            assert_eq!(reply.status == 200, photo["name"] == "1.png");
        }

        std::fs::remove_file(folder.path("photos/2.png")).unwrap();
        editor.state_when(|state| !state["problems"].to_string().contains(OUTSIDE));
    }
}
