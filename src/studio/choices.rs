//! What the user has chosen in the page. It is a project's own file, `cutdeck-project.toml`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::diag::{Result, Span, did_you_mean, error};
use crate::base::geom::pt;
use crate::base::limits;
use crate::compile::CardRequest;
use crate::deck::{self, RulebookOptions, is_language_tag};
use crate::export::pdf::Resolution;
use crate::frame::Flip;
use crate::layout::rules::LargePrintColors;
use crate::layout::sheet::{Orientation, SheetOptions, SheetSides};
use crate::plan::{Print, PrintParts, RulebookPrint};
use crate::source::{Paper, Parse, Place};

/// The file of a project's choices.
pub const PROJECT_FILE: &str = "cutdeck-project.toml";
/// The folder of its photos.
pub const PHOTO_FOLDER: &str = "my-photos";
/// Its printer profile.
pub const PRINTER_FILE: &str = "printer.toml";
/// Its deck, unless that is a bundled one.
pub const DECK_FILE: &str = "deck.toml";

const FORMAT: u64 = 1;

/// Each but `format` and `deck` stands for the command's option of the same name.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectChoices {
    format: u64,
    /// The name of a bundled deck.
    pub deck: Option<String>,
    pub editions: Vec<String>,
    pub title: Option<String>,
    pub keep_back: bool,
    pub copies: u64,
    pub paper: String,
    pub sides: SheetSides,
    pub flip: Flip,
    pub rules_size: f32,
    pub rules_colors: LargePrintColors,
    /// This and `language` are only a rulebook's.
    pub orientation: Option<Orientation>,
    pub language: Option<String>,
}

impl Default for ProjectChoices {
    fn default() -> Self {
        Self::on(Paper::A4)
    }
}

impl ProjectChoices {
    /// The command's defaults, on this paper.
    pub fn on(paper: Paper) -> Self {
        Self {
            format: FORMAT,
            deck: None,
            editions: Vec::new(),
            title: None,
            keep_back: false,
            copies: 1,
            paper: paper.as_option(),
            sides: SheetSides::default(),
            flip: Flip::default(),
            rules_size: *limits::RULES_SIZE.start(),
            rules_colors: LargePrintColors::default(),
            orientation: None,
            language: None,
        }
    }

    /// Those that a command's options make.
    pub fn of(request: &CardRequest, print: &Print) -> Self {
        Self {
            editions: request.selection.editions.clone(),
            title: request.selection.title.clone(),
            keep_back: request.keeps_back,
            copies: request.copies,
            sides: print.sheets.sides,
            flip: print.sheets.flip,
            rules_size: print.rules_size.pt(),
            rules_colors: print.rules_colors,
            ..Self::on(print.sheets.paper)
        }
    }

    /// Reads and checks a project's file.
    pub fn read(file: &Place) -> Result<Self> {
        let source = file.read_text()?;
        let mistake = |fault: toml::de::Error| {
            error!(Syntax, "`{file}` has a mistake: {}", fault.message())
                .at(&Span::bytes(&source, fault.span().unwrap_or(0..0)))
                .hint("mend it, or save the project again")
        };
        let table: toml::Table = source.text.parse().map_err(mistake)?;
        let format = table.get("format").and_then(toml::Value::as_integer);
        if format > Some(FORMAT as i64) {
            let newer = error!(NewerFormat, "this project is from a newer cutdeck");
            return Err(newer.at(&file.span()).hint("upgrade cutdeck"));
        }
        let choices: Self = toml::from_str(&source.text).map_err(mistake)?;
        choices.checked().map_err(|fault| fault.at(&file.span()))
    }

    /// The text of its file.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("the choices are a table")
    }

    /// The same choices, with the keys of `patch` changed.
    pub fn patched(&self, patch: Map<String, Value>) -> Result<Self> {
        let mut all = serde_json::json!(self);
        for (key, value) in patch {
            all[key] = value;
        }
        let patched = Self::deserialize(all);
        let patched = patched.map_err(|cause| error!(InvalidValue, "that is no choice: {cause}"));
        patched?.checked()
    }

    /// For a deck of the user's own. How it is printed is kept.
    pub fn for_own_deck(self) -> Self {
        Self {
            deck: None,
            editions: Vec::new(),
            title: None,
            copies: 1,
            orientation: None,
            language: None,
            ..self
        }
    }

    fn checked(mut self) -> Result<Self> {
        self.bundled_deck()?;
        self.paper()?;
        self.title = self.title.as_deref().and_then(game_title);
        if !(1..=limits::CARDS).contains(&self.copies) {
            let fault = error!(InvalidValue, "there cannot be {} copies", self.copies);
            return Err(fault.hint("give a whole number, 1 or more"));
        }
        if !limits::RULES_SIZE.contains(&self.rules_size) {
            let (least, most) = limits::RULES_SIZE.into_inner();
            let fault = error!(InvalidValue, "rules cannot be {} pt", self.rules_size);
            return Err(fault.hint(format!("give a size from {least} to {most}")));
        }
        if let Some(tag) = self.language.as_ref().filter(|tag| !is_language_tag(tag)) {
            let fault = error!(InvalidValue, "`{tag}` is not a language");
            return Err(fault.hint("give a code such as en, fr or pt-BR"));
        }
        Ok(self)
    }

    /// The deck file of the bundled deck that is chosen, if one is.
    pub fn bundled_deck(&self) -> Result<Option<Place>> {
        let Some(name) = &self.deck else {
            return Ok(None);
        };
        let file = deck::bundled(name);
        if deck::slug(name) != *name || !file.is_file() {
            let fault = error!(UnknownName, "cutdeck has no deck `{name}`");
            return Err(fault.hint(did_you_mean(name, deck::BUNDLED)));
        }
        Ok(Some(file))
    }

    /// The paper that is chosen.
    pub fn paper(&self) -> Result<Paper> {
        Paper::parse(&self.paper.as_str().into())
    }

    /// Asks for the cards that are chosen.
    pub fn apply_to(&self, request: &mut CardRequest) {
        request.selection.editions.clone_from(&self.editions);
        request.selection.title.clone_from(&self.title);
        request.keeps_back = self.keep_back;
        request.copies = self.copies;
    }

    /// The paper and the edge that it is turned on, with the defaults for all else.
    pub fn sheet(&self) -> Result<SheetOptions> {
        Ok(SheetOptions {
            flip: self.flip,
            ..SheetOptions::new(self.paper()?)
        })
    }

    /// Asks for a rulebook, and for nothing that only a deck has.
    pub fn rulebook_request(&self) -> CardRequest {
        let mut request = CardRequest::default();
        request.selection.rulebook = Some(RulebookOptions {
            language: self.language.clone().unwrap_or_default(),
            ..RulebookOptions::default()
        });
        request
    }

    /// How a rulebook's large print and web page are made.
    pub fn rulebook_print(&self) -> Result<RulebookPrint> {
        let sheets = SheetOptions {
            orientation: self.orientation.unwrap_or_default(),
            ..self.sheet()?
        };
        Ok(RulebookPrint {
            paper: Paper(sheets.page()),
            size: pt(self.rules_size),
            colors: self.rules_colors,
            has_word: false,
            has_text: false,
            has_booklet: false,
        })
    }

    /// How the whole deck is printed with these choices and no other option.
    pub fn print(&self) -> Result<Print> {
        let paper = self.paper()?;
        Ok(Print {
            parts: PrintParts {
                cards: true,
                backs: true,
                rules: true,
            },
            sheets: SheetOptions {
                sides: self.sides,
                ..self.sheet()?
            },
            rules_paper: paper,
            rules_size: pt(self.rules_size),
            rules_colors: self.rules_colors,
            resolution: Resolution::Auto,
            changed_since: None,
        })
    }
}

/// A name for a game, on one line. `None` if it has no words.
pub fn game_title(text: &str) -> Option<String> {
    let mut words = Vec::from_iter(text.split(|c: char| c == ' ' || c.is_control()));
    words.retain(|word| !word.trim().is_empty());
    (!words.is_empty()).then(|| words.join(" "))
}
