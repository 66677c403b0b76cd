//! The buttons that mend a problem.

use serde::Serialize;
use serde_json::{Value, json};

use super::wording::setting_in_words;
use super::{ProjectChoices, Snapshot};
use crate::base::diag::{Diagnostic, DiagnosticKind, Hint, Remedy, Setting, Task};
use crate::deck::Rulebook;
use crate::photos::PhotoArrangement;

/// One button.
#[derive(PartialEq, Serialize)]
pub struct Mend {
    label: String,
    #[serde(flatten)]
    action: MendAction,
}

#[derive(PartialEq, Serialize)]
#[serde(untagged)]
enum MendAction {
    /// Makes a change.
    Post { post: &'static str, details: Value },
    /// Goes to one of the page's controls.
    Control { control: &'static str },
    /// Opens a photo at one part of the editor.
    Photo { photo: String, part: &'static str },
    /// Goes to a line of a rulebook's text.
    Line { line: usize },
}

impl Mend {
    /// Those that the page can offer for a problem of this snapshot.
    pub fn all_for(fault: &Diagnostic, snapshot: &Snapshot) -> Vec<Self> {
        use DiagnosticKind as Kind;
        let project = &snapshot.project;
        let photo = fault.subjects().first().filter(|it| snapshot.board.has(it));
        let in_editor = |label, part| {
            let photo = photo?.to_string();
            Some(Self::new(label, MendAction::Photo { photo, part }))
        };
        let has_options = !project.choices.editions.is_empty();
        let by_kind = match fault.kind {
            Kind::HeavyCrop | Kind::HeadsCut => in_editor("Frame the photo", "framing"),
            Kind::Caption => in_editor("Change the caption", "caption"),
            Kind::OrphanSettings => Some(Self::post("Forget them", "/edit/tidy", json!({}))),
            Kind::UnknownName if photo.is_some() => Some(Self::post(
                "Place the photos afresh",
                "/edit/tidy",
                json!({}),
            )),
            Kind::MissingFile if project.lacks_folder => {
                Some(Self::post("Make the folder", "/edit/folder", json!({})))
            }
            Kind::TooFewPictures => Some(Self::control("Add photos", "add-photos")),
            Kind::Overflow | Kind::NoRoom
                if has_options && !fault.cards.is_empty() && project.is_imported =>
            {
                Some(Self::control("Change the kind of cards", "editions"))
            }
            _ => in_editor("Change the photo", "choice"),
        };
        let mut mends = Vec::from_iter(by_kind);
        mends.extend(Self::of_line(fault, snapshot));
        if fault.kind == Kind::TooFewPictures {
            mends.extend(snapshot.spread.iter().flat_map(|it| Self::of_shortage(it)));
        }
        for remedy in fault.hint.iter().flat_map(Hint::remedies) {
            let mend = Self::of_remedy(remedy, &project.choices).filter(|it| !mends.contains(it));
            mends.extend(mend);
        }
        mends
    }

    fn of_line(fault: &Diagnostic, snapshot: &Snapshot) -> Option<Self> {
        snapshot.project.rulebook.as_ref()?.text.as_ref()?;
        let span = fault.span.as_ref().filter(|it| it.file() == Rulebook::FILE);
        let (line, _) = span?.position()?;
        Some(Self::new(
            &format!("Go to line {line}"),
            MendAction::Line { line },
        ))
    }

    /// The ways to print a game that has too few photos, without adding any.
    fn of_shortage(spread: &PhotoArrangement) -> Vec<Self> {
        let mut mends = Vec::new();
        if !spread.readmitting().is_empty() {
            let label = "Use the other photos too";
            mends.push(Self::post(label, "/edit/readmit", json!({})));
        }
        // Folders that are sets must be full, even with every photo kept off.
        if spread.photos.iter().all(|photo| photo.set.is_none()) {
            let label = "Use the game’s own pictures";
            mends.push(Self::post(label, "/edit/keep-off", json!({})));
        }
        mends
    }

    fn of_remedy(remedy: &Remedy, now: &ProjectChoices) -> Option<Self> {
        let (setting, value) = match remedy {
            Remedy::Change { setting, value } => (*setting, value.as_deref()),
            Remedy::Run { task } if *task == Task::Calibrate => (Setting::Printer, None),
            Remedy::Run { .. } => return None,
        };
        let (control, label) = match setting {
            Setting::Copies => ("copies", "Change the number of copies"),
            Setting::Flip => ("flip", "Change the edge"),
            Setting::Paper => ("paper", "Change the paper"),
            Setting::Photos => ("add-photos", "Add photos"),
            Setting::Printer => ("printer", "Go to the printer test"),
            Setting::RulesSize => ("rules_size", "Change the size of the rules"),
            Setting::Sides => ("sides", "Change how the backs print"),
            Setting::Title => ("title", "Change the name"),
            _ => return None,
        };
        let is_choice = !matches!(setting, Setting::Photos | Setting::Printer);
        let Some(value) = value.filter(|_| is_choice) else {
            return Some(Self::control(label, control));
        };
        let label = format!("Use {}", setting_in_words(setting, Some(value))?);
        let value = value.parse::<u64>().map_or(json!(value), |it| json!(it));
        let is_new = json!(now)[control] != value;
        is_new.then(|| Self::post(&label, "/choose", json!({ control: value })))
    }

    fn new(label: &str, action: MendAction) -> Self {
        let label = label.to_owned();
        Self { label, action }
    }

    fn post(label: &str, post: &'static str, details: Value) -> Self {
        Self::new(label, MendAction::Post { post, details })
    }

    fn control(label: &str, control: &'static str) -> Self {
        Self::new(label, MendAction::Control { control })
    }
}
