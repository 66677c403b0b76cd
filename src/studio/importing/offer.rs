//! An import's questions and its summary, with their remedies as buttons and fields.

use serde::Serialize;
use serde_json::{Value, json};

use super::ImportJob;
use super::answers::{TypedAnswers, key_of};
use super::brought::BroughtFiles;
use crate::base::diag::{Diagnostic, Hint, Remedy, Setting, list, plural};
use crate::import::{DeckKind, ImportSummary, holds_cards, is_pdf};
use crate::source::Place;
use crate::studio::wording::{answer_in_words, field_in_words, import_advice, plain_message};

/// What may be said of any finished cards.
const OF_PICTURES: [Setting; 2] = [Setting::CardSize, Setting::Bleed];
/// What may be said of those in a PDF too.
const OF_PAGES: [Setting; 6] = [
    Setting::Pages,
    Setting::Backs,
    Setting::Flip,
    Setting::Grid,
    Setting::Origin,
    Setting::Gap,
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
    /// Some of the keys of [`TypedAnswers`].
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
    places: Vec<Vec<String>>,
    choices: Vec<String>,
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

    fn add_field(&mut self, setting: Setting, given: &TypedAnswers) {
        let is_new = self.fields.iter().all(|it| it.setting != setting);
        if let Some((label, example)) = field_in_words(setting).filter(|_| is_new) {
            self.fields.push(AnswerField {
                setting,
                label,
                example,
                value: given.text(setting),
            });
        }
    }

    /// A button for each remedy that has a value, and a field for each setting that can be typed.
    fn add_remedies(&mut self, hint: &Hint, given: &TypedAnswers) {
        for remedy in hint.remedies() {
            let Remedy::Change { setting, value } = remedy else {
                continue;
            };
            self.add_field(*setting, given);
            let answers = json!({ (key_of(*setting)): value });
            let label = value.as_ref().and_then(|it| answer_in_words(*setting, it));
            if let Some(label) = label.filter(|_| given.and(&answers).is_some()) {
                self.add_button(label, answers);
            }
        }
    }
}

impl Question {
    /// The fault as a question, if the page has a way to answer it.
    pub(super) fn of(fault: &Diagnostic, job: &ImportJob) -> Option<Self> {
        let mut offer = Offer::default();
        let has_sheets = holds_cards(job.source.path());
        for sheet in fault.subjects().iter().filter(|_| has_sheets) {
            offer.add_button(format!("Use “{sheet}”"), json!({ "sheet": sheet }));
        }
        let hint = fault.hint.clone().unwrap_or_default();
        offer.add_remedies(&hint, &job.answers);
        (!offer.buttons.is_empty() || !offer.fields.is_empty()).then(|| Self {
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
                format!("Use the {}", plural(brought.picture_count(), "picture"))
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
    pub(super) fn new(mut summary: ImportSummary, job: &ImportJob) -> Self {
        let mut offer = Offer::default();
        for sheet in &summary.other_sheets {
            let label = format!("Use “{sheet}” instead");
            offer.add_button(label, json!({ "sheet": sheet }));
        }
        let is_finished = summary.kinds.first() == Some(&DeckKind::Finished);
        let has_pages = is_pdf(job.source.path());
        let settings = OF_PICTURES.iter().filter(|_| is_finished);
        for setting in settings.chain(OF_PAGES.iter().filter(|_| has_pages)) {
            offer.add_field(*setting, &job.answers);
        }

        let others = job.brought.passed_over(&job.source);
        if !others.is_empty() {
            let names = list(others.iter().map(|file| job.brought.short_name(file)));
            summary.places.push(vec!["Not read".to_owned(), names]);
        }
        let part = summary.part.map(|part| format!(", “{part}”"));
        Self {
            headline: summary.headline + &part.unwrap_or_default(),
            places: summary.places,
            choices: summary.choices,
            offer,
            has_other_kinds: summary.kinds.len() > 1,
            takes_list: is_finished && !has_pages,
        }
    }
}
