//! Diagnostics in the words of someone who has met neither TOML nor a flag.

use super::PHOTO_FOLDER;
use crate::base::diag::{Diagnostic, DiagnosticKind, Hint, Remedy, Setting, Severity, Task};
use crate::base::geom::CardSize;
use crate::import::{DeckKind, capitalized};
use crate::source::typed;

const OTHER_SCRIPTS: &str = "The page has fonts for Latin, Greek and Cyrillic letters. For others, use \
                             the cutdeck command, which can use this computer's fonts.";

/// The message and its hint, as sentences.
pub fn in_plain_words(fault: &Diagnostic) -> String {
    let hint = fault.hint.as_ref().map(plain_hint);
    let mut sentences = vec![plain_message(fault, false)];
    sentences.extend(hint.filter(|it| !it.is_empty()).as_deref().map(sentence));
    sentences.join(" ")
}

/// What is wrong, and where if that is a row of the user's own file.
pub fn plain_message(fault: &Diagnostic, is_imported: bool) -> String {
    if is_imported && fault.kind == DiagnosticKind::Untranslated {
        return "The few words that cutdeck adds round the cards are in English.".to_owned();
    }
    let message = match fault.kind {
        // The names of a layout's items mean nothing to someone who did not write it.
        DiagnosticKind::Overflow if is_imported => "there is too much text to fit on the card",
        _ => fault.message.trim_start_matches("overflow: "),
    };
    match fault.span.as_ref().filter(|span| span.is_cell()) {
        Some(cell) => {
            let (row, file) = (cell.row_or_line(), cell.file());
            sentence(&format!("{message}, in {row} of `{file}`"))
        }
        None => sentence(message),
    }
}

/// What to do about a problem of the deck. A hint that names a key of a file is no use to someone
/// who has only the page, and one that names settings becomes buttons.
pub fn plain_advice(fault: &Diagnostic, is_imported: bool) -> Option<String> {
    use DiagnosticKind as Kind;
    let words = match fault.kind {
        Kind::LowResolution => "Use a larger copy of it, or zoom out. It will still print.",
        Kind::HeavyCrop | Kind::HeadsCut => "Choose what stays in view, or show all of it.",
        Kind::ColorProfile => "Its colours may be a little off.",
        Kind::MissingGlyph if is_imported => OTHER_SCRIPTS,
        Kind::Overflow | Kind::NoRoom | Kind::SmallText if is_imported => {
            "Shorten it in your file, and choose that file again."
        }
        Kind::DrawingSheet
        | Kind::GuessedEncoding
        | Kind::Limit
        | Kind::TooFewPictures
        | Kind::UnreadableFile
        | Kind::UnsupportedFormat => {
            let hint = fault.hint.as_ref().filter(|it| it.remedies().count() == 0);
            return hint.map(|hint| sentence(&hint.words()));
        }
        _ => return None,
    };
    Some(words.to_owned())
}

/// What to do about a problem of a rulebook whose text is in the page.
pub fn rulebook_advice(fault: &Diagnostic) -> Option<String> {
    use DiagnosticKind as Kind;
    let words = match fault.kind {
        Kind::MissingFile | Kind::LeftOut => {
            "To have the picture, start again from a folder that holds both it and the rules. Or \
             take it out of the text."
        }
        Kind::MissingGlyph if fault.severity == Severity::Error => OTHER_SCRIPTS,
        Kind::MissingValue => "Type or paste the rules into the box.",
        _ => {
            let hint = fault.hint.as_ref().map(plain_hint);
            return hint.filter(|it| !it.is_empty()).as_deref().map(sentence);
        }
    };
    Some(words.to_owned())
}

/// A hint, with each remedy as the page calls it, and without the sentences whose remedies it lacks.
pub fn plain_hint(hint: &Hint) -> String {
    worded_with(hint, setting_in_words)
}

/// The hint of an import, with each remedy as its button or its field is labelled.
pub fn import_advice(hint: &Hint) -> String {
    // A sentence of nothing but choices would only repeat the buttons.
    if hint.words().split_whitespace().count() <= hint.remedies().count() {
        return String::new();
    }
    let words = worded_with(hint, |setting, value| {
        let field = || field_label(setting).map(str::to_owned);
        let label = value.and_then(|it| answer_in_words(setting, it));
        Some(format!("“{}”", label.or_else(field)?))
    });
    if words.is_empty() {
        words
    } else {
        sentence(&words)
    }
}

fn worded_with(hint: &Hint, name: fn(Setting, Option<&str>) -> Option<String>) -> String {
    const LACKING: &str = "\0";
    let worded = hint.worded(|remedy| {
        let words = match remedy {
            Remedy::Change { setting, value } => name(*setting, value.as_deref()),
            Remedy::Run { task } => (*task == Task::Calibrate).then(|| "the printer test".into()),
        };
        words.unwrap_or_else(|| LACKING.to_owned())
    });
    let lines = worded.lines().map(|line| {
        let sentences = line.split_inclusive(". ");
        String::from_iter(sentences.filter(|it| !it.contains(LACKING)))
    });
    quoted(Vec::from_iter(lines).join("\n").trim_end())
}

/// A setting with the value that it is to have, if the page has that setting.
pub fn setting_in_words(setting: Setting, value: Option<&str>) -> Option<String> {
    Some(match (setting, value) {
        (Setting::Paper, Some(paper)) => format!("{} paper", capitalized(paper)),
        (Setting::Flip, Some(edge)) => format!("a turn on the {edge} edge"),
        (Setting::Copies, Some(copies)) => format!("{copies} copies"),
        (Setting::RulesSize, Some(size)) => format!("rules of {size} pt"),
        (Setting::Sides, Some("separate")) => "backs on pages of their own".to_owned(),
        (Setting::Paper, None) => "other paper".to_owned(),
        (Setting::RulesSize, None) => "size of the letters".to_owned(),
        (Setting::Title, _) => "“Name of the game”".to_owned(),
        (Setting::Photos, _) => "“Add photos”".to_owned(),
        _ => return None,
    })
}

/// The name of a kind of deck, and what its cards are like.
pub fn kind_in_words(kind: DeckKind) -> (&'static str, &'static str) {
    match kind {
        DeckKind::Finished => (
            "My cards are finished",
            "Each is printed whole, with nothing added",
        ),
        DeckKind::Memory => (
            "Pairs to match",
            "Two cards of each picture, for a memory game",
        ),
        DeckKind::Flash => (
            "Flash cards",
            "Look at the front, and turn it over for the answer",
        ),
        DeckKind::List => (
            "Big words",
            "One word, question or dare on each, in large letters",
        ),
        DeckKind::Game => ("Game cards", "A title, with any picture, text and numbers"),
        DeckKind::Trumps => ("Trumps", "A large picture over rows of scores to compare"),
    }
}

/// The label of the button that gives an import this answer. `NAME` is a blank, and has none.
pub fn answer_in_words(setting: Setting, value: &str) -> Option<String> {
    let pages = if value.parse::<u32>().is_ok() {
        "page"
    } else {
        "pages"
    };
    Some(match (setting, value) {
        (_, "NAME" | "CxR") => return None,
        (Setting::As, kind) => kind_in_words(typed::parsed(kind).ok()?).0.to_owned(),
        (Setting::Sheet, sheet) => sheet_in_words(sheet),
        (Setting::CardSize, size) if size.starts_with(char::is_numeric) => spaced_size(size),
        (Setting::CardSize, name) => {
            let size = typed::parsed::<CardSize>(name).ok()?.as_option();
            format!("{}, {}", capitalized(name), spaced_size(&size))
        }
        (Setting::Bleed, "0mm") => "No bleed".to_owned(),
        (Setting::Bleed, bleed) => format!("A bleed of {}", spaced_size(bleed)),
        (Setting::Grid, "1x1") => "One card on each page".to_owned(),
        (Setting::Grid, grid) => format!("{} down", grid.replace('x', " across and ")),
        (Setting::Gap, "0mm") => "No gap".to_owned(),
        (Setting::Pages, _) => format!("Only {pages} {value}"),
        (Setting::Backs, "none") => "No backs".to_owned(),
        (Setting::Backs, "fold") => "Backs beside their fronts".to_owned(),
        (Setting::Backs, "even" | "odd") => format!("Backs on the {value} pages"),
        (Setting::Backs, file) if file.contains('.') => format!("{file} is the back"),
        (Setting::Backs, _) => format!("Backs on {pages} {value}"),
        _ => return None,
    })
}

/// The label of the button that chooses a sheet, or a part of a JSON or YAML file.
pub fn sheet_in_words(sheet: &str) -> String {
    match (sheet, sheet.strip_suffix(".*")) {
        (".", _) => "Use the outermost list".to_owned(),
        ("*", _) => "Use all the lists".to_owned(),
        (_, Some(holder)) => format!("Use all of “{holder}”"),
        _ => format!("Use “{sheet}”"),
    }
}

/// "63 × 88 mm" for `63x88mm`.
fn spaced_size(size: &str) -> String {
    size.replace('x', " × ").replace("mm", " mm")
}

/// The label of the field in which an import's setting is typed, if it has one.
pub fn field_label(setting: Setting) -> Option<&'static str> {
    Some(match setting {
        Setting::CardSize => "Size of a cut card",
        Setting::Bleed => "Bleed",
        Setting::Grid => "Cards across and down",
        Setting::Origin => "Corner of the first card",
        Setting::Gap => "Gap between cards",
        Setting::Pages => "Pages with cards",
        Setting::Backs => "Where the backs are",
        Setting::Flip => "Edge on which the PDF’s sheets turn",
        _ => return None,
    })
}

/// What to type in that field, for a PDF or else for pictures.
pub fn field_example(setting: Setting, is_pdf: bool) -> &'static str {
    match setting {
        Setting::CardSize => "Such as 63x88mm, 2.5x3.5in or tarot",
        Setting::Bleed => "The spare edge that is cut off each side, such as 3mm or 0",
        Setting::Grid => "On one page, such as 3x3",
        Setting::Origin => "From the left and the top, such as 10mm,15mm",
        Setting::Gap => "Such as 2mm or 0",
        Setting::Pages => "Such as 2-9,12",
        Setting::Flip => "Either long or short",
        Setting::Backs if is_pdf => "Pages such as 10, or even, odd, fold or none",
        Setting::Backs => "The name of a picture, or none",
        _ => "",
    }
}

/// With a capital and a full stop.
fn sentence(text: &str) -> String {
    let stop = if text.ends_with(['.', '?']) { "" } else { "." };
    capitalized(&quoted(text)) + stop
}

/// With quotation marks for backticks, and without the name of the folder that the studio holds.
pub fn quoted(text: &str) -> String {
    let text = text.replace(&format!("`{PHOTO_FOLDER}`"), "this project");
    let text = text.replace(&format!("`{PHOTO_FOLDER}/"), "`");
    // A name may have a backtick of its own.
    if text.matches('`').count() % 2 == 1 {
        return text;
    }
    let mut marks = ['“', '”'].into_iter().cycle();
    let mark = |c| if c == '`' { marks.next() } else { Some(c) };
    text.chars().filter_map(mark).collect()
}
