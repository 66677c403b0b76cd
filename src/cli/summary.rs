//! What `build` says once it has written its files.

use std::path::Path;

use super::console::{columns, one_line};
use super::diagnostics::with_flags;
use super::options::PrintSetup;
use crate::base::diag::{list, plural};
use crate::compile::{Project, Purpose};
use crate::plan::{OutputKind, Plan, SheetSide, SheetTally, printing_steps};
use crate::source::{Paper, Place};

/// Said when a part or a draft gets file names of its own.
pub const SET_APART: &str = "The whole deck's files are left as they were.";

/// One deck's files and what is in them. `removed` are the outdated files that went.
pub fn of_deck(plan: &Plan, output: &Path, removed: &[String]) -> String {
    let folder = output.join(&plan.folder);
    let mut lines = vec![one_line(&plan.project.deck.name)];
    lines.extend(
        columns(&file_rows(plan, &folder))
            .lines()
            .map(str::to_owned),
    );
    lines.extend(count(plan));
    lines.extend(continuing(&plan.tally));
    lines.extend(extras(&plan.tally));
    if plan.project.purpose == Purpose::Draft {
        let line = "This is a draft: its faults are marked in red, and --changed takes no notice \
                    of it.";
        lines.push(line.to_owned());
    }
    lines.extend(plan.tally.registration.map(|marks| marks.advice()));
    for spare in plan.tally.to_throw_away.iter().flatten() {
        let name = one_line(&spare.name);
        lines.push(format!("Throw away: {} x {name}", spare.count));
    }
    lines.extend(unmatched_side(plan, &folder));
    if plan.tally.has_loose_back {
        let line = "A two-sided card's second side is printed as a card too; sleeve the two back \
                    to back.";
        lines.push(line.to_owned());
    }
    lines.extend(replacements(&plan.project));
    if !removed.is_empty() {
        lines.push(format!("Removed as out of date: {}", list(removed)));
    }
    lines.extend(plan.is_set_apart.then(|| SET_APART.to_owned()));
    lines.join("\n  ") + "\n"
}

/// The path of each file that a summary lists, with a few words on it.
pub fn file_rows(plan: &Plan, folder: &Path) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for output in &plan.outputs {
        if let Some(about) = &output.about {
            let path = folder.join(plan.file_name(&output.kind));
            rows.push(vec![path.display().to_string(), about.clone()]);
        }
    }
    rows
}

fn count(plan: &Plan) -> Option<String> {
    let tally = &plan.tally;
    let cards = plural(tally.cards, "card");
    Some(match (&tally.to_throw_away, tally.cards) {
        (Some(_), 0) => "No card has changed, so there is nothing to print.".to_owned(),
        (Some(_), _) => format!("{cards} to reprint."),
        (None, 0) if plan.outputs.is_empty() => {
            "The deck has nothing of that kind to print.".to_owned()
        }
        (None, 0) => return None,
        (None, _) => format!("{cards} on {}.", plural(tally.sheets, "sheet")),
    })
}

fn continuing(tally: &SheetTally) -> Option<String> {
    let (verb, its) = match tally.continuing {
        0 => return None,
        1 => ("continues", "its back"),
        _ => ("continue", "their backs"),
    };
    let cards = plural(tally.continuing, "card");
    if tally.further == 0 {
        return Some(format!("{cards} {verb} on {its}."));
    }
    let further = plural(tally.further, "further card");
    Some(format!(
        "{cards} {verb}, and the sheets hold {further} for that."
    ))
}

fn extras(tally: &SheetTally) -> Option<String> {
    let place = match (tally.extras, tally.extras_fill_last_sheet) {
        (0, _) => return None,
        (1, true) => "fills the last sheet",
        (_, true) => "fill the last sheet",
        (1, false) => "takes a spare slot",
        (_, false) => "take spare slots",
    };
    let extras = plural(tally.extras, "extra");
    Some(format!("{extras} {place} (--no-extras for none)."))
}

/// A line for each replaced picture, in the deck's order, and for what became of other photos.
fn replacements(project: &Project) -> Vec<String> {
    let mut pictures = Vec::from_iter(project.picture_names());
    pictures.sort_by_cached_key(|(_, path)| {
        let used = project.picture_uses.of(path);
        let first = used.and_then(|used| used.fronts.first());
        first.copied().unwrap_or(usize::MAX)
    });
    let mut lines = Vec::new();
    for (name, path) in pictures {
        if let Some((file, _)) = project.deck.gallery.replacement(&name) {
            lines.push(match project.whereabouts(&path) {
                Some(place) => format!("Replaced {name} with {file}, on {place}"),
                None => format!("Not used: {file}, since this edition prints no {name} picture"),
            });
        }
    }
    let card_photos = project.deck.gallery.card_photos.iter();
    for photos in card_photos.filter(|photos| photos.is_given) {
        let left_out = photos.album.left_out().into_iter();
        lines.extend(left_out.map(|(what, names)| format!("{what}: {names}")));
    }
    if let Some(dealt) = &project.dealt {
        if dealt.is_back_spare {
            lines.push("A spare photo is on the back (--keep-back for the deck's own).".to_owned());
        }
        let names = |files: &[Place]| list(files.iter().map(Place::name));
        let mut lists = vec![("Left over", names(&dealt.left_over))];
        lists.extend_from_slice(&dealt.left_out);
        lists.push(("Without a photo", list(&dealt.left_alone)));
        for (what, names) in lists {
            lines.extend((!names.is_empty()).then(|| format!("{what}: {names}")));
        }
    }
    lines.iter().map(|line| one_line(line)).collect()
}

/// Points out cards or backs left from an earlier build, beside new ones of the other side.
fn unmatched_side(plan: &Plan, folder: &Path) -> Option<String> {
    let [cards, backs] = [SheetSide::Cards, SheetSide::Backs].map(|side| OutputKind::Sheets {
        side,
        changed: false,
    });
    let left = match (plan.has(&cards), plan.has(&backs)) {
        (true, false) => plan.file_name(&backs),
        (false, true) => plan.file_name(&cards),
        _ => return None,
    };
    let is_there = folder.join(&left).exists();
    is_there.then(|| format!("{left} is from an earlier build, and may not match."))
}

/// How to print what was written.
pub fn advice(plans: &[Plan], setup: PrintSetup, rules_paper: Paper) -> String {
    let (options, why) = (setup.options, setup.paper_reason);
    let kinds = || plans.iter().flat_map(|it| &it.outputs).map(|it| &it.kind);
    let mut text = format!("Paper: {} ({why}; --paper changes it).", options.paper);
    if rules_paper.portrait() != options.paper.portrait()
        && kinds().any(|kind| matches!(kind, OutputKind::Rules { .. }))
    {
        text +=
            &format!(" The rules are on {rules_paper}; --only rules with --paper changes that.");
    }
    for step in printing_steps(&Vec::from_iter(plans), &options) {
        text = format!("{text}\n{}", with_flags(&step));
    }
    text
}
