//! What the user has answered, as the page sends it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::diag::{Result, Setting, error};
use crate::base::geom::CardSize;
use crate::frame::Flip;
use crate::import::{DeckKind, ImportAnswers, PdfAnswers};
use crate::layout::card::typed_bleed;
use crate::source::{Place, typed};
use crate::studio::wording::field_label;

/// Each is named as its [`Setting`] is, and spelt as a remedy's value is. An empty one is left open.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct TypedAnswers {
    /// The path of the file or folder to use, among those that were brought.
    pub file: Option<String>,
    pub sheet: Option<String>,
    #[serde(rename = "as")]
    pub kind: Option<DeckKind>,
    card_size: String,
    bleed: String,
    grid: String,
    origin: String,
    gap: String,
    pages: String,
    backs: String,
    flip: String,
}

impl TypedAnswers {
    /// The error names the field that cannot be read.
    pub fn read(&self, list: Option<Place>) -> Result<ImportAnswers> {
        let card = self.value(Setting::CardSize, typed::parsed::<CardSize>)?;
        let as_typed = |text: &str| Ok(text.to_owned());
        Ok(ImportAnswers {
            kind: self.kind,
            sheet: self.sheet.clone(),
            list,
            card_size: card.map(|card| card.size),
            card_contour: card.unwrap_or_default().contour,
            bleed: self.value(Setting::Bleed, typed_bleed)?,
            pdf: PdfAnswers {
                grid: self.value(Setting::Grid, typed::grid)?,
                origin: self.value(Setting::Origin, typed::origin)?,
                gap: self.value(Setting::Gap, typed::gap)?,
                pages: self.value(Setting::Pages, as_typed)?,
                backs: self.value(Setting::Backs, as_typed)?,
                flip: self.value(Setting::Flip, edge)?,
            },
        })
    }

    /// What was answered for a setting, or nothing.
    pub fn text(&self, setting: Setting) -> String {
        let answer = &json!(self)[key_of(setting)];
        answer.as_str().unwrap_or_default().to_owned()
    }

    /// With further answers, by their keys.
    pub fn and(&self, more: &Value) -> Option<Self> {
        let mut all = json!(self);
        all.as_object_mut()?.extend(more.as_object()?.clone());
        Self::deserialize(all).ok()
    }

    fn value<T>(
        &self,
        setting: Setting,
        parse: impl Fn(&str) -> std::result::Result<T, String>,
    ) -> Result<Option<T>> {
        let text = Some(self.text(setting)).filter(|text| !text.is_empty());
        text.as_deref().map(parse).transpose().map_err(|why| {
            let label = field_label(setting).unwrap_or_default();
            error!(InvalidValue, "{label}: {why}")
        })
    }
}

fn edge(text: &str) -> std::result::Result<Flip, String> {
    Flip::deserialize(json!(text.trim().to_lowercase())).map_err(|_| "type long or short".into())
}

/// The name by which the page sends an answer.
pub fn key_of(setting: Setting) -> String {
    json!(setting).as_str().unwrap_or_default().to_owned()
}
