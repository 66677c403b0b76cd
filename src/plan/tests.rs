//! Whole runs in memory, with no disk and no installed fonts.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::*;
use crate::base::geom::pt;
use crate::layout::sheet::{self, SheetSides};
use crate::source::{MemoryWorld, Paper};

const DECK: &str = r#"
name = "Orchard"
rules = "rules.md"

[[cards]]
from = "cards.csv"
art = "../art/dot.svg"

[[cards]]
name = "Dealer"
kind = "marker"
back = "back-red"
"#;

const DOT: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">
<circle cx="1" cy="1" r="1" fill="lime"/></svg>"#;

fn orchard(cards: &str, record: &[u8]) -> Arc<dyn World> {
    MemoryWorld::holding(&[
        ("game/deck.toml", DECK.as_bytes()),
        ("game/cards.csv", cards.as_bytes()),
        ("game/rules.md", b"There are {{ total }} cards."),
        ("art/dot.svg", DOT.as_bytes()),
        ("out/orchard/.cutdeck-printed.json", record),
    ])
}

fn printing(sides: SheetSides) -> Print {
    Print {
        parts: PrintParts {
            cards: true,
            backs: true,
            rules: true,
        },
        sheets: sheet::SheetOptions {
            sides,
            ..sheet::SheetOptions::new(Paper::A4)
        },
        rules_paper: Paper::A4,
        rules_size: pt(18.0),
        rules_colors: Default::default(),
        resolution: Resolution::Auto,
        changed_since: None,
    }
}

fn plan(world: &Arc<dyn World>, goal: Goal) -> Plan {
    let cards = CardRequest::default();
    let run = Planner {
        options: &RunOptions { cards, goal },
        world: &**world,
        holds_whole_deck: &|_| false,
        progress: &Progress::default(),
    };
    let report = Report::default();
    let plan = run.plan(&Place::new(world, "game/deck.toml"), &report);
    let faults = report.take();
    assert!(faults.is_empty(), "{faults:?}");
    plan.unwrap()
}

fn files(plan: &Plan) -> BTreeMap<String, Vec<u8>> {
    let progress = Progress::default();
    let encoder = plan.encoder(&progress);
    let mut files = BTreeMap::new();
    for output in &plan.outputs {
        let mut bytes = Vec::new();
        encoder
            .encode(&output.content)
            .unwrap()
            .write(&mut bytes)
            .unwrap();
        files.insert(output.kind.file_name(), bytes);
    }
    files
}

#[test]
fn a_deck_builds_wholly_in_memory() {
    let world = orchard("name,count\nApple,9\nPlum,2", b"");
    let files = files(&plan(&world, Goal::Print(printing(SheetSides::Separate))));
    let names: Vec<&str> = files.keys().map(String::as_str).collect();
    let expected = [
        ".cutdeck-printed.json",
        "backs.pdf",
        "cards.pdf",
        "rules-large-print.pdf",
        "rules.html",
        "rules.pdf",
    ];
    assert_eq!(names, expected);
    assert!(String::from_utf8_lossy(&files["rules.html"]).contains("There are 11 cards."));

    let pdf = hayro::hayro_syntax::Pdf::new(files["cards.pdf"].clone()).unwrap();
    let pages = hayro::render_pdf(&pdf, 0.25, Default::default(), &Default::default(), None);
    let pages = pages.unwrap();
    assert_eq!(pages.len(), 2);
    let mut pixels = pages[0].data_as_u8_slice().chunks(4);
    assert!(
        pixels.any(|pixel| pixel[..3] == [0, 255, 0]),
        "the picture is printed"
    );
}

#[test]
fn a_reprint_reads_the_last_build_from_the_same_world() {
    let before = orchard("name,count\nApple,9\nPlum,2", b"");
    let first = files(&plan(&before, Goal::Print(printing(SheetSides::Separate))));

    let after = orchard(
        "name,count\nApple,9\nPear,3",
        &first[".cutdeck-printed.json"],
    );
    let changed_since = Some(Place::new(&after, "out"));
    let reprint = plan(
        &after,
        Goal::Print(Print {
            changed_since,
            ..printing(SheetSides::Separate)
        }),
    );
    assert_eq!(reprint.tally.cards, 3);
    let spare = &reprint.tally.to_throw_away.as_ref().unwrap()[0];
    assert_eq!((spare.name.as_str(), spare.count), ("Plum", 2));
    assert!(reprint.has(&OutputKind::Sheets {
        side: SheetSide::Cards,
        changed: true
    }));
    assert!(!reprint.supersedes("backs.pdf"));
}

#[test]
fn cut_files_have_the_loose_back_that_the_sheets_have() {
    let world = orchard("name,count\nApple,8", b"");
    let print = printing(SheetSides::None);
    let cut = plan(
        &world,
        Goal::Export(Export::Cut {
            radius: None,
            sheets: print.sheets,
        }),
    );
    let printed = plan(&world, Goal::Print(print));
    assert!(printed.tally.has_loose_back);
    assert_eq!((printed.tally.cards, printed.tally.sheets), (10, 2));
    assert_eq!(
        Vec::from_iter(files(&cut).into_keys()),
        ["sheet-1.dxf", "sheet-1.svg", "sheet-2.dxf", "sheet-2.svg"]
    );
}
