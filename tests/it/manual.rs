//! Runs the manual's examples, and holds its keys equal to the accepted ones.
//!
//! A fence marked `file=PATH` or `append=PATH` is written there. In an `sh` fence, each `cutdeck`
//! line is run and must succeed, or must fail if its comment starts with "fails".

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use image::{ImageFormat, Rgb, RgbImage};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::support::pixels::{BLUE, GREEN, RED, encoded, plain};
use crate::support::{Folder, Run, files_under, source};

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = source("docs");
    files_under(&docs)
        .into_iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        // The Markdown there is the rules of the example decks.
        .filter(|path| !path.starts_with("examples"))
        .map(|path| docs.join(path))
        .chain(["README.md", "CHANGELOG.md", "output/README.md"].map(source))
        .map(|path| (path.clone(), read(&path)))
        .collect()
}

/// The `#fragment` that GitHub gives each heading of a page.
fn anchors(page: &str) -> BTreeSet<String> {
    let (mut anchors, mut heading) = (BTreeSet::new(), String::new());
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading.push_str(&text),
            Event::End(TagEnd::Heading(_)) => {
                let mut slug = heading.to_lowercase().replace(' ', "-");
                slug.retain(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
                let (mut anchor, mut repeats) = (slug.clone(), 0);
                while !anchors.insert(anchor) {
                    repeats += 1;
                    anchor = format!("{slug}-{repeats}");
                }
            }
            _ => {}
        }
    }
    anchors
}

fn fences(page: &str) -> Vec<(String, String)> {
    let (mut fences, mut open) = (Vec::new(), None);
    for event in Parser::new(page) {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                open = Some((info.into_string(), String::new()))
            }
            (Event::Text(text), Some((_, body))) => body.push_str(&text),
            (Event::End(TagEnd::CodeBlock), _) => fences.extend(open.take()),
            _ => {}
        }
    }
    fences
}

#[test]
fn the_examples_run() {
    let mut commands = 0;
    for (path, page) in pages() {
        let folder = Folder::new();
        folder.write("my-pictures/type-4.png", plain(RED, ImageFormat::Png));
        let is_tutorial = path.ends_with("tutorial.md");
        let photos = if is_tutorial {
            "my-game/photos"
        } else {
            "photos"
        };
        for (name, color) in [("red", RED), ("green", GREEN), ("blue", BLUE)] {
            let photo = plain(color, ImageFormat::Jpeg);
            folder.write(&format!("{photos}/{name}.jpg"), photo);
        }
        if page.contains("--from cards ") || page.contains("--from cards\n") {
            for (name, color) in [("Old Elm", RED), ("Fern", GREEN), ("back", BLUE)] {
                let card = RgbImage::from_pixel(825, 1125, Rgb(color));
                folder.write(
                    &format!("cards/{name}.png"),
                    encoded(&card, ImageFormat::Png),
                );
            }
        }
        for (info, body) in fences(&page) {
            if let Some((_, file)) = info.split_once(" file=") {
                folder.write(file, &body);
            } else if let Some((_, file)) = info.split_once(" append=") {
                folder.write(file, folder.text(file) + "\n" + &body);
            }
            for line in body
                .lines()
                .filter_map(|line| line.strip_prefix("cutdeck "))
                .filter(|_| info == "sh")
            {
                let (command, comment) = line.split_once(" # ").unwrap_or((line, ""));
                let parts = command.split('"').enumerate();
                let args: Vec<&str> = parts
                    .flat_map(|(index, part)| {
                        if index % 2 == 1 {
                            vec![part]
                        } else {
                            part.split_whitespace().collect()
                        }
                    })
                    .collect();
                let run = Run::of(&mut folder.command(&args));
                assert_eq!(
                    run.code,
                    Some(comment.starts_with("fails").into()),
                    "{}: {line}\n{}",
                    path.display(),
                    run.stderr
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 40);
}

#[test]
fn the_documented_keys_are_the_accepted_ones() {
    let schema = Folder::new().run("schema").ok().json();
    let keys_of = |section: &serde_json::Value| {
        section["properties"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<BTreeSet<_>>()
    };
    let mut accepted: BTreeMap<String, _> = schema["definitions"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(id, section)| (id.clone(), keys_of(section)))
        .collect();
    accepted.insert("deck".to_owned(), keys_of(&schema));
    let mut documented: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (_, page) in pages() {
        for (id, rest) in page
            .split("<!-- keys: ")
            .skip(1)
            .map(|marked| marked.split_once(" -->").unwrap())
        {
            let rows = rest
                .lines()
                .skip_while(|line| !line.starts_with('|'))
                .take_while(|line| line.starts_with('|'));
            // A row's first cell names one key or several, each in backticks.
            let keys = rows
                .skip(2)
                .map(|row| row.split('|').nth(1).unwrap())
                .flat_map(|cell| cell.split('`').skip(1).step_by(2))
                .map(str::to_owned);
            documented.entry(id.to_owned()).or_default().extend(keys);
        }
    }
    assert_eq!(documented, accepted);
}

#[test]
fn every_option_is_in_the_manual_and_every_command_has_examples() {
    let folder = Folder::new();
    let manual: String = pages().into_iter().map(|(_, page)| page).collect();
    let commands = [
        "build",
        "check",
        "list",
        "cards",
        "art",
        "new",
        "preview",
        "export",
        "calibrate",
        "odds",
        "playtest",
        "schema",
        "completions",
    ];
    let formats = [
        "png",
        "pdf",
        "contact",
        "tts",
        "cut",
        "cricut",
        "box",
        "docx",
        "text",
        "labels",
        "leaflet",
        "drawing",
        "translation",
    ]
    .map(|format| format!("export {format}"));
    for command in commands
        .into_iter()
        .chain(formats.iter().map(String::as_str))
    {
        let help = folder.run(&format!("{command} --help")).ok().stdout;
        assert!(
            command.contains(' ') || help.contains("Example"),
            "{command}"
        );
        let options = help.lines().filter_map(|line| {
            line.split([' ', ','])
                .find(|word| word.starts_with("--"))
                .filter(|_| line.trim_start().starts_with('-'))
        });
        options.for_each(|option| assert!(manual.contains(option), "{command} {option}"));
    }
}

#[test]
fn links_lead_to_files() {
    for (path, page) in pages() {
        for event in Parser::new_ext(&page, pulldown_cmark::Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let url: &str = &dest_url;
            if url.starts_with("https://") {
                continue;
            }
            let (file, fragment) = url.split_once('#').unwrap_or((url, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.parent().unwrap().join(file)
            };
            assert!(target.exists(), "{}: no file for {url}", path.display());
            assert!(
                fragment.is_empty() || anchors(&read(&target)).contains(fragment),
                "{}: no heading for {url}",
                path.display()
            );
        }
    }
}

#[test]
fn the_example_decks_build_cleanly() {
    let folder = Folder::new();
    for (deck, edition, cards) in [
        ("market", None, " cards"),
        ("market", Some("--edition=fr"), "market-fr"),
        ("trading-cards", None, "24 cards"),
        ("trading-cards", Some("--edition=ink-saver"), "24 cards"),
        ("flash-cards", None, "12 cards"),
        ("flash-cards", Some("--edition=ink-saver"), "12 cards"),
    ] {
        let run = Run::of(
            folder
                .command(&["build"])
                .arg(source("docs/examples").join(deck))
                .args(edition),
        )
        .ok()
        .prints(&[cards]);
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn the_documented_kinds_are_the_declared_ones() {
    let read = |path| std::fs::read_to_string(source(path)).unwrap();
    let page = read("docs/reference/diagnostics.md");
    let rows = page.split_once("## Kinds").unwrap().1.lines();
    let documented = rows.filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    let code = read("src/base/diag/kind.rs");
    let variants = code.split_once("\nimpl ").unwrap().0.lines();
    let declared = variants.filter_map(|line| line.trim().strip_suffix(','));
    assert_eq!(
        Vec::from_iter(documented.map(|kind| kind.replace('-', ""))),
        Vec::from_iter(declared.map(str::to_lowercase))
    );
}
