//! Files are written all or nothing, and never over a user's own.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{Folder, Run, assert_holds, files_under};

const DECK: &str = "name = 't'\n[[cards]]\nname = 'Ant'";

#[test]
fn a_failed_build_leaves_the_earlier_files_whole() {
    let folder = Folder::with_deck(DECK);
    folder.run("build").ok();
    let before = (folder.names("output/t"), folder.read("output/t/cards.pdf"));
    folder
        .edit("deck.toml", "Ant", "Bee")
        .write("bad.toml", "name = 'bad'")
        .run("build deck.toml bad.toml")
        .exits(1);
    std::fs::remove_file(folder.path("output/t/backs.pdf")).unwrap();
    std::fs::create_dir(folder.path("output/t/backs.pdf")).unwrap();
    folder
        .run("build")
        .exits(1)
        .says(&["cannot write", "backs.pdf"]);
    assert!((folder.names("output/t"), folder.read("output/t/cards.pdf")) == before);
    folder
        .run("build -o deck.toml/out")
        .exits(1)
        .says(&["cannot write", "a file is where a folder is needed"]);
}

#[test]
fn a_users_file_is_never_overwritten_or_removed() {
    let folder = Folder::with_deck(DECK);
    folder
        .write("output/t/cards.pdf", "mine")
        .write("output/t/rules.pdf", "mine too")
        .run("build")
        .exits(1)
        .says(&["cutdeck did not write it", "--force"]);
    assert_eq!(folder.names("output/t"), ["cards.pdf", "rules.pdf"]);
    folder.run("build --force").ok();
    folder
        .run("build --sides duplex")
        .ok()
        .prints(&["Removed as out of date: backs.pdf"]);
    assert_eq!(folder.text("output/t/rules.pdf"), "mine too");
}

#[test]
fn new_builds_at_once_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.run("new star-game").ok();
    folder
        .run("check star-game --strict")
        .ok()
        .prints(&["Star game: 18 cards"]);
    folder
        .write("star-game/rules.md", "mine")
        .run("new star-game --from snap")
        .exits(1)
        .says(&["will not overwrite", "rules.md"]);
    assert!(folder.text("star-game/rules.md") == "mine" && !folder.has("star-game/reference.md"));
    folder.run("new copy --from thrones").ok();
    folder.run("build copy thrones --only cards").ok();
    assert!(folder.read("output/copy/cards.pdf") == folder.read("output/thrones/cards.pdf"));
}

#[test]
fn check_writes_nothing_and_quiet_prints_nothing() {
    let folder = Folder::with_deck(DECK);
    folder.run("check").ok();
    assert_eq!(folder.names("."), ["deck.toml"]);
    let run = folder.run("build --quiet").ok();
    assert_eq!(run.stdout + &run.stderr, "");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with_deck(DECK);
    for args in [
        &["cards", "--json"][..],
        &["build"],
        &["completions", "bash"],
        &["schema"],
        &["list"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(folder.command(args).stdout(writer)).ok().stderr, "");
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_an_error_that_leaves_nothing() {
    let folder = Folder::new();
    let mut shell = std::process::Command::new("sh");
    shell
        .args([
            "-c",
            "trap '' XFSZ; ulimit -f 40; exec \"$0\" build snap",
            env!("CARGO_BIN_EXE_cutdeck"),
        ])
        .current_dir(folder.path("."));
    Run::of(&mut shell)
        .exits(1)
        .says(&["cannot write", "free some space"]);
    assert!(!folder.has("output"));
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_nothing_half_written() {
    let folder = Folder::with_deck("name = 't'\n[[cards]]\neach.name = '1..3000'");
    let mut child = folder.command(&["export", "png"]).spawn().unwrap();
    while !folder.has("output/t/png") || folder.names("output/t/png").len() < 2 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::yield_now();
    }
    Run::of(std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]))
        .ok();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(!folder.has("output"));
}

#[test]
fn watch_builds_again_after_a_save_by_renaming() {
    let folder = Folder::with_deck(DECK);
    let mut child = folder
        .command(&["build", "--watch"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut builds = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map_while(Result::ok)
        .filter(|line| line.starts_with("Watching"));
    let mut texts = Vec::new();
    for saved in ["broken", &DECK.replace("Ant", "Beetle"), DECK] {
        builds.next().unwrap();
        texts.push(folder.pdf("output/t/cards.pdf").text());
        std::fs::rename(
            folder.write("next", saved).path("next"),
            folder.path("deck.toml"),
        )
        .unwrap();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    texts
        .iter()
        .zip(["Ant", "Ant", "Beetle"])
        .for_each(|(text, name)| assert_holds(text, &[name]));
}

const BUILT: [&str; 4] = [
    ".cutdeck-files.json",
    ".cutdeck-printed.json",
    "backs.pdf",
    "cards.pdf",
];

#[test]
fn a_run_waits_for_another_in_the_same_folder() {
    let folder = Folder::with_deck(DECK);
    folder.write("output/t/.cutdeck-lock", "");
    let lock = std::fs::File::open(folder.path("output/t/.cutdeck-lock")).unwrap();
    lock.lock().unwrap();
    let mut command = folder.command(&["build"]);
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
    assert_holds(&said.next().unwrap().unwrap(), &["Waiting for another"]);
    assert_eq!(folder.names("output/t"), [".cutdeck-lock"]);
    drop(lock);
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.names("output/t"), BUILT);
}

#[test]
fn runs_that_start_together_leave_the_files_of_one() {
    let folder = Folder::with_deck(DECK);
    let mut children = Vec::new();
    for paper in ["a4", "letter", "a5", "legal", "a3"] {
        let mut command = folder.command(&["build", "-q", "--paper", paper]);
        children.push(command.spawn().unwrap());
    }
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(folder.names("output/t"), BUILT);
    let cards = folder.pdf("output/t/cards.pdf");
    assert_eq!(cards.size_mm(), folder.pdf("output/t/backs.pdf").size_mm());
}

#[test]
fn what_a_killed_run_left_is_cleared() {
    let folder = Folder::with_deck(DECK);
    for name in [
        "lock",
        "77-0.part",
        "77-1.old",
        "renames.json",
        "notes.part",
    ] {
        folder.write(&format!("output/t/.cutdeck-{name}"), "");
    }
    folder.run("build").ok();
    std::fs::remove_file(folder.path("output/t/.cutdeck-notes.part")).unwrap();
    assert_eq!(folder.names("output/t"), BUILT);
}

#[test]
fn a_damaged_ledger_is_named() {
    let folder = Folder::with_deck(DECK);
    folder.run("build").ok();
    folder.write("output/t/.cutdeck-files.json", "{\"format\":1,\"fil");
    let run = folder.run("build").exits(1);
    run.says(&[
        ".cutdeck-files.json",
        "is damaged",
        "--force",
        "Nothing was written",
    ]);
    folder.run("build --force").ok();
    assert_eq!(folder.run("build").ok().stderr, "");
}

#[test]
fn another_deck_with_the_same_id_is_announced_but_not_an_edited_or_moved_one() {
    let folder = Folder::new();
    let rename = |from, to| std::fs::rename(folder.path(from), folder.path(to)).unwrap();
    let is_quiet = |line| folder.run(line).ok().stderr.is_empty();
    folder.write("a/one.toml", DECK).write("a/two.toml", DECK);
    assert!(is_quiet("build a/one.toml -o a/out"));
    folder.edit("a/one.toml", "Ant", "Bee");
    assert!(is_quiet("build a/one.toml -o a/out"));
    rename("a/one.toml", "a/first.toml");
    assert!(is_quiet("build a/first.toml -o a/out"));
    rename("a", "b");
    assert!(is_quiet("build b/first.toml -o b/out"));
    assert_holds(
        &folder.text("b/out/t/.cutdeck-files.json"),
        &["\"../../first.toml\""],
    );

    let run = folder.run("build b/two.toml -o b/out").ok();
    run.says(&["warning", "another deck", "first.toml", "`id`"]);
    assert!(is_quiet("build b/first.toml -o b/out --force"));
}

#[test]
fn of_several_new_decks_at_once_in_one_folder_just_one_is_made() {
    for is_there in [false, true] {
        let folder = Folder::new();
        if is_there {
            std::fs::create_dir(folder.path("d")).unwrap();
        }
        let start = |game| {
            let mut command = folder.command(&["new", "d", "-q", "--from", game]);
            (game, command.stderr(Stdio::null()).spawn().unwrap())
        };
        let mut made = Vec::new();
        for (game, mut child) in ["stool", "snap", "thrones", "snap"].map(start) {
            made.extend(child.wait().unwrap().success().then_some(game));
        }
        assert_eq!((made.len(), folder.names(".")), (1, vec!["d".to_owned()]));
        folder.run(&format!("new alone/d --from {}", made[0])).ok();
        assert_eq!(
            files_under(&folder.path("d")),
            files_under(&folder.path("alone/d"))
        );
    }
}

#[test]
#[cfg(unix)]
fn a_new_deck_that_is_killed_or_fails_leaves_no_deck_and_can_be_made_again() {
    // A file over the limit kills the run, or is an error if that signal is ignored.
    for trap in ["", "trap '' XFSZ;"] {
        for (dir, left) in [("d", "."), ("there", "there")] {
            let folder = Folder::new();
            folder.write("there/notes.txt", "mine");
            let before = folder.names(left);
            let script =
                format!("{trap} ulimit -c 0; ulimit -f 40; exec \"$0\" new {dir} --from snap");
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_cutdeck")]);
            let run = Run::of(shell.current_dir(folder.path(".")));
            assert_eq!(run.code, (!trap.is_empty()).then_some(1));
            let mut after = folder.names(left);
            after.retain(|name| run.code.is_some() || !name.starts_with('.'));
            assert_eq!(after, before);

            folder.run(&format!("new {dir} --from snap")).ok();
            let files = files_under(&folder.path("."));
            assert!(!format!("{files:?}").contains(".cutdeck"), "{files:?}");
        }
    }
}

#[test]
#[cfg(unix)]
fn nothing_is_written_through_a_link_in_the_output() {
    let folder = Folder::with_deck(DECK);
    folder.write("notes.txt", "mine").run("build").ok();
    for name in [".cutdeck-lock", "cards.pdf"] {
        let link = folder.path("output/t").join(name);
        let _ = std::fs::remove_file(&link);
        std::os::unix::fs::symlink("../../notes.txt", link).unwrap();
    }
    folder.run("build").exits(1).says(&["cards.pdf"]);
    folder.run("build --force").ok();
    assert_eq!(folder.text("notes.txt"), "mine");
}

#[test]
fn a_bundled_game_may_be_named_with_a_slash_after_it() {
    let folder = Folder::new();
    folder.run("new a/copy --from snap").ok();
    folder.run("new b/copy --from snap/").ok();
    assert!(folder.read("a/copy/deck.toml") == folder.read("b/copy/deck.toml"));
}

#[test]
fn the_remedies_in_the_json_of_check_mend_the_fault() {
    let dealt = format!("game = {{ players = '2..2', hand = 2 }}\n{DECK}");
    let mixed = "name = 't'\ncards = [{ name = 'a', size = 'circle 40mm' }, { name = 'b' }]";
    for (deck, options, kind) in [
        (DECK, "--card-size 250x350mm", "does-not-fit"),
        (&dealt, "", "cannot-deal"),
        (mixed, "--grid 2x2", "conflict"),
    ] {
        let folder = Folder::with_deck(deck);
        let line = format!("check --json {options}");
        let findings = folder.run(&line).exits(1).json();
        let fault = findings["diagnostics"].as_array().unwrap().last().unwrap();
        assert_eq!(fault["kind"], kind, "{findings:#}");
        let remedies = fault["remedies"].as_array().unwrap();
        assert!(
            remedies.iter().any(|it| it["value"].is_string()),
            "{fault:#}"
        );
        for remedy in remedies.iter().filter(|it| !it["value"].is_null()) {
            let [setting, value] = ["setting", "value"].map(|key| remedy[key].as_str().unwrap());
            let mut command = folder.command(&Vec::from_iter(line.split_whitespace()));
            Run::of(command.arg(format!("--{setting}={value}"))).ok();
        }
    }
}
