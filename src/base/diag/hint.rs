//! What would mend a fault. The engine names no flag: a hint is a sentence with remedies in it,
//! and each front shows those in its own way, as a flag in the terminal or a control on a page.

use std::fmt::Display;
use std::ops::AddAssign;

use serde::Serialize;

/// An option of a run, as opposed to a key of the deck.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
#[serde(rename_all = "kebab-case")]
pub enum Setting {
    Art,
    As,
    BackOffset,
    Backs,
    BaseUrl,
    Bleed,
    Booklet,
    CardSize,
    Changed,
    Copies,
    Dpi,
    Draft,
    Edition,
    Flip,
    Gap,
    Grid,
    Language,
    List,
    Margin,
    Marks,
    Only,
    Orientation,
    Origin,
    Pages,
    Paper,
    Photos,
    Piles,
    Printer,
    Radius,
    Root,
    RulesSize,
    Sheet,
    Shop,
    Sides,
    Sleeve,
    Thickness,
    Title,
    Where,
}

/// Another job that cutdeck can do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    Build,
    Calibrate,
    Import,
    ListCards,
    ListPictures,
    Odds,
    PrintDrawingSheets,
    PrintRules,
}

/// Something that a hint tells the user to do, and that needs no change to their files.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Remedy {
    /// Without a value, the words of the hint say how to change the setting.
    Change {
        setting: Setting,
        value: Option<String>,
    },
    Run {
        task: Task,
    },
}

impl Setting {
    /// The remedy of giving it this value, spelt as a user would type it.
    pub fn to(self, value: impl Display) -> Remedy {
        Remedy::Change {
            setting: self,
            value: Some(value.to_string()),
        }
    }
}

/// A sentence that says what to do. [`hint!`] makes one. Its parts are boxed to keep every
/// `Result` small.
#[derive(Clone, Debug, Default)]
pub struct Hint(Box<[HintPart]>);

#[derive(Clone, Debug)]
enum HintPart {
    Words(String),
    Remedy(Remedy),
}

/// Joins words, settings, remedies, tasks and other hints: `hint!["lower ", Setting::Dpi]`.
macro_rules! hint {
    ($($part:expr),+ $(,)?) => {{
        let mut hint = $crate::base::diag::Hint::default();
        $(hint += $part;)+
        hint
    }};
}

pub(crate) use hint;

impl Hint {
    /// The remedies, with `separator` between them.
    pub fn joined(remedies: Vec<Remedy>, separator: &str) -> Self {
        let mut hint = Self::default();
        for remedy in remedies {
            if !hint.0.is_empty() {
                hint += separator;
            }
            hint += remedy;
        }
        hint
    }

    /// The sentence, with each remedy in a front's own words.
    pub fn worded(&self, name: impl Fn(&Remedy) -> String) -> String {
        let parts = self.0.iter().map(|part| match part {
            HintPart::Words(words) => words.clone(),
            HintPart::Remedy(remedy) => name(remedy),
        });
        parts.collect()
    }

    /// Only its words, which are the whole of a hint about a value in a user's file.
    pub fn words(&self) -> String {
        self.worded(|_| String::new())
    }

    /// Those that it names, in order.
    pub fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.0.iter().filter_map(|part| match part {
            HintPart::Words(_) => None,
            HintPart::Remedy(remedy) => Some(remedy),
        })
    }
}

impl<T: Into<Self>> AddAssign<T> for Hint {
    fn add_assign(&mut self, more: T) {
        let mut parts = std::mem::take(&mut self.0).into_vec();
        parts.extend(more.into().0);
        self.0 = parts.into();
    }
}

impl From<String> for Hint {
    fn from(words: String) -> Self {
        Self([HintPart::Words(words)].into())
    }
}

impl From<&str> for Hint {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<Remedy> for Hint {
    fn from(remedy: Remedy) -> Self {
        Self([HintPart::Remedy(remedy)].into())
    }
}

impl From<Setting> for Hint {
    fn from(setting: Setting) -> Self {
        let value = None;
        Remedy::Change { setting, value }.into()
    }
}

impl From<Task> for Hint {
    fn from(task: Task) -> Self {
        Remedy::Run { task }.into()
    }
}
