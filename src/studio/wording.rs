//! Diagnostics in the words of someone who has met neither TOML nor a flag.

use serde_json::json;

use super::PHOTO_FOLDER;
use crate::base::diag::{Diagnostic, DiagnosticKind, Hint, Remedy, Setting, Task};
use crate::import::capitalized;

/// The message and its hint, as sentences.
pub fn in_plain_words(fault: &Diagnostic) -> String {
    let mut words = sentence(&fault.message);
    if let Some(hint) = &fault.hint {
        words = format!("{words} {}", sentence(&plain_hint(hint)));
    }
    words
}

/// What is wrong, and where if that is a row of the user's own file.
pub fn plain_message(fault: &Diagnostic) -> String {
    match fault.span.as_ref().filter(|span| span.is_cell()) {
        Some(cell) => {
            let (row, file) = (cell.row_or_line(), cell.file());
            sentence(&format!("{}, in {row} of `{file}`", fault.message))
        }
        None => sentence(&fault.message),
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
        Kind::MissingGlyph if is_imported => {
            "The page has fonts for Latin, Greek and Cyrillic letters. For others, make the deck \
             with the cutdeck command, which can use this computer's fonts."
        }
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

/// A hint, with each remedy as the page calls it.
pub fn plain_hint(hint: &Hint) -> String {
    quoted(&hint.worded(|remedy| match remedy {
        Remedy::Change { setting, value } => setting_in_words(*setting, value.as_deref()),
        Remedy::Run { task } => match task {
            Task::Calibrate => "the printer test".to_owned(),
            _ => "the cutdeck command".to_owned(),
        },
    }))
}

/// A setting, with the value that it is to have.
pub fn setting_in_words(setting: Setting, value: Option<&str>) -> String {
    match (setting, value) {
        (Setting::Paper, Some(paper)) => format!("{} paper", capitalized(paper)),
        (Setting::Flip, Some(edge)) => format!("a turn on the {edge} edge"),
        (Setting::Copies, Some(copies)) => format!("{copies} copies"),
        (Setting::RulesSize, Some(size)) => format!("rules of {size} pt"),
        (Setting::Sides, Some("separate")) => "backs on pages of their own".to_owned(),
        (Setting::Paper, None) => "other paper".to_owned(),
        (Setting::Title, _) => "“Name the game”".to_owned(),
        (Setting::Photos, _) => "“Add photos”".to_owned(),
        (Setting::Printer, _) => "the printer test".to_owned(),
        (other, _) => {
            let name = json!(other).as_str().unwrap_or_default().replace('-', " ");
            format!("the cutdeck command's “{name}” option")
        }
    }
}

/// With a capital and a full stop.
fn sentence(text: &str) -> String {
    let stop = if text.ends_with(['.', '?']) { "" } else { "." };
    capitalized(&quoted(text)) + stop
}

/// With quotation marks for backticks, and without the name of the folder that the studio holds.
fn quoted(text: &str) -> String {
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
