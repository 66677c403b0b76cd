//! An import's questions and its summary, with their remedies as buttons and fields.

use serde::Serialize;
use serde_json::{Value, json};

use super::ImportJob;
use super::answers::key_of;
use super::brought::BroughtFiles;
use crate::base::diag::{Diagnostic, DiagnosticKind, Hint, Remedy, Setting, list};
use crate::import::{DeckKind, ImportSummary};
use crate::source::Place;
use crate::studio::wording::{
    answer_in_words, field_example, field_label, import_advice, plain_message, quoted,
    sheet_in_words,
};

/// What may be said of finished cards. Each sort of file takes the first few.
const OF_FINISHED: [Setting; 8] = [
    Setting::CardSize,
    Setting::Bleed,
    Setting::Backs,
    Setting::Pages,
    Setting::Grid,
    Setting::Origin,
    Setting::Gap,
    Setting::Flip,
];

/// The ways to answer.
#[derive(Default, Serialize)]
struct Offer {
    buttons: Vec<AnswerButton>,
    fields: Vec<AnswerField>,
}

#[derive(Serialize)]
struct AnswerButton {
    label: String,
    /// As the page sends them back.
    answers: Value,
}

#[derive(Serialize)]
struct AnswerField {
    setting: Setting,
    label: &'static str,
    example: &'static str,
    /// What was answered before.
    value: String,
}

/// Something that the files leave open.
#[derive(Serialize)]
pub struct Question {
    message: String,
    advice: String,
    #[serde(flatten)]
    offer: Offer,
}

/// What became of the files, and the ways to make the deck otherwise.
#[derive(Serialize)]
pub struct ShownSummary {
    headline: String,
    part: Option<String>,
    other_sheets: Vec<String>,
    places: Vec<Vec<String>>,
    choices: Vec<String>,
    warnings: Vec<String>,
    offer: Offer,
    has_other_kinds: bool,
    takes_list: bool,
}

impl Offer {
    fn add_button(&mut self, label: String, answers: Value) {
        if self.buttons.iter().all(|it| it.answers != answers) {
            self.buttons.push(AnswerButton { label, answers });
        }
    }

    fn add_field(&mut self, setting: Setting, job: &ImportJob) {
        let is_new = self.fields.iter().all(|it| it.setting != setting);
        if let Some(label) = field_label(setting).filter(|_| is_new) {
            self.fields.push(AnswerField {
                setting,
                label,
                example: field_example(setting, job.has_pages()),
                value: job.answers.text(setting),
            });
        }
    }

    /// A button for each remedy that has a value, and a field for each setting that can be typed.
    fn add_remedies(&mut self, hint: &Hint, job: &ImportJob) {
        for remedy in hint.remedies() {
            let Remedy::Change { setting, value } = remedy else {
                continue;
            };
            self.add_field(*setting, job);
            if let Some(label) = value.as_ref().and_then(|it| answer_in_words(*setting, it)) {
                self.add_button(label, json!({ (key_of(*setting)): value }));
            }
        }
    }
}

impl Question {
    /// The fault as a question, if the page has a way to answer it.
    pub(super) fn of(fault: &Diagnostic, job: &ImportJob) -> Option<Self> {
        let mut offer = Offer::default();
        // The subject of a picture that cannot be read is that picture.
        let has_sheets = job.is_of_rows() && fault.kind != DiagnosticKind::UnreadableFile;
        for sheet in fault.subjects().iter().filter(|_| has_sheets) {
            offer.add_button(sheet_in_words(sheet), json!({ "sheet": sheet }));
        }
        let hint = fault.hint.clone().unwrap_or_default();
        offer.add_remedies(&hint, job);
        if offer.buttons.is_empty() && offer.fields.is_empty() {
            return None;
        }
        // An earlier answer may be what is wrong.
        for setting in OF_FINISHED {
            if !job.answers.text(setting).is_empty() {
                offer.add_field(setting, job);
            }
        }
        Some(Self {
            message: plain_message(fault, false),
            advice: import_advice(&hint),
            offer,
        })
    }

    /// Asks which of several files to use.
    pub fn which_of(sources: &[Place], brought: &BroughtFiles) -> Self {
        let mut offer = Offer::default();
        for source in sources {
            let label = if source.is_folder() {
                match brought.picture_count() {
                    0 => "Use them all together".to_owned(),
                    1 => "Use the picture".to_owned(),
                    count => format!("Use the {count} pictures"),
                }
            } else {
                format!("Use “{}”", brought.short_name(source))
            };
            offer.add_button(label, json!({ "file": source.path() }));
        }
        Self {
            message: "Which of these holds your cards?".to_owned(),
            advice: String::new(),
            offer,
        }
    }

    /// Those of its first button.
    pub fn first_answers(&self) -> Option<&Value> {
        Some(&self.offer.buttons.first()?.answers)
    }
}

impl ShownSummary {
    /// `found` is what the import reported.
    pub(super) fn new(mut summary: ImportSummary, found: &[Diagnostic], job: &ImportJob) -> Self {
        let mut offer = Offer::default();
        let is_finished = summary.kinds.first() == Some(&DeckKind::Finished);
        let fields = match (job.has_pages(), job.is_of_pictures()) {
            _ if !is_finished => 0,
            (true, _) => OF_FINISHED.len(),
            (_, true) => 3,
            _ => 2,
        };
        for setting in &OF_FINISHED[..fields] {
            offer.add_field(*setting, job);
        }
        // The rest of what there is to do is for someone who can edit the deck file.
        for hint in &summary.to_do {
            offer.add_remedies(hint, job);
        }

        if !summary.missing_pictures.is_empty() {
            let names = list(&summary.missing_pictures);
            summary
                .places
                .push(vec!["No picture found".to_owned(), names]);
        }
        let others = job.brought.passed_over(&job.source);
        if !others.is_empty() {
            let names = list(others.iter().map(|file| job.brought.short_name(file)));
            summary.places.push(vec!["Not read".to_owned(), names]);
        }
        Self {
            headline: summary.headline,
            part: summary.part.filter(|it| it != "." && !it.ends_with('*')),
            other_sheets: summary.other_sheets,
            places: summary.places,
            choices: summary.choices.iter().map(|it| quoted(it)).collect(),
            warnings: warnings(found, job),
            offer,
            has_other_kinds: summary.kinds.len() > 1,
            takes_list: is_finished && job.is_of_pictures(),
        }
    }
}

/// What no later build will find. A file of rows is read by each, but in the encoding that the
/// import guessed.
fn warnings(found: &[Diagnostic], job: &ImportJob) -> Vec<String> {
    let is_news =
        |it: &&Diagnostic| !job.is_of_rows() || it.kind == DiagnosticKind::GuessedEncoding;
    let news = found.iter().filter(is_news);
    news.map(|it| plain_message(it, true)).collect()
}
