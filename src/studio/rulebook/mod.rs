//! Another game's rules as the work in hand. They are converted once; from then on the project is
//! the Markdown, which the page edits, and its pictures.

mod downloads;
mod reading;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use downloads::RulebookDownloads;
pub use reading::rulebook_files;

use super::desk::DeskView;
use super::routes::understood;
use super::{FileContent, Studio};
use crate::base::diag::{Report, Result, error};
use crate::base::limits;
use crate::deck::Rulebook;
use crate::source::Place;

/// The project's file that holds a [`Conversion`].
const CONVERSION_FILE: &str = "conversion.toml";

/// What is remembered of the file that the rules were read from.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Conversion {
    /// Its name.
    file: String,
    /// What was left out or is in doubt, in sentences.
    findings: Vec<String>,
}

/// What the page is told of a rulebook.
#[derive(Serialize)]
pub struct RulebookState {
    #[serde(flatten)]
    conversion: Conversion,
    /// `None` for a file on the disk, which the page never writes to.
    pub text: Option<String>,
}

impl Conversion {
    /// A project that lacks the file, or has a damaged one, is still worth opening.
    fn of(desk: &DeskView) -> Self {
        let source = desk.place(CONVERSION_FILE).read_text().ok();
        let read = source.and_then(|source| toml::from_str(&source.text).ok());
        read.unwrap_or_default()
    }
}

impl RulebookState {
    /// That of the rulebook in `file`.
    pub fn new(desk: &DeskView, file: &Place) -> Self {
        if desk.setup.typed.deck.is_empty() {
            let (conversion, text) = (Conversion::of(desk), Some(text_of(file)));
            return Self { conversion, text };
        }
        let conversion = Conversion {
            file: file.to_string(),
            ..Conversion::default()
        };
        let text = None;
        Self { conversion, text }
    }
}

/// What was typed comes back just as it is, even if it cannot be built.
fn text_of(file: &Place) -> String {
    let bytes = file.read(limits::SOURCE_BYTES).unwrap_or_default();
    String::from_utf8(bytes).unwrap_or_else(|_| {
        let source = file.read_words("", &Report::default());
        source.map(|it| it.text.clone()).unwrap_or_default()
    })
}

impl Studio {
    /// Takes a new text for the rulebook that the details name, since another tab may have turned
    /// to other work.
    pub(super) fn write_rulebook(&self, details: Value, text: FileContent) -> Result<()> {
        let meant: Conversion = understood(details)?;
        self.at_desk(|desk, _| {
            if !desk.holds_rulebook() || Conversion::of(desk).file != meant.file {
                return Err(error!(Conflict, "these rules are no longer open"));
            }
            let file = desk.place(Rulebook::FILE);
            file.check_size(text.length, limits::SOURCE_BYTES)?;
            desk.save(vec![desk.files.held.change(Rulebook::FILE, Some(text))]);
            Ok(())
        })
    }
}
